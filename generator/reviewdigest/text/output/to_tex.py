"""A text as the value of a BibTeX field, which pdflatex can set with amsmath and amssymb."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from markdown_it.token import Token

from reviewdigest.model import one_line
from reviewdigest.text.form import Form
from reviewdigest.text.math.latex import is_safe_math, math_symbols
from reviewdigest.text.math.plain_math import Macros, plain_math
from reviewdigest.text.parse.tex_rules import ACCENTS, LETTERS
from reviewdigest.text.prose import Prose

_STYLES = {
    "em": "emph",
    "strong": "textbf",
    "code": "texttt",
    "u": "underline",
    "sup": "textsuperscript",
    "sub": "textsubscript",
}
_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_"},
    # BibTeX counts even an escaped brace.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\`{}",
    '"': "''",
    **dict(zip("‐‑–—‘’“”…\xa0", ("-", "-", "--", "---", "`", "'", "``", "''", r"\ldots{}", "~"), strict=True)),
    "§": r"\S{}",
    "¶": r"\P{}",
    "©": r"\copyright{}",
    "®": r"\textregistered{}",
    "™": r"\texttrademark{}",
    "£": r"\pounds{}",
    "€": r"\texteuro{}",
    "¡": "!`",
    "¿": "?`",
    "°": r"$^\circ$",
    "′": "$'$",
    "″": "$''$",
    "−": "$-$",
    "·": r"$\cdot$",
    "‖": r"$\|$",
    "≠": r"$\neq$",
    "∉": r"$\notin$",
    "⋯": r"$\cdots$",
    "⁄": "/",
    "√": r"$\surd$",
    "∆": r"$\Delta$",
    "ħ": r"$\hbar$",
    "\u202f": r"\,",
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),
    **{letter: f"{{\\{name}}}" for name, letter in LETTERS.items() if name not in ("dj", "DJ")},
}
_TEXT_ACCENTS = {mark: name for name, mark in ACCENTS.items() if name != "k"}  # the default fonts have no ogonek
_MATH_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "overline", "\u0307": "dot"}
_MATH_ACCENTS |= {"\u20d7": "vec", "\u0338": "not"}
_MATH_FONTS = {"DOUBLE-STRUCK": "mathbb", "SCRIPT": "mathcal", "FRAKTUR": "mathfrak", "BLACK-LETTER": "mathfrak"}
_SCRIPTS = {"<super>": "textsuperscript", "<sub>": "textsubscript"}
# A letter with its accents, or any character but those that TeX takes as they are.
_CHARACTER = re.compile(r"[^\W_][\u0300-\u036f\u20d0-\u20ff]+|[^A-Za-z0-9 .,:]")
# A Greek word is no formula.
_FOREIGN_WORD = re.compile(r"[\u0370-\u03ff\u1f00-\u1fff]{4,}")
_SCRIPT_RUN = re.compile(r"(\\textsu(?:per|b)script\{)[^{}]*\}(?:\1[^{}]*\})+")
# Not an apostrophe that stands for something left out, as in the '90s.
_OPENING_QUOTE = re.compile(r"""(?<=[\s(\[{/–—-])(?!'\d\ds?\b(?!'))["']+(?=[^\s.,;:)\]])""")
_TURNED = str.maketrans("\"'", "“‘")
_UNSET = re.compile("\x02[^\x03]*\x03(?:[ ,.]*\x02[^\x03]*\x03)*")


@lru_cache(maxsize=256)  # each review of a paper cites the same title and authors
def to_tex(source: str, form: Form, macros: Macros = ()) -> str:
    """A formula keeps its TeX if pdflatex is sure to accept it. Otherwise its plain form stands in."""
    blocks = (token.children or [token] for token in Prose(source, form).tokens)
    return one_line(" ".join("".join(_tex(token, macros) for token in _with_opening_quotes(block)) for block in blocks))


def _with_opening_quotes(tokens: Sequence[Token]) -> Iterator[Token]:
    """TeX sets every straight quotation mark as a closing one."""
    before = " "
    for number, token in enumerate(tokens):
        if token.type == "text" and token.content:
            after = "x" if number + 1 < len(tokens) else " "
            turned = _OPENING_QUOTE.sub(lambda found: found[0].translate(_TURNED), before + token.content + after)
            token, before = token.copy(content=turned[1:-1]), token.content[-1]
        elif token.type != "text" and not token.nesting:
            before = " " if token.tag == "br" else "x"
        yield token


def _tex(token: Token, macros: Macros) -> str:
    if token.type == "formula":
        return _math(token.meta["formula"].tex, macros)
    if token.type == "script":
        return _math(token.content, macros)
    if token.type == "code_inline":
        return f"\\texttt{{{escape_tex(token.content)}}}"
    if token.tag in _STYLES and token.nesting:
        return f"\\{_STYLES[token.tag]}{{" if token.nesting > 0 else "}"
    return " " if token.tag == "br" else escape_tex(token.content)


def _math(tex: str, macros: Macros) -> str:
    def spelt_out(found: re.Match[str]) -> str:
        symbol = _symbols().get(found[0])
        return f"\\{symbol} " if symbol else {"\\{": "\\lbrace ", "\\}": "\\rbrace "}.get(found[0], found[0])

    spelt = re.sub(r"\\.|[^\x00-\x7f]", spelt_out, tex)
    is_redefined = any(re.search(rf"{re.escape(name)}(?![A-Za-z])", tex) for name, _ in macros)
    return f"${spelt}$" if is_safe_math(spelt) and not is_redefined else escape_tex(plain_math(tex, macros))


@lru_cache(maxsize=256)
def escape_tex(plain: str) -> str:
    """What pdflatex has no way to set is kept for XeTeX and LuaTeX, and pdflatex prints a stand-in for it."""
    text = unicodedata.normalize("NFC", re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", plain))
    parts, done = [], 0
    for word in _FOREIGN_WORD.finditer(text):
        parts += [_escaped(text[done : word.start()]), f"\x02{word[0]}\x03"]
        done = word.end()
    tex = _SCRIPT_RUN.sub(_joined_scripts, "".join(parts) + _escaped(text[done:]))
    return _UNSET.sub(_for_unicode_engines, tex)


def _joined_scripts(run: re.Match[str]) -> str:
    return run[1] + run[0].removeprefix(run[1]).replace("}" + run[1], "")


def _escaped(text: str) -> str:
    def written(found: re.Match[str]) -> str:
        tex = _character(found[0])
        if found[0] == "-" and text.startswith("-", found.end()):
            return "-{}"  # or TeX would join them into a dash
        return f"\x02{found[0]}\x03" if tex is None else tex

    return _CHARACTER.sub(written, text)


def _for_unicode_engines(run: re.Match[str]) -> str:
    """The double braces keep BibTeX from changing the case inside."""
    text = re.sub("[\x02\x03]", "", run[0])
    letters = [
        {"đ": "d", "Đ": "D", "ð": "d", "Ð": "D", "þ": "th", "Þ": "Th"}.get(each) or _character(each)
        for each in unicodedata.normalize("NFD", text)
        if not unicodedata.combining(each)
    ]
    stand_in = "[?]" if None in letters else "".join(filter(None, letters))
    return f"{{{{\\ifdefined\\Umathchar {text}\\else {stand_in}\\fi}}}}"


def _character(character: str) -> str | None:
    """One character and its accents, or None if pdflatex cannot set it."""
    if character in _SIGNS or character.isascii():
        return _SIGNS.get(character, character)
    if character in _symbols():
        return f"$\\{_symbols()[character]}$"
    if len(apart := unicodedata.normalize("NFD", character)) > 1:
        return _accented(apart[0], apart[1:])
    if unicodedata.category(character) in ("Cf", "Zs", "Zl", "Zp"):
        return " " if character.isspace() else ""
    simpler = unicodedata.normalize("NFKC", character)
    parts = [None] if simpler == character else [_character(each) for each in simpler]
    if None in parts:
        return None
    tex = "".join(filter(None, parts))
    if command := _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0]):
        return f"\\{command}{{{tex}}}"
    font = next((font for kind, font in _MATH_FONTS.items() if kind in unicodedata.name(character, "")), "")
    return f"$\\{font}{{{tex}}}$" if font and tex.isupper() and tex.isalpha() else tex


def _accented(base: str, marks: str) -> str | None:
    if base.isascii() and base.isalpha() and all(mark in _TEXT_ACCENTS for mark in marks):
        tex = "\\i" if base == "i" and _TEXT_ACCENTS[marks[0]] not in "cd" else base
        for mark in marks:
            tex = f"\\{_TEXT_ACCENTS[mark]}{{{tex}}}"
        return f"{{{tex}}}"
    symbol = f"\\{_symbols()[base]}" if base in _symbols() else base if base.isascii() and base.isalnum() else ""
    return f"$\\{_MATH_ACCENTS[marks[0]]}{{{symbol}}}$" if symbol and marks in _MATH_ACCENTS else None


@cache
def _symbols() -> dict[str, str]:
    """The shortest command for each sign."""
    by_length = sorted(math_symbols().items(), key=lambda symbol: -len(symbol[0]))
    return {glyph: name for name, glyph in by_length if not glyph.isascii()}
