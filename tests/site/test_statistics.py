import random
from collections import Counter
from statistics import correlation

import pytest

from reviewdigest.site.lists.statistics.bins import bins_for
from reviewdigest.site.lists.statistics.pairs import rank_correlation
from support import paper_id, plain, record, words


def scored(number, name, value, of=10, kind="model", **paper):
    return plain(
        number,
        verdict=None,
        reviewer={"name": name, "kind": kind},
        paper={"id": paper_id(number), **paper},
        scores=[{"name": "Overall", "value": value, "of": of}],
    )


def statistics(digest, records, settings=""):
    return digest.write("reviewdigest.toml", settings).add_lines(records).build("--no-search").page("stats.html")


def table(page, section):
    return [[words(cell) for cell in row.css("th, td")] for row in page.css(f"#{section} tbody tr")]


def figures(page, name, section="scores"):
    return [words(cell) for cell in page.css(f'#{section} [data-reviewer="{name}"] td:not(.drawn)')]


def spread(page, name):
    columns = page.css(f'#scores [data-reviewer="{name}"] dl > div')
    return [(words(column.css_first("dt")), int(words(column.css_first("dd")))) for column in columns]


def reviewers(page, section="scores"):
    return [row.attributes["data-reviewer"] for row in page.css(f"#{section} [data-reviewer]")]


def test_models_people_and_the_decision_stand_side_by_side(digest):
    records = []
    for number in range(1, 21):
        decision, high = ("Accept (Poster)", True) if number <= 10 else ("Reject", False)
        records += [
            scored(number, "harsh", 4 if number <= 5 else 2, decision=decision),
            scored(number, "kind", 10 if high else 3),
            scored(number, f"Ann {number}", 9 if high else 2, kind="human"),
            scored(number, f"Bo {number}", 6 if high else 3, kind="human"),
        ]
    page = statistics(digest, records, '[reviewers.harsh]\nlabel = "First <model>"')
    assert reviewers(page) == ["harsh", "kind", "people"]
    assert [row[0] for row in table(page, "scores")] == [
        *("First <model> model 20 papers", "kind model 20 papers", "People 40 reviews 20 papers")
    ]
    assert figures(page, "harsh") == ["2.5", "3.0", "2.0"] and figures(page, "people") == ["5.0", "7.5", "2.5"]
    assert spread(page, "kind") == [(str(score), 10 * (score in (3, 10))) for score in range(1, 11)]
    assert table(page, "score-pairs") == [
        ["First <model> and kind 20 papers", "0.58", "50%"],
        ["First <model> and People 20 papers", "0.52", "50%"],
        ["kind and People 20 papers", "0.89", "75%"],
        ["People, among themselves 20 papers", "0.60", "50%"],
    ]
    assert [figures(page, name, "decision") for name in ("harsh", "kind")] == [["75%"], ["100%"]]
    assert table(page, "mix") == [["Accept", "10", "50%"], ["Reject", "10", "50%"]]
    assert [words(total) for total in page.css(".totals dd")] == ["20", "80", "10"]


@pytest.mark.parametrize(("papers", "means", "pairs"), [(9, [], 0), (10, ["5.0", "5.0"], 1)])
def test_a_figure_needs_ten_papers_however_many_reviews_they_have(digest, papers, means, pairs):
    records = [
        scored(number, name, 5, kind="human", decision="Accept") | {"verdict": "accept"}
        for number in range(1, papers + 1)
        for name in "abc"
    ]
    page = statistics(digest, records)
    assert figures(page, "people") == means and dict(spread(page, "people"))["5"] == 3 * papers
    assert len(table(page, "score-pairs")) == len(table(page, "agreement")) == pairs
    assert ("%" in page.css_first("main").text()) == bool(pairs)


