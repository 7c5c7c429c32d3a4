import pytest

from reviewdigest.theme.overrides import override_warnings

BUILT_IN = {
    "base.html": "{% block head %}{% endblock %}{% block content %}{% endblock %}",
    "paper.html": '{% extends "base.html" %}{% block content %}{% block after %}{% endblock %}{% endblock %}',
}
PAPER = '{% extends "default/paper.html" %}\n'


@pytest.mark.parametrize(
    "own",
    [
        {"paper.html": PAPER + "{% block head %}{% block mine %}{% endblock %}{% endblock %}"},
        {"paper.html": PAPER + "{% block mine %}{% endblock %}{% block after %}{{ self.mine() }}{% endblock %}"},
        {"base.html": "{% block mine %}{% endblock %}", "paper.html": PAPER + "{% block mine %}{% endblock %}"},
        {"base.html": '{% include "a.html" %}', "a.html": '{% from "b/c.html" import x %}', "b/c.html": ""},
        {"base.html": "{% include path %}", "a.html": "", "README.md": ""},
        {"base.html": '{% if %}{% include "a.html" %}', "a.html": ""},
        {"base.html": '{% extends "base.html" %}{% block x %}{% endblock %}'},
    ],
)
def test_no_warning_of_what_is_used_or_is_reported_by_rendering(own):
    assert override_warnings(own, BUILT_IN) == []


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("papers.html", PAPER, 'no template uses it; did you mean "paper.html"?'),
        ("loop.html", '{% include "loop.html" %}', "no template uses it"),
        ("paper.html", PAPER + "{% block aftr %}{% endblock %}", ':2: "default/paper.html" has no block "aftr"'),
        ("base.html", '{% extends "default/base.html" %}{% block after %}{% endblock %}', "this block: paper.html."),
    ],
)
def test_an_override_that_would_do_nothing(name, source, expected):
    (problem,) = override_warnings({name: source}, BUILT_IN)
    assert problem.file == f"templates/{name}" and expected in f"{problem} {problem.hint}"
