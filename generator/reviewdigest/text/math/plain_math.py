"""TeX to plain Unicode, for titles, feeds and search: `\\frac{\\alpha^2}{n+1}` reads α²/(n+1)."""

import re
import unicodedata
from functools import lru_cache

from reviewdigest.text.math.vocabulary import symbols
from reviewdigest.text.parse.tex_rules import ACCENTS

_TOKEN = re.compile(r"\\[A-Za-z]+\*?|\\.|\s+|.", re.DOTALL)
_MOST_LEVELS = 40
_MOST_EXPANDED = 5000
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
    "bmod": " mod ",
    "\\": "; ",
    "cr": "; ",
    "!": "",
    "/": "",
    "backslash": "∖",
    "AA": "Å",
    "dd": "d",
    "Arrowvert": "‖",
    "grad": "∇",
    "curl": "∇×",
    "laplacian": "∇²",
    "cross": "×",
    **dict.fromkeys((",", ";", ":", ">", " ", "quad", "qquad", "enspace", "thinspace"), " "),
}
_WRAPS = {
    "pmod": " (mod {})",
    "ket": "|{}⟩",
    "bra": "⟨{}|",
    "abs": "|{}|",
    "norm": "‖{}‖",
    "order": "O({})",
    "pu": "{}",
    "tag": " ({})",
    "eqref": "({})",
    **dict.fromkeys(("label", "color", "textcolor", "colorbox", "phantom", "vphantom", "end"), ""),
    **dict.fromkeys(("hspace", "vspace", "hphantom"), " "),
}
# Of the physics package: what each reads as with two arguments, and with one.
_PAIRS = {
    **dict.fromkeys(("braket", "ip", "innerproduct"), ("⟨{0}|{1}⟩", "⟨{0}⟩")),
    **dict.fromkeys(("ketbra", "dyad", "outerproduct"), ("|{0}⟩⟨{1}|", "|{0}⟩⟨{0}|")),
    **dict.fromkeys(("expval", "ev", "expectationvalue"), ("⟨{1}|{0}|{1}⟩", "⟨{0}⟩")),
    **dict.fromkeys(("comm", "commutator"), ("[{0}, {1}]", "[{0}]")),
    **dict.fromkeys(("acomm", "anticommutator"), ("{{{0}, {1}}}", "{{{0}}}")),
}
_DERIVATIVES = {"dv": "d", "pdv": "∂", "fdv": "δ"}
_NOT_BETWEEN = "∞∂∇∅∀∃¬√∑∏∫∮⋃⋂⨁⨂⊤⊥|"  # symbols that do not stand between two terms
_SILENT = re.compile(
    r"math[a-z]+|text[a-z]{0,6}|operatorname|[mhf]box|boxed|bold(?:symbol|math)?|bm|pmb|emph|ensuremath|[bB]igg?[lrm]?"
    r"|(?:display|script|scriptscript)style|(?:no)?limits|rm|bf|it|sf|tt|sc|cal|frak|em|nonumber|notag|substack|hline"
    r"|under(?:line|brace)|overbrace|qty|small|tiny|[lL]arge"
)


Macros = tuple[tuple[str, str], ...]


class _Fraction(str):
    """Needs brackets beside a factor: (1/2)x is not 1/2x."""


class _OpenEnded(str):
    """Needs a space before a factor: 2^k n is not 2^kn."""


class _Sign(str):
    """A relation or operation. TeX needs a space after its name, so it gets one before: a × b, not a× b."""


@lru_cache(maxsize=1 << 14)
def plain_math(tex: str, macros: Macros = ()) -> str:
    return " ".join(unicodedata.normalize("NFC", _Reader(tex, macros).until("")).split())


