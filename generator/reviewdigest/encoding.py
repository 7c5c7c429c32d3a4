"""Text files as editors and shells save them: UTF-8, UTF-16 or UTF-32, with or without a byte-order mark."""

import codecs
from pathlib import Path

SAVE_AS_UTF8 = "Save the file as UTF-8. Other encodings cannot be told apart, so none is guessed."

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# These files start with ASCII, so without a mark the zero bytes give the encoding away.
_ZEROS: dict[tuple[bool, ...], str] = {
    (False, True, True, True): "utf-32-le",
    (True, True, True, False): "utf-32-be",
    (False, True, False, True): "utf-16-le",
    (True, False, True, False): "utf-16-be",
}
UTF8 = "utf-8-sig"


def detect(start: bytes) -> str:
    for mark, name in _MARKS:
        if start.startswith(mark):
            return name
    return _ZEROS.get(tuple(byte == 0 for byte in start[:4]), UTF8)


def read_text(path: str | Path) -> str:
    """A small file's text, with line ends made uniform. Raises UnicodeDecodeError."""
    data = Path(path).read_bytes()
    return data.decode(detect(data)).replace("\r\n", "\n")
