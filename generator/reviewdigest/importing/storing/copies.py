"""Finding the stored record that was made from an original, whatever the editor has done to it since."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from reviewdigest.importing.incoming import Incoming
from reviewdigest.importing.inputs import lies_in
from reviewdigest.importing.storing.checked import CheckedRecord
from reviewdigest.importing.storing.origins import Origin, flags_in, shares_most_texts
from reviewdigest.importing.storing.store import Store
from reviewdigest.importing.storing.stored import StoredRecord
from reviewdigest.library import history
from reviewdigest.model.review import Head
from reviewdigest.problems import Failure, error
from reviewdigest.records.imported import bookkeeping


@dataclass
class Copies:
    store: Store
    as_draft: bool

    def of(self, incoming: Incoming, head: Head, origin: Origin) -> StoredRecord | None:
        if file := self.store.faulty.get(origin.original) or self.store.faulty.get(origin.content):
            message = f"this was added before as {file}, which now has errors"
            raise Failure(error(message, "Mend what `reviewdigest check` lists."))
        found = chain(
            self._stored_here(origin), self._stored_earlier(head, origin), self._shared(incoming, head, origin)
        )
        others = (stored for stored in found if self._counts(stored, incoming))
        # A copy that the editor has made names the same original.
        return min(
            others, key=lambda stored: bool(stored.head.filing and stored.head.filing.is_corrected), default=None
        )

    def rivals(self, incoming: Incoming, head: Head) -> list[StoredRecord]:
        return [stored for stored in self.store.rivals(head) if self._counts(stored, incoming)]

    def in_doubt(self, checked: CheckedRecord) -> StoredRecord | None:
        """A record that does not say where it came from, and may be this review with its name, date or paper mended."""
        head = checked.review.head
        for stored in (*self.store.of_paper(head.paper), *self.store.named_after(head.paper)):
            if stored.knows_its_original or stored.forum or not (stored.lies_in_store and stored.head.is_review):
                continue
            is_alike = stored.head.id == head.id and history.age(stored.head)[:2] == history.age(head)[:2]
            if is_alike and shares_most_texts(stored.load(), checked.record):
                return stored
        return None

    def is_release(self, incoming: Incoming) -> bool:
        return incoming.file.is_draft and not self.as_draft

    def _stored_here(self, origin: Origin) -> Iterator[StoredRecord]:
        for stored in self.store.made_from([origin.content]):
            if stored.knows_its_original or stored.lies_in_store:
                yield stored
        for stored in self.store.made_from([origin.original]):
            if stored.knows_its_original and not origin.names_another(flags_in(bookkeeping(stored.load()))):
                yield stored

    def _stored_earlier(self, head: Head, origin: Origin) -> Iterator[StoredRecord]:
        """Earlier releases kept a hash only of what they converted, and no flags, but made its id from both."""
        for stored in self.store.made_from(origin.formerly):
            if "original" not in bookkeeping(stored.load()):
                is_same = stored.lies_in_store and not stored.knows_its_original
            else:
                alike = {"paper": stored.head.paper == head.paper}
                alike["reviewer"] = stored.head.reviewer.name == head.reviewer.name
                is_same = stored.head.id == head.id or all(alike.get(flag) for flag in origin.flags)
            if is_same:
                yield stored

    def _shared(self, incoming: Incoming, head: Head, origin: Origin) -> Iterator[StoredRecord]:
        """For a record from another digest, into which the same original was added."""
        forum = str(bookkeeping(incoming.record).get("forum") or "")
        for stored in chain(self.store.made_from(origin.inherited), self.store.of_forum(forum)):
            if not (stored.is_new or incoming.file.is_draft) and _in_any_digest(stored.head) == _in_any_digest(head):
                yield stored

    def _counts(self, stored: StoredRecord, incoming: Incoming) -> bool:
        """A record that is being released, or converted where it lies, is neither its own copy nor its own rival."""
        if stored.in_drafts and self.is_release(incoming):
            return False
        return not was_read_from(incoming, stored) or stored.load() == incoming.record


def was_read_from(incoming: Incoming, stored: StoredRecord) -> bool:
    is_within = incoming.file.is_in_content or incoming.file.is_draft
    return is_within and stored.span.start == incoming.piece.offset and lies_in(incoming.file.path, stored.file)


def _in_any_digest(head: Head) -> tuple[object, ...]:
    return head.is_review, head.id or (head.filing and head.filing.tag), head.paper_version, head.version or 1
