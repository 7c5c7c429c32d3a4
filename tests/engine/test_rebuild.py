import errno
import os
import random
import signal
import sys

import psutil
import pytest

from edits import clean_copy, damage, damage_at_random, edit_at_random, start
from support import BASE_URL, SAMPLES, paper_id, record, wait_for


@pytest.mark.parametrize("seed", range(4))
def test_any_sequence_of_edits_ends_in_the_clean_site(digest, tmp_path, seed):
    chance = random.Random(seed)
    assert start(digest).build().paper().css("#related [data-paper]")
    for _ in range(8):
        for change in (edit_at_random, edit_at_random, chance.choice([edit_at_random, damage_at_random])):
            change(digest, chance)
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

    digest.write("reviewdigest.toml", 'search_scope = "standard"')  # which leaves the letter out of the index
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
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = digest.add(record(1)).build().files()
    monkeypatch.setattr("reviewdigest.site.search.shards.shard_files", full_disk)
    assert "No space left on device" in digest.add(record(2)).refused()
    assert digest.files() == before


def test_two_builds_at_once_do_not_mix(large):
    processes = [
        large.start("build", "--no-search", "--base-url", f"https://{name}.example") for name in ("one", "two")
    ]
    outputs = [process.communicate(timeout=120)[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0], outputs
    assert bool(large.holding("one.example")) != bool(large.holding("two.example"))
