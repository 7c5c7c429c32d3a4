import errno
from pathlib import Path

import pytest

SOURCE = "git+https://git.example/lab/tool@abc123"


@pytest.mark.parametrize("source", ["git+ssh://git@git.example/lab/tool", "git@git.example:lab/tool.git", SOURCE])
def test_a_source_that_needs_an_ssh_key_is_warned_of(digest, source):
    assert ("no SSH key" in digest.run("init", ".", "--from", source).output) == (source != SOURCE)


def test_a_full_disk_leaves_no_cut_off_file(digest, monkeypatch):
    write = Path.write_bytes

    def fill(file, data):
        if file.name != "pages.yml":
            return write(file, data)
        write(file, data[:5])
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(Path, "write_bytes", fill)
        assert "pages.yml: No space left" in digest.refused("init", ".", "--from", SOURCE)
    digest.run("init", ".", "--from", SOURCE)
    assert SOURCE in (digest.folder / ".github/workflows/pages.yml").read_text()
