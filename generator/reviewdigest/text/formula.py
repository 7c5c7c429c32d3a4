"""A formula on its way to KaTeX.

HTML first holds a stand-in for each formula, so that those of many pages can be typeset in one batch.
A stand-in is marked with control characters, which no text can hold.
"""

import re
from html import escape
from typing import NamedTuple

STAND_IN = re.compile(b"\x02([^\x03]*)\x03")


class Formula(NamedTuple):
    tex: str
    display: bool
    dollars: str = ""  # its delimiter if that was $ or $$, which a failed formula still shows

    @property
    def key(self) -> str:
        return f"{self.display:d}{len(self.dollars)}{self.tex}"

    @classmethod
    def from_key(cls, key: str) -> "Formula":
        return cls(key[2:], key[0] == "1", "$" * int(key[1]))

    def stand_in(self) -> str:
        return f"\x02{self.key}\x03"

    def source(self) -> str:
        return f"{self.dollars}{self.tex}{self.dollars}"

    def failed_html(self) -> str:
        return f'<code class="math-error">{escape(self.source(), False)}</code>'

    def browser_html(self) -> str:
        return f'<span class="math{" math-display" * self.display}">{escape(self.source(), False)}</span>'
