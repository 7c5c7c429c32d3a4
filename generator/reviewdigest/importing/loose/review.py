"""The JSON that a model writes when it is given no schema, converted key by key."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from reviewdigest.identifiers import parse_arxiv_id, parse_paper_id
from reviewdigest.importing.given import Given, complete_plain
from reviewdigest.importing.loose import values
from reviewdigest.importing.loose.values import names
from reviewdigest.importing.names import filled, fingerprint, heading
from reviewdigest.importing.omissions import Omissions, Reason
from reviewdigest.records.foreign import SECTION_NAMES, TEXT_NAMES, bare_key
from reviewdigest.records.plain import FORMAT
from reviewdigest.records.plain.forms import KINDS
from reviewdigest.records.plain.schema import SCHEMA
from reviewdigest.records.private import is_private
from reviewdigest.records.values import is_blank


def _table(spellings: dict[str, str]) -> dict[str, str]:
    return {name: field for field, others in spellings.items() for name in names(f"{field} {others}")}


_TEXTS = _table(TEXT_NAMES)
_SECTIONS = names(SECTION_NAMES)
_PAPER = _table(
    {
        "id": "paper_id arxiv_id arxiv arxiv_number doi forum",
        "url": "link paper_url paper_link arxiv_url arxiv_link",
        "title": "paper_title paper_name",
        "authors": "author paper_authors",
        "abstract": "paper_abstract",
        "venue": "conference journal",
        "pdf": "pdf_url",
    }
)
# These pass as they are, for the reader to understand or refuse.
_AS_WRITTEN = _table(
    {
        "created_at": "date created review_date reviewed_at reviewed_on timestamp generated_at",
        "review_version": "",
        "paper_version": "",
        "keywords": "tags topics key_words",
        "draft": "is_draft",
        "replies": "",
    }
)
_MODEL = names("model model_name model_id reviewer_model review_model llm")
_REVIEWER = names("reviewer reviewer_name reviewed_by reviewer_id")
# In each of these two, an earlier name takes the place from a later one.
_VERDICTS = [
    "finalverdict",
    "verdict",
    "finaldecision",
    "decision",
    "finalrecommendation",
    "overallrecommendation",
    "recommendation",
]
_MAIN_SCORES = ["finalscore", "finalrating", "overall", "overallscore", "overallrating", "rating", "score"]
_UNKNOWN = names("na none null unknown not_available not_provided not_specified")
_WRAPPERS = names("review evaluation assessment result output response data analysis metadata meta peer_review")
_MOST_WORDS_IN_A_JUDGEMENT = 5


def each_review(original: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """One object may list several reviews, with what they share beside the list."""
    key = next((key for key in original if bare_key(key) == "reviews"), "")
    reviews = values.listed(original[key]) if key else []
    if not reviews or not all(isinstance(review, dict) for review in reviews):
        yield original
        return
    beside = {other: value for other, value in original.items() if other != key}
    # A verdict or a summary beside the list is no single reviewer's.
    shared = {name: value for name, value in beside.items() if _is_about_the_paper(bare_key(name))}
    unshared = {f"{name} (beside the reviews)": value for name, value in beside.items() if name not in shared}
    yield from (shared | unshared | review for review in reviews)


def convert(original: dict[str, Any], given: Given, omissions: Omissions) -> dict[str, Any]:
    return identified(complete_plain(plain_fields(original, omissions), given, omissions), original)


def told_apart(records: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The reviews of one list are equals, so those that have the same byline are numbered."""
    bylines = Counter(map(_byline, records))
    return [
        _numbered(record, number) if bylines[_byline(record)] > 1 else record
        for number, record in enumerate(records, 1)
    ]


def _byline(record: dict[str, Any]) -> str:
    when = [record.get(key) for key in ("created_at", "review_version", "paper_version")]
    return fingerprint([record["paper"].get("id"), record.get("reviewer", {}).get("name"), *when])


