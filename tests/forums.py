"""Made-up OpenReview notes."""

VENUE = "Okapi.cc/2030/Conference"
FORUM = "Fo-rum_1"
CHAIRS = [f"{VENUE}/Program_Chairs"]
DAY = 86_400_000
START = 1_893_456_000_000  # 2030-01-01


def note(name, form, by="Reviewer_aB12", to=None, day=0, forum=FORUM, extra=(), **fields):
    """In the shape of API v2. A field that is a dict is taken as it is."""
    return {
        "id": name,
        "forum": forum,
        "replyto": to or forum,
        "invitations": [f"{VENUE}/Submission7/-/{form}", f"{VENUE}/-/Edit"],
        "signatures": [by if by[0] in "~(" or "@" in by else f"{VENUE}/Submission7/{by}"],
        "readers": ["everyone"],
        "writers": [VENUE],
        "cdate": START,
        "mdate": START + day * DAY,
        "license": "CC BY 4.0",
        "content": {key: value if isinstance(value, dict) else {"value": value} for key, value in fields.items()},
    } | dict(extra)


def submission(forum=FORUM, extra=(), **fields):
    extra = {"invitations": [f"{VENUE}/-/Submission"]} | dict(extra)
    return note(forum, "Submission", "Authors", forum=forum, extra=extra, **{"title": "Counting okapis"} | fields)


def review(name="rev1", **fields):
    usual = {"summary": "It counts okapis.", "weaknesses": "One forest only.", "rating": "6: weak accept"}
    return note(name, "Official_Review", **usual | fields)


def comment(name="com1", text="We added a forest.", **fields):
    return note(name, "Official_Comment", **{"by": "Authors", "to": "rev1", "comment": text} | fields)


def in_old_api(new):
    old = {key: value for key, value in new.items() if key not in ("invitations", "license", "mdate")}
    content = {key: field["value"] for key, field in new["content"].items()}
    return old | {"invitation": new["invitations"][0], "tmdate": new["mdate"], "ddate": None, "content": content}
