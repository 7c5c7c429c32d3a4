import json
import random
import re
import socket
import time
from contextlib import suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from edits import clean_copy, edit_at_random, start
from reviewdigest import pipeline
from reviewdigest.commands.preview import watch
from support import Digest, paper_id, plain, previewing, record, served, wait_for


def test_it_answers_as_github_pages_would_and_serves_nothing_else(digest):
    with previewing(digest.add(record())) as (address, _):

        def get(path, **headers):
            connection = HTTPConnection(urlsplit(address).netloc)
            connection.request("GET", path, headers=headers)
            reply = connection.getresponse()
            return reply.status, reply.getheader("Location") or reply.read().decode()

        assert address.endswith("/digest/")
        assert get("/") == (302, "/digest/")
        assert get("/digest/verdicts") == (302, "/digest/verdicts/")
        assert [get(f"/digest/{path}")[0] for path in ("", "about", "verdicts/", "search.html?q=a")] == [200] * 4
        assert "preview.js" in get("/digest/")[1]
        outside = f"../../../content/{paper_id(1)}.json"
        for path in (
            "/about.html",
            "/digest/a/b",
            f"/digest/{outside}",
            "/digest/" + outside.replace("../", "%2e%2e%2f"),
        ):
            status, body = get(path)
            assert (status, "Page not found" in body) == (404, True)
        assert get("/digest/", Host="elsewhere.example")[0] == 403
    assert not digest.site.exists()
    assert digest.build().holding("preview.js") == []


def test_it_opens_the_browser_at_the_address_that_it_prints(digest, monkeypatch):
    opened = []

    def stop_once_open(*_):
        wait_for(lambda: opened)
        raise KeyboardInterrupt

    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("reviewdigest.commands.preview.server.PreviewServer.serve_forever", lambda _: None)
    monkeypatch.setattr(watch.Watcher, "wait_for_change", stop_once_open)
    result = digest.add(record()).run("serve", "--port", "0")
    assert result.exit_code == 0 and f"Previewing at {opened[0]} " in result.output


def test_a_busy_port_is_explained(digest):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is already in use" in digest.add(record()).refused("serve", "--no-open", "--port", port)


def test_a_burst_of_files_settles_into_one_change(digest, monkeypatch):
    watcher, waiting = watch.Watcher([str(digest.content), str(digest.folder / "templates")]), list(range(50))

    def copy_some_more(_):
        for _ in range(min(10, len(waiting))):
            digest.write(f"templates/{waiting.pop()}.html", "x")

    monkeypatch.setattr(watch.time, "sleep", copy_some_more)
    monkeypatch.setattr(watcher.urged, "wait", copy_some_more)
    watcher.wait_for_change()
    watcher.settle()
    assert waiting == [] and not watcher.is_behind(map(str, (digest.folder / "templates").iterdir()))


@pytest.mark.parametrize("is_broken_too", [False, True])
def test_a_paper_is_never_shown_once_it_is_hidden(digest, is_broken_too):
    digest.add(record(1, keywords=["nets"]), record(2, "quokka", ["nets"]))
    paths = [f"papers/{paper_id(2)}.html", "", "keywords/nets.html", "feed.xml", f"papers/{paper_id(1)}.html"]
    with previewing(digest) as (address, _):
        assert b"quokka" in served(address + paths[0])
        index = served(address + "search/shards.json")
        if is_broken_too:
            digest.write("content/bad.json", "{")
        digest.write("content/new.tmp", f'[papers."{paper_id(2)}"]\nhidden = true')
        (digest.content / "new.tmp").rename(digest.content / "editorial.toml")
        assert [path for path in paths if b"quokka" in served(address + path)] == []
        assert served(address + "search/shards.json") != index


def test_a_failed_build_shows_no_review_that_was_just_hidden_and_later_ones_show_the_last_good_site(digest):
    page = f"papers/{paper_id(1)}.html"
    digest.add_lines([plain(1, "model-a"), plain(1, "quokka")]).build("--no-search")
    tag = digest.paper().css("[data-review]")[1].attributes["data-review"]
    with previewing(digest) as (address, printed):
        assert b"quokka" in served(address + page)
        digest.write("content/bad.json", "{")
        digest.write("content/new.tmp", f'[papers."{paper_id(1)}".reviews.{tag}]\nhidden = true')
        (digest.content / "new.tmp").rename(digest.content / "editorial.toml")
        assert b"quokka" not in served(address + page)
        (digest.content / "bad.json").unlink()
        wait_for(lambda: "".join(printed).count("Built") == 2)
        digest.write("content/worse.json", "{")
        wait_for(lambda: "worse.json" in "".join(printed))
        assert b"What model-a found." in served(address + page)


def test_the_changed_page_comes_before_lists_and_search(digest, monkeypatch):
    editions, make_site = [], pipeline.make_site

    def edit_once(_):
        if len(editions) == 2:
            raise KeyboardInterrupt
        digest.add(record(1, "After"))

    def noting_what_is_ready(project, library, engine):
        editions.append([path for path in engine.outputs if path.endswith(".html") and "-v0-" not in path])
        return make_site(project, library, engine)

    monkeypatch.setattr("reviewdigest.commands.preview.server.PreviewServer.serve_forever", lambda _: None)
    monkeypatch.setattr(watch, "_SHORTEST_PAUSE", 0)
    monkeypatch.setattr(watch, "_PAUSE_PER_LISTING", 0)
    monkeypatch.setattr(watch.Watcher, "wait_for_change", lambda self: edit_once(self) or self.has_changed())
    monkeypatch.setattr(pipeline, "make_site", noting_what_is_ready)
    assert digest.add(*map(record, range(12))).run("serve", "--port", "0", "--no-open").exit_code == 0
    assert editions == [[], [f"papers/{paper_id(1)}.html"]]


@pytest.mark.parametrize("seed", range(3))
def test_once_idle_the_preview_equals_a_clean_build(digest, tmp_path, seed):
    chance, folder = random.Random(seed), Digest(tmp_path / "preview")
    folder.site = digest.folder / ".reviewdigest-cache/preview-1/site"

    def without_the_desk(files):
        added = rb'<link rel="stylesheet" href="/__.*?</script>| data-field="[^"]*" data-mark="\w*"'
        pages = {path: re.sub(added, b"", data) for path, data in files.items() if path != "drafts/index.html"}
        return {path: re.sub(rb"</?span>", b"", data) for path, data in pages.items()}

    def is_in_place():
        with suppress(FileNotFoundError):  # a file that has just been removed
            return without_the_desk(folder.files()) == clean

    with previewing(start(digest)) as (address, printed):
        for _ in range(5):
            for _ in range(3):
                edit_at_random(digest, chance)
                time.sleep(chance.choice([0, 0.2, 0.4]))  # so that some edits come in the middle of a build
            clean = without_the_desk(clean_copy(digest, tmp_path / "clean", "--drafts"))
            wait_for(is_in_place)
            pages = {path: served(address + path) for path in clean if path.endswith((".html", ".xml"))}
            assert without_the_desk(pages) == {path: clean[path] for path in pages}
    assert "Traceback" not in "".join(printed)


def test_a_broken_draft_keeps_no_other_from_being_read(digest):
    digest.write("drafts/cut.json", "{").write("drafts/good.json", json.dumps(plain(finding="A quokka.")))
    with previewing(digest) as (address, printed):
        assert b"A quokka." in served(f"{address}papers/{paper_id(1)}.html")
        assert "drafts/cut.json" in "".join(printed)
