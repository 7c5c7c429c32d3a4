"""How templates become Python.

Jinja allows for anything at each dot, call and printed value, which takes a seventh of a build. The built-in templates
need none of that: in them a dot gives an attribute that exists, and no function asks for the template's context.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup, escape

# As `Markup(html)`, for a value that is known to be a string.
markup: Callable[[str], Markup] = partial(str.__new__, Markup)
_escaped = lru_cache(maxsize=4096)(escape)


def as_html(value: object) -> str:
    """What `escape` gives. Most values are markup already, or are printed on page after page."""
    if type(value) is Markup:
        return value
    return _escaped(value) if type(value) is str else escape(value)


def code_generator(environment: Environment, name: str, filename: str, *others: Any, **options: Any) -> CodeGenerator:
    """The editor's templates, which are named from the digest's folder, are compiled by Jinja's usual rules."""
    kind = _DirectCode if Path(filename).is_absolute() else CodeGenerator
    return kind(environment, name, filename, *others, **options)


class _DirectCode(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("from operator import call")
        self.writeline(f"from {__name__} import as_html as escape")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.visit(node.node, frame)
        self.write(f".{node.attr}")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        self.write("call(")
        self.visit(node.node, frame)
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")
