"""One JSON record to one Review. A field that is not named here cannot be published."""

import re
from collections.abc import Iterable
from operator import attrgetter
from typing import Any

import orjson

from reviewdigest.digests import digest
from reviewdigest.identifiers import parse_arxiv_id
from reviewdigest.model import KNOWN_VERDICTS, Citation, Comment, Head, Review, Text
from reviewdigest.problems import Problem, Severity, Unreadable, describe, did_you_mean, error, errors, shortened
from reviewdigest.records import values
from reviewdigest.records.dates import parse_date
from reviewdigest.records.decode import decode, line_of
from reviewdigest.records.fields import Fields
from reviewdigest.records.private import is_private
from reviewdigest.slugs import slug

_LEVELS = ("low", "moderate", "medium", "high")
_RECOMMENDATIONS = ("accept", "minor revision", "major revision", "reject", "uncertain")
_BOOKKEEPING = re.compile(r".*tokens.*|cost.*|duration.*|temperature|fun_headline_variants.*")
# What a fingerprint covers. orjson's own way with dataclasses takes more than twice as long.
_CONTENTS = {Text: attrgetter("source")} | {kind: attrgetter(*kind.__slots__) for kind in (Review, Comment, Citation)}


def read_review(data: bytes) -> tuple[Review | None, list[Problem]]:
    """The review, unless it has errors, and its problems, with lines counted from the record's start."""
    try:
        record = Fields(decode(data), [])
    except Unreadable as fault:
        return None, [fault.problem()]
    if "arxiv_id" not in record.data and (key := _wrapper_key(record.data)):
        hint = "Save the records themselves: as an array, or one on each line."
        return None, [error(f'the records are wrapped in an object, under "{shortened(key)}"', hint)]
    review = _review(record)
    if failed := errors(record.problems):
        return None, located(failed, data)
    _note_unread(record)
    return review, located(record.problems, data)


def reread_review(data: bytes) -> Review:
    """For a record that `read_review` has accepted."""
    return _review(Fields(decode(data), []))


def located(problems: Iterable[Problem], data: bytes) -> list[Problem]:
    # Each search runs from the record's start, so a record with countless faults gets lines for the first only.
    return [
        problem if problem.file or number > 200 else problem._replace(line=line_of(problem.field, data))
        for number, problem in enumerate(problems)
    ]


def head_of(review: Review) -> Head:
    keywords = tuple(keyword.source for keyword in review.keywords)
    versions = review.paper_version, review.review_version
    fingerprint = digest(
        orjson.dumps(review, lambda part: _CONTENTS[type(part)](part), orjson.OPT_PASSTHROUGH_DATACLASS)
    )
    return Head(review.arxiv_id, *versions, review.created, review.review_id, review.verdict, keywords, fingerprint)


def readable_id(data: bytes) -> str:
    """Which paper a faulty record is about, if that much can be told."""
    try:
        return values.arxiv_id(decode(data).get("arxiv_id"))[0]
    except Unreadable:
        return ""


def _wrapper_key(data: dict[str, Any]) -> str:
    for key, value in data.items():
        inner = value[0] if isinstance(value, list) and value else value
        if isinstance(inner, dict) and "arxiv_id" in inner:
            return key
    return ""