def test_scores_on_two_scales_are_ranked_together_and_never_subtracted_or_pooled(digest):
    records = [scored(n, name, n % 5 + 1, of, "human") for n in range(1, 11) for name, of in (("a", 5), ("b", 10))]
    page = statistics(digest, [*records, scored(11, "c", 0, 10, "human")])
    assert [words(heading) for heading in page.css(".measure")] == [
        *("The scale of “Overall” runs from 0 to 10.", "The scale of “Overall” runs from 1 to 5.")
    ]
    assert figures(page, "people") == ["2.7", "3.0"]
    assert table(page, "score-pairs") == [["People (Overall 0–10) and People (Overall 1–5) 10 papers", "1.00"]]


def test_a_stand_in_is_called_only_that_and_belongs_to_its_venue(digest):
    records = [scored(n, "a", n % 3 + 2, None, venue="North" if n <= 20 else "South") for n in range(1, 41)]
    headings = [words(heading) for heading in statistics(digest, records).css(".measure")]
    assert headings == [
        f"The scale of “Overall” at {venue} is not stated: 2 and 4 are only the lowest and highest given."
        for venue in ("North", "South")
    ]


def test_scores_on_no_known_scale_are_not_compared_by_points(digest):
    page = statistics(
        digest, [scored(n, name, sign * n, None) for n in range(10) for name, sign in (("a", 1), ("b", -1))]
    )
    assert "no known scale" in words(page.css_first("#scores"))
    assert table(page, "score-pairs") == [["a and b 10 papers", "-1.00"]]
    assert spread(page, "b") == [(str(score), 1) for score in range(-9, 1)]


def test_reviewers_of_unknown_kind_are_counted_and_called_neither(digest):
    records = [scored(n, name, 5, kind=None) for n in range(1, 11) for name in ("Regular", f"once {n}")]
    records[0]["reviewer"]["name"] = "REGULAR"
    page = statistics(digest, [*records, scored(1, "wordy", "good"), scored(2, "huge", "1e308", None)])
    assert [row[0] for row in table(page, "scores")] == [
        f"{name} not marked as model or person 10 papers" for name in ("Regular", "Other reviewers")
    ]
    assert [words(item) for item in page.css("#uncounted li")] == ["huge: 1 review", "wordy: 1 review"]


def test_only_current_reviews_count_and_a_meta_review_never(digest):
    earlier, later = scored(1, "a", 1) | {"created_at": "2026-01-01"}, scored(1, "a", 7)
    chairs = [scored(number, "chair", 9) | {"role": "meta-review"} for number in (1, 2)]
    page = statistics(digest, [earlier, later, *chairs])
    assert reviewers(page) == ["a"] and [score for score, count in spread(page, "a") if count] == ["7"]


def test_a_crowd_of_models_gets_a_bounded_page_and_loses_no_review(digest):
    page = statistics(digest, [scored(1 + number % 2, f"m{number}", 5) for number in range(30)])
    assert len(reviewers(page)) == 25 and dict(spread(page, "other-models"))["5"] == 6


def test_verdicts_are_compared_as_they_are_meant(digest):
    records = []
    for number in range(1, 12):
        paper = {"id": paper_id(number), "decision": "Reject"}
        other = "ablehnen" if number <= 7 else "accept" if number <= 10 else "unverdicted"
        records += [plain(number, "a", paper=paper), plain(number, "b", verdict=other)]
    page = statistics(digest, records, '[verdicts.reject]\naliases = ["ablehnen"]')
    assert table(page, "models") == [
        ["a model 11 papers", "Reject 11", "100%", "100%"],
        ["b model 11 papers", "Accept 3 Reject 7 Unverdicted 1", "70%", "70%"],
    ]
    assert table(page, "agreement") == [["a and b 10 papers", "70%"]]


