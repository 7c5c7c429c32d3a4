"""The headings in a review's text, and what each announces: objections, questions, praise or something else."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from reviewdigest.text.blocks import Block

_FAULTS = (
    r"weakness(?:es)?|weak (?:points?|aspects?)|cons|concerns?|issues?|problems|flaws?|shortcomings?|drawbacks?"
    r"|limitations?|criticisms?|critiques?|objections?|negatives|negative (?:points|aspects)|reasons? to reject"
    r"|(?:areas|room|opportunities) for improvement|(?<=m(?:aj|in)or )(?:comments|points)"
    r"|schwächen|kritikpunkte|debilidades|puntos débiles|faiblesses|points faibles"
    r"|缺点|不足(?:之处)?|弱点|短所|問題点|懸念点?"
)
_WEIGHTS = r"main|major|key|critical|primary|significant|serious|fundamental|other|overall|summary of|the|my|主要|主な"
_FAULT = re.compile(rf"(?<![a-z])(?:{_FAULTS})(?![a-z])")
_GENERAL = re.compile(rf"(?:(?:{_WEIGHTS}) ?)*(?:{_FAULTS})(?: identified)?")
_MINOR = re.compile(r"minors?(?: \w+)?|typos|nits")
_QUESTIONS = re.compile(r"(?:\w+ )?questions?(?: (?:for|to) (?:the )?authors?)?|fragen|preguntas|質問")
_PRAISE = re.compile(r"\b(?:strengths?|pros|positives?|strong points|merits|stärken|fortalezas|forts)\b|优点|長所|強み")
_REQUEST = re.compile(r"questions?|suggestions?|feedback|comments|improvements?")
_CLOSING = re.compile(r"(?:overall|final|in)? ?(?:conclusion|summary|verdict|recommendations?|assessment)?")
_AFTERWORD = re.compile(r"(?:\w+ )?(?:post|after)[- ](?:the )?(?:rebuttal|discussion).*|update")
_REFERENCES = re.compile(r"references?|refs?|citations?|bibliography|literatur|referencias|références|参考文献")
_AND = re.compile(r" ?(?:\band\b|[&/,]) ?")
# A heading names things. "Report a concern" and "It has no flaws" say something.
_SENTENCE = re.compile(
    r"\b(?:i|is|are|has|have|includes?|suffers|contains|however|no)\b|\w (?:an?|any) |^(?:report|flag) "
)
_WORDS = re.compile(r"(?P<words>[^\W\d_][^:：\n.?!]{0,90}?|\[[^\]\n]{1,40}\]) *(?:(?P<colon>[:：])\s*|\.?$)", re.M)
OWN_LINE, IN_LINE, IN_ITEM = 7, 8, 9  # the levels below the six that have hashes
# Without a heading: a label in mid-line, or a sentence that turns to the faults.
TURN = re.compile(
    rf"(?:^|(?<=[.!?] ))(?=[A-Z])(?i:"
    rf"(?:(?:{_WEIGHTS}) )*(?!limitations?(?::| are))(?:{_FAULTS})(?::| (?:is|are|includes?|lies?)\b)"
    rf"|however,(?:(?! no )[^.\n]){{0,80}} (?:{_WEIGHTS}|several)(?<!the) (?:\w+ ){{0,3}}(?:{_FAULTS})\b)"
)


class Topic(Enum):
    OBJECTIONS = auto()  # "Weaknesses", "Major concerns"
    NARROW = auto()  # "Limitations", "Reproducibility issues"
    MINOR = auto()
    QUESTIONS = auto()
    PRAISE = auto()
    CLOSING = auto()
    AFTERWORD = auto()  # "After the rebuttal"
    REFERENCES = auto()
    OTHER = auto()


class Heading(NamedTuple):
    topic: Topic
    level: int
    stands_alone: bool


def heading_of(block: Block) -> Heading | None:
    """A heading has hashes, stands on a line of its own, or starts a line or an item, as in "Cons: one seed"."""
    text = block.text.removeprefix(block.label).lstrip()
    if block.shape == "heading":
        return Heading(topic_of(text) or Topic.OTHER, int(block.tokens[0].tag[1]), True)
    found = _WORDS.match(text) if block.is_prose or block.shape == "item" else None
    if not found or not (topic := topic_of(found["words"])):
        return None
    is_marked = found["colon"] or any(token.tag == "strong" for token in block.tokens[:3])
    if not is_marked and (found[0].endswith(".") or found[0].count(" ") > 3):
        return None
    stands_alone = found.end() == len(text)
    if not block.style:
        return Heading(topic, OWN_LINE if stands_alone else IN_LINE, stands_alone)
    # "3. Honest about limitations" may be praise, and "- References: two are missing" is an objection.
    ends_line = stands_alone or found[0].endswith("\n")
    if topic in (Topic.OBJECTIONS, Topic.PRAISE, Topic.QUESTIONS) or (topic is Topic.MINOR and ends_line):
        return Heading(topic, IN_ITEM, stands_alone)
    return None


@lru_cache(maxsize=1024)
def topic_of(heading: str) -> Topic | None:
    """What stands under these words, or None if they are a sentence and no heading."""
    words = re.sub(r" ?\(.*\)", "", heading.replace("_", " ").strip(" :：.[]").lower())
    if not words or _SENTENCE.search(words):
        return None
    if _PRAISE.search(words):
        return Topic.OTHER if _FAULT.search(words) else Topic.PRAISE
    for pattern, topic in ((_CLOSING, Topic.CLOSING), (_AFTERWORD, Topic.AFTERWORD), (_REFERENCES, Topic.REFERENCES)):
        if pattern.fullmatch(words):
            return topic
    first, *others = _AND.split(words)
    if "ethic" in words or not all(_FAULT.search(other) or _REQUEST.search(other) for other in others):
        return Topic.OTHER
    if _QUESTIONS.fullmatch(first):
        return Topic.QUESTIONS
    if _MINOR.fullmatch(first):
        return Topic.MINOR
    if not any(fault.end() == len(first) for fault in _FAULT.finditer(first)) and not _GENERAL.fullmatch(first):
        return Topic.OTHER
    if "minor" in first:
        return Topic.MINOR
    is_general = _GENERAL.fullmatch(first) or first.startswith(("major ", "main ", "critical "))
    return Topic.OBJECTIONS if is_general and not first.startswith("limitation") else Topic.NARROW
