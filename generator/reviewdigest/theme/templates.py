"""Jinja, set up so that an override can extend `default/NAME`, and so that its mistakes name a file and a line."""

import re
import traceback
from collections.abc import Callable, Mapping, MutableMapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from reviewdigest.bundled import bundled
from reviewdigest.encoding import text_of
from reviewdigest.problems import Failure, Unreadable, error
from reviewdigest.theme.compiling import code_generator
from reviewdigest.theme.files import TEMPLATES
from reviewdigest.theme.language import Language
from reviewdigest.urls import ROOT
from reviewdigest.version import VERSION

I18N = "jinja2.ext.i18n"

_INDENTATION = re.compile(r"^[ \t]+", re.MULTILINE)
# Half a kilobyte a review. Feeds need theirs, and a mail program is less forgiving than a browser.
_NEEDLESS_QUOTES = re.compile(r'( class| rel| aria-hidden| property| popovertarget)="([a-z:_-]+)"(?=[ >])')
_OF_THE_MAIL = ("issue_email.html", "components/blurb.html")
_FIXED_MESSAGE = re.compile(r'\{\{ _\("([^"\\]*)"\) \}\}')


class Templates:
    def __init__(
        self,
        own: Mapping[str, bytes],
        language: Language,
        shared: Mapping[str, Any],
        filters: Mapping[str, Callable[..., Any]],
    ) -> None:
        self._language = language
        self._loader = _Loader(own, self._message)
        self._environment = jinja2.Environment(
            loader=self._loader,
            bytecode_cache=jinja2.FileSystemBytecodeCache(pattern=f"reviewdigest-{VERSION}-{language.tag}-%s.cache"),
            extensions=[I18N],
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            cache_size=-1,
        )
        # A translation is text, so it is escaped before Jinja takes it for markup and fills it in.
        self._pattern = cache(lambda message: escape(language.pattern(message)))
        self._plural_pattern = cache(lambda one, many, num: escape(language.plural_pattern(one, many, num)))
        self._environment.install_gettext_callables(self._pattern, self._plural_pattern, newstyle=True)  # type: ignore[attr-defined]
        self._environment.code_generator_class = code_generator  # type: ignore[assignment]
        self._environment.globals.update(shared, root=ROOT, link=_link, part=cache(self._part))
        self._environment.globals.update(_=self._message, ngettext=self._plural_message)
        self._environment.filters.update(filters)

    def render(self, name: str, context: Mapping[str, Any]) -> str:
        try:
            text = self._environment.get_template(name).render(context)
        except Failure:
            raise
        except Exception as fault:  # a template can raise anything
            raise self._failure(fault, name) from fault
        return self._language.marked(text) if name.endswith(".html") else self._language.unmarked(text)

    def _message(self, message: str, **values: object) -> Markup:
        """As the extension's own `_`, which needs the template's context."""
        return self._pattern(message) % values

    def _plural_message(self, one: str, many: str, num: int, /, **values: object) -> Markup:
        return self._plural_pattern(one, many, num) % {"num": num, **values}

    def _part(self, name: str, **context: str | bool) -> Markup:
        """As `include`, for what thousands of pages share, and what is therefore rendered once."""
        return Markup(self._environment.get_template(name).render(context))

    def _failure(self, fault: Exception, name: str) -> Failure:
        frames = [frame for frame in traceback.extract_tb(fault.__traceback__) if frame.filename in self._loader.files]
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


class _Loader(jinja2.BaseLoader):
    """The editor's templates, over the built-in ones."""

    def __init__(self, own: Mapping[str, bytes], message: Callable[[str], str]) -> None:
        self._own, self._message = own, message
        self.files: set[str] = set()

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, None]:
        if template in self._own and not template.startswith("default/"):
            file, data = f"{TEMPLATES}/{template}", self._own[template]
            try:
                source = text_of(data)
            except Unreadable as fault:
                raise Failure(error(fault.message, fault.hint, file=file)) from None
        else:
            built_in = bundled(TEMPLATES) / template.removeprefix("default/")
            if ".." in Path(template).parts or not built_in.is_file():
                raise jinja2.TemplateNotFound(template)
            file, source = str(built_in), self._prepared(built_in.read_text("utf-8"))
            if template.endswith(".html") and not template.endswith(_OF_THE_MAIL):
                source = _NEEDLESS_QUOTES.sub(r"\1=\2", source)
        self.files.add(file)
        return source, file, None

    def load(
        self, environment: jinja2.Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> jinja2.Template:
        """Jinja copies a template's globals for every page, and a plain dict copies far faster than its chain."""
        return super().load(environment, name, dict(globals or {}))

    def _prepared(self, source: str) -> str:
        """What is the same on every page is put in once. Indentation would be several kilobytes a review."""
        source = _INDENTATION.sub("", source).replace("{{ root }}", ROOT)
        return _FIXED_MESSAGE.sub(lambda found: str(self._message(found[1])).replace("{", "&#123;"), source)


def _link(address: str) -> dict[str, Markup]:
    """The values of `%(link)s` and `%(end)s`, between which a message has the words of a link."""
    return {"link": Markup('<a href="%s">') % address, "end": Markup("</a>")}
