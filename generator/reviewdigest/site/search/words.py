"""Text as the words that search compares. static/search/words.js reads a query by the same rules."""

import re
import unicodedata
from functools import lru_cache

# Letters that Unicode does not take apart, and symbols that are said as a word.
_SPELLED = str.maketrans(
    {"ł": "l", "ø": "o", "ı": "i", "ß": "ss", "đ": "d", "ð": "d", "ħ": "h", "þ": "th", "æ": "ae", "œ": "oe", "ς": "σ"}
    | {"∞": " infinity ", "√": " sqrt ", "∇": " nabla ", "’": "'", "ʼ": "'", "\u00ad": ""}
)
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi "
    "psi omega"
)
_GREEK = dict(zip("αβγδεζηθικλμνξοπρστυφχψω", _GREEK_NAMES.split(), strict=True))
_GREEK_SYMBOLS = re.compile("(?<![α-ω])[α-ω]{1,3}(?![α-ω])")  # more in a row are a Greek word
_SCRIPTS = re.compile("[²³¹⁰-ⁿᴬ-ᵡᶜᶠᶻʰ-ʸˡ-ˣ]+|[₀-ₜᵢ-ᵪⱼ]+")
_NOT_ASCII = re.compile("[^\x00-\x7f]+")
_UNSPOKEN = re.compile(
    r"\\(?:var(?=epsilon|theta|kappa|pi|rho|sigma|phi)"
    r"|(?:math[a-z]+|text[a-z]*|boldsymbol|operatorname|left|right|rm|bf|bm|cal)(?![a-z]))"
)
_POSSESSIVE = re.compile(r"'(?<=[a-z]')s(?![a-z])")
_PLUSES = re.compile(r"\+(?<=[a-z]\+)\+")
_SHARP = re.compile(r"#(?<=[a-z]#)(?![a-z0-9])")
_WORD = re.compile(r"[^\W\d_]+|\d+")


def words(text: str) -> list[str]:
    """Runs of letters or of digits, in lower case and without accents: `O(n²)` and `O(n^2)` are both o, n, 2."""
    text = _UNSPOKEN.sub(" ", text).replace("\\infty", "∞")
    text = _NOT_ASCII.sub(lambda run: _folded(run[0]), text).lower()
    text = _SHARP.sub(" sharp ", _PLUSES.sub(" plusplus ", _POSSESSIVE.sub("", text)))
    return _WORD.findall(text)


@lru_cache(maxsize=1 << 12)
def _folded(run: str) -> str:
    apart = unicodedata.normalize("NFKD", _SCRIPTS.sub(r" \g<0> ", run)).lower()
    bare = "".join(sign for sign in apart if not unicodedata.category(sign).startswith("M")).translate(_SPELLED)
    return _GREEK_SYMBOLS.sub(lambda found: "".join(f" {_GREEK[letter]} " for letter in found[0]), bare)
