"""What a model or its chat program leaves in a text: a fence around it, citation marks, and JSON's own escapes."""

import re

from reviewdigest.text import remarks
from reviewdigest.text.math.vocabulary import commands
from reviewdigest.text.remarks import Remark

_CODE = r"```(?s:.*?)```|`[^`\n]*`"
_CITATION = re.compile(
    rf"""({_CODE})|[ ]?(?:
      【[\d:]{{1,12}}†[^【】\n]{{0,200}}】
    | \ue200(?:file)?cite\ue202[^\ue200\ue201]{{1,400}}\ue201
    | (?:file)?cite(?:turn\d+[a-z]+\d+)+
    | (?:&\#8203;|\u200b)?:?contentReference\[oaicite:\d+\]\{{index=\d+\}}
    | \[oaicite:\d+\] | \[oai_citation:\d+‡[^\]\n]{{0,200}}\]\([^\s()]{{1,500}}\)
    | \[cite:[ ]?\d[\d, -]{{0,80}}\]
    ) | \[cite_(?:start|end)\]""",
    re.VERBOSE,
)
# A break that touches the text on both sides, unlike a mention: split on "\n\n".
_ESCAPED_BREAK = re.compile(
    rf"""{_CODE}|(
      (?<=[^\s"'“‘(\[{{\\])(?<!\\n)[ ]{{0,2}}(?:\\n){{2}}(?=[\w*#$>|(\[-])(?<!\w[ ]\\n\\n)
    | (?<=[.!?*])\\n(?=[A-Z][a-z ]) | (?<=[a-z]{{2}}|[a-z]:)\\n(?=[A-Z][a-z]*[ ])
    | (?<=[^\s"'“‘\\])\\n(?=[-*+][ ]\w|\d\d?[.)][ ])
    )""".replace("#", r"\#"),
    re.VERBOSE,
)
_IN_MARKDOWN_FENCE = re.compile(r"\s*(```+)(?:markdown|md)[ \t]*\r?\n(.*)\n\1\s*", re.DOTALL)
_NO_COMMAND = re.compile(r"\\n(?![a-z])")
_WRAPPED_LINE = re.compile(r"[a-z.,]\\n[a-z]+ ")
_JSON_ESCAPE = re.compile(r'(?<!`)`[^`]+`(?!`)|\\\\|\\"|\\r(?=\\n)|\\u[0-9a-fA-F]{4}|\\(n[A-Za-z]*)')


def may_have_litter(text: str) -> bool:
    # Among formulas, a \n before a small letter is a command such as \nu.
    may_break = "\\" in text and "\\n" in text and ("$" not in text or bool(_NO_COMMAND.search(text)))
    return may_break or "```m" in text[:10] or may_cite(text)


def may_cite(text: str) -> bool:
    if "†" in text or "\ue200" in text:
        return True
    return "cit" in text and ("citeturn" in text or "[cite" in text or "[oai" in text)


def without_litter(text: str) -> tuple[str, list[Remark]]:
    made = []
    if (fenced := _IN_MARKDOWN_FENCE.fullmatch(text)) and not _closes_early(*fenced.groups()):
        text = fenced[2]
    if _has_escaped_breaks(text) and (decoded := _JSON_ESCAPE.sub(_decoded, text)) != text:
        text = decoded
        made.append(remarks.ENCODED_TWICE)
    if may_cite(text) and (uncited := _CITATION.sub(lambda found: found[1] or "", text)) != text:
        text = uncited
        made.append(remarks.CITATION_MARKS)
    return text, made


def _closes_early(fence: str, inside: str) -> bool:
    """A fence inside opens a listing if it names a language. A bare one ends the first of two blocks."""
    inner = re.search(rf"^{fence}(.*)", inside, re.MULTILINE)
    return inner is not None and not inner[1].strip()


def _has_escaped_breaks(text: str) -> bool:
    if "\n" in text.strip():
        return False
    is_wrapped = "$" not in text and 1 < len(_WRAPPED_LINE.findall(text)) == text.count("\\")
    return is_wrapped or any(found[1] for found in _ESCAPED_BREAK.finditer(text))


def _decoded(found: re.Match[str]) -> str:
    """Doubled backslashes are left for the formulas' own repair."""
    if name := found[1]:
        return found[0] if name in commands() else "\n" + name[1:]
    if found[0].startswith("\\u"):
        character = chr(int(found[0][2:], 16))
        return character if character.isprintable() else found[0]
    return {'\\"': '"', "\\r": ""}.get(found[0], found[0])
