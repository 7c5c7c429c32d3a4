"""Warnings of the editor's templates and blocks that Jinja would pass over in silence."""

from collections.abc import Iterator, Mapping
from pathlib import PurePosixPath

import jinja2
from jinja2 import meta, nodes

from reviewdigest.encoding import text_of
from reviewdigest.problems import Problem, Severity, did_you_mean
from reviewdigest.theme.files import TEMPLATES, built_in_files
from reviewdigest.theme.templates import I18N

_FOLDER = f"{TEMPLATES}/"
_BUILT_IN = "default/"


class _Theme:
    """The templates, by the names under which one asks for another."""

    def __init__(self, own: Mapping[str, str], built_in: Mapping[str, str]) -> None:
        self._sources = {**built_in, **own, **{_BUILT_IN + name: source for name, source in built_in.items()}}
        self._trees: dict[str, nodes.Template | None] = {}
        self._environment = jinja2.Environment(extensions=[I18N])

    def tree(self, name: str) -> nodes.Template | None:
        """None for one that is missing or broken, which rendering reports."""
        if name not in self._trees:
            try:
                self._trees[name] = self._environment.parse(self._sources[name])
            except (KeyError, jinja2.TemplateSyntaxError, RecursionError):
                self._trees[name] = None
        return self._trees[name]

    def blocks(self, name: str) -> set[str]:
        tree = self.tree(name)
        return {block.name for block in tree.find_all(nodes.Block)} if tree else set()

    def ancestors(self, name: str) -> list[str]:
        """Empty too if they cannot be known before rendering."""
        lineage = [name]
        while tree := self.tree(lineage[-1]):
            parents = [extends.template for extends in tree.find_all(nodes.Extends)]
            if not parents:
                return lineage[1:]
            if len(parents) > 1 or not isinstance(parents[0], nodes.Const) or parents[0].value in lineage:
                break
            lineage.append(parents[0].value)
        return []


def template_warnings(own: Mapping[str, bytes], has_panels: bool) -> list[Problem]:
    """For the files in the editor's `templates/`. `has_panels` says that some paper has several current reviews."""
    sources = {name: text_of(data, "replace") for name, data in own.items()}
    built_in = {name: file.read_text("utf-8") for name, file in built_in_files(TEMPLATES).items()}
    problems = override_warnings(sources, built_in)
    if has_panels and "paper.html" in sources:
        problems += _missing_from_panels(_Theme(sources, built_in), "panel.html" in sources)
    return problems


def _missing_from_panels(theme: _Theme, has_own_panel: bool) -> Iterator[Problem]:
    filled = theme.blocks("panel.html") if has_own_panel else set()
    for block in sorted(theme.blocks("paper.html") & {"after_finding", "after_review"} - filled):
        message = f'the block "{block}" is not on the page of a paper with several reviews, which is panel.html'
        hint = f'To show it there too, fill "{block}" in a templates/panel.html that extends "default/panel.html".'
        yield Problem(Severity.NOTE, message, hint, f"{_FOLDER}paper.html")


def override_warnings(own: Mapping[str, str], built_in: Mapping[str, str]) -> list[Problem]:
    """Each argument maps a template's name to its source."""
    theme = _Theme(own, built_in)
    unused = _unused(own, built_in, theme)
    problems: list[Problem] = []
    for name in sorted(own):
        if name not in unused:
            problems += _unknown_blocks(name, built_in, theme)
        elif PurePosixPath(name).stem.lower() != "readme":
            message = f"this replaces no built-in template, and no template uses it{did_you_mean(name, built_in)}"
            hint = "Name it after a built-in template, or include it. A page of your own goes in content/pages/."
            problems.append(Problem(Severity.WARNING, message, hint, _FOLDER + name))
    return problems


def _unused(own: Mapping[str, str], built_in: Mapping[str, str], theme: _Theme) -> set[str]:
    unused = own.keys() - built_in.keys()
    waiting = [name for name in own if name in built_in]
    while waiting and unused:
        if not (tree := theme.tree(waiting.pop())):
            return set()
        for name in meta.find_referenced_templates(tree):
            if name is None:  # worked out while rendering, so it may be any of them
                return set()
            if name in unused:
                unused.remove(name)
                waiting.append(name)
    return unused


def _unknown_blocks(name: str, built_in: Mapping[str, str], theme: _Theme) -> Iterator[Problem]:
    if not (tree := theme.tree(name)) or not (ancestors := theme.ancestors(name)):
        return
    inherited = sorted({block for ancestor in ancestors for block in theme.blocks(ancestor)})
    called = {
        call.attr
        for call in tree.find_all(nodes.Getattr)
        if isinstance(call.node, nodes.Name) and call.node.name == "self"
    }
    for block in _outermost_blocks(tree):
        if block.name in inherited or block.name in called:
            continue
        message = f'"{ancestors[0]}" has no block "{block.name}", so it is never shown'
        if homes := [other for other in sorted(built_in) if block.name in theme.blocks(_BUILT_IN + other)]:
            hint = f"Move it to the template that has this block: {', '.join(homes)}."
        else:
            message += did_you_mean(block.name, inherited)
            hint = f"The blocks here are: {', '.join(inherited)}."
        yield Problem(Severity.WARNING, message, hint, _FOLDER + name, block.lineno)


def _outermost_blocks(node: nodes.Node) -> Iterator[nodes.Block]:
    """A block inside another is shown with it, whatever its name."""
    for child in node.iter_child_nodes():
        if isinstance(child, nodes.Block):
            yield child
        else:
            yield from _outermost_blocks(child)