class _Reader:
    def __init__(self, tex: str, macros: Macros) -> None:
        self.ahead: list[str] = _TOKEN.findall(tex)[::-1]
        self.level = 0
        self.macros = dict(macros)
        self.room = _MOST_EXPANDED

    def until(self, closer: str) -> str:
        parts: list[str] = []
        numerator = None
        while self.ahead and self.ahead[-1] != closer:
            if self.ahead[-1] == "\\over":
                self.ahead.pop()
                numerator, parts = _joined(parts), []
            else:
                parts.append(self.item())
        del self.ahead[-1:]
        return _joined(parts) if numerator is None else _fraction(numerator, _joined(parts))

    def expand(self, body: str) -> str:
        """Put one of the editor's macros back into the input, with its arguments in place."""
        count = max(map(int, re.findall(r"#(\d)", body)), default=0)
        arguments = ["", *(self.raw_argument() for _ in range(count))]
        expansion = re.sub(r"#(\d)", lambda place: f"{{{arguments[int(place[1])]}}}", body)
        self.room -= len(expansion) + 1
        self.ahead += _TOKEN.findall(expansion)[::-1]
        return self.item() if self.ahead else ""

    def raw_argument(self) -> str:
        tokens: list[str] = []
        depth = 0
        while self.ahead and (depth > 0 or not "".join(tokens).strip()):
            tokens.append(self.ahead.pop())
            depth += (tokens[-1] == "{") - (tokens[-1] == "}")
        return "".join(tokens)

    def argument(self) -> str:
        while self.ahead and self.ahead[-1].isspace():
            self.ahead.pop()
        return self.item().strip() if self.ahead else ""

    def subscript(self) -> str:
        """TeX lowers only the t of `D_train`, but a space there would break the word that was meant."""
        ahead = "".join(reversed(self.ahead[-24:]))
        if not (word := re.match(r"[a-z]{3,}(?![_^])", ahead)):
            return self.argument()
        del self.ahead[-word.end() :]
        return word[0]

    def item(self) -> str:
        token: str = self.ahead.pop()
        if self.level >= _MOST_LEVELS:
            return token.lstrip("\\")
        self.level += 1
        try:
            if token == "{":
                return self.until("}")
            if token in _SCRIPTS:
                return plain_script(token, self.subscript() if token == "_" else self.argument())
            if token in self.macros and self.room > 0:
                return self.expand(self.macros[token])
            if token[0] == "\\" and len(token) > 1:
                return self.command(token[1:])
            return {"~": " ", "&": " ", "$": "", "}": ""}.get(token, token)
        finally:
            self.level -= 1

    def command(self, written: str) -> str:
        name = written.removesuffix("*")
        if name in ("frac", "dfrac", "tfrac", "cfrac", "nicefrac", "sfrac"):
            return _fraction(self.argument(), self.argument())
        if name in ("overset", "stackrel", "underset"):
            script = plain_script("_" if name == "underset" else "^", self.argument())
            return _OpenEnded(self.argument() + script)
        if name == "buildrel":
            script = plain_script("^", self.until("\\over").strip())
            return _OpenEnded(self.argument() + script)
        if name in ("xrightarrow", "xleftarrow"):
            return _OpenEnded(symbols()[name[1:]] + plain_script("^", self.argument()))
        if name in ("binom", "dbinom", "tbinom"):
            return f"C({self.argument()}, {self.argument()})"
        if name == "sqrt":
            degree = plain_script("^", self.until("]")[1:]) if self.ahead[-1:] == ["["] else ""
            return _OpenEnded(f"{degree}√{_bracketed(self.argument(), divisor=True)}")
        if name in ("mathbb", "mathbbm", "mathds", "Bbb"):
            return "".join(map(_double_struck, self.argument()))
        if name in ("left", "right", "middle"):
            return self.argument().replace(".", "")
        if name == "begin":
            if self.argument().rstrip("*") in ("array", "darray", "alignat", "alignedat"):
                self.argument()
            return ""
        if name in _PAIRS:
            first = self.argument()
            with_two, with_one = _PAIRS[name]
            has_two = self.ahead[-1:] == ["{"] and "|" not in first
            return with_two.format(first, self.argument()) if has_two else with_one.format(first)
        if name in ("mel", "matrixel"):
            return f"⟨{self.argument()}|{self.argument()}|{self.argument()}⟩"
        if name in _DERIVATIVES:
            return self.derivative(_DERIVATIVES[name])
        if name == "ce":
            self.ahead += _TOKEN.findall(_chemistry(self.raw_argument()))[::-1]
            return self.argument()
        if name in ("vb", "va", "vu") and self.ahead[-1:] == ["{"]:
            return self.command({"vb": "mathbf", "va": "vec", "vu": "hat"}[name])
        if name == "fcolorbox":
            self.argument()
            return self.command("colorbox")
        if name in _MARKS:
            return "".join(character + _MARKS[name] for character in self.argument())
        if name in _WRAPS:
            return _WRAPS[name].format(self.argument())
        if (glyph := _WORDS.get(name, symbols().get(name))) is not None:
            return _Sign(glyph) if _is_sign(glyph) and name == written else glyph + written[len(name) :]
        if _SILENT.fullmatch(name):
            return ""
        # An operator such as \log, or the author's own macro: its name is the best reading.
        return f" {written}" + " " * (self.ahead[-1:] == ["{"] or self._command_ahead()) if name.isalpha() else written

    def derivative(self, sign: str) -> str:
        order = plain_script("^", self.until("]")[1:]) if self.ahead[-1:] == ["["] else ""
        arguments = [self.argument()]
        while len(arguments) < 3 and self.ahead[-1:] == ["{"]:
            arguments.append(self.argument())
        function = _bracketed(arguments.pop(0)) if len(arguments) > 1 else ""
        total = "²" if len(arguments) == 2 else order
        return _Fraction(f"{sign}{total}{function}/{''.join(sign + each + order for each in arguments)}")

    def _command_ahead(self) -> bool:
        return bool(self.ahead) and self.ahead[-1].startswith("\\") and self.ahead[-1] != "\\left"


