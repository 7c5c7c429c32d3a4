import json

import pytest

from reviewdigest.identifiers import local_id, parse_paper_id
from reviewdigest.model.text import contents
from reviewdigest.records.read import read_review
from support import paper_id, plain, record, words


def read(**fields):
    return read_review(json.dumps(plain() | fields).encode())


@pytest.mark.parametrize(
    ("written", "parsed"),
    [
        ("10.48550/arXiv.2402.00001", "2402.00001"),
        ("https://doi.org/10.1101%2F2024.01.ABC", "doi:10.1101/2024.01.abc"),
        ("DOI: 10.1000/a(b)<c>", "doi:10.1000/a(b)<c>"),
        ("https://openreview.net/forum?id=-aB_3xyzQ1&noteId=x", "openreview:-aB_3xyzQ1"),
        ("rgpgukbeVf", "openreview:rgpgukbeVf"),
        ("local:mine", "local:mine"),
        *((text, None) for text in ("unknown", "Attention", "../up", "2402.001", "https://a.example/x")),
    ],
)
def test_ids(written, parsed):
    found = parse_paper_id(written)
    assert (found and str(found[0])) == parsed


def test_stems_are_portable_and_differ_even_where_case_does_not_count():
    ids = ["openreview:abcDEF1234", "openreview:ABCdef1234", "doi:10.1000/a/b", "doi:10.1000/a-b", "local:A", "local:a"]
    ids += ["local:../../x", local_id("图网络"), local_id("优化"), local_id("C"), local_id("C++")]
    stems = [parse_paper_id(text)[0].stem for text in ids]
    assert len({stem.lower() for stem in stems}) == len(ids)
    assert all(stem.replace("-", "").isalnum() and stem.isascii() for stem in stems)
    assert local_id("Okapi  Nets.") == local_id("okapi nets")


def test_loose_values_equal_strict_ones():
    strict = {"scores": [{"name": "Overall", "value": 6}], "strengths": ["Short."], "keywords": ["a", "b"]}
    loose = {"scores": [{"name": "Overall", "value": "6.0"}], "strengths": "Short.", "keywords": "a; b"}
    loose |= {"verdict": " REJECT ", "created_at": "2 Feb 2026", "paper": f"arXiv:{paper_id(1)}"}
    assert contents(read(**loose)) == contents(read(**strict))


@pytest.mark.parametrize(
    ("fields", "field", "cause"),
    [
        ({"paper": {}}, "paper.id", "neither an id nor a title"),
        ({"paper": {"id": 2402.0001}}, "paper.id", "drops zeros"),
        ({"paper": {"id": "soon"}}, "paper.id", "expected a paper's id"),
        ({"paper": {"title": "T", "url": "javascript:alert(1)"}}, "paper.url", "expected a web address"),
        ({"source": {"url": "data:text/html,x"}}, "source.url", "expected a web address"),
        ({"reviewer": {"kind": "humna"}}, "reviewer.kind", 'did you mean "human"'),
        ({"format": "reviewdigest/2"}, "format", "does not know the format"),
        ({"weaknesses": 7}, "weaknesses", "expected a list"),
        ({"replies": [{"text": "x", "date": "03/04/2026"}]}, "replies[0].date", "ambiguous"),
    ],
)
def test_errors_name_the_field_and_the_remedy(fields, field, cause):
    review, (problem,) = read(**fields)
    assert (review, problem.field, cause in problem.message, bool(problem.hint)) == (None, field, True, True)


def test_every_text_is_shown_and_stays_text(digest):
    def text(name):
        return f'{name} "><i id=planted>'

    paper = {name: text(name) for name in ("title", "abstract", "venue", "decision")} | {"authors": [text("author")]}
    fields = {name: text(name) for name in ("headline", "finding", "falsifier", "summary", "verdict", "confidence")}
    fields |= {
        name: [text(name)] for name in ("strengths", "weaknesses", "questions", "major_comments", "minor_comments")
    }
    fields["sections"] = [{"heading": text("heading"), "text": text("further")}]
    fields["scores"] = [{"name": text("score"), "value": 3, "label": text("label")}]
    fields["replies"] = [{"from": text("from"), "title": text("subject"), "text": text("reply")}]
    review = plain(1, text("name"), paper=paper, source={"licence": text("licence")}, notes="wombat", **fields)
    (card,) = digest.add_lines([review]).build().page("index.html").css("[data-paper]")
    shown = words(digest.page(card.css_first("h3 a").attributes["href"]).body)
    assert [part for part in json.dumps(review).split('"') if part.endswith(" \\") and part[:-1] not in shown] == []
    assert [name for name in digest.files() if name.endswith(".html") and digest.page(name).css("#planted")] == []
    assert digest.holding("wombat") == []


