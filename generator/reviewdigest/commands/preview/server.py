"""The preview's web server. It answers as GitHub Pages would, adds its own script to each page, and guards the desk.

Any site that the editor has open can send requests to this one. So a write must come from one of the preview's own
pages, by its `Origin` and `Host`, and must bring the secret that only those pages can read.
"""

import html
import os
import secrets
import sys
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from pathlib import Path, PurePosixPath
from socketserver import TCPServer
from string import Template
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import msgspec

from reviewdigest import urls
from reviewdigest.building import problems_in
from reviewdigest.commands.preview.bar import bar_for
from reviewdigest.commands.preview.desk import Desk, Order, in_words
from reviewdigest.commands.preview.served import ServedSite
from reviewdigest.editing.shelf import Shelf
from reviewdigest.engine.stage import Output
from reviewdigest.problems import Failure, error
from reviewdigest.records.scanner import MOST_BYTES

HOST = "127.0.0.1"
SECONDS_BETWEEN_LOOKS = 0.005
_SECONDS_A_PAGE_STAYS_OPEN = 3
_OWN = "/__reviewdigest__/"
_BROWSER = Path(__file__).with_name("browser")
_ONLY_FOR_ITS_OWN_PAGES = {
    "Content-Security-Policy": "frame-ancestors 'self'",
    "X-Frame-Options": "SAMEORIGIN",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Some systems' tables lack these or have them wrong, and browsers refuse a module of another type.
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".xml": "application/xml",
    ".woff2": "font/woff2",
    ".jsonl": "text/plain; charset=utf-8",
}
_BEFORE_ANY_SITE = (
    b'<!doctype html><html lang="en"><meta charset="utf-8"><title>reviewdigest</title><body></body></html>'
)


