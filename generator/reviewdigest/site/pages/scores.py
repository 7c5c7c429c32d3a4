"""A paper's overall scores, drawn on their scale and said in a few words."""

from collections.abc import Sequence
from typing import NamedTuple

from reviewdigest.library.scales import number, place
from reviewdigest.model.review import Scale, Score
from reviewdigest.site.pages.review_view import ReviewView
from reviewdigest.site.wording import Wording

_MOST_SPELLED_OUT = 8
_MOST_MARKS = 24  # at one value, which has room for no more


class Stop(NamedTuple):
    """One value on a scale, with the reviews that give it."""

    value: str
    percent: int
    reviews: list[ReviewView]


class ScaleLine(NamedTuple):
    name: str
    scale: Scale
    stops: list[Stop]
    in_words: str


def scale_lines(reviews: Sequence[ReviewView], wording: Wording) -> list[ScaleLine]:
    """One for each scale, since scores on different ones do not compare."""
    by_scale: dict[Scale, list[tuple[Score, ReviewView]]] = {}
    for review in reviews:
        if review.score and review.score.scale:
            by_scale.setdefault(review.score.scale, []).append((review.score, review))
    lines = []
    for scale, given in by_scale.items():
        stops: dict[float, Stop] = {}
        for score, review in sorted(given, key=lambda pair: place(pair[0])):
            stop = stops.setdefault(place(score), Stop(score.value, round(100 * place(score)), []))
            if len(stop.reviews) < _MOST_MARKS:
                stop.reviews.append(review)
        scores = [score for score, _ in given]
        lines.append(ScaleLine(scores[0].name, scale, list(stops.values()), "; ".join(in_words(scores, wording))))
    return lines


def in_words(scores: Sequence[Score], wording: Wording) -> list[str]:
    """As "Overall 1 · 4 · 6 of 6", once for each name and scale."""
    alike: dict[tuple[str, str, Scale | None], list[Score]] = {}
    for score in scores:
        alike.setdefault((score.name, "" if score.scale else score.of, score.scale), []).append(score)
    return [_alike_in_words(group, wording) for group in alike.values()]


def _alike_in_words(scores: list[Score], wording: Wording) -> str:
    first = scores[0]
    if len(scores) == 1:
        return f"{first.name} {wording.score(first)}"
    values = [score.value or score.label for score in sorted(scores, key=lambda score: number(score.value) or 0)]
    if len(values) > _MOST_SPELLED_OUT and first.scale:
        values = ["–".join(dict.fromkeys((values[0], values[-1])))]
    return f"{first.name} {wording.scores(' · '.join(values), first)}"
