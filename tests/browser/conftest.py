import functools
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="session")
def chromium():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        reason = "Chromium is not installed; put it on PATH or name it in CHROMIUM"
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def open_page(chromium):
    """Opens pages, and fails the test on any console error or failed request."""
    contexts, faults = [], []

    def opened(url, width=1280, expect_faults=False, **options):
        contexts.append(chromium.new_context(viewport={"width": width, "height": 740}, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(20_000)
        if not expect_faults:
            page.on("pageerror", faults.append)
            page.on("console", lambda message: message.type == "error" and faults.append(message.text))
            page.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
        page.goto(url)
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


class UnderSubPath(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        return super().translate_path(path.removeprefix("/digest") if path.startswith("/digest/") else "/outside")

    def send_head(self):
        del self.headers["If-Modified-Since"]  # it counts in whole seconds, and two builds may fall within one
        return super().send_head()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def host():
    """Serves a built site under /digest/ and gives its address."""
    servers = []

    def hosted(digest):
        servers.append(ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(UnderSubPath, directory=digest.site)))
        servers[-1].socket.listen(128)
        threading.Thread(target=servers[-1].serve_forever, args=(0.02,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}/digest/"

    yield hosted
    for server in servers:
        server.shutdown()
        server.server_close()
