"""Jinja's environment, tuned for rendering the same few templates tens of thousands of times."""

import re
from collections.abc import MutableMapping
from functools import cached_property
from pathlib import Path
from typing import Any

import jinja2
import jinja2.compiler
from jinja2 import nodes
from jinja2.compiler import Frame
from markupsafe import Markup, escape

from reviewdigest import encoding
from reviewdigest.bundled import bundled
from reviewdigest.theme.files import TEMPLATES

# A card is rendered once and shown at several depths, so links start with this until their page is known.
ROOT = "\x01"
_INDENTATION = re.compile(r"^[ \t]+", re.MULTILINE)


def built_in_source(file: Path) -> str:
    """Without the indentation, and the looking up of `root`, that tens of thousands of pages would repeat."""
    return _INDENTATION.sub("", encoding.read_text(file)).replace("{{ root }}", ROOT)


def _escaped(value: object) -> str:
    """As markupsafe's `escape`, without making a Markup object of text that is only going to be joined."""
    if type(value) is Markup:
        return value
    if type(value) is str:
        # Looking for a character is several times faster than replacing none.
        if "&" in value or "<" in value or ">" in value:
            value = value.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return value.replace('"', "&#34;").replace("'", "&#39;") if '"' in value or "'" in value else value
    return str(value) if type(value) is int else escape(value)


class _CodeGenerator(jinja2.compiler.CodeGenerator):
    """In a built-in template `a.b` is always an attribute and `f(x)` a plain call, so they compile to just that.

    Jinja would try each as several other things first, at every use. Users' templates keep its leniency.
    """

    @cached_property
    def _is_built_in(self) -> bool:
        return Path(self.filename or "").is_relative_to(bundled(TEMPLATES))

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("escape = environment.escaped")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        if not self._is_built_in:
            super().visit_Getattr(node, frame)
            return
        self.visit(node.node, frame)
        self.write(f".{node.attr}")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        if not self._is_built_in or forward_caller or node.kwargs or node.dyn_args or node.dyn_kwargs:
            super().visit_Call(node, frame, forward_caller=forward_caller)
            return
        self.visit(node.node, frame)
        self.visit(nodes.Tuple(node.args, "load"), frame)


class Environment(jinja2.Environment):
    """Jinja's own behaviour, less the costs that show in the profile of a build."""

    code_generator_class = _CodeGenerator
    escaped = staticmethod(_escaped)

    def __init__(self, loader: jinja2.BaseLoader | None = None, compiled: jinja2.BytecodeCache | None = None) -> None:
        super().__init__(
            loader=loader,
            bytecode_cache=compiled,
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            cache_size=-1,
            optimized=False,
        )

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        # Jinja's ChainMap lets globals change after loading, and is slow to copy into each render.
        return {**self.globals, **(d or {})}
