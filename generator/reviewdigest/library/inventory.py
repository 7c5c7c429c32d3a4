"""All the records that a digest holds, published or not, with their tags and what the editor has taken down."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from reviewdigest.identifiers import PaperId
from reviewdigest.library import addresses, history
from reviewdigest.library.identity import ledger_name
from reviewdigest.library.reading import Record, Survey, fingerprint
from reviewdigest.library.takedowns import Takedowns, find_takedowns
from reviewdigest.model.review import Review
from reviewdigest.problems import Problem, error
from reviewdigest.project.discover import CONTENT, LEDGER
from reviewdigest.project.folder import Project
from reviewdigest.project.ledger import Ledger, Original

Load = Callable[[bytes], bytes]  # gives a stored review by its name


class Inventory(NamedTuple):
    survey: Survey
    papers: dict[PaperId, list[Record]]  # each once: the live ones newest first, and then the drafts
    shared: dict[PaperId, list[addresses.Address]]
    takedowns: Takedowns
    ledger: Ledger
    absent: dict[str, list[Original]]  # the lines of the ledger that have no record, by the key of their paper

    def with_ledger(self, ledger: Ledger) -> "Inventory":
        return self._replace(ledger=ledger, absent=_absent(ledger, self.survey.records))

    def all_records(self) -> list[Record]:
        """Copies too, in the order of their files. Those that have a tag come with it."""
        tagged = {(record.file, record.place): record for records in self.papers.values() for record in records}
        return [tagged.get((record.file, record.place), record) for record in self.survey.records]


def take_inventory(found: Survey, project: Project, load: Load) -> Inventory:
    by_paper: dict[PaperId, list[Record]] = {}
    for record in found.records:
        by_paper.setdefault(record.head.paper, []).append(record)
    papers, shared = {}, {}
    for paper in sorted(by_paper, key=str):
        papers[paper], shared[paper] = _tagged(_distinct(by_paper[paper], load))
    absent = _absent(project.ledger, found.records)
    return Inventory(
        found, papers, shared, find_takedowns(papers, absent, project, found.faulty), project.ledger, absent
    )


def lost_ledger(record: Record) -> Problem:
    message = f"this file is missing, although `add` stored {record.file}, so nobody can say what must stay out"
    hint = "Restore it, and commit it with the records. If it is lost for good, create it as an empty file."
    return error(message, hint, file=f"{CONTENT}/{LEDGER}")._replace(is_fatal=True)


def _distinct(records: list[Record], load: Load) -> list[Record]:
    """Newest first, whatever the order of the files. Only records that tie can be copies; a live one counts."""
    if len(records) == 1:
        return records
    distinct: list[Record] = []
    for _, group in groupby(sorted(records, key=_rank, reverse=True), key=_rank):
        tied = sorted(group, key=lambda record: (record.head.is_draft, record.head.content))
        if len(tied) == 1:
            distinct += tied
            continue
        copies: dict[bytes, Record] = {}
        for record in tied:
            copies.setdefault(fingerprint(msgpack.decode(load(record.head.content), type=Review)), record)
        distinct += copies.values()
    return distinct


def _rank(record: Record) -> tuple[object, ...]:
    return history.age(record.head), history.reviewer_key(record.head)


def _tagged(newest_first: Sequence[Record]) -> tuple[list[Record], list[addresses.Address]]:
    """Tags are given before anything is taken down, so that no address moves. No draft takes a live review's."""
    tagged: list[Record] = []
    taken: list[addresses.Address] = []
    shared: list[addresses.Address] = []
    for are_drafts in (False, True):
        reviews = [one for one in newest_first if one.head.is_review and one.head.is_draft == are_drafts]
        if not reviews:
            continue
        tags = addresses.tags([record.head for record in reviews], taken)
        if not tagged:
            shared = tags.shared
        for record, tag in zip(reviews, tags.own, strict=True):
            tagged.append(replace(record, head=replace(record.head, tag=tag)))
            taken.append(addresses.Address(record.head.paper_version, tag))
        taken += tags.shared
    return [*tagged, *(record for record in newest_first if not record.head.is_review)], shared


def _absent(ledger: Ledger, records: Sequence[Record]) -> dict[str, list[Original]]:
    absent: dict[str, list[Original]] = {}
    present = {ledger_name(record.head) for record in records} if ledger.originals else set()
    for line in ledger.originals.values():
        if line.name not in present:
            for paper in line.papers:
                absent.setdefault(paper, []).append(line)
    return absent
