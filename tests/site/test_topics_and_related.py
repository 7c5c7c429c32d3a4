import random
import tomllib

import pytest

from reviewdigest.library.related import Relation, related, terms_of
from reviewdigest.library.topics import topics_of
from reviewdigest.project.settings import Settings, load_settings
from support import ROOT, SAMPLES


def test_categories_and_venues_are_topics_but_subject_codes_are_not():
    categories = ["cs.LG", "stat.ML", "42A85", "I.2.6", "CS.lg", "q-alg", "cs.ZZ"]
    assert [(topic.slug, topic.label) for topic in topics_of(categories, "ICLR 2024", [], Settings())] == [
        ("cs-lg", "Machine Learning"),
        ("stat-ml", "Machine Learning (Statistics)"),
        ("q-alg", "Quantum Algebra and Topology"),
        ("cs-zz", "Computer Science (cs.ZZ)"),
        ("iclr-2024", "ICLR 2024"),
    ]


def test_no_two_categories_share_a_name():
    names = tomllib.loads((ROOT / "generator/reviewdigest/library/categories.toml").read_text("utf-8"))
    assert len(set(names.values())) == len(names) > 170


@pytest.mark.parametrize(
    ("categories", "keywords", "labels"),
    [(["q-bio.GN"], [], ["Life", "Genomics"]), (["cs.LG"], ["drop-out"], ["Life", "ML"]), ([], ["drop"], [])],
)
def test_the_editors_topics_come_first(categories, keywords, labels):
    text = b'[topics.Life]\nkeywords = ["Drop out"]\ncategories = ["q-bio"]\n[topics.cs-lg]\nlabel = "ML"'
    assert [topic.label for topic in topics_of(categories, "", keywords, load_settings(text, []))] == labels


def test_terms_are_words_and_not_tex_or_filler():
    text = r"We propose \emph{Schr\"odinger} bridges for $\alpha_{xyz}$, using a Schrödinger bridge."
    assert set(terms_of([text], ["GNN"]).split()) == {"GNN", "schrodinger", "bridges"}


def test_papers_meet_on_their_subject_or_not_at_all():
    texts = {
        "a": "We show that black holes evaporate. Black holes emit radiation.",
        "b": "We show that radiation escapes a black hole.",
        "c": "We show that a new method for graph colouring improves results on black boxes.",
        "d": "",
    }
    found = related([(paper, terms_of([text], [])) for paper, text in texts.items()], lambda: None)
    shared = "black", "holes", "radiation"
    assert found == {"a": (Relation("b", shared),), "b": (Relation("a", shared),), "c": (), "d": ()}


def test_the_two_samples_on_dropout_meet():
    terms = [
        (paper, terms_of([sample["one_line_summary"], sample["lead"]], sample["pith_extraction"]["keywords"]))
        for paper, sample in SAMPLES.items()
    ]
    found = related(terms, lambda: None)
    assert found["2504.14762"][0].paper == "2506.12738" and "dropout" in found["2504.14762"][0].terms
    assert "2504.14762" in [relation.paper for relation in found["2506.12738"]]


def test_relations_keep_to_a_field_ignore_order_and_stay_put():
    chance, ticks = random.Random(0), []

    def words(field):
        return [f"f{field}w{chance.randrange(60)}" for _ in range(20)] + [
            f"w{chance.randrange(400)}" for _ in range(20)
        ]

    terms = [(f"{number % 20}-{number}", " ".join(words(number % 20))) for number in range(601)]
    before, after = related(terms[:-1], lambda: None), related(terms, lambda: ticks.append(1))
    assert after == related(reversed(terms), lambda: None) and ticks
    assert all(len(relations) == 3 for relations in after.values())
    assert all(other.paper.split("-")[0] == paper.split("-")[0] for paper in after for other in after[paper])
    assert sum(before[paper] != after[paper] for paper in before) <= 30
