import sys

import pytest

import reviewdigest
from reviewdigest.commands import terminal


def test_version(digest):
    assert digest.run("--version").output == f"reviewdigest, version {reviewdigest.__version__}\n"


@pytest.mark.parametrize(("is_terminal", "is_long", "shown"), [(1, 1, True), (1, 0, False), (0, 1, False)])
def test_a_bar_shows_only_on_long_work_in_a_terminal(monkeypatch, capsys, is_terminal, is_long, shown):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: bool(is_terminal))
    monkeypatch.setattr(terminal, "_SECONDS_BEFORE_A_BAR", -1 if is_long else float("inf"))
    assert list(terminal.TerminalProgress().track("abc", 3, "Papers")) == ["a", "b", "c"]
    printed = capsys.readouterr().err
    assert ("Papers" in printed and "3/3" in printed) if shown else printed == ""