def test_each_role_is_compared_with_the_reader(digest):
    records = [
        record(
            number,
            referee_report={"recommendation": "major_revision" if number <= 3 else "reject"},
            skeptic_critique={
                "agreement_with_reader": "partial",
                "verdict_should_be": "ACCEPT" if number <= 2 else None,
            },
            desk_editor={"would_accept_peer_review": number == 1} if number <= 4 else None,
        )
        for number in range(1, 11)
    ]
    assert table(statistics(digest, records), "roles") == [
        *(["Referee", "3 of 10", "30%"], ["Skeptic", "2 of 10", "20%"], ["Desk editor", "1 of 4", "–"])
    ]


def test_a_months_column_counts_each_paper_once_as_its_table_does(digest):
    split = [plain(1, "a"), plain(1, "b", verdict="accept")]
    page = statistics(digest, [*split, plain(2), plain(3, created_at="2026-04-01")])
    assert [words(cell) for cell in page.css("#months thead th")] == ["Month", "Papers", "Reject", "Several verdicts"]
    assert table(page, "months") == [["April 2026", "1", "1", "0"], ["February 2026", "2", "1", "1"]]
    assert [words(text) for text in page.css("#months svg text")] == ["2", "Feb 2026", "Mar 2026", "1", "Apr 2026"]


def test_papers_with_scores_alone_are_not_charted_as_unverdicted(digest):
    page = statistics(digest, [scored(1, "a", 5), scored(2, "a", 5) | {"created_at": "2026-03-01"}])
    assert table(page, "months") == [["March 2026", "1"], ["February 2026", "1"]]
    assert "Unverdicted" not in page.css_first("main").text()


def test_a_site_with_nothing_to_count_says_so(digest):
    digest.write("content/editorial.toml", f'[papers."{paper_id(1)}"]\nhidden = true')
    page = statistics(digest, [scored(1, "wombat", 5)])
    assert "nothing to count" in words(page.css_first("main")) and not page.css("main table")
    assert digest.holding("wombat") == []


def test_the_samples_have_counts_and_no_shares(sample):
    page = sample.page("stats.html")
    assert table(page, "mix") == [["Conditional", "3"], ["Reject", "2"]]
    assert table(page, "novelty") == [["3", "1", "0", "1"], ["4", "1", "0", "1"], ["5", "3", "3", "0"]]
    linked = {link.attributes["href"] for link in page.css("#downloads a")}
    assert linked == {name for name in sample.files() if name.startswith("data/")} - {"data/addresses.json"}


def test_the_page_is_in_the_sites_language(digest):
    digest.write("locales/de.po", 'msgid "Reject"\nmsgstr "Ablehnen"\n')
    records = [scored(n, "a", n, kind="human") | {"verdict": "reject"} for n in range(1, 11)]
    page = statistics(digest, records, 'language = "de"')
    assert figures(page, "people") == ["5,5"]
    assert table(page, "models")[0][1] == "Ablehnen 10" and table(page, "mix") == [["Ablehnen", "10", "100 %"]]


@pytest.mark.parametrize(
    ("values", "starts"),
    [
        ([1, 3], [1, 2, 3]),
        ([1, 2.5, 4], [1, 1.5, 2, 2.5, 3, 3.5, 4]),
        ([0, 0.3, 1], [step / 10 for step in range(11)]),
        ([1, 100], list(range(0, 101, 10))),
        ([7.25], [7.25]),
    ],
)
def test_columns_are_few_and_even(values, starts):
    bins = bins_for(values)
    assert bins.starts == starts
    assert [bins.holding(value) for value in values] == [sum(s <= value for s in starts) - 1 for value in values]


@pytest.mark.parametrize("seed", range(5))
def test_the_rank_correlation_is_that_of_mean_ranks(seed):
    chance = random.Random(seed)
    pairs = [(score := chance.randint(1, 6), score + chance.randint(-3, 3)) for _ in range(40)]
    sides = list(zip(*pairs, strict=True))
    ranks = [[sorted(side).index(value) + (side.count(value) + 1) / 2 for value in side] for side in sides]
    assert rank_correlation(Counter(pairs)) == pytest.approx(correlation(*ranks))
    assert rank_correlation(Counter((first, 6) for first, _ in pairs)) is None
