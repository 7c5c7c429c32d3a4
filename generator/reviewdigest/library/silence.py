"""The replies that are not published: those under a review that is not, since they may quote it, and outdated ones."""

from collections.abc import Collection, Sequence

from msgspec import msgpack
from msgspec.structs import replace

from reviewdigest.library.inventory import Load
from reviewdigest.model.review import Head, Review


def threads_under(ids: Collection[str], records: Sequence[Head]) -> set[str]:
    """Those ids, and the names of all the replies that stand under one of them."""
    under: dict[str, list[str]] = {}
    for head in records:
        for name, to in head.thread:
            under.setdefault(to, []).append(name)
    found: set[str] = set()
    waiting = [name for name in ids if name]
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting += under.get(name, ())
    return found


def quietened(head: Head, silenced: Collection[str], outdated: Collection[str], load: Load) -> Head:
    """With no sign left of its replies to what is `silenced`, nor of its own that are `outdated`.

    A reply in a review's own record that names that review's id is to that review, whoever else had the id.
    """
    own = head.id if head.is_review else None
    places = []
    for place, (name, to) in enumerate(head.thread):
        if name in outdated or (to != own and to in silenced):
            places.append(place)
    if not places:
        return head
    whole = msgpack.decode(load(head.content), type=Review)
    return whole.as_published(replace(head, silenced=tuple(places))).summarised(head.content)