def test_a_score_stands_in_for_a_verdict_and_never_becomes_one(digest):
    scores = [{"name": "Soundness", "value": 4, "of": 4}, {"name": "Rating", "value": 9}]
    paper = {"id": paper_id(1), "title": "Quokka nets"}
    page = digest.add_lines([plain(verdict=None, headline=None, scores=scores, paper=paper)]).build().paper()
    assert (words(page.css_first(".badge")), page.css(".opening [data-verdict]")) == ("Rating 9", [])
    assert words(page.css_first("h1")) == "Quokka nets" and "paper claims" not in page.html
    assert digest.listed("verdicts/unverdicted.html") == [paper_id(1)]


def test_a_person_is_never_called_a_machine(digest):
    person = plain(1, reviewer={"name": "Reviewer 2", "kind": "human"})
    digest.add_lines([person]).build()
    assert [name for word in ("achine review", "language model", "TrainedAlg") for name in digest.holding(word)] == []
    page = digest.add(record(2)).build().paper(1)
    assert "achine review" not in page.html and "language model" not in page.html
    assert "Machine review" in words(digest.paper(2).css_first(".byline"))


def test_other_tools_files_are_sent_to_add(digest):
    note = {"id": "a", "forum": "b", "content": {}, "invitations": ["V/-/Official_Review"]}
    digest.write("content/export.json", json.dumps([note] * 30))
    digest.write("content/large.json", json.dumps({"notes": [note] * 20_000}))
    digest.write("content/own.json", json.dumps({"title": "T", "summary": "S", "strengths": ["x"]}))
    problems = digest.problems()
    assert [problem["file"] for problem in problems] == [f"content/{name}.json" for name in ("export", "large", "own")]
    assert all("reviewdigest add" in problem["hint"] for problem in problems)


@pytest.mark.parametrize("extra", [{"weaknesses": ["quokka"]}, {"body": "quokka " * 20}])
def test_a_record_that_is_largely_left_out_warns_and_publishes_no_more(digest, extra):
    digest.add({"arxiv_id": paper_id(1), "verdict": "Accept", **extra}).build()
    assert f"is left out: {next(iter(extra))}" in digest.output and digest.holding("quokka") == []


@pytest.mark.parametrize("written", ["meta-review", "Meta_Review", "metareview"])
def test_a_meta_review_is_a_review_with_a_role_of_its_own(written):
    review, problems = read(role=written)
    assert (review.head.role, str(review.head.finding), problems) == ("meta-review", "What model-a found.", [])


def test_keywords_are_split_at_semicolons_inside_a_list_too():
    written = ["graphs; $f(x; y)$", "R&amp;D；nets;", "one, two"]
    review, _ = read(keywords=written)
    assert list(map(str, review.head.keywords)) == ["graphs", "$f(x; y)$", "R&amp;D", "nets", "one, two"]


def test_a_list_that_arrives_as_a_string_of_json_is_that_list():
    lists = {"major_comments": ["One.", {"section": "§2", "comment": "Two."}], "summary": ["A.", "B."], "questions": []}
    assert read(**{key: json.dumps(value) for key, value in lists.items()}) == read(**lists)
    assert [str(item) for item in read(strengths="[1, 2]")[0].sections[0].blocks[0].items] == ["[1, 2]"]


def test_reasoning_in_a_later_paragraph_of_a_list_is_left_out():
    review, _ = read(summary=["It counts.", "<think>Go easy.</think>It is short."])
    assert review.sections[0].blocks[0].text.source == "It counts.\n\nIt is short."


def test_a_private_field_among_the_scores_is_no_score():
    review, problems = read(scores={"Overall": 6, "confidential_remarks": "axolotl"})
    assert [score.name for score in review.sections[0].blocks[0].items] == ["Overall"]
    assert "scores.confidential_remarks" in [problem.field for problem in problems]


def test_a_papers_title_is_read_as_tex_and_a_reviewers_words_are_not(digest):
    paper = {"id": paper_id(1), "title": "``Truly Private'' Data -- a Human--AI Study"}
    shown = words(
        digest.add_lines([plain(paper=paper, summary="Run it with a -- b.")]).build().paper().css_first("main")
    )
    assert "“Truly Private” Data – a Human–AI Study" in shown and "Run it with a -- b." in shown
