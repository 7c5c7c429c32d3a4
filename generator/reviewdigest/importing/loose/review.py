"""The JSON that a model writes when it is given no schema, converted key by key."""

import re
from typing import Any

from reviewdigest.identifiers import parse_arxiv_id
from reviewdigest.importing.importer import InDoubt
from reviewdigest.importing.loose import keys, values
from reviewdigest.importing.loose.doubts import is_manuscript
from reviewdigest.importing.names import filled, heading, is_paper_id, says_draft
from reviewdigest.importing.omissions import Omissions, Reason
from reviewdigest.records.plain.schema import SCHEMA
from reviewdigest.records.plain.table import REVIEW_FIELDS
from reviewdigest.records.plain.types import KINDS
from reviewdigest.records.private import is_private
from reviewdigest.records.values import bare_key, is_blank

MOST_WORDS_IN_A_JUDGEMENT = 5
_UNKNOWN = keys.names("na none null unknown not_available not_provided not_specified")
_SEVERAL_SCORES = re.compile(r"\[?\d+(?:\.\d+)?(?:(?:\s*[;|]\s*|,\s+)\d+(?:\.\d+)?)+\]?|\d+(?:,\d+){2,}")


def plain_fields(original: dict[str, Any], omissions: Omissions) -> dict[str, Any]:
    review = _Review(omissions)
    review.take_all(original)
    return review.record()


def says_something(record: dict[str, Any]) -> bool:
    return any(record.get(field.name) for field in REVIEW_FIELDS if field.name not in ("keywords", "confidence"))


def _is_a_fact(name: str) -> bool:
    """Which a model often cannot know, and a flag can supply."""
    return name in keys.PAPER or name in keys.AS_WRITTEN or name in keys.MODEL or name in keys.REVIEWER


