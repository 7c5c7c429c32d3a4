"""TeX to plain Unicode, for titles, feeds and search: `\\frac{\\alpha^2}{n+1}` reads α²/(n+1)."""

import re
import unicodedata
from functools import lru_cache

from reviewdigest.text.tex_rules import ACCENTS
from reviewdigest.text.vocabulary import symbols

_TOKEN = re.compile(r"\\[A-Za-z]+\*?|\\.|\s+|.", re.DOTALL)
_MOST_LEVELS = 40
_SCRIPTS = {
    "^": dict(zip("0123456789+-−=()niT⊤′*∗∘†", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱᵀᵀ′**°†", strict=True)),
    "_": dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True)),
}
_MARKS = {
    "hat": "\u0302",
    "widehat": "\u0302",
    "tilde": "\u0303",
    "widetilde": "\u0303",
    "bar": "\u0304",
    "overline": "\u0305",
    "dot": "\u0307",
    "ddot": "\u0308",
    "vec": "\u20d7",
    "check": "\u030c",
    "not": "\u0338",
    "breve": "\u0306",
    "acute": "\u0301",
    "grave": "\u0300",
    "mathring": "\u030a",
    **ACCENTS,
}
_WORDS = {
    "neq": "≠",
    "ne": "≠",
    "notin": "∉",
    "iff": "⇔",
    "implies": "⇒",
    "impliedby": "⇐",
    "colon": ":",
    "cdot": "·",
    "dots": "…",
    "dotsc": "…",
    "dotsb": "⋯",
    "cdots": "⋯",
    "vdots": "⋮",
    "R": "ℝ",
    "N": "ℕ",
    "Z": "ℤ",
    "mid": "|",
    "vert": "|",
    "lvert": "|",
    "rvert": "|",
    "|": "‖",
    "Vert": "‖",
    "lVert": "‖",
    "rVert": "‖",
    "over": "/",
    "bmod": " mod ",
    "\\": "; ",
    "cr": "; ",
    "!": "",
    "/": "",
    "backslash": "∖",
    "AA": "Å",
    **dict.fromkeys((",", ";", ":", ">", " ", "quad", "qquad", "enspace", "thinspace"), " "),
}
_WRAPS = {
    "pmod": " (mod {})",
    "ket": "|{}⟩",
    "bra": "⟨{}|",
    "braket": "⟨{}⟩",
    "tag": " ({})",
    "eqref": "({})",
    **dict.fromkeys(("label", "color", "textcolor", "phantom", "vphantom", "end"), ""),
    **dict.fromkeys(("hspace", "vspace", "hphantom"), " "),
}
_SILENT = re.compile(
    r"math[a-z]+|text[a-z]{0,6}|operatorname|[mhf]box|boxed|bold(?:symbol|math)?|bm|pmb|emph|ensuremath|[bB]igg?[lrm]?"
    r"|(?:display|script|scriptscript)style|(?:no)?limits|rm|bf|it|sf|tt|sc|cal|frak|em|nonumber|notag|substack|hline"
    r"|under(?:line|brace)|overbrace|small|tiny|[lL]arge"
)


@lru_cache(maxsize=1 << 14)
def plain_math(tex: str) -> str:
    reader = _Reader(tex)
    return " ".join(unicodedata.normalize("NFC", reader.until("")).split())


class _Reader:
    def __init__(self, tex: str) -> None:
        self.ahead = _TOKEN.findall(tex)[::-1]
        self.level = 0

    def until(self, closer: str) -> str:
        parts = []
        while self.ahead and self.ahead[-1] != closer:
            parts.append(self.item())
        del self.ahead[-1:]
        return "".join(parts)

    def argument(self) -> str:
        while self.ahead and self.ahead[-1].isspace():
            self.ahead.pop()
        return self.item().strip() if self.ahead else ""

    def item(self) -> str:
        token: str = self.ahead.pop()
        if self.level >= _MOST_LEVELS:
            return token.lstrip("\\")
        self.level += 1
        try:
            if token == "{":
                return self.until("}")
            if token in _SCRIPTS:
                return _script(token, self.argument())
            if token[0] == "\\" and len(token) > 1:
                return self.command(token[1:])
            return {"~": " ", "&": " ", "$": "", "}": ""}.get(token, token)
        finally:
            self.level -= 1

    def command(self, written: str) -> str:
        name = written.removesuffix("*")
        if name in ("frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"):
            fraction = f"{_bracketed(self.argument())}/{_bracketed(self.argument(), divisor=True)}"
            return f"({fraction})" if self.ahead and re.match(r"[\w(^]", self.ahead[-1]) else fraction
        if name in ("binom", "dbinom", "tbinom"):
            return f"C({self.argument()}, {self.argument()})"
        if name == "sqrt":
            degree = _script("^", self.until("]")[1:]) if self.ahead[-1:] == ["["] else ""
            return f"{degree}√{_bracketed(self.argument(), divisor=True)}"
        if name in ("mathbb", "mathbbm", "mathds", "Bbb"):
            return "".join(map(_double_struck, self.argument()))
        if name in ("left", "right", "middle"):
            return self.argument().replace(".", "")
        if name == "begin":
            if self.argument().rstrip("*") in ("array", "darray", "alignat", "alignedat"):
                self.argument()
            return ""
        if name in _MARKS:
            return "".join(character + _MARKS[name] for character in self.argument())
        if name in _WRAPS:
            return _WRAPS[name].format(self.argument())
        if (glyph := _WORDS.get(name, symbols().get(name))) is not None:
            return glyph + written[len(name) :]
        if _SILENT.fullmatch(name):
            return ""
        # An operator such as \log, or the author's own macro: its name is the best reading.
        return f" {written}" + " " * (self.ahead[-1:] == ["{"] or self._command_ahead()) if name.isalpha() else written

    def _command_ahead(self) -> bool:
        return bool(self.ahead) and self.ahead[-1].startswith("\\") and self.ahead[-1] != "\\left"


def _script(sign: str, text: str) -> str:
    small = _SCRIPTS[sign]
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    return sign + (text if len(text) == 1 or (sign == "_" and text.isalnum()) else f"({text})")


def _bracketed(text: str, divisor: bool = False) -> str:
    """Brackets keep the meaning: 1/(2n) is not 1/2n."""
    simple = re.fullmatch(r"[\d.]+|√?\w[⁰¹²³⁴-⁹₀-₉]*" if divisor else r"[\w.√∂]+", text)
    return text if simple else f"({text})"


def _double_struck(character: str) -> str:
    kind = "DIGIT" if character.isdigit() else "CAPITAL" if character.isupper() else "SMALL"
    letter = unicodedata.name(character, "").rpartition(" ")[2]
    for prefix in ("", "MATHEMATICAL "):
        try:
            return unicodedata.lookup(f"{prefix}DOUBLE-STRUCK {kind} {letter}") if character.isascii() else character
        except KeyError:
            continue
    return character
