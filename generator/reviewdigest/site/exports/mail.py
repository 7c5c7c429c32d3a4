"""An issue as an e-mail that no mail program cuts short."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from reviewdigest.site.lists.issues import Item, WholeIssue, in_their_order, most_needed_first
from reviewdigest.theme.templates import Templates

MOST_BYTES = 100_000  # Gmail clips a message at 102 KB
_ROOM_FOR_THE_SENDER = 4_000  # a mailing list adds a footer, and a carriage return to each line


class Mail(NamedTuple):
    html: str
    left_out: list[Item]


def issue_as_mail(whole: WholeIssue, templates: Templates) -> Mail:
    """It holds every correction and withdrawal, and as much else as fits, each item whole."""
    always = [item for item in whole.items if item.rights_a_wrong]
    others = [item for item in most_needed_first(whole.items) if not item.rights_a_wrong]

    def html(chosen: Sequence[Item]) -> str:
        items = in_their_order(whole.items, [*always, *chosen])
        return templates.render("issue_email.html", {"issue": whole.issue, "items": items})

    def is_too_long(chosen: Sequence[Item]) -> bool:
        return len(html(chosen).encode()) + _ROOM_FOR_THE_SENDER >= MOST_BYTES

    possible, left_out = [], []
    for item in others:
        if is_too_long([item]):  # it must not keep out all that follow it
            left_out.append(item)
        else:
            possible.append(item)
    count = bisect_left(range(len(possible)), True, key=lambda last: is_too_long(possible[: last + 1]))
    return Mail(html(possible[:count]), [*left_out, *possible[count:]])
