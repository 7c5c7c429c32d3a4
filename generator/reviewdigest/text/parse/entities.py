"""HTML's character references, such as `&nbsp;` and `&#39;`. What one stands for is text, and never markup."""

import html
import re
import unicodedata
from html.entities import html5

ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z\d]{1,31}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_ENTITY_AT_THE_END = re.compile(rf"{ENTITY.pattern}\Z")


def decoded(entity: str) -> str:
    """Empty if it is unknown, or stands for a control or another character that no page may hold."""
    text = html.unescape(entity) if entity[1] == "#" else html5.get(entity[1:], "")
    if text in ("\t", "\n", "\r"):
        return " "
    is_unfit = any(each == "\ufffd" or unicodedata.category(each) in ("Cc", "Cn", "Co") for each in text)
    return "" if is_unfit else text


def meant_before(text: str, at: int) -> str:
    """What an entity that ends at `at` stands for, if there is one."""
    found = _ENTITY_AT_THE_END.search(text, max(0, at - 10), at)
    return decoded(found[0]) if found else ""


def meant_after(text: str, at: int) -> str:
    found = ENTITY.match(text, at)
    return decoded(found[0]) if found else ""
