import random
import tomllib

import pytest

from reviewdigest.library.subjects.related import Relation, related
from reviewdigest.library.subjects.terms import terms_of
from reviewdigest.library.subjects.topics import topics_of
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
    names = tomllib.loads((ROOT / "generator/reviewdigest/library/subjects/categories.toml").read_text("utf-8"))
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
    assert set(terms_of([text], ["GNN"]).split()) == {
        "ENGLISH",
        "GNN",
        "Schrodinger",
        "Schrödinger",
        "bridges",
        "bridge",
    }


def test_papers_meet_on_their_subject_or_not_at_all():
    texts = {
        "a": "We show that black holes evaporate. Black holes emit radiation.",
        "b": "We show that radiation escapes a black hole.",
        "c": "We show that a new method for graph colouring improves results on black boxes.",
        "d": "",
    }
    found = related([(paper, [terms_of([text], [])]) for paper, text in texts.items()], lambda: None)
    shared = "black", "holes", "radiation"
    assert found == {"a": (Relation("b", shared),), "b": (Relation("a", shared),), "c": (), "d": ()}


def test_the_two_samples_on_dropout_meet():
    terms = [
        (paper, [terms_of([sample["one_line_summary"], sample["lead"]], sample["pith_extraction"]["keywords"])])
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

    terms = [(f"{number % 20}-{number}", [" ".join(["ENGLISH", *words(number % 20)])]) for number in range(601)]
    before, after = related(terms[:-1], lambda: None), related(terms, lambda: ticks.append(1))
    assert after == related(reversed(terms), lambda: None) and ticks
    assert all(len(relations) == 3 for relations in after.values())
    assert all(other.paper.split("-")[0] == paper.split("-")[0] for paper in after for other in after[paper])
    assert sum(before[paper] != after[paper] for paper in before) <= 30


def related_among(texts):
    found = related([(f"{number:02}", [terms_of([text], [])]) for number, text in enumerate(texts)], lambda: None)
    return {int(paper): {int(one.paper): one.terms for one in own} for paper, own in found.items() if own}


@pytest.mark.parametrize(
    ("frame", "subjects", "shared"),
    [
        (
            "本論文は{}を提案しているが、実験による評価が不十分であり、既存手法との比較も欠けている。",
            ["強化学習とロボットの制御", "ロボットのための強化学習", "量子誤り訂正", "銀河の形成", "蛋白質の折り畳み"],
            ("ロボット", "強化学習"),
        ),
        (
            "本文提出了一种新方法：{}。但是实验不够充分，缺少与现有工作的比较。",
            ["强化学习控制机器人", "机器人用强化学习", "量子纠错", "星系形成", "蛋白质折叠"],
            ("强化学习", "机器人"),
        ),
        (
            "이 논문은 {} 방법을 제안하지만 실험이 충분하지 않고 기존 연구와의 비교가 부족합니다.",
            ["강화학습을 쓰는 로봇", "로봇의 강화학습", "양자 오류 정정", "은하 형성", "단백질 접힘"],
            ("강화학습", "로봇"),
        ),
        (
            "Die Arbeit schlägt ein Verfahren für {} vor, aber die Experimente sind nicht überzeugend.",
            ["Roboter, Greifer, Gelenke", "Gelenke, Greifer, Roboter", "Quantenfehler", "Galaxien", "Proteine"],
            ("Gelenke", "Greifer", "Roboter"),
        ),
        (
            "यह शोधपत्र {} प्रस्तावित करता है, लेकिन प्रयोग पर्याप्त नहीं हैं।",
            ["रोबोट नियंत्रण", "नियंत्रण, रोबोट", "क्वांटम त्रुटि", "आकाशगंगा", "प्रोटीन"],
            ("नियंत्रण", "रोबोट"),
        ),
    ],
)
@pytest.mark.parametrize("others", [0, 60])
def test_a_languages_stock_phrases_relate_nothing_even_among_english_papers(frame, subjects, shared, others):
    english = [f"We study the topic{number}." for number in range(others)]
    found = related_among([*map(frame.format, subjects), *english])
    assert found == {0: {1: shared}, 1: {0: shared}}
