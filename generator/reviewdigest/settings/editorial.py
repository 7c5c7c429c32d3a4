"""`editorial.toml`: the editor's notes and decisions, kept apart from the records so that no import undoes them."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from reviewdigest.identifiers import parse_arxiv_id
from reviewdigest.model import Decision, Text, one_line
from reviewdigest.problems import Problem, Severity, Unreadable, describe
from reviewdigest.settings.table import Table, switch, text
from reviewdigest.slugs import slug

DECISION_KEYS = ("note", "withdrawn", "hidden")
_ID_HINT = 'Write the id as on arXiv, in quotes: [papers."2504.14762"].'


@dataclass
class Editorial:
    decisions: dict[str, Decision] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)  # a keyword's slug, and the keyword that replaces it
    _entries: list[tuple[str, Table, str]] = field(default_factory=list)

    def unmatched(self, reviewed: Container[str]) -> list[Problem]:
        hint = "Correct the id, or remove the entry."
        return [
            papers.problem(key, "no review has this id", hint, Severity.WARNING)
            for arxiv_id, papers, key in self._entries
            if arxiv_id not in reviewed
        ]

    def read(self, table: Table) -> None:
        table.allow(["papers", "keywords"])
        papers = table.table("papers")
        for key, entry in papers.tables():
            if not (parsed := parse_arxiv_id(key)):
                papers.report(key, "this is not an arXiv id", _ID_HINT)
            elif parsed[0] in self.decisions:
                papers.report(key, "this paper has two entries", "Join them: an entry covers every version of a paper.")
            else:
                self.decisions[parsed[0]] = _decision(entry)
                self._entries.append((parsed[0], papers, key))
        self._read_aliases(table.table("keywords"))

    def _read_aliases(self, table: Table) -> None:
        written = table.read_all(dict.fromkeys(table.data, _keyword))
        self.aliases |= {slug(key): keyword for key, keyword in written.items()}
        for key, keyword in written.items():
            seen = {slug(key)}
            while slug(keyword) in self.aliases and slug(keyword) not in seen:
                seen.add(slug(keyword))
                keyword = self.aliases[slug(keyword)]
            if slug(self.aliases.get(slug(keyword), keyword)) != slug(keyword):
                table.report(key, "these keywords replace each other in a circle", "Point them all at one keyword.")
            self.aliases[slug(key)] = keyword


def load_editorial(files: Iterable[str], problems: list[Problem]) -> Editorial:
    editorial = Editorial()
    for file in files:
        editorial.read(Table.load(file, problems))
    return editorial


def _decision(entry: Table) -> Decision:
    entry.allow(DECISION_KEYS)
    note, withdrawn = entry.read("note", text), entry.read("withdrawn", _reason)
    return Decision(
        note=Text(note, entry.field("note"), entry.file) if note and note.strip() else None,
        withdrawn=Text(withdrawn, entry.field("withdrawn"), entry.file) if withdrawn else None,
        hidden=bool(entry.read("hidden", switch)),
    )


def _reason(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        hint = 'Give the notice that readers will see: withdrawn = "The review misread the proof."'
        raise Unreadable(f"expected the reason as text, found {describe(value)}", hint)
    return value


def _keyword(value: object) -> str:
    if not (keyword := one_line(text(value))):
        raise Unreadable("the replacement is empty", "Name the keyword that takes this one's place.")
    return keyword
