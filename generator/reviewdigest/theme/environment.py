"""Jinja's environment, tuned for rendering the same few templates tens of thousands of times."""

from collections.abc import Callable, MutableMapping
from types import FunctionType
from typing import Any

import jinja2
import jinja2.compiler
import jinja2.nodes
import jinja2.runtime
from markupsafe import Markup, escape


def _escaped(value: object) -> str:
    """As markupsafe's `escape`, without making a Markup object of text that is only going to be joined."""
    if type(value) is Markup:
        return value
    if type(value) is str:
        return (
            value.replace("&", "&amp;")
            .replace("<", "&lt;")
            .replace(">", "&gt;")
            .replace('"', "&#34;")
            .replace("'", "&#39;")
        )
    return escape(value)


class _CodeGenerator(jinja2.compiler.CodeGenerator):
    def visit_Template(self, node: jinja2.nodes.Template, frame: jinja2.compiler.Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("escape = environment.escaped")


class _Context(jinja2.runtime.Context):
    def call(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Macros and plain functions are called without Jinja's search for what else they might be."""
        kind = type(function)
        if kind is jinja2.runtime.Macro or (kind is FunctionType and not function.__dict__):
            kwargs.pop("_block_vars", None)
            kwargs.pop("_loop_vars", None)
            return function(*args, **kwargs) if kind is FunctionType else function(self.eval_ctx, *args, **kwargs)
        return super().call(function, *args, **kwargs)


class Environment(jinja2.Environment):
    """Jinja's own behaviour, less three costs that were a quarter of a build."""

    code_generator_class = _CodeGenerator
    context_class = _Context
    escaped = staticmethod(_escaped)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        # Jinja's ChainMap lets globals change after loading, and is slow to copy into each render.
        return {**self.globals, **(d or {})}