def _review(record: Fields) -> Review:
    pith, referee = record.part("pith_extraction"), record.part("referee_report")
    skeptic, editor = record.part("skeptic_critique"), record.part("desk_editor")
    _require(record, "arxiv_id", 'Add the paper\'s id, such as "arxiv_id": "2504.14762".')
    _require(record, "verdict", 'Add the verdict, such as "verdict": "CONDITIONAL".')
    arxiv_id, paper_version = _paper(record)
    one_line_summary, skeptic_headline = record.text("one_line_summary"), skeptic.text("headline")
    headlines = pith.text("feed_headline"), pith.text("headline"), one_line_summary
    falsifiers = record.text("falsifier"), pith.text("falsifier")
    return Review(
        arxiv_id=arxiv_id,
        verdict=record.read("verdict", _verdict) or "",
        headline=_headline(headlines, record) or Text(arxiv_id, "arxiv_id"),
        finding=editor.text("headline") or skeptic_headline,
        confidence=record.choice("confidence", _LEVELS),
        review_id=record.label("id"),
        paper_version=paper_version,
        review_version=record.read("review_version", values.version),
        created=record.read("created_at", parse_date),
        models=_models(record, {"summariser": pith, "referee": referee, "skeptic": skeptic, "desk editor": editor}),
        subtitle=pith.text("feed_subtitle"),
        emoji=pith.label("feed_emoji"),
        falsifier=falsifiers[0] or falsifiers[1],
        keywords=_keywords(pith),
        correctness_risk=record.choice("correctness_risk", _LEVELS),
        novelty=record.read("novelty_score", values.number) or "",
        discovery_kind=record.choice("discovery_kind", ("extension",)),
        formal_verification=record.choice("formal_verification", ("none",)),
        parameter_count=record.read("parameter_count", values.number) or "",
        msc=pith.labels("msc"),
        pacs=pith.labels("pacs"),
        one_line_summary=one_line_summary,
        lead=record.text("lead"),
        summary=pith.text("pith_summary"),
        core_discovery=pith.text("core_discovery"),
        key_machinery=pith.text("key_machinery"),
        implications=pith.texts("forward_implications"),
        weakest_assumption=pith.text("weakest_assumption_plain"),
        inferences=pith.texts("pith_inferences"),
        citations=_citations(record, pith),
        recommendation=referee.choice("recommendation", _RECOMMENDATIONS),
        referee_summary=referee.text("summary"),
        significance=referee.text("significance"),
        major_comments=_comments(referee, "major_comments"),
        minor_comments=_comments(referee, "minor_comments"),
        skeptic_agreement=skeptic.choice("agreement_with_reader", ("agree", "partial", "disagree")),
        skeptic_verdict=skeptic.choice("verdict_should_be", ("unchanged", *KNOWN_VERDICTS)),
        skeptic_headline=skeptic_headline,
        attack=skeptic.text("load_bearing_attack"),
        rationale=skeptic.text("rationale"),
        proposed_test=skeptic.text("concrete_test"),
        would_send_to_review=editor.read("would_accept_peer_review", values.yes_or_no) or "",
        would_cite=editor.read("would_cite", values.yes_or_no) or "",
        reading_group=editor.read("reading_group", values.yes_or_no) or "",
        letter=editor.text("letter"),
        rebuttal=_text_of_unknown_shape(record, "author_rebuttal"),
        lean_confirmation=_text_of_unknown_shape(record, "lean_confirmation"),
        rs_alignment=_text_of_unknown_shape(record, "rs_alignment"),
    )


def _require(record: Fields, key: str, hint: str) -> None:
    if record.raw(key) is None:
        near = next((name for name in record.data if name != key and did_you_mean(name, [key])), None)
        message = "this required field is missing or empty"
        record.report(Severity.ERROR, key, message + (f'; is "{near}" meant to be it?' if near else ""), hint)


def _verdict(value: object) -> str:
    if not isinstance(value, str):
        raise Unreadable(f"expected a word, found {describe(value)}", 'Write a verdict such as "CONDITIONAL".')
    return values.choice(value, KNOWN_VERDICTS)


def _paper(record: Fields) -> tuple[str, int | None]:
    arxiv_id, suffix = record.read("arxiv_id", values.arxiv_id) or ("", None)
    version = record.read("paper_version", values.version)
    if suffix and version and suffix != version:
        message = f"says version {version}, but arxiv_id says version {suffix}"
        record.report(Severity.ERROR, "paper_version", message, "Keep the version that was reviewed.")
    if re.fullmatch(r"\d{4}\.\d{4}", arxiv_id) and arxiv_id >= "15":
        message = f"ids since 2015 have five digits after the dot, so {arxiv_id} may have lost a zero"
        record.report(Severity.WARNING, "arxiv_id", message, "Compare it with the paper's page on arXiv.")
    return arxiv_id, suffix or version or None


