"""Closed issues, the news of earlier papers, picks and the licence."""

import json
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from reviewdigest.project.issues import read_issues, with_pick
from reviewdigest.project.licences import licence_named
from support import BASE_URL, paper_id, plain, words

NOTES, ATOM = "content/editorial.toml", "{http://www.w3.org/2005/Atom}"
W06, W07, W08 = "2026-02-02", "2026-02-09", "2026-02-16"
FIRST = f'papers."{paper_id(1)}"'


def issue(digest, *arguments):
    result = digest.run("issue", *arguments, "--base-url", BASE_URL)
    assert result.exit_code == 0, result.output
    return result


def mail(digest, form, *arguments):
    printed = issue(digest, *arguments, "--format", form).stdout
    return LexborHTMLParser(MarkdownIt().enable("table").render(printed) if form == "markdown" else printed).body


def built(digest):
    return digest.build("--no-search", "--strict")


def news(digest, week):
    return [words(update) for update in digest.page(f"issues/2026-{week}.html").css("#updates .update")]


def entry(digest, feed="feed.xml"):
    return ElementTree.parse(digest.site / feed).find(f"{ATOM}entry")


def correction(day, text="We misread it."):
    return f'[[{FIRST}.notes]]\ndate = {day}\ncorrection = true\ntext = "{text}"\n'


def reply(day, text="We agree.", more=""):
    return f'[[{FIRST}.replies]]\nfrom = "The authors"\ndate = {day}\ntext = {json.dumps(text)}\n{more}\n'


def version(number, day, name="model-a", **fields):
    return plain(1, name, paper={"id": f"{paper_id(1)}v{number}"}, created_at=day, **fields)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_closing_keeps_the_editors_file_and_closing_twice_changes_nothing(digest, encoding):
    own = f'+++\r\n# Mine.\r\npicks = ["{paper_id(1)}"]\r\n+++\r\n# Größe\r\n\r\nMy words.\r\n'
    file = digest.add_lines([plain()]).write("content/issues/2026-w6.md", own.encode(encoding)).content / "issues"
    first = issue(digest, "--close").stdout
    closed = (file / "2026-w6.md").read_bytes()
    front, _, text = own.rpartition("+++")
    assert closed.decode(encoding).startswith(front + "closed = [") and closed.decode(encoding).endswith(text)
    digest.add_lines([plain(2)], "content/late.jsonl")
    assert issue(digest, "2026-W06", "--close").stdout == first
    assert [path.read_bytes() for path in file.iterdir()] == [closed]


def test_a_late_review_joins_the_next_open_week_and_stays_there(digest):
    issue(digest.add_lines([plain(1), plain(2, created_at=W07)]), "2026-W06", "--close")
    issue(digest, "2026-W07", "--close")
    assert paper_id(3) in issue(digest.add_lines([plain(3)], "content/late.jsonl"), "--close").stdout
    built(digest.add_lines([plain(4)], "content/later.jsonl"))
    listed = [digest.listed(f"issues/2026-W0{week}.html") for week in (6, 7, 8, 9)]
    assert listed == [[paper_id(1)], [paper_id(2)], [paper_id(3)], [paper_id(4)]]
    headings = [link.attributes["href"] for link in digest.page("index.html").css(".period a")]
    assert headings == [f"issues/2026-W0{week}.html" for week in (9, 8, 7, 6)]


def test_an_open_week_between_closed_ones_is_named(digest):
    issue(digest.add_lines([plain(1), plain(2, created_at=W08)]), "2026-W06", "--close")
    assert "2026-W07 is not closed" in issue(digest.add_lines([plain(3)], "content/late.jsonl")).stderr


def test_a_closed_issue_gains_no_pick_and_shows_no_hidden_one(digest):
    picks = f'+++\npicks = [{{paper = "{paper_id(1)}", why = "A wombat."}}, "{paper_id(3)}"]\n+++\n'
    digest.add_lines([plain(1), plain(2), plain(3, draft=True)]).write("content/issues/2026-W06.md", picks)
    assert "leaves out 1 draft" in issue(digest, "--close").stderr
    built(digest.add_lines([plain(1), plain(2), plain(3)]).write(NOTES, f"[{FIRST}]\nhidden = true"))
    assert digest.listed("issues/2026-W06.html") == [paper_id(2)]
    assert digest.holding("wombat") == digest.holding(paper_id(1)) == []


@pytest.mark.parametrize(
    ("fields", "ruling", "cause"),
    [({"draft": True}, "", "1 draft"), ({}, 'withdrawn = "Wrong."', "withdrawn"), ({}, "hidden = true", "hidden")],
)
def test_an_older_mail_is_never_the_default(digest, fields, ruling, cause):
    digest.add_lines([plain(1, created_at=W07, **fields), plain(2)]).write(NOTES, f"[{FIRST}]\n{ruling}")
    refusal = digest.refused("issue", "--close", "--base-url", BASE_URL)
    assert "2026-W07" in refusal and cause in refusal and "<html" not in refusal
    assert not (digest.content / "issues").exists()


