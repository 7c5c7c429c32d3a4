"""What readers see for the model's names: the headings of sections, and the words for facts, roles and outcomes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from reviewdigest import urls
from reviewdigest.model.review import Fact, Scale, Score, Section
from reviewdigest.project.reviewers import rule_for
from reviewdigest.project.settings import BUILT_IN_WORDING, Settings
from reviewdigest.project.verdicts import WITHDRAWN, Verdict
from reviewdigest.site.contents import Contents
from reviewdigest.site.lists.groups import SCORES_ONLY
from reviewdigest.theme.language import Language
from reviewdigest.translatable import translatable

# The fields of `Head` that stand with the verdict everywhere: the heading on a review's page, and the label elsewhere.
STATEMENTS = {
    "finding": (translatable("The review finds"), translatable("Finding")),
}
SECTION_HEADINGS = {
    "at_a_glance": translatable("At a glance"),
    "scores": translatable("Scores"),
    "falsifier": translatable("Falsifier"),
    "major_comments": translatable("Major comments"),
    "minor_comments": translatable("Minor comments"),
    "summary": translatable("Summary"),
    "strengths": translatable("Strengths"),
    "weaknesses": translatable("Weaknesses"),
    "questions": translatable("Questions"),
    "further": translatable("Further remarks"),
}
_FOLD_HEADINGS = {
    "summary": translatable("What the paper says"),
    "referee": translatable("Referee’s report"),
    "skeptic": translatable("Skeptic’s critique"),
    "desk_editor": translatable("Desk editor’s letter"),
    "rebuttal": translatable("Simulated rebuttal"),
    "formal_checks": translatable("Formal checks"),
    "inferences": translatable("Inferences"),
    "citations": translatable("Key citations"),
}
_HEADINGS_IN_A_FOLD = {
    "summary": translatable("Summary"),
    "core_discovery": translatable("Core discovery"),
    "key_machinery": translatable("Key machinery"),
    "weakest_assumption": translatable("Weakest assumption"),
    "implications": translatable("What follows if the paper is right"),
    "referee_summary": translatable("Summary"),
    "significance": translatable("Significance"),
    "attack": translatable("The main objection"),
    "rationale": translatable("Rationale"),
    "proposed_test": translatable("Proposed test"),
    "lean_confirmation": translatable("Lean confirmation"),
    "rs_alignment": translatable("RS alignment"),
}
# What a reader must know before reading a section.
_GLOSSES = {
    "falsifier": translatable("What would prove the claim wrong"),
    "rebuttal": translatable("Simulated by a model. The paper’s authors did not write this."),
    "inferences": translatable("These are the model’s inferences, not the paper’s."),
    "citations": translatable("Works that the paper relies on, as the model describes them."),
}
_FACT_LABELS = {
    "correctness_risk": translatable("Correctness risk"),
    "novelty": translatable("Novelty"),
    "discovery_kind": translatable("Contribution"),
    "formal_verification": translatable("Formal verification"),
    "parameter_count": translatable("Parameter count"),
    "msc": translatable("MSC"),
    "pacs": translatable("PACS"),
    "recommendation": translatable("Recommendation"),
    "skeptic_agreement": translatable("Agreement with the reader"),
    "skeptic_verdict": translatable("Verdict should be"),
    "would_send_to_review": translatable("Would send to review"),
    "would_cite": translatable("Would cite"),
    "reading_group": translatable("For a reading group"),
}
_FACT_MEANINGS = {
    "correctness_risk": translatable("The chance that a main result is wrong"),
    "novelty": translatable("The model’s own score, on no stated scale"),
    "discovery_kind": translatable("The kind of advance that it offers"),
    "formal_verification": translatable("Whether a computer checked the proofs"),
    "parameter_count": translatable("As the model counts them"),
    "msc": translatable("Subject classes in mathematics"),
    "pacs": translatable("Subject classes in physics"),
}
# The values that readers of records know. Any other is shown as it was written.
_KNOWN_WORDS = {
    *(translatable("low"), translatable("moderate"), translatable("medium"), translatable("high")),
    *(translatable("yes"), translatable("no"), translatable("maybe"), translatable("none"), translatable("extension")),
    *(translatable("accept"), translatable("minor revision"), translatable("major revision"), translatable("reject")),
    *(translatable("uncertain"), translatable("unchanged")),
    *(translatable("agree"), translatable("partial"), translatable("disagree")),
    *(translatable("reader"), translatable("summariser"), translatable("referee")),
    *(translatable("skeptic"), translatable("desk editor")),
}
_POINTS = {
    "major": translatable("major comment %(number)s"),
    "minor": translatable("minor comment %(number)s"),
    "weakness": translatable("weakness %(number)s"),
    "question": translatable("question %(number)s"),
}
_CONFIDENCES = {
    "low": translatable("low confidence"),
    "moderate": translatable("moderate confidence"),
    "medium": translatable("medium confidence"),
    "high": translatable("high confidence"),
}
_OUTCOMES = {
    "refuted": translatable("Claim refuted"),
    "survived": translatable("Claim survived its test"),
    "inconclusive": translatable("Test inconclusive"),
}
_PAGES = {
    urls.HOME: translatable("Latest"),
    urls.ISSUES: translatable("Issues"),
    urls.TOPICS: translatable("Topics"),
    urls.VERDICTS: translatable("Verdicts"),
    urls.SPLITS: translatable("Split decisions"),
    urls.KEYWORDS: translatable("Keywords"),
    urls.FALSIFIERS: translatable("Falsifiers"),
    urls.ARCHIVE: translatable("Archive"),
    urls.STATS: translatable("Statistics"),
    urls.SEARCH: translatable("Search"),
    urls.sorted_search("gap"): translatable("Most contested"),
    urls.sorted_search("highest"): translatable("Highest scored"),
    urls.sorted_search("lowest"): translatable("Lowest scored"),
    urls.SAVED: translatable("Saved"),
    urls.ABOUT: translatable("About"),
    urls.FEED: translatable("Feed"),
}


class WordedFact(NamedTuple):
    label: str
    value: str
    meaning: str


class Wording:
    def __init__(self, settings: Settings, language: Language, is_for_exports: bool = False) -> None:
        """Exports keep each reviewer's name and each score as the record has them."""
        self.language, self.is_for_exports = language, is_for_exports
        self.settings = self._translated(settings)
        self.headings_in_a_fold = {name: language.gettext(words) for name, words in _HEADINGS_IN_A_FOLD.items()}
        self._explained = {
            slug for slug, one in settings.verdicts.items() if one.meaning not in ("", *BUILT_IN_WORDING)
        }

    def heading(self, section: Section) -> str:
        return section.heading or self._from(
            _FOLD_HEADINGS if section.place == "fold" else SECTION_HEADINGS, section.key
        )

    def gloss(self, section: Section) -> str:
        return self._from(_GLOSSES, section.key)

    def worded(self, fact: Fact) -> WordedFact:
        value = self.word(self.settings.verdict(fact.value).label if fact.name == "skeptic_verdict" else fact.value)
        return WordedFact(self._from(_FACT_LABELS, fact.name), value, self._from(_FACT_MEANINGS, fact.name))

    def point_name(self, kind: str, number: int) -> str:
        return self.language.gettext(_POINTS[kind], number=number)

    def points_heading(self, kind: str) -> str:
        """For the points that stand within a longer text."""
        return self.language.gettext("Questions") if kind == "question" else self.language.gettext("Objections")

    def word(self, value: str) -> str:
        return self.language.gettext(value) if value in _KNOWN_WORDS else value

    def confidence(self, level: str) -> str:
        if level in _CONFIDENCES:
            return self._from(_CONFIDENCES, level)
        if level[0].isdigit():
            return self.language.gettext("confidence %(figure)s", figure=self.language.figure(level))
        return self.language.gettext("%(level)s confidence", level=level)

    def shown(self, verdict: Verdict) -> Verdict:
        """One that was counted without the catalogue, in the site's language."""
        if verdict == SCORES_ONLY:
            gettext = self.language.gettext
            return verdict._replace(label=gettext(verdict.label), meaning=gettext(verdict.meaning))
        return self.settings.verdicts.get(verdict.slug) or (
            self.settings.withdrawn if verdict == WITHDRAWN else verdict
        )

    def is_editors(self, verdict: Verdict) -> bool:
        """Whether the editor has said what it means."""
        return verdict.slug in self._explained

    def reviewer(self, name: str) -> str:
        rules = () if self.is_for_exports else self.settings.reviewers
        return (rules and rule_for(name, rules).label) or self.language.signature(name)

    def score(self, score: Score) -> str:
        """With its scale, if one is stated."""
        scale = score.scale
        if self.is_for_exports or not scale or scale.is_observed:
            return self.language.figure(score.figure)
        if scale.low in (0, 1):
            return self.language.figure(f"{score.value}/{scale.high:g}")
        return self.scores(score.value, score)

    def scores(self, values: str, like: Score) -> str:
        """Several on one scale."""
        gettext, scale, values = self.language.gettext, like.scale, self.language.figure(values)
        if scale and scale.low not in (0, 1) and not scale.is_observed:
            return gettext("%(scores)s (from %(low)s to %(high)s)", scores=values, **self.ends(scale))
        top = f"{scale.high:g}" if scale and not scale.is_observed else like.of
        return gettext("%(scores)s of %(top)s", scores=values, top=self.language.figure(top)) if top else values

    def stand_in(self, scale: Scale | None) -> str:
        """What is known of a scale that nobody has stated."""
        if not (scale and scale.is_observed):
            return ""
        return self.language.gettext("lowest given %(low)s, highest %(high)s", **self.ends(scale))

    def ends(self, scale: Scale) -> dict[str, str]:
        return {"low": self.language.figure(f"{scale.low:g}"), "high": self.language.figure(f"{scale.high:g}")}

    def page_name(self, path: str, contents: Contents) -> str:
        """Of a page that the site names itself."""
        folder, _, name = path.removesuffix(".html").partition("/")
        if path == urls.HOME and contents.is_venue:
            return self.language.gettext("Papers")
        if path == urls.VERDICTS and contents.is_conference:
            return self.language.gettext("Decisions")
        if path in _PAGES:
            return self._from(_PAGES, path)
        if folder == "verdicts":
            return self.settings.verdicts[name].label
        return self.language.week(name) if folder == "issues" else self.language.month(name)

    def outcome(self, result: str) -> str:
        return self._from(_OUTCOMES, result)

    def _from(self, table: Mapping[str, str], name: str) -> str:
        return self.language.gettext(table[name]) if name in table else ""

    def _translated(self, settings: Settings) -> Settings:
        """What the editor has worded stays as it is."""

        def shown(words: str) -> str:
            return self.language.gettext(words) if words in BUILT_IN_WORDING else words

        verdicts = {
            slug: verdict._replace(label=shown(verdict.label), meaning=shown(verdict.meaning))
            for slug, verdict in settings.verdicts.items()
        }
        withdrawn = settings.withdrawn._replace(
            label=shown(settings.withdrawn.label), meaning=shown(settings.withdrawn.meaning)
        )
        return replace(settings, description=shown(settings.description), verdicts=verdicts, withdrawn=withdrawn)


def sentence_case(text: str) -> str:
    """For known values, which are lower case. One with a capital was written so, and stays so."""
    return text[:1].upper() + text[1:] if text.islower() and text[:1] < "\u0250" else text  # not a Greek symbol
