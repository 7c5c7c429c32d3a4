"""However the editor has laid out editorial.toml, an act adds its own values and keeps the rest."""

import datetime
from pathlib import Path

import pytest

from reviewdigest.editing import rulings
from reviewdigest.editing.changes import undo
from reviewdigest.hashes import mark_of
from reviewdigest.identifiers import PaperId
from reviewdigest.model.review import Head, Reviewer
from reviewdigest.problems import Failure
from reviewdigest.project.editorial import load_editorial

FILE = Path("content/editorial.toml")
PAPER = PaperId("arxiv", "2401.00001")
REVIEW = Head(PAPER, Reviewer(), tag="12345678")
DAY = datetime.date(2026, 9, 1)
TYPED = 'It """misread""" $\\beta$ \'\'\'\x7f\n[papers]\nhidden = "true"'
OLD_REPLY = 'from = "A", date = 2026-01-01, text = "Old."'
OLD_LINES = OLD_REPLY.replace(", ", "\n")
LAYOUTS = [
    "",
    '[papers."2401.00002"]\nnote = "Other."',
    '[papers."arXiv:2401.00001v2"]\nnote = "Mine."\n\n[keywords]\na = "b"\n',
    f'[papers."2401.00001"]\nreplies = [{{{OLD_REPLY}}}]\nreviews.12345678.hidden = false\n',
    f'[papers."2401.00001".replies]\n{OLD_LINES}\n',
    f'[[papers."2401.00001".replies]]\n{OLD_LINES}\n[papers."2401.00002"]\nnote = "b"\n'
    '[papers."2401.00001".reviews.ab]\n',
    f'[papers."2401.00001"]\nnote = "a"\n[keywords]\na = "b"\n[[papers."2401.00001".replies]]\n{OLD_LINES}\n',
    '[papers]\n"2401.00001" = {note = "Mine."}\n',
    '[papers]\n"2401.00001".note = "Mine."\n"2401.00002".note = "Other."\n',
    'papers."2401.00002".note = "Other."\n',
]


@pytest.fixture(autouse=True)
def _in_a_digest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FILE.parent.mkdir()


def editorial():
    problems = []
    loaded = load_editorial({str(FILE): FILE.read_bytes()}, problems)
    assert problems == []
    return loaded


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_every_act_in_every_layout(layout, encoding, line_end):
    original = f"# Ask the chair.\n{layout}".replace("\n", line_end).encode(encoding)
    FILE.write_bytes(original)
    before = editorial()
    acts = [
        rulings.add_reply(editorial(), PAPER, REVIEW.tag, DAY, TYPED, "The authors", 2),
        rulings.withdraw(editorial(), REVIEW, DAY, TYPED),
        rulings.add_correction(editorial(), PAPER, REVIEW.tag, DAY, TYPED),
        rulings.hide(editorial(), REVIEW),
    ]
    after = editorial().rulings
    own = after[str(PAPER)]
    old = before.rulings.get(str(PAPER), type(own)())
    assert [reply.text.source for reply in own.replies] == [*(reply.text.source for reply in old.replies), TYPED]
    assert [note.text.source for note in own.notes] == [*(note.text.source for note in old.notes), TYPED]
    assert (own.replies[-1].comment, own.replies[-1].review, own.notes[-1].is_correction) == (2, REVIEW.tag, True)
    assert [(one.hidden, one.withdrawn.source) for one in own.reviews if one.tag == REVIEW.tag] == [(True, TYPED)]
    assert after.keys() == before.rulings.keys() | {str(PAPER)} and editorial().aliases == before.aliases
    written = FILE.read_bytes().decode(encoding)
    assert written.startswith("# Ask the chair.") and written.count("\n") == written.count(line_end)
    for changes in reversed(acts):
        undo(changes)
    assert FILE.read_bytes() == original


def test_an_empty_notice_is_refused():
    FILE.write_text("# Mine.\n")
    with pytest.raises(Failure, match="withdrawn: expected the reason"):
        rulings.withdraw(editorial(), REVIEW, DAY, " \n")
    assert FILE.read_text() == "# Mine.\n"


def test_an_entered_reply_is_edited_with_its_private_comment_and_can_be_removed():
    source = "We agree. <!-- by mail -->"
    FILE.write_text(f'[[papers."2401.00001".replies]]\nfrom = "A"  # first\ndate = 2026-01-01\ntext = "{source}"\n')
    text = editorial().rulings[str(PAPER)].replies[0].text
    assert rulings.written_source(text) == source
    rulings.edit_ruling(text, mark_of(source), "We do not.")
    assert FILE.read_text().endswith('from = "A"  # first\ndate = 2026-01-01\ntext = "We do not."\n')
    with pytest.raises(Failure, match="changed on disk"):
        rulings.edit_ruling(text, mark_of(source), "Stale.")
    rulings.edit_ruling(text, mark_of("We do not."), None)
    assert "We do not" not in FILE.read_text() and editorial().rulings[str(PAPER)].replies == ()


def test_undo_keeps_what_was_written_since():
    FILE.write_text("")
    changes = rulings.hide(editorial(), REVIEW)
    FILE.write_text(FILE.read_text() + "# By hand.\n")
    with pytest.raises(Failure, match="has changed since"):
        undo(changes)
    assert "By hand" in FILE.read_text()
