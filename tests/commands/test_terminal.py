import json
import sys

import pytest

import reviewdigest
from reviewdigest.commands import terminal
from support import plain


def test_version(digest):
    assert digest.run("--version").output == f"reviewdigest, version {reviewdigest.__version__}\n"


@pytest.mark.parametrize(("is_terminal", "is_long", "shown"), [(1, 1, True), (1, 0, False), (0, 1, False)])
def test_a_bar_shows_only_on_long_work_in_a_terminal(monkeypatch, capsys, is_terminal, is_long, shown):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: bool(is_terminal))
    monkeypatch.setattr(terminal, "_SECONDS_BEFORE_A_BAR", -1 if is_long else float("inf"))
    assert list(terminal.TerminalProgress().track("abc", 3, "Papers")) == ["a", "b", "c"]
    printed = capsys.readouterr().err
    assert ("Papers" in printed and "3/3" in printed) if shown else printed == ""


@pytest.fixture
def conference(digest):
    """36 formulas that fail, each in its own file and no two alike."""
    commands = [r"\okapi"] * 4 + [r"\quokka"] * 18 + [r"\wombat" + letter for letter in "abcdefghijklmn"]
    for number, command in enumerate(commands):
        review = plain(number, finding=f"It needs ${command}_{{{number}}}$.")
        digest.write(f"content/{number:02d}.json", json.dumps(review))
    return digest


def test_many_warnings_are_summed_up_by_cause_with_the_commonest_first(conference):
    lines = conference.build("--no-search").output.splitlines()
    assert lines[:5] == [
        "36 warnings",
        r"18 times: Undefined control sequence: \quokka",
        "  as in content/04.json:1: finding",
        r"4 times: Undefined control sequence: \okapi",
        "  as in content/00.json:1: finding",
    ]
    assert lines[5].startswith(r"content/22.json:1: finding: the formula $\wombata_{22}$")
    assert lines[15] == "... and 4 more like this"
    assert "[macros]" in lines[16] and "`reviewdigest check` lists every problem." in lines


def test_check_lists_every_warning(conference):
    output = conference.run("check").output
    assert [number for number in range(36) if f"content/{number:02d}.json:1: finding" not in output] == []


def test_warnings_with_the_same_words_count_as_one_cause(digest):
    output = digest.add_lines(plain(number, verdict="Meh") for number in range(13)).build("--no-search").output
    assert '13 times: unknown verdict "meh", shown as written\n  as in content/all.jsonl:1: verdict\n' in output.lower()
