import socket
from http.client import HTTPConnection
from urllib.parse import urlsplit

from reviewdigest.commands import watch
from support import paper_id, previewing, record, wait_for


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
        assert "reload.js" in get("/digest/")[1]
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
    assert digest.build().holding("reload.js") == []


def test_it_opens_the_browser_at_the_address_that_it_prints(digest, monkeypatch):
    opened = []

    def stop_once_open(*_):
        wait_for(lambda: opened)
        raise KeyboardInterrupt

    monkeypatch.setattr("webbrowser.open", opened.append)
    monkeypatch.setattr("reviewdigest.commands.server.PreviewServer.serve_forever", lambda _: None)
    monkeypatch.setattr(watch, "next_change", stop_once_open)
    result = digest.add(record()).run("serve", "--port", "0")
    assert result.exit_code == 0 and f"Previewing at {opened[0]} " in result.output


def test_a_busy_port_is_explained(digest):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is already in use" in digest.add(record()).refused("serve", "--no-open", "--port", port)


def test_a_burst_of_files_settles_into_one_change(digest, monkeypatch):
    paths, waiting = [str(digest.content), str(digest.folder / "templates")], list(range(50))
    before = watch.snapshot(paths)

    def copy_some_more(_):
        for _ in range(min(10, len(waiting))):
            digest.write(f"templates/{waiting.pop()}.html", "x")

    monkeypatch.setattr(watch.time, "sleep", copy_some_more)
    assert len(watch.next_change(paths, before)) == 50
