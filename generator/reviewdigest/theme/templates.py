"""Jinja, set up so that an override can extend `default/NAME`, and so that its mistakes name a file and a line."""

import json
import re
import traceback
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from reviewdigest.bundled import bundled
from reviewdigest.encoding import SAVE_AS_UTF8
from reviewdigest.problems import Failure, error
from reviewdigest.theme.files import TEMPLATES
from reviewdigest.theme.language import Language

# A card is rendered once and shown at several depths, so links start with this until their page is known.
ROOT = "\x01"
I18N = "jinja2.ext.i18n"
_INDENTATION = re.compile(r"^[ \t]+", re.MULTILINE)


class Templates:
    def __init__(
        self,
        own: Mapping[str, bytes],
        language: Language,
        shared: Mapping[str, Any],
        filters: Mapping[str, Callable[..., Any]],
    ) -> None:
        self._own, self._language = own, language
        self._files: set[str] = set()
        self._environment = jinja2.Environment(
            loader=jinja2.FunctionLoader(self._load),
            bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="reviewdigest-i18n-%s.cache"),
            extensions=[I18N],
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._environment.globals.update(shared, root=ROOT, link=_link, part=cache(self._part))
        self._environment.filters.update(filters)
        # A translation is text, so it is escaped before Jinja takes it for markup and fills it in.
        pattern = cache(lambda message: escape(language.pattern(message)))
        self._environment.install_gettext_callables(  # type: ignore[attr-defined]
            pattern,
            cache(lambda one, many, num: escape(language.plural_pattern(one, many, num))),
            newstyle=True,
        )
        # The same as the extension's own, without the two calls through Jinja that every page would pay for each.
        fixed = cache(lambda message: pattern(message) % {})
        self._environment.globals["_"] = lambda message, **values: (
            pattern(message) % values if values else fixed(message)
        )

    def render(self, name: str, context: Mapping[str, Any]) -> str:
        try:
            text = self._environment.get_template(name).render(context)
            return self._language.marked(text) if name.endswith(".html") else self._language.unmarked(text)
        except Failure:
            raise
        except Exception as fault:  # a template can raise anything
            raise self._failure(fault, name) from fault

    def _part(self, name: str, **context: str | bool) -> Markup:
        """As `include`, for what thousands of pages share, and what is therefore rendered once."""
        return Markup(self._environment.get_template(name).render(context))

    def _load(self, name: str) -> tuple[str, str, None] | None:
        if name in self._own and not name.startswith("default/"):
            file = f"{TEMPLATES}/{name}"
            try:
                source = self._own[name].decode(json.detect_encoding(self._own[name]))
            except UnicodeError:
                raise Failure(error("unknown encoding", SAVE_AS_UTF8, file=file)) from None
        else:
            built_in = bundled(TEMPLATES) / name.removeprefix("default/")
            if ".." in Path(name).parts or not built_in.is_file():
                return None
            # Indentation is for those who read the templates. On a site it would be several kilobytes a review.
            file, source = str(built_in), _INDENTATION.sub("", built_in.read_text("utf-8"))
        self._files.add(file)
        return source, file, None

    def _failure(self, fault: Exception, name: str) -> Failure:
        frames = [frame for frame in traceback.extract_tb(fault.__traceback__) if frame.filename in self._files]
        own = [frame for frame in frames if not Path(frame.filename).is_absolute()]
        file, line = ((own or frames)[-1].filename, (own or frames)[-1].lineno) if frames else (name, 0)
        hint = "Correct the template, or remove it to use the built-in one."
        if isinstance(fault, jinja2.TemplateSyntaxError):
            file, line, message = fault.filename or file, fault.lineno, fault.message or "broken syntax"
        elif isinstance(fault, jinja2.TemplateNotFound):
            message = f'there is no template "{fault.name}"'
        elif isinstance(fault, RecursionError):
            message, hint = "the template extends or includes itself", 'The built-in one is "default/NAME".'
        else:
            message = str(fault) or type(fault).__name__
        return Failure(error(f"template error: {message}", hint, file=file, line=line or 0))


def _link(address: str) -> dict[str, Markup]:
    """The values of `%(link)s` and `%(end)s`, between which a message has the words of a link."""
    return {"link": Markup('<a href="%s">') % address, "end": Markup("</a>")}
