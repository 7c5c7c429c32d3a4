"""A record that says that it is not for the public."""

import json

import pytest

from reviewdigest.records.marks import why_private
from reviewdigest.records.read import read_review
from support import plain, record


@pytest.mark.parametrize(
    ("mark", "reason"),
    [
        ({"private": True}, '"private": true'),
        ({"isConfidential": "Yes"}, '"isConfidential": true'),
        ({"withdrawn": "It names a pangolin."}, '"withdrawn": true'),
        ({"deleted_at": "2026-01-05"}, '"deleted_at": true'),
        ({"do-not-publish": 1}, '"do-not-publish": true'),
        ({"draft": "maybe"}, '"draft": true'),
        ({"is_public": 0}, '"is_public": false'),
        ({"Published": "no"}, '"Published": false'),
        ({"review_status": "DRAFT"}, '"review_status": "DRAFT"'),
        ({"visibility": "Strictly confidential"}, '"visibility": "confidential"'),
        ({"status": "not published"}, '"status": "not published"'),
        ({"tags": ["okapi", "hidden"]}, '"tags": "hidden"'),
        ({"visibility": "editors only"}, '"visibility": "editors only"'),
        ({"status": {"value": "draft"}}, '"status": "draft"'),
        ({"flags": {"private": True}}, '"private": true in "flags"'),
        ({"source": {"confidential": True}}, '"confidential": true in "source"'),
        ({"metadata": {"unpublished": True}}, '"unpublished": true in "metadata"'),
        ({"paper": {"id": "2401.00001", "confidential": True}}, '"confidential": true in "paper"'),
    ],
)
def test_a_mark_makes_a_draft_in_both_formats(mark, reason):
    for written in (plain() | mark, record() | mark):
        assert why_private(written) == reason
        assert read_review(json.dumps(written).encode())[0].head.is_draft


@pytest.mark.parametrize(
    "fields",
    [
        {"private": False, "hidden": "no", "deleted_at": None, "public": True, "published": "2026-01-05"},
        {"status": "final", "visibility": "public", "tags": ["hidden Markov models"]},
        {"private_notes": "A remark.", "confidential_remarks": "A remark.", "private": {"note": "A remark."}},
        {"type": "hidden assumption", "kind": "internal"},
        {"paper": {"id": "2401.00001", "status": "withdrawn", "published": False}},
    ],
)
def test_what_is_no_mark(fields):
    assert why_private(plain() | fields) == ""
