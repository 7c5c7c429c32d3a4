"""The site's catalogue: the shipped translation that is nearest to its language, under the editor's `locales/`."""

import difflib
import gettext
import io
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from pathlib import PurePath

from babel import Locale, UnknownLocaleError
from babel.messages import Catalog, Message
from babel.messages.pofile import PoFileError, PoFileParser, read_po

from reviewdigest.bundled import PACKAGE
from reviewdigest.encoding import text_of
from reviewdigest.model import one_line
from reviewdigest.problems import Problem, Severity, Unreadable, error, shortened
from reviewdigest.project.settings import FILE
from reviewdigest.theme.catalogue import ENGLISH, LOCALES, Catalogue

SHIPPED = PACKAGE / "theme" / LOCALES
TEMPLATE = SHIPPED / "messages.pot"

_PLACEHOLDER = re.compile(r"%\((\w+)\)s")
_PERCENT = re.compile(r"%%|%(?!\(\w+\)s)")
_MEANT_FOR_A_PLACEHOLDER = re.compile(r"%(?:\(|[sd]\b)|\{\w*\}")
_NUMBERS = range(200)


def load_catalogue(language: str, own: Mapping[str, bytes], problems: list[Problem]) -> Catalogue:
    """`own` holds the files of the digest's `locales/`."""
    locale = _locale(language)
    shipped = _nearest(language, [file.name for file in sorted(SHIPPED.glob("*.po"))])
    if locale.script == "Hant":  # the shipped Chinese is Simplified
        shipped = []
    files = {str(SHIPPED / name): (SHIPPED / name).read_bytes() for name in shipped}
    files |= {name: own[name] for name in _nearest(language, own)}
    for name in own.keys() - files.keys():
        message = f'this is not used, because the site\'s language is "{language}"'
        problems.append(Problem(Severity.NOTE, message, f"Set language in {FILE}, or rename the file.", name))
    if not files and language.partition("-")[0] != ENGLISH:
        message = f'there is no catalogue for "{language}", so only dates and numbers are in that language'
        hint = f"Translate a copy of {TEMPLATE} as {LOCALES}/{language}.po."
        problems.append(Problem(Severity.WARNING, message, hint, FILE, field="language"))
    forms = tuple(map(_plural_rule(Catalog(locale)), _NUMBERS))
    messages: dict[str, tuple[str, ...]] = {}
    for file, data in files.items():
        messages |= _translations(file, data, locale, forms, problems)
    scripted = [name for name, known in _known().items() if any(at.endswith(".js") for at, _ in known.locations)]
    return Catalogue(language, str(locale), locale.text_direction, messages, forms, tuple(scripted))


def _nearest(language: str, files: Collection[str]) -> list[str]:
    """For pt-BR, pt.po and then pt-BR.po. Without either, the file of another region will do."""
    wanted = language.lower().split("-")
    tags = {file: PurePath(file).stem.lower().replace("_", "-").split("-") for file in files}
    fitting = sorted(
        (file for file, tag in tags.items() if tag == wanted[: len(tag)]), key=lambda file: len(tags[file])
    )
    return fitting or [file for file, tag in tags.items() if tag[0] == wanted[0]][:1]


def _locale(language: str) -> Locale:
    """Plain English puts the day before the month, as most of the world does. en-US is there for the other way."""
    try:
        return Locale.parse("en-GB" if language == ENGLISH else language, sep="-")
    except UnknownLocaleError:
        return Locale(language.partition("-")[0])


@cache
def _known() -> dict[str, Message]:
    with TEMPLATE.open("rb") as file:
        return {_ids(message)[0]: message for message in read_po(file) if message.id}


def _ids(message: Message) -> tuple[str, ...]:
    return (message.id,) if isinstance(message.id, str) else tuple(message.id)


def _plural_rule(catalog: Catalog) -> Callable[[int], int]:
    return gettext.c2py(catalog.plural_expr)