def _numbered(record: dict[str, Any], number: int) -> dict[str, Any]:
    reviewer = record.get("reviewer", {})
    name = f"{reviewer['name']} ({number})" if "name" in reviewer else f"Reviewer {number}"
    return record | {"reviewer": reviewer | {"name": name}}


def identified(record: dict[str, Any], original: object) -> dict[str, Any]:
    """With an id by which the same original is known again, whatever the editor has corrected since."""
    known_by = fingerprint(original)
    name = record.get("reviewer", {}).get("name")
    named = record | {"id": fingerprint([known_by, record["paper"].get("id"), name])}
    named["source"] = {"imported": {"original": known_by}}
    return {key: named[key] for key in SCHEMA["properties"] if key in named}


def plain_fields(original: dict[str, Any], omissions: Omissions) -> dict[str, Any]:
    review = _Review(omissions)
    for key, value in original.items():
        review.take(key, value)
    return review.record()


def _is_about_the_paper(name: str) -> bool:
    return (
        name in _PAPER
        or name in ("paper", "paperversion")
        or _AS_WRITTEN.get(name) in ("created_at", "keywords", "draft")
    )


def _is_a_fact(name: str) -> bool:
    """Which a model often cannot know, and a flag can supply."""
    return name in _PAPER or name in _AS_WRITTEN or name in _MODEL or name in _REVIEWER


