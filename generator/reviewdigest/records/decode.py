"""One record's bytes to a JSON object, or the reason why they are not one."""

import json
import math
import re
from typing import Any

import orjson

from reviewdigest.encoding import SAVE_AS_UTF8
from reviewdigest.problems import Unreadable, describe

_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_CUT_OFF = "Check that the record was saved to its end."


def decode(data: bytes) -> dict[str, Any]:
    if not isinstance(value := decode_any(data), dict):
        raise Unreadable(f"expected a record, found {describe(value)}", "A record is a JSON object, in { }.")
    return value


def decode_any(data: bytes) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError:
        return without_half_characters(decode_exactly(data))


def decode_exactly(data: bytes) -> Any:
    """Slower than orjson, but it reads Python's NaN, keeps integers of any size and explains a fault."""
    try:
        return json.loads(data.decode(), parse_constant=lambda _: None, parse_float=_finite)
    except UnicodeDecodeError as fault:
        message = f"unknown encoding: the byte 0x{data[fault.start]:02X} is not UTF-8"
        raise Unreadable(message, SAVE_AS_UTF8, data.count(b"\n", 0, fault.start) + 1) from None
    except json.JSONDecodeError as fault:
        cause, hint = _explain(fault)
        line = min(fault.lineno, fault.doc.rstrip().count("\n") + 1)
        raise Unreadable(f"broken JSON at column {fault.colno} of this line: {cause}", hint, line) from None
    except ValueError:
        raise Unreadable("a number is too long to read", "Put it in quotes.") from None


def line_of(field: str, data: bytes) -> int:
    """The line of a record on which a field such as `report.comments[2].section` stands."""
    if b"\n" not in data:
        return 1
    at, repeats = 0, 1
    for name, index in re.findall(r"([^.\[\]]+)(?:\[(\d+)\])?", field):
        # In a list of objects, the key's nth appearance is in the nth object.
        for _ in range(repeats):
            found = data.find(b'"%s"' % name.encode(), at + 1)
            at = max(at, found)
        repeats = int(index or 0) + 1
    return data.count(b"\n", 0, at) + 1


def outline(data: bytes) -> bytes:
    """A record's keys and line breaks, which is all that `line_of` needs. Empty for a record on one line."""
    if b"\n" not in data:
        return b""
    parts = [b" "]
    for up_to_a_key in data.split(b'":')[:-1]:
        key = up_to_a_key[-40:].rpartition(b'"')[2]
        parts.append(b'%s"%s"' % (b"\n" * up_to_a_key.count(b"\n"), key))
    return b"".join(parts)


def _finite(number: str) -> float | None:
    return value if math.isfinite(value := float(number)) else None


def _explain(fault: json.JSONDecodeError) -> tuple[str, str]:
    """Never quotes the record: the text around a fault may be private, and logs are often public."""
    rest = fault.doc[fault.pos :].strip()
    if not fault.doc.lstrip().startswith(("{", "[")):
        return "expected a record, which starts with {", "Remove what is not a record."
    if "escape" in fault.msg:
        return "a lone backslash", r"JSON needs each backslash doubled, as in \\sigma."
    if not rest or fault.msg.startswith("Unterminated"):
        return "the record is cut off", _CUT_OFF
    if "control character" in fault.msg:
        return "a raw line break or tab inside a string", r"Write it as \n or \t, or close the string."
    if rest.startswith(("'", "None", "True", "False")):
        return "this is Python's notation", "Write the file with json.dump, not print or str."
    if rest.startswith(("“", "”")):
        return "curly quotation marks", 'Use straight ones: ".'
    if rest.startswith(("//", "/*", "#")):
        return "JSON has no comments", "Remove the comment."
    if rest[0] in "}]" and fault.doc[: fault.pos].rstrip().endswith(","):
        return "a comma before a closing bracket", "Remove the comma."
    return fault.msg[0].lower() + fault.msg[1:], "Look there for a missing comma or bracket, or an unescaped quote."


def without_half_characters(value: Any) -> Any:
    """An emoji cut in half cannot be written to any file."""
    if isinstance(value, str):
        return _HALF_CHARACTER.sub("\ufffd", value)
    if isinstance(value, list):
        return [without_half_characters(item) for item in value]
    if isinstance(value, dict):
        return {without_half_characters(key): without_half_characters(item) for key, item in value.items()}
    return value
