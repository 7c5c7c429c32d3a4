import json
import random

import pytest

from reviewdigest.editing.differences import removed_passages
from reviewdigest.editing.fields import steps_of, with_value


@pytest.mark.parametrize(
    ("written", "field", "expected"),
    [
        ('{ "a" :\t"x" , "n": 1.50, "e": "\\u00e9" }', "a", '{ "a" :\t"é" , "n": 1.50, "e": "\\u00e9" }'),
        ('{"b": "\\"a\\": [", "a": ["x", null, "x"]}', "a[2]", '{"b": "\\"a\\": [", "a": ["x", null, "é"]}'),
        ('{"b": {"a": "x"}, "a": "x"}', "a", '{"b": {"a": "x"}, "a": "é"}'),
        ('{"a": "first", "a": "read"}', "a", '{"a": "first", "a": "é"}'),
        ('{"\\u0061": "x", "n": NaN}', "a", '{"\\u0061": "é", "n": NaN}'),
        ('{"a": ["x", "y"]}', "a[1].comment", '{"a": ["x", "é"]}'),
        ('{"a": {"comment": "x"}}', "a[0].comment", '{"a": {"comment": "é"}}'),
        ('{"a": ["one", "two"]}', "a", '{"a": "é"}'),
        ('{"a": "[\\"x\\", \\"y\\"]"}', "a[1]", '{"a": "[\\"x\\", \\"é\\"]"}'),
    ],
)
def test_only_that_value_changes(written, field, expected):
    assert with_value(written, steps_of(field), "é") == expected


@pytest.mark.parametrize("seed", range(20))
def test_any_layout_keeps_every_other_value(seed):
    chance = random.Random(seed)

    def text():
        return "x" + "".join(chance.choices('"\\{}[],: \né𝛼', k=6))

    record = {text(): [text(), {"a": text()}], "items": [{"b": text(), "a": text()} for _ in range(4)]}
    written = json.dumps(record, indent=chance.choice([None, 0, 2, "\t"]), ensure_ascii=chance.random() < 0.5)
    place, typed = chance.randrange(4), text()
    record["items"][place]["a"] = typed
    assert json.loads(with_value(written, ["items", place, "a"], typed)) == record


@pytest.mark.parametrize(
    ("old", "new", "passages"),
    [
        ("Few seeds. The proof was made up.", "Few seeds.", ["The proof was made up."]),
        ("The data are fabricated, we think.", "The data are odd, we think.", ["fabricated"]),
        ("So we see it is not a proof of it.", "So we see it is a proof of it.", ["see it is not a proof of"]),
        ("Few seeds.", "Few seeds, and one forest!", []),
        ("种子太少。作者显然伪造了全部数据。", "种子太少。", ["作者显然伪造了全部数据。"]),
    ],
)
def test_what_an_edit_removed(old, new, passages):
    assert removed_passages(old, new) == passages
