"""The few lines that stand for a review beside others. Praise alone would mislead, so they are its objections."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from reviewdigest.model import Text
from reviewdigest.model.review import Comments, Passage, Points, Section
from reviewdigest.site.wording import Wording
from reviewdigest.text.objections import is_about_objections, objections

_MOST_TEXTS = 3
_LONG = 300  # characters, as in panel.html
_SHORT_ENOUGH = 700
_PRAISE = re.compile(r"(?!.*weak)(?!.*\bcons\b).*(?:strength|\bpros\b|merit|reasons? to accept)", re.IGNORECASE)
_BETWEEN_PARAGRAPHS = re.compile(r"\n\s*\n")
_BETWEEN_SENTENCES = re.compile(r"(?<=[a-z)]{3}[.!?]) +(?=[A-Z])|(?<=[。！？])")
# A cut inside one of these would change what the rest says.
_SPANS_PARAGRAPHS = re.compile(r"```|~~~|\$\$|\\begin|\\\[|<!--")


class Excerpt(NamedTuple):
    heading: str
    anchor: str
    texts: Sequence[Text | str]
    is_whole: bool = False  # each text is to be shown in full
    is_abridged: bool = False  # they are the start and the end of one text

    @property
    def opening(self) -> list[Text | str]:
        """The first few. Only the last of them can be long enough to be cut short."""
        shown: list[Text | str] = []
        for text in self.texts[:_MOST_TEXTS]:
            shown.append(text)
            if len(text.source if isinstance(text, Text) else text) > _LONG:
                break
        return shown


def objections_of(sections: Sequence[Section], wording: Wording) -> Excerpt | None:
    named = [section for key in ("major_comments", "weaknesses") for section in sections if section.key == key]
    named += [section for section in sections if section.heading and is_about_objections(section.heading)]
    if named:
        return Excerpt(wording.heading(named[0]), named[0].anchor, _texts(named[0]))
    prose = _prose(sections)
    for section, text in prose:
        if part := objections(text.source):
            return Excerpt(wording.language.gettext("Objections"), section.anchor, [part])
    unpraising = [(section, text) for section, text in prose if not _PRAISE.match(section.heading)]
    # A summary mostly retells the paper, so the judgement is likelier to be in another text.
    longest = max(unpraising, key=lambda pair: (pair[0].key != "summary", len(pair[1].source)), default=None)
    return _start_and_end(*longest, wording) if longest else None


def gist_of(sections: Sequence[Section], wording: Wording) -> Excerpt | None:
    """Of a meta-review, whose first text gives the reasons for the decision."""
    prose = _prose(sections)
    return _start_and_end(*prose[0], wording) if prose else objections_of(sections, wording)


def _texts(section: Section) -> list[Text]:
    block = section.blocks[0]
    if isinstance(block, Comments):
        return [item.body for item in block.items if item.body]
    return list(block.items) if isinstance(block, Points) else [block.text] if isinstance(block, Passage) else []


def _prose(sections: Sequence[Section]) -> list[tuple[Section, Text]]:
    free = [section for section in sections if section.place == "body" and section.key in ("summary", "further")]
    return [(section, text) for section in free for text in _texts(section)]


def _start_and_end(section: Section, text: Text, wording: Wording) -> Excerpt | None:
    heading, source = wording.heading(section), text.source.strip()
    if len(source) <= _SHORT_ENOUGH:
        return Excerpt(heading, section.anchor, [text], is_whole=True)
    paragraphs = _BETWEEN_PARAGRAPHS.split(source)
    start = next(paragraph for paragraph in (*paragraphs, source) if len(paragraph) > 60)
    start, end = _sentences(start)[0], paragraphs[-1]
    if len(end) > _SHORT_ENOUGH or len(paragraphs) == 1:
        end = " ".join(_sentences(end)[1:][-2:])
    is_sound = all(part and len(part) <= _SHORT_ENOUGH and part.count("$") % 2 == 0 for part in (start, end))
    if not is_sound or _SPANS_PARAGRAPHS.search(source) or end.startswith(start):
        return None
    return Excerpt(heading, section.anchor, [start, end], is_whole=True, is_abridged=True)


def _sentences(paragraph: str) -> list[str]:
    return list(filter(None, _BETWEEN_SENTENCES.split(paragraph)))
