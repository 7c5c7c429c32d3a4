"""The five-role record. A field that is not named here cannot be published."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from reviewdigest.identifiers import PaperId, parse_arxiv_id
from reviewdigest.model import KNOWN_VERDICTS, Text
from reviewdigest.model.review import Citation, Citations, Head, Review, Reviewer, Section
from reviewdigest.problems import Severity, describe
from reviewdigest.records import parts, values
from reviewdigest.records.dates import parse_date
from reviewdigest.records.fields import Fields
from reviewdigest.records.parts import LEVELS, facts, passage, points, section
from reviewdigest.records.private import is_private
from reviewdigest.records.tags import five_role_tags

# The names by which the settings switch its parts off.
SECTIONS = (
    *("subtitle", "at_a_glance", "falsifier", "major_comments", "minor_comments", "summary", "weakest_assumption"),
    *("referee", "skeptic", "desk_editor", "inferences", "citations", "rebuttal", "formal_checks"),
)
_ROLES = ("pith_extraction", "referee_report", "skeptic_critique", "desk_editor")
_RECOMMENDATIONS = ("accept", "minor revision", "major revision", "reject", "uncertain")
_AGREEMENTS = ("agree", "partial", "disagree")


class _Roles(NamedTuple):
    reader: Fields
    summariser: Fields
    referee: Fields
    skeptic: Fields
    desk_editor: Fields


def has_roles(record: dict[str, Any]) -> bool:
    return any(isinstance(record.get(role), dict) for role in _ROLES)


def read(record: Fields) -> Review:
    roles = _Roles(record, *map(record.part, _ROLES))
    head = _head(roles)
    head = replace(
        head, round=1 if head.version is None else head.version, assumed_version=1, wanted_tags=five_role_tags(head)
    )
    return Review(head, tuple(filter(None, _sections(roles))))


def _head(roles: _Roles) -> Head:
    record, pith, referee, skeptic, editor = roles
    parts.require(record, "arxiv_id", 'Add the paper\'s id, such as "arxiv_id": "2504.14762".')
    parts.require(record, "verdict", 'Add the verdict, such as "verdict": "CONDITIONAL".')
    arxiv_id, named_version = record.read("arxiv_id", values.arxiv_id) or ("", None)
    parts.warn_of_a_lost_zero(record, "arxiv_id", arxiv_id)
    headlines = pith.text("feed_headline"), pith.text("headline"), record.text("one_line_summary")
    models = _models(record, {"summariser": pith, "referee": referee, "skeptic": skeptic, "desk editor": editor})
    reviewer = next((model for role, model in models if role.lower() == "reader"), models[0][1] if models else "")
    return Head(
        paper=PaperId("arxiv", arxiv_id),
        reviewer=Reviewer(reviewer, "model"),
        verdict=record.read("verdict", parts.verdict) or "",
        headline=parts.headline(headlines, record),
        finding=editor.text("headline") or skeptic.text("headline"),
        confidence=record.choice("confidence", LEVELS),
        id=record.label("id"),
        paper_version=parts.paper_version(
            record, record.read("paper_version", values.version), named_version, "arxiv_id"
        ),
        version=record.read("review_version", values.version),
        created=record.read("created_at", parse_date),
        keywords=parts.keywords(pith),
        models=models,
        is_draft=parts.is_draft(record),
    )


def _sections(roles: _Roles) -> Iterator[Section | None]:
    record, pith = roles.reader, roles.summariser
    emoji = facts("emoji", ("emoji", pith.label("feed_emoji")))
    yield section("subtitle", passage("subtitle", pith.text("feed_subtitle")), emoji, place="opening")
    yield _at_a_glance(record, pith)
    falsifiers = record.text("falsifier"), pith.text("falsifier")
    yield section("falsifier", passage("falsifier", falsifiers[0] or falsifiers[1]))
    yield section("major_comments", parts.comments(roles.referee, "major_comments"))
    yield _summary(record, pith)
    yield _referee(roles.referee)
    yield _skeptic(roles.skeptic)
    yield _desk_editor(roles.desk_editor)
    yield section("rebuttal", passage("rebuttal", _text_of_unknown_shape(record, "author_rebuttal")), place="fold")
    yield section(
        "formal_checks",
        passage("lean_confirmation", _text_of_unknown_shape(record, "lean_confirmation")),
        passage("rs_alignment", _text_of_unknown_shape(record, "rs_alignment")),
        place="fold",
    )
    yield section("inferences", points("inferences", pith.texts("pith_inferences")), place="fold")
    cited = _citations(record, pith)
    yield section("citations", Citations("citations", "", cited) if cited else None, place="fold")


def _at_a_glance(record: Fields, pith: Fields) -> Section | None:
    known = facts(
        "at_a_glance",
        ("correctness_risk", record.choice("correctness_risk", LEVELS)),
        ("novelty", record.read("novelty_score", values.number)),
        ("discovery_kind", record.choice("discovery_kind", ("extension",))),
        ("formal_verification", record.choice("formal_verification", ("none",))),
        ("parameter_count", record.read("parameter_count", values.number)),
        ("msc", pith.labels("msc")),
        ("pacs", pith.labels("pacs")),
    )
    return section("at_a_glance", known, place="margin")


def _summary(record: Fields, pith: Fields) -> Section | None:
    return section(
        "summary",
        passage("one_line_summary", record.text("one_line_summary")),
        passage("lead", record.text("lead")),
        passage("summary", pith.text("pith_summary")),
        passage("core_discovery", pith.text("core_discovery")),
        passage("key_machinery", pith.text("key_machinery")),
        passage("weakest_assumption", pith.text("weakest_assumption_plain"), "weakest_assumption"),
        points("implications", pith.texts("forward_implications")),
        place="fold",
    )


def _referee(referee: Fields) -> Section | None:
    return section(
        "referee",
        facts("referee", ("recommendation", referee.choice("recommendation", _RECOMMENDATIONS))),
        passage("referee_summary", referee.text("summary")),
        passage("significance", referee.text("significance")),
        parts.comments(referee, "minor_comments"),
        place="fold",
    )


def _skeptic(skeptic: Fields) -> Section | None:
    return section(
        "skeptic",
        passage("skeptic_headline", skeptic.text("headline")),
        facts(
            "skeptic",
            ("skeptic_agreement", skeptic.choice("agreement_with_reader", _AGREEMENTS)),
            (
                "skeptic_verdict",
                skeptic.choice("verdict_should_be", ("unchanged", *KNOWN_VERDICTS)),
            ),
        ),
        passage("attack", skeptic.text("load_bearing_attack")),
        passage("rationale", skeptic.text("rationale")),
        passage("proposed_test", skeptic.text("concrete_test")),
        place="fold",
    )


def _desk_editor(editor: Fields) -> Section | None:
    return section(
        "desk_editor",
        passage("letter", editor.text("letter")),
        facts(
            "desk_editor",
            ("would_send_to_review", editor.read("would_accept_peer_review", values.yes_or_no)),
            ("would_cite", editor.read("would_cite", values.yes_or_no)),
            ("reading_group", editor.read("reading_group", values.yes_or_no)),
        ),
        place="fold",
    )


def _citations(record: Fields, pith: Fields) -> tuple[Citation, ...]:
    """The summariser's reasons joined to the reader's titles. Entries without a partner are kept."""
    titled: dict[str, list[Citation]] = {}
    for fields in record.objects("supporting_citations", "citations", bare="cited_title"):
        written, quote = fields.label("cited_arxiv_id"), fields.text("evidence_quote")
        parsed = parse_arxiv_id(written)
        citation = Citation(None, fields.text("cited_title"), parsed[0] if parsed else written, quote)
        titled.setdefault(str(quote or ""), []).append(citation)
    joined = []
    for fields in pith.objects("supporting_citations", "citations", bare="why"):
        marker, why = fields.text("marker"), fields.text("why")
        partners = titled.get(str(why)) if why else None
        partner = partners.pop(0) if partners else Citation(None, None, "", None)
        joined.append(Citation(marker, partner.title, partner.arxiv_id, why))
    joined += [citation for rest in titled.values() for citation in rest]
    return tuple(item for item in joined if item.marker or item.title or item.arxiv_id or item.why)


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
    record.report_private({key: value})
    return None
