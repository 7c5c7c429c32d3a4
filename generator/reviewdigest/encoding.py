"""The one place where a file's bytes become text.

The standard library tells UTF-8, UTF-16 and UTF-32 apart, with or without a byte-order mark. Nothing else is guessed.
"""

import io
import json
from typing import BinaryIO

from reviewdigest.problems import Unreadable

SAVE_AS_UTF8 = "Save the file as UTF-8. Other encodings cannot be told apart, so none is guessed."


def open_text(file: BinaryIO, errors: str = "strict") -> io.TextIOWrapper:
    """For a file that may be too large to hold. Line ends stay as they are, and reading can raise UnicodeError."""
    buffered = io.BufferedReader(file)  # type: ignore[type-var]
    return io.TextIOWrapper(buffered, json.detect_encoding(buffered.peek(4)[:4]), errors, newline="")


def text_of(data: bytes, errors: str = "strict") -> str:
    """The text of a whole file. Raises Unreadable, unless `errors` is "replace"."""
    try:
        return open_text(io.BytesIO(data), errors).read()
    except UnicodeError:
        raise Unreadable("unknown encoding", SAVE_AS_UTF8) from None