def _translations(
    file: str, data: bytes, locale: Locale, forms: tuple[int, ...], problems: list[Problem]
) -> Iterator[tuple[str, tuple[str, ...]]]:
    try:
        catalog = _parsed(data, locale)
        # A file may number its plural forms in its own way, so each is found by a number that takes it.
        order = [_plural_rule(catalog)(forms.index(form)) if form in forms else 0 for form in range(max(forms) + 1)]
    except Unreadable as fault:
        problems.append(fault.problem(file))
        return
    for message in catalog:
        written = (message.string,) if isinstance(message.string, str) else tuple(message.string or ())
        if not message.id or message.fuzzy or not any(written):
            continue
        name = _ids(message)[0]
        if name not in _known():
            problems.append(_unknown(name, file, message.lineno or 0))
            continue
        english = _ids(_known()[name])
        if isinstance(message.string, str) or len(english) == 1:
            chosen = [written[0]] * (len(order) if len(english) > 1 else 1)
        else:
            chosen = _in_order(written, order)
        try:
            yield name, tuple(_checked(one_line(text), english) for text in chosen)
        except Unreadable as fault:
            problems.append(error(fault.message, fault.hint, file=file, line=message.lineno or 0))


def _in_order(written: Sequence[str], order: Sequence[int]) -> list[str]:
    """A copy of the template may lack a form that only millions take, as Portuguese has one."""
    filled, needed = list(filter(None, written)), sorted(set(order))
    if len(filled) == len(needed) and all(written[: len(filled)]):
        return [filled[needed.index(form)] for form in order]
    return [written[form] if form < len(written) else "" for form in order]


def _parsed(data: bytes, locale: Locale) -> Catalog:
    catalog = Catalog(locale)
    # Unless its header says otherwise, a file may have as many forms as any language has.
    catalog.mime_headers = [("Plural-Forms", f"nplurals=6; plural={catalog.plural_expr};")]
    text = io.StringIO(text_of(data), newline=None)
    try:
        PoFileParser(catalog, abort_invalid=True).parse(text)
        _plural_rule(catalog)(1)
    except PoFileError as fault:
        hint = 'Write each message on two lines, as msgid "English" and msgstr "Translation".'
        raise Unreadable("this line is not part of a .po file", hint, fault.lineno + 1) from None
    except (ValueError, LookupError, ArithmeticError) as fault:
        raise Unreadable(
            f"this is not a .po file that can be read: {fault}", "Mend its header, or remove that."
        ) from None
    return catalog


def _checked(text: str, english: tuple[str, ...]) -> str:
    """A placeholder may hold a verdict, so none can be left out but the number, which "one paper" does without."""
    wanted, found = set(_PLACEHOLDER.findall(english[-1])), _PLACEHOLDER.findall(text)
    spelled = ", ".join(f"%({name})s" for name in sorted(wanted))
    hint = f"Keep each of these as it is: {spelled}." if wanted else "This message has no placeholder."
    if not text:
        raise Unreadable("one of this message's plural forms is empty", "Fill in every msgstr[N].")
    if unknown := [name for name in found if name not in wanted]:
        raise Unreadable(f"the translation has an unknown placeholder, %({unknown[0]})s", hint)
    if broken := _MEANT_FOR_A_PLACEHOLDER.search(_PLACEHOLDER.sub("", text).replace("%%", "")):
        raise Unreadable(f"the translation has a broken placeholder at {broken[0]}", hint)
    if missing := sorted(wanted - {*found, "num"}):
        raise Unreadable(f"the translation lacks the placeholder %({missing[0]})s", hint)
    if "link" in wanted and [name for name in found if name in ("link", "end")] != ["link", "end"]:
        raise Unreadable("a link's words stand between one %(link)s and one %(end)s", hint)
    return _PERCENT.sub("%%", text)


def _unknown(name: str, file: str, line: int) -> Problem:
    close = difflib.get_close_matches(name, _known(), n=1)
    message = f'the site has no message "{shortened(name)}"' + (f'; did you mean "{close[0]}"?' if close else "")
    return Problem(Severity.WARNING, message, f"Copy its msgid from {TEMPLATE}, or remove it.", file, line)
