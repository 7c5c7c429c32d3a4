import json

import pytest

from reviewdigest.records.foreign import AI_SCIENTIST, LOOSE, OPENREVIEW, foreign_kind, looks_like_export

NOTE = {"id": "n1", "forum": "f1", "content": {}, "invitations": ["V/2024/-/Official_Review"]}
LEAST = {"arxiv_id": "2402.00001", "verdict": "REJECT"}


@pytest.mark.parametrize(
    ("record", "kind"),
    [
        (NOTE, OPENREVIEW),
        ({"review": NOTE, "responses": []}, OPENREVIEW),
        ({"Summary": "x", "Quality": 2, "Clarity": 3, "Decision": "Reject"}, AI_SCIENTIST),
        ({"Title": "x", "Weak Points": ["y"]}, LOOSE),
        ({"ArXiv ID": "2402.00001", "Verdict": "Reject"}, LOOSE),
        (LEAST | {"summary": "x"}, LOOSE),
        (LEAST | {"title": "x"}, LOOSE),
        (LEAST, ""),
        (LEAST | {"title": "x", "lead": "y"}, ""),
        (LEAST | {"summary": "x", "referee_report": {}}, ""),
        ({"format": "reviewdigest/1", "summary": "x"}, ""),
        ({"verdict": "REJECT"}, ""),
        ({"Title": "An idea", "Abstract": "x"}, ""),
    ],
)
def test_each_tool_is_told_by_its_keys(record, kind):
    assert foreign_kind(record) == kind


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_export_is_told_by_its_start(encoding):
    assert looks_like_export(json.dumps([NOTE] * 9).encode(encoding)[:401])
    assert not looks_like_export(json.dumps(LEAST | {"lead": json.dumps(NOTE)}).encode(encoding))
