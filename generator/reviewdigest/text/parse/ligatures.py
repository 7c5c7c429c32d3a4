"""TeX's dashes, ties, quotation marks and citations, for texts that were typed as TeX."""

import re

_LIGATURE = re.compile(
    r"""(?=[-~`\\{h])(?:
      (?P<kept>https?://[^\s{}]+ | \\(?:url|href|texttt)\{[^{}]*\} | \{\\tt\b[^{}]*\} | \\[^A-Za-z])
    | \\(?:cite[a-z]{0,6}|onlinecite)\*?[ ]?(?:\[(?P<place>[^\[\]]{0,80})\])?\{(?P<keys>[^{}]{1,400})\}
    | ``(?P<double>(?:[^`"”']|`(?!`)|'(?!'(?!'))){1,600}+)(?:''|["”])
    | (?<![\w`])`(?P<single>(?:[^`']|(?<=\w)'(?=\w)|(?<=\\)[`']){1,300}+)'
    | (?P<dash>(?<![-<|])-{2,3}(?![->|]))
    | (?P<tie>(?<=[^\s~(\[=<>/])~(?=[^\s~]))
    )""",
    re.VERBOSE,
)
_ABBREVIATION_OR_WORD = re.compile(r"(?:[^\W\d]{2}|[.,;:)}\x03])\Z")


def with_ligatures(text: str) -> str:
    return _LIGATURE.sub(_set, text)


def _set(found: re.Match[str]) -> str:
    before, after = found.string[max(0, found.start() - 2) : found.start()], found.string[found.end() : found.end() + 2]
    if found["keys"]:
        keys = [key.strip() for key in found["keys"].split(",")]
        return f"[{', '.join(filter(None, [*keys, with_ligatures(found['place'] or '')]))}]"
    if found["double"]:
        return f"“{with_ligatures(found['double'])}”"
    if found["single"]:
        return f"‘{with_ligatures(found['single'])}’"
    if found["dash"]:
        is_option = found[0] == "--" and not before[-1:].strip() and after[:1].islower()
        ends_a_name = before[-1:].isupper() and not before[:-1].strip() and not after[:1].isalnum()  # C--
        is_rule = before[-1:] in "\n" and after[:1] in "\n"
        return found[0] if is_option or ends_a_name or is_rule else {"--": "–", "---": "—"}[found[0]]
    if found["tie"]:
        # Older abstracts also write "about" so, as in z~2 and 3~5.
        is_tie = _ABBREVIATION_OR_WORD.search(before) or after[0] in "\\\x02" or after.isalpha()
        is_unit = before[-1].isdigit() and after[0].isalpha()
        return "\xa0" if is_tie or is_unit else "~"
    return found[0]
