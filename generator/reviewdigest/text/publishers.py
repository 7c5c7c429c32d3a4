"""The tags that publishers leave in a paper's title and abstract."""

import re

_COMMANDS = {
    **dict.fromkeys(("i", "jats:italic"), "textit"),
    **dict.fromkeys(("sub", "jats:sub"), "textsubscript"),
    **dict.fromkeys(("sup", "jats:sup"), "textsuperscript"),
    **dict.fromkeys(("jats:bold", "jats:title"), "textbf"),
}
_PAIR = re.compile(rf"<({'|'.join(_COMMANDS)})(?: [^<>]*=[^<>]*)?>(.{{0,1500}}?)</\1>", re.IGNORECASE | re.DOTALL)
_PARAGRAPH = re.compile(r"\s*(?:</?jats:(?:p|sec|list-item)\b[^<>]*>\s*)+")
_OTHER = re.compile(r"</?jats:[^<>]*>")


def with_tex_for_tags(source: str) -> str:
    """`CO<sub>2</sub>` as the TeX that every form of a text is made from. Any other tag stays text."""
    if "<" not in source:
        return source
    if "<jats:" in source:  # in XML a line break is only a space
        source = _PARAGRAPH.sub("\n\n", " ".join(source.split())).strip()
    return _OTHER.sub("", _with_commands(source))


def _with_commands(source: str) -> str:
    return _PAIR.sub(lambda pair: f"\\{_COMMANDS[pair[1].lower()]}{{{_with_commands(pair[2])}}}", source)
