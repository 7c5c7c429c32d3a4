"""The parts of a review that an editor can leave out. The headline, verdict and finding never can be."""

from collections.abc import Collection
from dataclasses import fields, replace

from reviewdigest.model import Review

# Each with the fields that it alone publishes. Those with none are made from other sources.
SECTIONS: dict[str, tuple[str, ...]] = {
    "subtitle": ("subtitle", "emoji"),
    "abstract": (),
    "at_a_glance": (
        *("correctness_risk", "novelty", "discovery_kind", "formal_verification", "parameter_count"),
        *("msc", "pacs"),
    ),
    "keywords": ("keywords",),
    "falsifier": ("falsifier",),
    "major_comments": ("major_comments",),
    "minor_comments": ("minor_comments",),
    "summary": ("one_line_summary", "lead", "summary", "core_discovery", "key_machinery", "implications"),
    "weakest_assumption": ("weakest_assumption",),
    "referee": ("recommendation", "referee_summary", "significance"),
    "skeptic": ("skeptic_agreement", "skeptic_verdict", "skeptic_headline", "attack", "rationale", "proposed_test"),
    "desk_editor": ("would_send_to_review", "would_cite", "reading_group", "letter"),
    "inferences": ("inferences",),
    "citations": ("citations",),
    "rebuttal": ("rebuttal",),
    "formal_checks": ("lean_confirmation", "rs_alignment"),
    "bibtex": (),
    "checklist": (),
}
_EMPTY = {field.name: field.default for field in fields(Review)}


def published_part(review: Review, omitted: Collection[str]) -> Review:
    """Emptied before any template sees it, so that no output can hold what was switched off."""
    emptied = {name: _EMPTY[name] for section in omitted for name in SECTIONS[section]}
    return replace(review, **emptied) if emptied else review  # type: ignore[arg-type]
