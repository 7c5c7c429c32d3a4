"""Which words one wording has and another lacks."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from reviewdigest.editing.texts import texts_in
from reviewdigest.model.review import Head, Review
from reviewdigest.text.answers import repeats

_WORD = re.compile(r"(?:[^\W\u2e80-\u9fff]+|\S)\s*")  # Chinese and Japanese go character by character
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?])\s+|(?<=。)|\n+")
_TELLING_LENGTH = 8  # characters; fewer, such as "not", stand everywhere
_WORDS_AROUND = 3


class Run(NamedTuple):
    kind: Literal["same", "del", "ins"]
    words: str


class Difference(NamedTuple):
    field: str
    runs: list[Run]


def removed_passages(old: str, new: str) -> list[str]:
    """What an edit took out. Changes that are a word or two apart are one passage, and a tiny one has its context."""
    words = _WORD.findall(old)
    passages = []
    for group in _matcher(words, _WORD.findall(new)).get_grouped_opcodes(1):
        cuts = [(start, end) for kind, start, end, _, _ in group if kind in ("delete", "replace")]
        if not cuts:
            continue
        start, end = cuts[0][0], cuts[-1][1]
        cut = "".join(words[start:end]).strip()
        if not any(map(str.isalnum, cut)):
            continue
        if len(cut) < _TELLING_LENGTH:
            cut = "".join(words[max(0, start - _WORDS_AROUND) : end + _WORDS_AROUND]).strip()
        passages.append(cut)
    return passages


def sentence_with(removed: list[str], source: str) -> str:
    """Where a text still has a run of the removed words. It is the whole text if no one sentence has the run."""
    passages = [passage for passage in removed if repeats(passage, source)]
    for sentence in _BETWEEN_SENTENCES.split(source):
        if any(repeats(passage, sentence) for passage in passages):
            return sentence
    return source if passages else ""


def differences(old: Review | None, new: Review) -> Iterator[Difference]:
    """Field by field. Words that the old review lacks in that field are marked, wherever else they stood."""
    before = {text.field: text.source for text in texts_in(old)}
    after = {text.field: text.source for text in texts_in(new)}
    unchanged = {"", *before.values()} & {"", *after.values()}
    before |= _judgements(old.head) if old else {}
    after |= _judgements(new.head)
    for field in after | before:
        was, now = before.get(field, ""), after.get(field, "")
        if was.split() != now.split() and not {was, now} <= unchanged:
            yield Difference(field, list(_runs(_WORD.findall(was), _WORD.findall(now))))


def _judgements(head: Head) -> dict[str, str]:
    return {"verdict": head.verdict, "decision": head.details.decision if head.details else ""}


def _runs(old: list[str], new: list[str]) -> Iterator[Run]:
    for kind, old_start, old_end, start, end in _matcher(old, new).get_opcodes():
        if kind in ("delete", "replace"):
            yield Run("del", "".join(old[old_start:old_end]))
        if kind != "delete":
            yield Run("same" if kind == "equal" else "ins", "".join(new[start:end]))


def _matcher(old: list[str], new: list[str]) -> SequenceMatcher[str]:
    return SequenceMatcher(None, list(map(str.strip, old)), list(map(str.strip, new)))