class PreviewServer(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share a port
    request_queue_size = 128

    def __init__(self, port: int) -> None:
        super().__init__((HOST, port), _Handler)
        self.served: ServedSite | None = None  # None from an edit until its records have been read
        self.is_behind: Callable[[], bool] = lambda: False
        self.catch_up: Callable[[], None] = lambda: None
        self.asked_for: dict[str, float] = {}  # when a browser last showed or wanted each page
        self.desk = Desk(self._current_shelf)
        self.secret = secrets.token_urlsafe()
        self._next_draft = ""

    def open_pages(self) -> list[str]:
        since = time.monotonic() - _SECONDS_A_PAGE_STAYS_OPEN
        self.asked_for = {page: when for page, when in self.asked_for.copy().items() if when > since}
        return [*self.asked_for, self._next_draft]

    def desk_key(self, served: ServedSite) -> str:
        """Changes whenever a page's bar may."""
        return f"{os.getpid()}-{self.desk.turn}-{served.shelf.project.key.hex()}" if served.shelf else ""

    def desk_state(self, served: ServedSite, page: str) -> dict[str, object] | None:
        if served.shelf is None:
            return None
        key = self.desk_key(served)
        bar = bar_for(page, served.shelf, self.desk)
        if bar.place:
            self._next_draft = bar.next
        if bar.subject and served.problems:  # the page is older than the records, so nothing may be decided on it
            bar.subject.mark = ""
        return {"key": key, "secret": self.secret, "bar": bar}

    def _current_shelf(self) -> Shelf:
        self.catch_up()
        while not (served := self.served):
            time.sleep(SECONDS_BETWEEN_LOOKS)
        if served.shelf is None:
            raise Failure(error("the digest cannot be read", "Mend what the terminal lists."))
        return served.shelf

    def current(self) -> ServedSite | None:
        return None if self.is_behind() else self.served

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would look up the host's name
        self.server_port = self.server_address[1]

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def do_GET(self) -> None:
        written, _, query = self.path.partition("?")
        if not _is_local(self.headers.get("Host", HOST)):
            self._send(403, b"This preview answers only at localhost.", ".txt")
        elif written == f"{_OWN}state":
            asked = dict(parse_qsl(query))
            self._send_json(200, self._state(asked.get("page", ""), asked.get("desk", "")))
        elif written == f"{_OWN}preview.js":
            parts = b"".join(part.read_bytes() for part in sorted(_BROWSER.glob("*.js")))
            self._send(200, b'(() => {\n"use strict";\n%s})();\n' % parts, ".js")
        elif written == f"{_OWN}preview.css":
            self._send(200, (_BROWSER / "preview.css").read_bytes(), ".css")
        else:
            while not ((served := self.server.current()) and self._answer(served, written, query)):
                time.sleep(SECONDS_BETWEEN_LOOKS)

    do_HEAD = do_GET

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if self.path != f"{_OWN}desk" or not self._is_from_own_page():
            self._send_json(403, {"refused": "Only the preview's own pages can use the desk. Reload this one."})
        elif not length.isdecimal() or int(length) > MOST_BYTES:
            self._send_json(413, {"refused": "This is too long for a record."})
        else:
            try:
                order = msgspec.json.decode(self.rfile.read(int(length)), type=Order)
                self._send_json(200, self.server.desk.carry_out(order))
            except (msgspec.DecodeError, UnicodeError) as fault:
                self._send_json(400, {"refused": f"The desk cannot read this request: {fault}."})
            except (Failure, OSError) as fault:
                self._send_json(409, {"refused": in_words(problems_in(fault, Path.cwd()))})

    def _is_from_own_page(self) -> bool:
        host, secret = self.headers.get("Host", ""), self.headers.get("X-Desk-Secret", "")
        if not _is_local(host) or self.headers.get("Origin") != f"http://{host}":
            return False
        return secrets.compare_digest(secret.encode(), self.server.secret.encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Requests would bury the build's messages."""

    def _state(self, page: str, desk_key: str) -> dict[str, object]:
        """With no version until the build in hand has come to that page."""
        served = self.server.current() or ServedSite()
        output = None if page == urls.DRAFTS else self._output(served, page)
        is_news = bool(output or served.is_complete or page == urls.DRAFTS) and desk_key != self.server.desk_key(served)
        return {
            "version": served.version(output) if output or served.is_complete else "",
            "desk": self.server.desk_state(served, output.path if output else page) if is_news else None,
            "base_path": served.base_path,
            "is_complete": served.is_complete,
            "problems": served.problems,
            "warnings": served.warnings,
        }

    def _output(self, served: ServedSite, page: str) -> Output | None:
        """Only what the build has made can be served. Once it is complete, anything else is the 404 page."""
        self.server.asked_for[page] = time.monotonic()
        paths = [page, f"{page}.html", f"{page.removesuffix('/')}/{urls.HOME}".removeprefix("/")]
        output = None if page.startswith(".") else served.find(paths)
        if output is None and served.is_complete:
            return served.outputs.get(urls.NOT_FOUND)
        return output

    def _answer(self, served: ServedSite, written: str, query: str) -> bool:
        """False if the build must get further first."""
        path, base = unquote(written), unquote(served.base_path)
        if base != "/" and path in ("/", base[:-1]):
            self._send(302, b"", ".txt", served.base_path)
            return True
        page = path.removeprefix(base) if path.startswith(base) else ".."
        if page in (urls.DRAFTS, "drafts", "drafts/"):  # the desk draws the queue itself, even if no site can be built
            self._send(200, self._with_script(_queue_page(served), served, urls.DRAFTS, None), ".html")
            return True
        output = self._output(served, page)
        data = served.read(output) if output else None
        if data is None and not served.is_complete:
            return False
        if output is None or data is None:
            self._send(404, self._with_script(_BEFORE_ANY_SITE, served, page, output), ".html")
        elif output.path == f"{page}/{urls.HOME}":
            self._send(302, b"", ".txt", f"{written}/?{query}" if query else f"{written}/")
        else:
            suffix = PurePosixPath(output.path).suffix
            is_missing = output.path == urls.NOT_FOUND and page != output.path
            if suffix == ".html":
                data = self._with_script(data, served, page, output)
            self._send(404 if is_missing else 200, data, suffix)
        return True

    def _with_script(self, data: bytes, served: ServedSite, page: str, output: Output | None) -> bytes:
        desk = self.server.desk_state(served, output.path if output else page)
        facts = {"page": page, "version": served.version(output), "base": served.base_path}
        facts["state"] = msgspec.json.encode(desk).decode()
        attributes = "".join(f' data-{name}="{html.escape(value)}"' for name, value in facts.items())
        tags = f'<link rel="stylesheet" href="{_OWN}preview.css"><script src="{_OWN}preview.js"{attributes}></script>'
        before, end, after = data.rpartition(b"</body>")
        return before + tags.encode() + end + after if end else data + tags.encode()

    def _send_json(self, status: int, value: object) -> None:
        self._send(status, msgspec.json.encode(value), ".json")

    def _send(self, status: int, data: bytes, suffix: str, location: str = "") -> None:
        content_type = _TYPES.get(suffix) or guess_type(f"x{suffix}")[0] or "application/octet-stream"
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "max-age=300" if suffix == ".woff2" else "no-cache")
        for name, value in _ONLY_FOR_ITS_OWN_PAGES.items():
            self.send_header(name, value)
        if location:
            self.send_header("Location", "/" + location.lstrip("/"))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)


def _is_local(host: str) -> bool:
    """Refusing other names keeps a web page from reading the preview by pointing its own name at this machine."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return False
    return name in (HOST, "localhost", "::1") or name.endswith(".localhost")


def _queue_page(served: ServedSite) -> bytes:
    title = served.shelf.project.settings.title if served.shelf else "reviewdigest"
    page = Template((_BROWSER / "queue.html").read_text("utf-8"))
    return page.substitute(root=html.escape(served.base_path), title=html.escape(title)).encode()
