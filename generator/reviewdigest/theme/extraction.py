"""Collects the site's messages from the templates, the scripts and the code.

In a checkout, `python -m reviewdigest.theme.extraction` renews messages.pot and the shipped catalogues.
"""

from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from reviewdigest.bundled import PACKAGE
from reviewdigest.theme.catalogue import LOCALES

_FUNCTIONS = {"_": None, "gettext": None, "translatable": None, "ngettext": (1, 2)}
_FOLDERS = {"generator": ("**.py", "python"), "templates": ("**", "jinja2"), "static": ("**.js", "javascript")}
_NOT_OURS = ("katex", "node_modules", "__pycache__")


def extract(checkout: Path) -> Catalog:
    catalog = Catalog(project="reviewdigest", header_comment="# The messages of a reviewdigest site.", fuzzy=False)
    for folder, (pattern, method) in _FOLDERS.items():
        for file, _, message, comments, _ in extract_from_dir(
            checkout / folder,
            [(pattern, method)],
            {pattern: {"silent": "false", "parse_template_string": "true"}},
            keywords=_FUNCTIONS,
            comment_tags=("Translators:",),
            directory_filter=lambda path: Path(path).name not in _NOT_OURS,
        ):
            catalog.add(message, locations=[(f"{folder}/{Path(file).as_posix()}", 0)], auto_comments=comments)
    return catalog


def _renew() -> None:
    template, folder = extract(PACKAGE.parent.parent), PACKAGE / "theme" / LOCALES
    _write(folder / "messages.pot", template)
    for file in folder.glob("*.po"):
        with file.open("rb") as source:
            catalog = read_po(source, locale=file.stem)
        catalog.update(template, no_fuzzy_matching=True)
        _write(file, catalog)


def _write(file: Path, catalog: Catalog) -> None:
    """Babel's own header has the time and its version, which would change with every run."""
    fields = {"Project-Id-Version": "reviewdigest", "MIME-Version": "1.0", "Content-Type": "text/plain; charset=UTF-8"}
    if catalog.locale:
        fields |= {"Language": str(catalog.locale), "Plural-Forms": catalog.plural_forms}
    header = "".join(f'"{name}: {value}\\n"\n' for name, value in fields.items())
    with file.open("wb") as out:
        out.write(f'{catalog.header_comment}\nmsgid ""\nmsgstr ""\n{header}\n'.encode())
        is_translation = bool(catalog.locale)
        write_po(
            out,
            catalog,
            width=0,
            no_location=is_translation,
            omit_header=True,
            ignore_obsolete=True,
            include_lineno=False,
        )


if __name__ == "__main__":
    _renew()