def _headline(candidates: Iterable[Text | None], record: Fields) -> Text | None:
    headline = next(filter(None, candidates), None)
    if headline and headline.source.rstrip().endswith(("…", "...")):
        record.report(Severity.NOTE, headline.field, "the headline is cut off", "Complete it in the record.")
    return headline


def _keywords(pith: Fields) -> tuple[Text, ...]:
    distinct: dict[str, Text] = {}
    for word in pith.labels("keywords"):
        distinct.setdefault(slug(word), Text(word, pith.prefix + "keywords"))
    return tuple(distinct.values())


def _comments(referee: Fields, key: str) -> tuple[Comment, ...]:
    comments = []
    for field, item in referee.items(key, "comments"):
        if isinstance(item, str):
            comments.append(Comment(None, Text(item, f"{field}.comment")))
            continue
        fields = referee.as_part(item, field)
        comment = Comment(fields.text("section"), fields.text("comment"))
        if not comment.body and next(fields.unread(), None):
            fields.report(Severity.WARNING, "comment", "this comment has no text", 'Put its text under "comment".')
        if comment.place or comment.body:
            comments.append(comment)
    return tuple(comments)


def _citations(record: Fields, pith: Fields) -> tuple[Citation, ...]:
    """The summariser's reasons joined to the reader's titles. Entries without a partner are kept."""
    titled: dict[str, list[Citation]] = {}
    for fields in _objects(record, "supporting_citations", bare="cited_title"):
        written, quote = fields.label("cited_arxiv_id"), fields.text("evidence_quote")
        parsed = parse_arxiv_id(written)
        citation = Citation(None, fields.text("cited_title"), parsed[0] if parsed else written, quote)
        titled.setdefault(str(quote or ""), []).append(citation)
    joined = []
    for fields in _objects(pith, "supporting_citations", bare="why"):
        marker, why = fields.text("marker"), fields.text("why")
        partners = titled.get(str(why)) if why else None
        partner = partners.pop(0) if partners else Citation(None, None, "", None)
        joined.append(Citation(marker, partner.title, partner.arxiv_id, why))
    joined += [citation for rest in titled.values() for citation in rest]
    return tuple(item for item in joined if item.marker or item.title or item.arxiv_id or item.why)


def _objects(parent: Fields, key: str, bare: str) -> list[Fields]:
    items = parent.items(key, "citations")
    return [parent.as_part({bare: item} if isinstance(item, str) else item, field) for field, item in items]


def _models(record: Fields, roles: dict[str, Fields]) -> tuple[tuple[str, str], ...]:
    named: Any = record.raw("model_set")
    if isinstance(named, dict):
        listed = record.part("model_set")
        models = {
            values.label(role.replace("_", " ")): listed.label(role) for role in sorted(named) if not is_private(role)
        }
    else:
        models = {"reader": ", ".join(record.labels("model_set"))}
    models |= {role: model for role, fields in roles.items() if (model := fields.label("model"))}
    return tuple((role, model) for role, model in models.items() if model)


def _text_of_unknown_shape(record: Fields, key: str) -> Text | None:
    value = record.raw(key)
    if value is None or isinstance(value, str):
        return record.text(key)
    message = f"left out, because only text can be shown here and this is {describe(value)}"
    record.report(Severity.WARNING, key, message, "Write it as one string to publish it.")
    return None


def _note_unread(record: Fields) -> None:
    private: list[str] = []
    unknown: list[str] = []
    for prefix, key in record.unread():
        if _BOOKKEEPING.fullmatch(key):
            continue
        (private if is_private(key) else unknown).append(prefix + shortened(key))
    for field in private:
        hint = "It is never published, but a public repository shows it. `reviewdigest add` stores a copy without it."
        record.report(Severity.NOTE, field, "a private field lies in this file", hint)
    for field in unknown[:20]:
        hint = "Only the fields of the record format are published."
        record.report(Severity.NOTE, field, "left out, because this field is unknown", hint)
