"""Text as the words that search and related papers compare. static/words.js reads a query by the same rules."""

import re
import unicodedata
from functools import cache, lru_cache

# Thai, Lao, Burmese, Khmer, Korean, Japanese and Chinese, in which no space shows where a word ends. Each of their
# characters counts as a word, so that any part of a sentence is a phrase.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u1100-\u11ff\uac00-\ud7ff\u3005-\u3007\u3040-\u31ff\u3400-\u9fff"
    "\uf900-\ufaff\uff66-\uffdc\U00020000-\U0003ffff"
)
PAUSE = "。"  # their punctuation counts as one too, so that no word is found across it

# Letters that Unicode does not take apart, letters that are typed for one another, and symbols said as a word.
_SPELLED = (
    {"ł": "l", "ø": "o", "ı": "i", "ß": "ss", "đ": "d", "ð": "d", "ħ": "h", "þ": "th", "æ": "ae", "œ": "oe"}
    | dict(zip("ςёѐѝ", "σееи", strict=True))
    | dict(zip("أإآٱىیکة", "ااااييكه", strict=True))
    | dict(zip("ךםןףץ", "כמנפצ", strict=True))
    | {chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)}
    | {"∞": " infinity ", "√": " sqrt ", "∇": " nabla ", "’": "'", "ʼ": "'", PAUSE: f" {PAUSE} "}
)
# Accents, Hebrew's and Arabic's vowel signs, Hindi's dot below, and what cannot be seen. Other marks make other words.
_LEFT_OUT = re.compile(
    "[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670"
    "\u06d6-\u06ed\u093c\u00ad\u200b-\u200f\u2060\ufeff\u20d0-\u20ff\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)
_ACCENTED = re.compile("[\u00c0-\u03ff\u1e00-\u1fff]")  # Latin and Greek
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi "
    "psi omega"
)
_GREEK = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _GREEK_NAMES.split(), strict=True))
_GREEK_SYMBOLS = re.compile("(?<![α-ω])[α-ω]{1,3}(?![α-ω])")  # more in a row are a Greek word
_SCRIPTS = re.compile("[²³¹⁰-ⁿᴬ-ᵡᶜᶠᶻʰ-ʸˡ-ˣ]+|[₀-ₜᵢ-ᵪⱼ]+")
_PAUSES = re.compile("[、，；：！？]")
_CHARACTER = re.compile(rf"([{UNSPACED}][^\w\x00-\x7f]*)")  # with the marks on it
_NOT_ASCII = re.compile("[^\x00-\x7f][^\x00-\x7f]*")  # the engine finds a first character faster than a repeat
_UNSPOKEN = re.compile(
    r"\\(?:var(?=epsilon|theta|kappa|pi|rho|sigma|phi)"
    r"|(?:math[a-z]+|text[a-z]*|boldsymbol|operatorname|left|right|rm|bf|bm|cal)(?![a-z]))"
)
_POSSESSIVE = re.compile(r"'(?<=[a-z]')s(?![a-z])")
_PLUSES = re.compile(r"\+(?<=[a-z]\+)\+")
_SHARP = re.compile(r"#(?<=[a-z]#)(?![a-z0-9])")
_DIGITS = re.compile("([0-9][0-9]*)")
_PUNCTUATION_AS_SPACES = bytes(byte if byte > 0x7F or chr(byte).isalnum() else 0x20 for byte in range(0x100))


def words(text: str) -> list[str]:
    """Runs of letters or of digits, in lower case and without accents: `O(n²)` and `O(n^2)` are both o, n, 2."""
    text = _UNSPOKEN.sub(" ", text).replace("\\infty", "∞")
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda run: _folded(run[0]), text)
    text = _SHARP.sub(" sharp ", _PLUSES.sub(" plusplus ", _POSSESSIVE.sub("", text.lower())))
    return " ".join(_DIGITS.split(text)).encode().translate(_PUNCTUATION_AS_SPACES).decode().split()


@lru_cache(maxsize=1 << 12)
def _folded(run: str) -> str:
    """Of what is not ASCII, only words are left."""
    usual = unicodedata.normalize("NFKC", _PAUSES.sub(PAUSE, _SCRIPTS.sub(r" \g<0> ", run))).lower()
    apart = " ".join(_CHARACTER.split("".join(map(_typed, usual))))
    return _GREEK_SYMBOLS.sub(lambda found: "".join(f" {_GREEK[letter]} " for letter in found[0]), apart)


@cache
def _typed(sign: str) -> str:
    """What a reader who is in a hurry types for it."""
    if _LEFT_OUT.match(sign):
        return ""
    if _ACCENTED.match(sign):
        sign = unicodedata.normalize("NFD", sign)[0]
    return _SPELLED.get(sign) or (sign if sign.isascii() or unicodedata.category(sign)[0] in "LMN" else " ")