def test_a_week_with_only_news_is_an_issue_everywhere(digest):
    outcome = f'[{FIRST}.falsifier]\noutcome = "refuted"\ndate = {W08}\nurl = "https://lab.example/run"\n'
    digest.add_lines([plain(falsifier="Count.")]).write(NOTES, correction(W08) + reply(W08) + outcome)
    issue(digest, "--close")
    assert news(built(digest), "W08") == [
        "The authors · Reply to the review · 16 February 2026 We agree.",
        "Claim refuted · 16 February 2026 See the evidence",
        "Correction · 16 February 2026 We misread it.",
    ]
    assert news(digest, "W06") == [] and "withdrawn" not in words(digest.page("issues/2026-W08.html").body)
    feed = entry(digest, "issues/feed.xml").findtext(f"{ATOM}content")
    for text in (feed, issue(digest).stdout, issue(digest, "--format", "markdown").stdout):
        assert all(said in text for said in ("We agree.", "We misread it.", "https://lab.example/run"))


def test_news_that_comes_late_is_sent_once(digest):
    issue(digest.add_lines([plain()]).write(NOTES, correction(W07)), "--close")
    built(digest.write(NOTES, correction(W07, "We misread it, sorry.") + correction(W07, "And another.")))
    assert news(digest, "W07") == ["Correction · 9 February 2026 We misread it, sorry."]
    assert news(digest, "W08") == ["Correction · 9 February 2026 And another."]


@pytest.mark.parametrize(("date", "week"), [("", "W07"), (f"withdrawn_date = {W08}", "W08")])
def test_a_withdrawal_is_news_with_the_papers_title_and_without_its_claim(digest, date, week):
    issue(digest.add_lines([plain(paper={"id": paper_id(1), "title": "Okapi nets"})]), "--close")
    built(digest.write(NOTES, f'[{FIRST}]\nwithdrawn = "It was wrong."\n{date}'))
    when = "16 February 2026" if date else "review of 2 February 2026"
    assert news(digest, week) == [f"Review withdrawn · {when} It was wrong."] and digest.holding("A claim") == []
    assert "Okapi nets" in issue(digest).stdout and "A claim" not in issue(digest).stdout


def test_a_closed_issue_keeps_its_address_when_its_news_goes_with_the_review(digest):
    issue(digest.add_lines([plain()]).write(NOTES, reply(W07)), "--close")
    built(digest.write(NOTES, f'[{FIRST}]\nwithdrawn = "Wrong."\n' + reply(W07)))
    assert news(digest, "W07") == [] and digest.holding("We agree.") == []


def test_only_a_reviewers_own_verdict_changes(digest):
    digest.add_lines([version(1, W06), version(1, W06, "model-b"), version(2, W07, "model-c", verdict="accept")])
    assert news(built(digest), "W07") == []
    built(digest.add_lines([version(3, W08, verdict="conditional"), version(3, W08, "model-b")], "content/v3.jsonl"))
    assert news(digest, "W08") == [
        "Verdict changed: was Reject, now Conditional · review by model-a · 16 February 2026"
    ]


def test_the_feed_keeps_what_was_said_of_a_superseded_review(digest):
    digest.add_lines([version(1, W06, major_comments=["One."]), version(2, W08, verdict="accept")])
    built(digest.write(NOTES, reply(W07, more="comment = 1") + correction(W07)))
    told = [words(one) for one in LexborHTMLParser(entry(digest).findtext(f"{ATOM}content")).css("blockquote")]
    assert told == [
        "The authors · Reply to major comment 1 · earlier review of v1 · 9 February 2026: We agree.",
        "Correction · 9 February 2026: We misread it.",
        "Verdict changed: was Reject, now Accept · 16 February 2026",
    ]


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_a_reply_keeps_its_quotation_and_links_and_adds_no_markup(digest, form):
    digest.add_lines([plain()]).write(NOTES, reply(W06, "> It fails.\n\nNo: [see](https://lab.example/x) <script>."))
    body = mail(digest, form)
    assert "It fails." in map(words, body.css("blockquote")) and body.css('a[href="https://lab.example/x"]')
    assert "<script>" in words(body) and not body.css("script")


def test_only_the_editor_summons_anyone_in_a_chat(digest):
    finding = "Ask @everyone, a@here, <@&12>, <!channel> or a@b.example of pass@1: https://lab.example/@everyone"
    digest.add_lines([plain(headline="@here", finding=finding)]).write("content/issues/2026-W06.md", "Dear @okapis")
    text = issue(digest, "--format", "markdown").stdout
    assert [mention for mention in ("@everyone", "@here", "<@&", "<!channel") if mention in text] == []
    assert all(kept in text for kept in ("Dear @okapis", "a@b.example", "pass@1", "https://lab.example/%40everyone"))


