"""Windows' shells pass patterns on as they were typed."""

import json
from contextlib import chdir
from types import SimpleNamespace

import click.core

from reviewdigest import cli
from stored_records import stored


def test_a_pattern_is_expanded_among_the_files_and_nowhere_else(digest, monkeypatch):
    for name in ("in/a.json", "in/b.json", "[c].json"):
        digest.write(name, json.dumps({"title": name, "summary": "It counts."}))
    arguments = ["reviewdigest", "add", "in/*.json", "[c].json", "--machine", "*"]
    monkeypatch.setattr("sys.argv", arguments)
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(click.core.os) | {"name": "nt"}))
    monkeypatch.setattr(cli, "sys", SimpleNamespace(**vars(cli.sys) | {"platform": "win32"}))
    with chdir(digest.folder):
        cli.main(standalone_mode=False)
    assert [record["reviewer"] for record in stored(digest, "drafts")] == [{"kind": "model"}] * 3