def _chemistry(formula: str) -> str:
    """mhchem's notation as TeX: a count is lowered, and a charge raised."""
    for arrow, sign in (("<=>", "⇌"), ("<->", "↔"), ("->", "→"), ("<-", "←")):
        formula = formula.replace(arrow, sign)
    formula = re.sub(r"(?<=[A-Za-z)\]])\d+", r"_{\g<0>}", formula.replace("\\ce", ""))
    return re.sub(r"\^(\d*[+-])|(?<=[A-Za-z)\]}])([+-])(?=[\s}(])", r"^{\1\2}", formula)


def _is_sign(glyph: str) -> bool:
    return len(glyph) == 1 and unicodedata.category(glyph) == "Sm" and glyph not in _NOT_BETWEEN


def plain_script(sign: str, text: str) -> str:
    small = _SCRIPTS[sign]
    if all(character in small for character in text):
        return "".join(small[character] for character in text)
    return _OpenEnded(sign + text) if len(text) == 1 or (sign == "_" and text.isalnum()) else f"{sign}({text})"


def _fraction(numerator: str, divisor: str) -> str:
    return _Fraction(f"{_bracketed(numerator.strip())}/{_bracketed(divisor.strip(), divisor=True)}")


def _joined(parts: list[str]) -> str:
    solid = [number for number, part in enumerate(parts) if part.strip()]
    for place, number in enumerate(solid):
        part = parts[number]
        before = parts[solid[place - 1]][-1] if place else ""
        after = parts[solid[place + 1]].lstrip()[0] if place + 1 < len(solid) else " "
        if isinstance(part, _Fraction) and (
            after.isalnum() or after in "(√^|‖∑∫∏" or before.isdigit() or before == "/"
        ):
            parts[number] = f"({part})"
        elif isinstance(part, _OpenEnded) and (after.isalpha() or after.isdecimal()) and not part.endswith(")"):
            parts[number] = part + " "
        elif isinstance(part, _Sign) and before not in "([{" and "".join(parts[number + 1 : number + 2]).isspace():
            parts[number] = " " + part
    return "".join(parts)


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
