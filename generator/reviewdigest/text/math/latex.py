"""Whether pdflatex, with amsmath and amssymb, can set a formula. KaTeX accepts much that would stop it."""

import re
from functools import cache

from reviewdigest.text.math.vocabulary import symbols

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\S", re.DOTALL)
_MOST_LEVELS = 20
# KaTeX's symbols that LaTeX lacks, has only in text, or has as accents.
_NO_MATH_SYMBOL = re.compile(
    r"text[a-z]+|origof|imageof|omicron|[gl]t|[lr]paren|oii+nt|varvdots|degree|notni|\w*[cC]olon\w*|(?:ll|rr)bracket"
    r"|mapsfrom|[lr]Brace|minuso|AE|OE|ae|oe|ss|[HOcijoruv]|copyright|(?:nobreak)?space"
    r"|acute|bar|breve|check|d?dot|grave|hat|mathring|tilde|vec"
)
_OPERATOR = re.compile(
    r"(?:arc)?(?:sin|cos|tan)|(?:sin|cos|tan|cot)h|cot|csc|sec|arg|de[gt]|dim|exp|gcd|hom|inf|ker|l[gn]|log|Pr"
    r"|lim(?:inf|sup)?|m(?:ax|in)|sup|bmod|c?dots|dots[bcimo]|iff|implies|impliedby|ne|neq|notin|not|cong|colon|q?quad"
    r"|rm|bf|it|sf|tt|cal|(?:display|text|script|scriptscript)style|[,;:! ]"
)
_SYMBOL = re.compile(r"[ij]math|backslash|Bbbk|var(?:Delta|Gamma|Lambda|Omega|Phi|Pi|Psi|Sigma|Theta|Xi)|[{}|%#&$_]")
_FONT = re.compile(r"math(?:bb|bf|cal|frak|it|rm|sf|tt|normal)")
_ONE_ARGUMENT = re.compile(
    r"acute|bar|breve|check|d?dot|grave|(?:wide)?(?:hat|tilde)|mathring|vec|boldsymbol|operatorname|sqrt|pmod|boxed"
    r"|(?:over|under)line|over(?:left|right)arrow|x(?:left|right)arrow|math(?:bin|op|rel)|ensuremath"
)
_TWO_ARGUMENTS = re.compile(r"[dt]?(?:frac|binom)|(?:over|under)set|stackrel")
_TEXT = re.compile(r"text(?:rm|it|bf|sf|tt|sc|up|normal)?|mbox|emph")
# What the checker below would take for sound: TeX sees no atom between two scripts here, or no argument.
_MISREAD = re.compile(r"' ['^]|\\(?:rm|bf|it|sf|tt|cal) ?['^_]|\\operatorname ?\*")
_SIZE = re.compile(r"left|right|[bB]igg?[lrm]?")
_SINGLE = re.compile(r"[{*+-]|\\(?:infty|top|bot|perp|prime|circ|ast|star|dagger|pm|times|bullet|partial|nabla|sharp)")
_DELIMITER = re.compile(r"[()\[\]|./<>]|\\(?:[{}|]|[lr](?:angle|brace|brack|ceil|floor|vert|Vert)|[vV]ert)")


@cache
def math_symbols() -> dict[str, str]:
    return {name: glyph for name, glyph in symbols().items() if not _NO_MATH_SYMBOL.fullmatch(name)}


def is_safe_math(tex: str) -> bool:
    """False also for what is merely unusual, such as an environment, since the plain form can stand in."""
    if not tex.isascii() or not tex.strip() or _MISREAD.search(tex):
        return False
    return _Checker(tex).accepts("", 0)


class _Checker:
    def __init__(self, tex: str) -> None:
        self._ahead: list[str] = _TOKEN.findall(tex)[::-1]

    def _next(self) -> str:
        return self._ahead.pop() if self._ahead else ""

    def accepts(self, closer: str, level: int) -> bool:
        scripts = ""  # those that the last atom has, since a second of a kind is an error
        while (token := self._next()) != closer:
            if token in ("^", "_", "'"):
                sign = "_" if token == "_" else "^"
                while token == "'" and self._ahead[-1:] in (["'"], ["^"]):
                    token = self._next()
                if sign in scripts or not (token == "'" or self._argument(level, may_be_font=True)):
                    return False
                scripts += sign
            elif self._atom(token, level):
                scripts = ""
            else:
                return False
        return True

    def _argument(self, level: int, may_be_font: bool = False) -> bool:
        """Without braces, only what is one character to TeX: many symbols are macros that build one from parts."""
        token = self._next()
        is_font = may_be_font and (_FONT.fullmatch(token[1:]) or token == "\\text")
        is_letter = math_symbols().get(token[1:], token).isalnum() and token not in ("\\hbar", "\\eth")
        return bool(is_font or is_letter or _SINGLE.fullmatch(token)) and self._atom(token, level)

    def _atom(self, token: str, level: int) -> bool:
        name = token[1:]
        if level > _MOST_LEVELS:
            return False
        if token == "{":
            return self.accepts("}", level + 1)
        if not name:
            return token not in "}#$%&\\"
        if _SIZE.fullmatch(name):
            is_sound = name != "right" and bool(_DELIMITER.fullmatch(self._next()))
            if name == "left":
                return is_sound and self.accepts("\\right", level + 1) and bool(_DELIMITER.fullmatch(self._next()))
            return is_sound
        if _TEXT.fullmatch(name):
            return self._text()
        if _FONT.fullmatch(name) or _ONE_ARGUMENT.fullmatch(name):
            return self._argument(level + 1)
        if _TWO_ARGUMENTS.fullmatch(name):
            return self._argument(level + 1) and self._argument(level + 1)
        return _is_symbol(token) or bool(_OPERATOR.fullmatch(name))

    def _text(self) -> bool:
        if self._next() != "{":
            return False
        while (token := self._next()) != "}":
            if not re.fullmatch(r"[^{#$%&^_\\]|\\[#$%&_, ]", token):
                return False
        return True


def _is_symbol(token: str) -> bool:
    return token[1:] in math_symbols() or bool(_SYMBOL.fullmatch(token[1:]))