class _Review:
    def __init__(self, omissions: Omissions) -> None:
        self.omissions = omissions
        self.fields: dict[str, Any] = {}
        self.paper: dict[str, Any] = {}
        self.reviewer: dict[str, Any] = {}
        self.verdicts: dict[str, tuple[str, str]] = {}  # by bare name: the key as written, and the verdict
        self.scores: list[dict[str, Any]] = []
        self.sections: list[dict[str, str]] = []

    def take_all(self, fields: dict[str, Any], wrapper: str = "") -> None:
        if not wrapper and (name := keys.authors_own_text(fields)):
            raise InDoubt(f'"{name}" may be the authors\' own words')
        for key, value in fields.items():
            if wrapper and bare_key(key) == "summary" and self.fields.get("summary", value) != value:
                raise InDoubt(f'it has a summary beside "{wrapper}" and another inside, so one may be the abstract')
            self.take(key, value)
        if says_draft(fields):
            self.fields["draft"] = True

    def take(self, key: str, value: Any) -> None:
        name = bare_key(key)
        if is_blank(value):
            return
        if name in keys.THOUGHTS:
            self.omissions.add(Reason.THOUGHTS, key)
            return
        if is_manuscript(key, value):
            raise InDoubt(f'"{key}" may be the paper\'s own text')
        if isinstance(value, str) and bare_key(value) in _UNKNOWN and _is_a_fact(name):
            self.omissions.add(Reason.PLACEHOLDER, key)
        elif isinstance(value, dict) and (
            name in keys.WRAPPERS or (name == "sections" and any(map(keys.lists_faults_or_merits, value)))
        ):
            self.take_all(value, wrapper=key)
        elif name in ("paper", "paperinfo", "paperdetails", "papermetadata"):
            self._paper(key, value)
        elif name in keys.PAPER:
            self._detail(key, value)
        elif name in keys.MODEL or name in keys.REVIEWER or name == "modelset":
            self._reviewer(key, value)
        elif name in keys.AS_WRITTEN and keys.AS_WRITTEN[name] not in self.fields:
            self.fields[keys.AS_WRITTEN[name]] = value
        elif name in keys.TEXTS:
            self._text(keys.TEXTS[name], key, value)
        elif name in keys.SCORE_LISTS:
            self.scores += values.scores(value, key, self.omissions)
        elif keys.is_a_judgement(name):
            self._judgement(key, value)
        elif name in keys.SECTIONS:
            self._section(key, value)
        else:
            self.omissions.add(Reason.PRIVATE if is_private(key) else Reason.UNKNOWN, key)

    def record(self) -> dict[str, Any]:
        verdicts = [self.verdicts[name] for name in keys.VERDICTS if name in self.verdicts]
        if verdicts:
            self.fields["verdict"] = verdicts[0][1]
        scores = self.scores + [{"name": heading(key), "value": verdict} for key, verdict in verdicts[1:]]
        mains = (
            score
            for name in (*keys.MAIN_SCORES, *keys.VERDICTS)
            for score in self.scores
            if bare_key(score["name"]) == name
        )
        if not any("main" in score for score in scores) and (main := next(mains, None)):
            main["main"] = True
        parts = {"paper": self.paper, "reviewer": self.reviewer, "scores": scores, "sections": self.sections}
        return filled({**self.fields, **parts})

    def _paper(self, key: str, value: Any) -> None:
        if not isinstance(value, dict):
            is_link = str(value).startswith("http") or is_paper_id(value)
            self._detail("url" if is_link else "title", value)
            return
        for inner, item in value.items():
            if bare_key(inner) in keys.PAPER or bare_key(inner) in ("keywords", "draft", "isdraft"):
                self.take(inner, item)
            elif bare_key(inner) == "version":
                self.take("paper_version", item)
            else:
                self.omissions.add(Reason.UNKNOWN, f"{key}.{inner}")

    def _detail(self, key: str, value: Any) -> None:
        name = bare_key(key)
        field = keys.PAPER[name]
        # A wrong arXiv id is kept for the reader to refuse, but words only say that there is none.
        meant_as_id = name == "forum" or (name.startswith("arxiv") and any(map(str.isdigit, str(value))))
        if field in ("id", "url") and (meant_as_id or is_paper_id(value)):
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
        is_model = bare_key(key) not in keys.REVIEWER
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
        if (
            name in keys.VERDICTS
            and isinstance(value, dict)
            and any(bare_key(inner) in keys.VERDICTS for inner in value)
        ):
            self.take_all(value, wrapper=key)
        elif _SEVERAL_SCORES.fullmatch(str(value)):
            raise InDoubt(f'"{key}" holds several scores, which may be those of several reviewers')
        elif parts := values.one_score(value, key, self.omissions):
            self._score(heading(key), parts)
        elif isinstance(value, list | dict) or len(str(value).split()) > MOST_WORDS_IN_A_JUDGEMENT:
            self._section(key, value)
        elif name in keys.VERDICTS and isinstance(value, str):
            if self.verdicts.setdefault(name, (key, value))[1].casefold() != value.casefold():
                raise InDoubt(f'it holds two different values of "{key}"')
        elif name == "confidence" and isinstance(value, str):
            self.fields["confidence"] = value
        else:
            self.scores.append({"name": heading(key), "value": values.text(value, key, self.omissions)})

    def _score(self, name: str, parts: dict[str, Any]) -> None:
        """A wrapper often repeats the number of a score that stands inside it with its words."""
        same = next((one for one in self.scores if (one["name"], one["value"]) == (name, parts["value"])), None)
        if same:
            same |= parts
        else:
            self.scores.append({"name": name, **parts})

    def _section(self, key: str, value: Any) -> None:
        if bare_key(key) == "review" and values.are_whole_texts(value):
            raise InDoubt(f'"{key}" seems to hold the words of several reviewers')
        if written := values.text(value, key, self.omissions):
            self.sections.append({"heading": heading(key), "text": written})
