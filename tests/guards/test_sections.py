"""What is switched off under [sections] is nowhere on the site, and all else stays."""

import pytest

from support import plain, record

WORDS = {"replies": "numbat", "keywords": "dunnart", "weakest_assumption": "bilby", "summary": "quoll"}


@pytest.mark.parametrize("off", WORDS)
def test_only_the_part_that_is_off_goes(digest, off):
    five_role = record(1, keywords=["dunnart"], lead="A quoll.")
    five_role["pith_extraction"]["weakest_assumption_plain"] = "A bilby."
    digest.add_lines([five_role, plain(2, replies=[{"from": "Authors", "text": "A numbat."}])])
    digest.write("reviewdigest.toml", f"sections.{off} = false").build()
    assert [part for part, word in WORDS.items() if not digest.holding(word)] == [off]
