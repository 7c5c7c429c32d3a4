from support import paper_id, plain, record, words

ID = "695b90fe-412b-4488-9fd0-c60ff5a54e44"


def test_the_newest_leads_and_earlier_ones_link_both_ways(digest):
    digest.add_lines(
        [
            record(1, "Third", paper_version=10, verdict="ACCEPT", created_at="2026-01-01"),
            record(1, "First", paper_version=9, id=ID),
            record(1, "Second", paper_version=9, review_version=2, id=ID),
        ]
    ).build()
    lead = digest.paper()
    assert words(lead.css_first("h1")) == "Third"
    links = [link.attributes["href"].removeprefix("../") for link in lead.css("#history a")]
    assert [words(digest.page(link).css_first("h1")) for link in links] == ["Second", "First"]
    assert links[1] == f"papers/{paper_id(1)}-v9-695b90fe.html"
    earlier = digest.page(links[1])
    assert earlier.css_first(".superseded a").attributes["href"] == f"../papers/{paper_id(1)}.html"
    assert earlier.css_first("[data-verdict]").attributes["data-verdict"] == "reject"
    assert digest.listed("index.html") == [paper_id(1)]


def test_addresses_stay_when_newer_reviews_arrive(digest):
    reviews = [record(1, f"Review {day}", id=ID, created_at=f"2026-01-0{day}") for day in (1, 2, 3, 4)]

    def earlier_pages(count):
        digest.add_lines(reviews[:count]).build()
        headlines = {path.name: digest.page(path).css_first("h1") for path in digest.site.glob("papers/*-v*")}
        return {name: words(headline) for name, headline in headlines.items() if headline}  # the newest forwards

    before, after = earlier_pages(3), earlier_pages(4)
    assert (len(before), len(after)) == (2, 3)
    assert before.items() <= after.items()


def test_copies_collapse_even_if_one_has_private_fields(digest):
    digest.add(record()).add_lines([record(referee_report={"confidential_remarks": "x"})]).build()
    assert len(list(digest.site.glob("papers/*-v*"))) == 1


def test_reviews_that_cannot_be_ordered_name_both_files(digest):
    output = digest.add(record()).add_lines([record(verdict="ACCEPT"), record(2)]).refused()
    assert f"content/{paper_id(1)}.json:1" in output and "content/all.jsonl:1" in output
    assert digest.build("--keep-going").listed("index.html") == [paper_id(2)]


def test_skipping_a_review_warns_that_the_one_shown_may_be_outdated(digest):
    digest.add_lines([record(1), record(1, paper_version=2, created_at="03/04/2026"), record(2, created_at="soon")])
    digest.write("content/editorial.toml", f'[papers."{paper_id(2)}"]\nhidden = true').build("--keep-going")
    assert "a skipped one may be newer" in digest.output
    assert "no review has this id" not in digest.output


def test_a_superseded_split_is_flagged_without_a_link_to_a_list_that_lacks_it(digest):
    split = record(1, paper_version=1, id=ID, referee_report={"recommendation": "accept"})
    digest.add_lines([split, record(1, paper_version=2)]).build("--no-search")
    flag = digest.page(f"papers/{paper_id(1)}-v1-695b90fe.html").css_first(".split")
    assert (words(flag), flag.attributes.get("href")) == ("Split decision", None)
    assert digest.listed("splits/index.html") == []


def test_two_decisions_for_one_paper_are_an_error(digest):
    def decided(name, decision, **fields):
        return plain(1, name, paper={"id": paper_id(1), "decision": decision}, **fields)

    def errors(*records):
        return [
            problem["message"] for problem in digest.add_lines(records).problems() if "decision" in problem["field"]
        ]

    first = decided("model-a", "Reject", created_at="2026-01-01")
    assert errors(first, decided("model-b", "Accept")) == [
        'this gives the decision "Reject" and content/all.jsonl:2 gives "Accept"'
    ]
    assert errors(first, decided("model-a", "Accept")) == []
    assert errors(decided("model-a", "accept"), decided("model-b", "Accept (poster)")) == []
    own = {"format": "reviewdigest/1", "role": "paper", "paper": {"id": paper_id(1), "decision": "Accept"}}
    assert errors(first, decided("model-b", "Accept"), own) == []
    assert len(errors(first, own, own | {"paper": own["paper"] | {"decision": "Reject"}})) == 1
