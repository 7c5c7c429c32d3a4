"""A formula on its way to KaTeX.

HTML first holds a stand-in for each formula, so that those of many pages can be typeset in one batch.
A stand-in is marked with control characters, which no text can hold.
"""

from html import escape
from typing import NamedTuple


class Formula(NamedTuple):
    tex: str
    display: bool
    dollars: str = ""  # its delimiter if that was $ or $$, which a failed formula still shows

    @classmethod
    def from_stand_in(cls, inside: bytes) -> "Formula":
        text = inside.decode()
        return cls(text[2:], text[:1] == "1", {"1": "$", "2": "$$"}.get(text[1:2], ""))

    def stand_in(self) -> str:
        return f"\x02{'1' if self.display else '0'}{len(self.dollars)}{self.tex}\x03"

    def source(self) -> str:
        return f"{self.dollars}{self.tex}{self.dollars}"

    def failed_html(self) -> str:
        return f'<code class="math-error">{escape(self.source(), False)}</code>'

    def browser_html(self) -> str:
        return f'<span class="math{" math-display" * self.display}">{escape(self.source(), False)}</span>'
