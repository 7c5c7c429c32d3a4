import json
import os
import random
import shutil
import signal
import sys

import psutil
import pytest

from support import BASE_URL, SAMPLES, Digest, paper_id, record, wait_for

WORDS = ["sparse", "dense", "$x^2$", "graph", r"$\RR$", "Graph"]


def clean_copy(digest, folder, *flags):
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(digest.folder, folder, ignore=shutil.ignore_patterns("site", ".reviewdigest-cache"))
    return Digest(folder).build("--clean", "--jobs", "1", *flags).files()


def edit_at_random(digest, chance):
    number, word = chance.randrange(6), chance.choice(WORDS)
    kind = chance.choice(["record", "record", "again", "remove", "paper", "decide", "set", "template", "site", "cache"])
    if kind == "record":
        digest.add(record(number, word, chance.sample(WORDS, 2), verdict=chance.choice(["ACCEPT", "REJECT", "Odd"])))
    elif kind == "again":
        digest.write(f"content/v{number}.json", json.dumps(record(number, word, paper_version=2)))
    elif kind == "remove":
        (digest.content / f"{paper_id(number)}.json").unlink(missing_ok=True)
    elif kind == "paper":
        digest.write("content/papers.jsonl", json.dumps({"id": paper_id(number), "title": word}))
    elif kind == "decide":
        decision = chance.choice(["hidden = true", "note = 'n'", "withdrawn = 'w'", "[keywords]\nsparse = 'dense'"])
        digest.write("content/editorial.toml", f'[papers."{paper_id(number)}"]\n{decision}')
    elif kind == "set":
        settings = ["page_size = 2", "min_keyword_reviews = 2", "math = 'browser'", "search = false", "macros.RR = 'R'"]
        digest.write("reviewdigest.toml", "\n".join(chance.sample(settings, 2)))
    elif kind == "template":
        digest.write(
            "templates/base.html", f'{{% extends "default/base.html" %}}{{% block footer %}}{number}{{% endblock %}}'
        )
        digest.write(chance.choice(["static/custom.css", "content/pages/a.md"]), word)
    else:
        pattern = "site/**/*" if kind == "site" else ".reviewdigest-cache/*/cache.sqlite"
        if files := sorted(path for path in digest.folder.glob(pattern) if path.is_file()):  # unless just deleted
            damage(chance.choice(files), chance)


def damage(file, chance):
    """Deleted, cut short, or changed with its size and modified time kept."""
    status, data = file.stat(), bytearray(file.read_bytes())
    if not data or chance.random() < 0.25:
        return file.unlink()
    for _ in range(1 + len(data) // 500):
        data[chance.randrange(len(data))] ^= 0x20
    file.write_bytes(data[: chance.choice([len(data), len(data), len(data) // 2])])
    return os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_edits_ends_in_the_clean_site(digest, tmp_path, seed):
    chance = random.Random(seed)
    digest.add(*(record(n, keywords=WORDS[:n]) for n in (1, 2, 3, 9))).build()
    for _ in range(8):
        edit_at_random(digest, chance)
        edit_at_random(digest, chance)
        assert digest.build().files() == clean_copy(digest, tmp_path / "clean")


def test_a_damaged_cache_is_discarded_quietly(digest):
    chance = random.Random(0)
    digest.add(*SAMPLES.values()).build("--no-search")
    for number in range(10):
        damage(next(digest.folder.glob(".reviewdigest-cache/*/cache.sqlite")), chance)
        digest.add(record(1, f"Edit {number}")).build("--no-search")
        assert digest.output.startswith("Built 6 reviews")
        assert "index.html" in digest.holding(f"Edit {number}")


def test_a_rebuild_touches_only_what_changed(digest):
    def stamps():
        return {name: (digest.site / name).stat().st_ctime_ns for name in digest.files()}.items()

    digest.add(record(1, desk_editor={"letter": "Before"}), record(2)).build()
    before = stamps()
    digest.build()
    assert stamps() == before
    digest.add(record(1, desk_editor={"letter": "Beyond"})).build()
    exports = {"data/reviews.csv", "data/reviews.jsonl"}  # which hold the paper's revision
    assert {name for name, _ in stamps() - before} == {f"papers/{paper_id(1)}.html", *exports}


@pytest.fixture
def large(digest):
    samples = list(SAMPLES.values())
    return digest.add_lines(samples[n % 5] | {"arxiv_id": paper_id(n)} for n in range(150))


def test_workers_give_the_same_bytes(large, tmp_path):
    assert large.build("--jobs", "3").files() == clean_copy(large, tmp_path / "clean")


def start_with_workers(digest):
    process = digest.start("build", "--jobs", "2", "--no-search", "--base-url", BASE_URL)
    return process, wait_for(lambda: psutil.Process(process.pid).children())


def has_ended(worker):
    try:
        return worker.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_a_stopped_build_leaves_no_workers_and_the_next_one_repairs(large, tmp_path, name):
    process, workers = start_with_workers(large)
    wait_for(lambda: any(large.folder.glob(".reviewdigest-cache/*/scratch-*/site/papers/*")))
    process.send_signal(getattr(signal, name))
    assert "Traceback" not in process.communicate(timeout=60)[0]
    wait_for(lambda: all(map(has_ended, workers)))
    assert large.build("--no-search").files() == clean_copy(large, tmp_path / "clean", "--no-search")
    assert not list(large.folder.glob(".reviewdigest-cache/*/scratch-*"))


def test_an_interrupted_commit_still_owns_its_files(digest, tmp_path, monkeypatch):
    digest.add(record(1)).build().add(record(2, keywords=["brief"]))
    replace = os.replace

    def until_the_home_page(source, target):
        if str(target).endswith("site/index.html"):
            raise KeyboardInterrupt
        replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", until_the_home_page)
        digest.refused("build", "--base-url", BASE_URL)
    assert (digest.site / f"papers/{paper_id(2)}.html").exists()
    (digest.content / f"{paper_id(2)}.json").unlink()
    assert digest.build().files() == clean_copy(digest, tmp_path / "clean")


def test_a_dead_worker_is_an_error(large):
    process, workers = start_with_workers(large)
    workers[0].kill()
    output = process.communicate(timeout=60)[0]
    assert (process.returncode, "a worker process died" in output, large.site.exists()) == (1, True, False)


def test_a_failed_index_is_an_error_and_leaves_the_site(digest, monkeypatch):
    before = digest.add(record(1)).build().files()
    monkeypatch.setattr("pagefind_bin.get_executable", lambda: sys.executable)  # which refuses Pagefind's flags
    assert "Pagefind could not build the search index" in digest.add(record(2)).refused()
    assert digest.files() == before


def test_two_builds_at_once_do_not_mix(large):
    processes = [
        large.start("build", "--no-search", "--base-url", f"https://{name}.example") for name in ("one", "two")
    ]
    outputs = [process.communicate(timeout=120)[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0], outputs
    assert bool(large.holding("one.example")) != bool(large.holding("two.example"))
