import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewdigest import urls
from reviewdigest.slugs import identity, slug


@pytest.mark.parametrize(
    "spellings",
    [
        ["Graph Theory", "graph–theory", " GRAPH\u00a0 theory", "graph - theory", "ｇｒａｐｈ theory"],
        ["Schrödinger", "SCHRO\u0308DINGER"],
        ["µ-law", "μ law"],
    ],
)
def test_spellings_share_a_slug(spellings):
    assert len(set(map(slug, spellings))) == 1


def test_different_keywords_do_not():
    keywords = [
        "C",
        "C++",
        "C#",
        "C--",
        "c plus plus",
        "α",
        "alpha",
        "图",
        "网",
        "H2",
        "H²",
        "R",
        "ℝ",
        "a_b",
        "a b",
        "-",
    ]
    keywords += [r"$\Gamma$", r"$\gamma$", "spin -1", "spin 1"]
    assert len(set(map(slug, keywords))) == len(keywords)


def test_published_slugs_never_change():
    assert [slug(word) for word in ("Image denoising", "ε-rank", "index")] == [
        "image-denoising",
        "epsilon-rank--ee25c4ab1e",
        "index--1bc04b5291",
    ]


@given(st.text(min_size=1) | st.sampled_from(["aux", "COM1", "index", "page", "x" * 300]), st.text())
def test_any_slug_is_portable_and_its_own(word, other):
    assert re.fullmatch(r"(?!(?:aux|com1|index)$)[a-z0-9][a-z0-9-]{0,59}", slug(word))
    assert (slug(word) == slug(other)) == (identity(word) == identity(other))


def test_later_pages_cannot_meet_a_slug():
    assert urls.numbered("index.html", 2) == "page/2.html"
    assert urls.numbered("falsifiers/index.html", 2) == "falsifiers/page/2.html"
    assert urls.numbered("keywords/subindex.html", 2) == "keywords/subindex/page/2.html"
