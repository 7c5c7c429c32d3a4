"""Jinja, set up so that an override can extend `default/NAME`, and so that its mistakes name a file and a line."""

import traceback
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from reviewdigest import encoding
from reviewdigest.bundled import bundled
from reviewdigest.problems import Failure, error
from reviewdigest.theme.environment import ROOT, Environment, built_in_source
from reviewdigest.theme.files import TEMPLATES, overrides
from reviewdigest.theme.precompiled import Precompiled


class Templates:
    def __init__(self, shared: Mapping[str, Any], filters: Mapping[str, Callable[..., Any]]) -> None:
        self._files: set[str] = set()
        self._overrides = overrides(TEMPLATES)
        self._environment = Environment(jinja2.FunctionLoader(self._load), Precompiled())
        self._environment.globals.update(shared, root=Markup(ROOT))
        self._environment.filters.update(filters)

    def render(self, name: str, context: Mapping[str, Any]) -> bytes:
        try:
            # Piece by piece, because one emoji would make the whole page a string of four bytes a character.
            return b"".join(map(str.encode, self._environment.get_template(name).generate(context)))
        except Failure:
            raise
        except Exception as fault:  # a template can raise anything
            raise self._failure(fault, name) from fault

    def _load(self, name: str) -> tuple[str, str, None] | None:
        if ".." in Path(name).parts:
            return None
        if self._overrides and not name.startswith("default/") and (file := self._overrides / name).is_file():
            try:
                source = encoding.read_text(file)
            except UnicodeError:
                raise Failure(error("unknown encoding", encoding.SAVE_AS_UTF8, file=str(file))) from None
        elif (file := bundled(TEMPLATES) / name.removeprefix("default/")).is_file():
            source = built_in_source(file)
        else:
            return None
        self._files.add(str(file))
        return source, str(file), None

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