def test_the_size_limit_never_drops_a_correction(digest):
    digest.add_lines([plain(), *(plain(n, created_at=W08, finding="Long. " * 2000) for n in range(2, 14))])
    own = correction(W08, "A gecko.").replace(paper_id(1), paper_id(2))
    printed = issue(digest.write(NOTES, reply(W08, "Huge. " * 20_000) + correction(W08) + own)).stdout
    assert len(printed.encode()) < 100_000 and "We misread it." in printed and "A gecko." in printed
    assert "1 more piece of news" in printed


def test_picks_lead_the_home_page_once_and_the_mail(digest):
    own = with_pick(with_pick("# Okapis\n", paper_id(2), "For its *gecko*."), paper_id(1), "")
    built(digest.add_lines(map(plain, range(1, 5))).write("content/issues/2026-W06.md", own))
    assert digest.listed("index.html") == list(map(paper_id, (2, 1, 4, 3)))
    assert [words(why) for why in digest.page("index.html").css("[data-pick] .prose")] == ["For its gecko."]
    for form in ("html", "markdown"):
        text = words(mail(digest, form))
        assert text.index("For its gecko.") < text.index("What model-a found.")
        assert text.count("What model-a found.") == 4


@pytest.mark.parametrize(
    "front", ["", '+++\n# Mine.\npicks = "2402.00009"\n+++\n', '+++\n[[picks]]\npaper = "2402.00009"\n+++\n']
)
def test_a_pick_is_added_changed_and_removed_in_any_layout(front):
    written = with_pick(with_pick(f"{front}# Okapis\n", paper_id(1), "One."), paper_id(1), 'Two\n+++\n"lines"')
    written = with_pick(written, paper_id(9), None)
    issues, problems = read_issues({"2026-W06.md": written.encode()})
    assert {paper: why.source for paper, why in issues["2026-W06"].picks.items()} == {paper_id(1): 'Two\n+++\n"lines"'}
    assert problems == [] and written.endswith("+++\n# Okapis\n") and ("# Mine." in written) == ("# Mine." in front)


@pytest.mark.parametrize(
    "line", ['picks = [{paper = "2402.00001", reason = "x"}]', 'picks = [{why = "x"}]', "closed = true"]
)
def test_a_slip_in_an_issues_file_is_an_error(digest, line):
    refusal = digest.add_lines([plain()]).write("content/issues/2026-W06.md", f"+++\n{line}\n+++").refused()
    assert "2026-W06.md:2" in refusal and line.split()[0] in refusal


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("CC BY 4.0", "licenses/by/4.0/"),
        ("cc-by-nc-sa-3.0", "licenses/by-nc-sa/3.0/"),
        ("CC0 1.0", "publicdomain/zero/1.0/"),
        ("CC BY", ""),
        ("CC BY 4.0, CC0 1.0", ""),
        ("MIT", ""),
    ],
)
def test_a_licence_has_a_link_only_where_its_text_is_certain(name, url):
    assert licence_named(name).url.removeprefix("https://creativecommons.org/") == url


def test_the_sites_licence_is_for_reviews_that_name_none(digest):
    digest.add_lines([plain(1), plain(2, source={"licence": "CC0 1.0"})])
    assert built(digest).holding("CC BY") == []
    built(digest.write("reviewdigest.toml", 'licence = "CC BY 4.0"'))
    entries = ElementTree.parse(digest.site / "feed.xml").findall(f"{ATOM}entry")
    assert [one.findtext(f"{ATOM}rights") for one in entries] == ["CC0 1.0", "CC BY 4.0"]
    ours = 'a[rel~=license][href="https://creativecommons.org/licenses/by/4.0/"]'
    assert digest.page("index.html").css(f"footer {ours}") and not digest.paper(2).css(ours)
    assert mail(digest, "html").css('a[href="https://creativecommons.org/licenses/by/4.0/"]')


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_scores_are_not_called_unverdicted(digest, form):
    digest.add_lines([plain(verdict=None, scores=[{"name": "Overall", "value": 6}])])
    text = words(mail(digest, form))
    assert "Overall 6" in text and "Unverdicted" not in text


def test_the_authors_replies_in_a_record_are_news_once_a_week(digest):
    days = {W07: "The authors", "2026-02-10": "The authors", W08: "A bystander"}
    built(digest.add_lines([plain(replies=[{"from": who, "date": day, "text": "No."} for day, who in days.items()])]))
    assert news(digest, "W07") == ["Authors replied · 9 February 2026"] and "issues/2026-W08.html" not in digest.files()
    assert "News of 9–15 February 2026" in issue(digest).stdout


@pytest.mark.parametrize("form", ["html", "markdown"])
def test_a_mail_says_whose_a_picks_reason_is_and_gives_its_week_once(digest, form):
    picks = f'+++\npicks = [{{paper = "{paper_id(1)}", why = "It holds."}}]\n+++\n'
    digest.add_lines([plain()]).write("content/issues/2026-W06.md", picks)
    said = words(mail(digest, form))
    assert "Why we picked it: It holds." in said and said.count("8 February 2026") == 1
    assert "8 February 2026" in words(mail(digest.write("content/issues/2026-W06.md", "# Tapirs"), form))
