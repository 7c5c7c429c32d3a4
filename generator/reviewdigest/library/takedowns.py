"""Which reviews the editor has hidden or withdrawn. A takedown follows a review through any correction."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from reviewdigest.identifiers import PaperId, parse_paper_id
from reviewdigest.library.answers import described, tag_in, with_tag
from reviewdigest.library.identity import families, identity
from reviewdigest.library.reading import Record
from reviewdigest.model.review import Head
from reviewdigest.nearest import nearest
from reviewdigest.problems import Problem, Severity, did_you_mean
from reviewdigest.project.editorial import ReviewRuling, Rulings
from reviewdigest.project.folder import Project
from reviewdigest.project.ledger import Original, paper_key

_IF_MEANT = "If it is meant for a review that is still to come, add even_if_absent = true."


class Takedowns(NamedTuple):
    reviews: dict[bytes, ReviewRuling]  # by the content of every version of each
    papers: dict[PaperId, Rulings]  # those that are taken down whole
    problems: list[Problem]  # of entries that take nothing down

    def ruling_on(self, head: Head) -> ReviewRuling | Rulings | None:
        return self.papers.get(head.paper) or self.reviews.get(head.content)


def find_takedowns(
    papers: Mapping[PaperId, Sequence[Record]],
    absent: Mapping[str, Sequence[Original]],
    project: Project,
    faulty: Collection[str],
) -> Takedowns:
    found = Takedowns({}, {}, [])
    entries = {}
    for name, rulings in project.editorial.rulings.items():
        if rulings.takes_down and (parsed := parse_paper_id(name)):
            entries[parsed[0]] = rulings
    if not entries:
        return found
    lines: dict[bytes, Original] = {}
    once_of: dict[str, list[Head]] = {}  # by the key of each paper that they are or were of
    for records in papers.values():
        for record in records:
            if record.head.is_review:
                lines[record.head.content] = line = identity(record.head, project.ledger)
                for key in line.papers:
                    once_of.setdefault(key, []).append(record.head)

    down: dict[tuple[str, str, str], ReviewRuling] = {}
    missing = []
    for paper, rulings in entries.items():
        reviews, deleted = once_of.get(paper_key(paper), []), absent.get(paper_key(paper), [])
        if not (reviews or deleted or paper in papers or str(paper) in faulty):
            missing.append(paper)
            continue
        if rulings.hidden or rulings.withdrawn:
            found.papers[paper] = rulings
            whole = ReviewRuling("", rulings.hidden, rulings.withdrawn, rulings.withdrawn_date, False, rulings.origin)
            found.reviews.update({review.content: whole for review in reviews if review.paper != paper})
        for ruling in rulings.reviews:
            named = [lines[reviews[place].content] for place in with_tag(ruling.tag, reviews)]
            named += [line for line in deleted if tag_in(ruling.tag) in line.tags]
            if not (named or ruling.even_if_absent or rulings.even_if_absent or project.is_partial):
                found.problems.append(_no_such_tag(ruling, reviews))
            for line in named:
                for family in families(line):
                    down[family] = _stricter(ruling, down.get(family))
    for content, line in lines.items():
        for family in families(line) & down.keys():
            found.reviews[content] = _stricter(down[family], found.reviews.get(content))
    if not project.is_partial:
        found.problems.extend(_no_such_papers(missing, entries, papers, "" in faulty))
    return found


def _stricter(ruling: ReviewRuling, other: ReviewRuling | None) -> ReviewRuling:
    return other if other and other.hidden else ruling


def _no_such_tag(ruling: ReviewRuling, reviews: Sequence[Head]) -> Problem:
    suggestion = did_you_mean(ruling.tag, [review.tag for review in reviews])
    message = f"this takes nothing down, because no review of this paper has this tag{suggestion}"
    hint = f"The paper has: {described(reviews) or 'no review that can be read'}. {_IF_MEANT}"
    return ruling.origin._replace(severity=Severity.ERROR, message=message, hint=hint, is_fatal=True)


def _no_such_papers(
    missing: Sequence[PaperId], entries: Mapping[PaperId, Rulings], known: Collection[PaperId], has_unread: bool
) -> list[Problem]:
    hint = f"Correct the id. {_IF_MEANT}"
    if has_unread:
        hint = f"A record could not be read, and may be the one meant: mend that first. {hint}"
    meant = nearest(list(map(str, missing)), set(map(str, known)))
    problems = []
    for paper in missing:
        rulings = entries[paper]
        is_whole = rulings.hidden or rulings.withdrawn
        if rulings.even_if_absent or (not is_whole and all(one.even_if_absent for one in rulings.reviews)):
            continue
        message = "this takes nothing down, because no review has this id"
        if str(paper) in meant:
            message += f'; did you mean "{meant[str(paper)]}"?'
        problems.append(rulings.origin._replace(severity=Severity.ERROR, message=message, hint=hint, is_fatal=True))
    return problems