class _Review:
    def __init__(self, omissions: Omissions) -> None:
        self.omissions = omissions
        self.fields: dict[str, Any] = {}
        self.paper: dict[str, Any] = {}
        self.reviewer: dict[str, Any] = {}
        self.verdicts: dict[str, tuple[str, str]] = {}  # by bare name: the key as written, and the verdict
        self.scores: list[dict[str, Any]] = []
        self.sections: list[dict[str, str]] = []

    def take(self, key: str, value: Any) -> None:
        name = bare_key(key)
        if is_blank(value):
            return
        if isinstance(value, str) and bare_key(value) in _UNKNOWN and _is_a_fact(name):
            self.omissions.add(Reason.PLACEHOLDER, key)
        elif name in _WRAPPERS and isinstance(value, dict):
            for inner, item in value.items():
                self.take(f"{key} {inner}" if name == "review" and bare_key(inner) == "text" else inner, item)
        elif name in ("paper", "paperinfo", "paperdetails", "papermetadata"):
            self._paper(key, value)
        elif name in _PAPER:
            self._detail(key, value)
        elif name in _MODEL or name in _REVIEWER or name == "modelset":
            self._reviewer(key, value)
        elif name in _AS_WRITTEN and _AS_WRITTEN[name] not in self.fields:
            self.fields[_AS_WRITTEN[name]] = value
        elif name in _TEXTS:
            self._text(_TEXTS[name], key, value)
        elif name in ("scores", "ratings", "subscores", "criteria"):
            self.scores += values.scores(value, key, self.omissions)
        elif (
            name in _VERDICTS
            or name in _MAIN_SCORES
            or name.removesuffix("score").removesuffix("rating") in values.MARKS
        ):
            self._judgement(key, value)
        elif name in _SECTIONS:
            self._section(key, value)
        else:
            self.omissions.add(Reason.PRIVATE if is_private(key) else Reason.UNKNOWN, key)

    def record(self) -> dict[str, Any]:
        verdicts = [self.verdicts[name] for name in _VERDICTS if name in self.verdicts]
        if verdicts:
            self.fields["verdict"] = verdicts[0][1]
        scores = self.scores + [{"name": heading(key), "value": verdict} for key, verdict in verdicts[1:]]
        mains = (
            score for name in (*_MAIN_SCORES, *_VERDICTS) for score in self.scores if bare_key(score["name"]) == name
        )
        if not any("main" in score for score in scores) and (main := next(mains, None)):
            main["main"] = True
        parts = {"paper": self.paper, "reviewer": self.reviewer, "scores": scores, "sections": self.sections}
        return filled({"format": FORMAT, **self.fields, **parts})

    def _paper(self, key: str, value: Any) -> None:
        if not isinstance(value, dict):
            is_link = str(value).startswith("http") or _is_paper_id(value)
            self._detail("url" if is_link else "title", value)
            return
        for inner, item in value.items():
            if bare_key(inner) in _PAPER or bare_key(inner) in ("keywords", "summary"):
                self.take(inner, item)
            elif bare_key(inner) == "version":
                self.take("paper_version", item)
            else:
                self.omissions.add(Reason.UNKNOWN, f"{key}.{inner}")

    def _detail(self, key: str, value: Any) -> None:
        name = bare_key(key)
        field = _PAPER[name]
        # A wrong arXiv id is kept for the reader to refuse, but words only say that there is none.
        meant_as_id = name == "forum" or (name.startswith("arxiv") and any(map(str.isdigit, str(value))))
        if field in ("id", "url") and (meant_as_id or _is_paper_id(value)):
            if "id" not in self.paper or (name.startswith("arxiv") and not parse_arxiv_id(str(self.paper["id"]))):
                self.paper["id"] = value
            return
        if field == "authors" and isinstance(value, list):
            value = [author.get("name") if isinstance(author, dict) else author for author in value]
        if field == "id" or (field in self.paper and not name.startswith("paper")):
            self.omissions.add(Reason.UNKNOWN, key)
        elif field in ("url", "pdf") and not str(value).startswith(("http://", "https://")):
            self.omissions.add(Reason.PLACEHOLDER, key)
        else:
            self.paper[field] = value

    def _reviewer(self, key: str, value: Any) -> None:
        is_model = bare_key(key) not in _REVIEWER
        if isinstance(value, dict):
            for inner, item in value.items():
                if bare_key(inner) in ("kind", "type") and (kind := KINDS.get(bare_key(str(item)))):
                    self.reviewer["kind"] = kind
                elif bare_key(inner) in ("name", "reader", "model"):
                    self.take("model" if is_model or bare_key(inner) == "model" else key, item)
                else:
                    self.omissions.add(Reason.UNKNOWN, f"{key}.{inner}")
            return
        # Where both are given, "reviewer" tells apart the parts that one model played.
        if not is_model or "name" not in self.reviewer:
            self.reviewer["name"] = value
        if is_model:
            self.reviewer.setdefault("kind", "model")

    def _text(self, field: str, key: str, value: Any) -> None:
        if field == "sections":
            self.sections += values.sections(value, key, self.omissions)
        elif field in self.fields:
            self._section(key, value)
        elif field.endswith("comments"):
            self.fields[field] = values.comments(value, key, self.omissions)
        elif SCHEMA["properties"][field]["type"] == "array":
            self.fields[field] = values.points(value, key, self.omissions)
        else:
            self.fields[field] = values.text(value, key, self.omissions)

    def _judgement(self, key: str, value: Any) -> None:
        """It may be a number, a word or two, or a paragraph."""
        name = bare_key(key)
        if name in _VERDICTS and isinstance(value, dict) and any(bare_key(inner) in _VERDICTS for inner in value):
            for inner, item in value.items():
                self.take(inner, item)
        elif parts := values.one_score(value, key, self.omissions):
            self.scores.append({"name": heading(key), **parts})
        elif isinstance(value, list | dict) or len(str(value).split()) > _MOST_WORDS_IN_A_JUDGEMENT:
            self._section(key, value)
        elif name in _VERDICTS and isinstance(value, str):
            self.verdicts[name] = key, value
        elif name == "confidence" and isinstance(value, str):
            self.fields["confidence"] = value
        else:
            self.scores.append({"name": heading(key), "value": values.text(value, key, self.omissions)})

    def _section(self, key: str, value: Any) -> None:
        if written := values.text(value, key, self.omissions):
            self.sections.append({"heading": heading(key), "text": written})


def _is_paper_id(value: object) -> bool:
    """A bare word is not taken for an OpenReview forum here, because "review_001" looks like one."""
    parsed = parse_paper_id(value) if isinstance(value, str) else None
    return parsed is not None and (parsed[0].scheme != "openreview" or "openreview" in str(value).lower())
