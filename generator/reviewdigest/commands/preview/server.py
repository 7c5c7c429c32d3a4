"""The preview's web server. It answers as GitHub Pages would, and adds its own script to each page."""

import html
import json
import os
import sys
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from pathlib import Path, PurePosixPath
from socketserver import TCPServer
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from reviewdigest import urls
from reviewdigest.commands.preview.served import ServedSite
from reviewdigest.engine.stage import Output

HOST = "127.0.0.1"
_SECONDS_BETWEEN_LOOKS = 0.01
_SECONDS_A_PAGE_STAYS_OPEN = 3
_OWN = "/__reviewdigest__/"
_SCRIPTS = [Path(__file__).with_name(name) for name in ("tags.js", "reload.js")]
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
        self.asked_for: dict[str, float] = {}  # when a browser last showed or wanted each page

    def open_pages(self) -> list[str]:
        since = time.monotonic() - _SECONDS_A_PAGE_STAYS_OPEN
        self.asked_for = {page: when for page, when in self.asked_for.copy().items() if when > since}
        return list(self.asked_for)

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
            self._send(200, json.dumps(self._state(parse_qs(query).get("page", [""])[0])).encode(), ".json")
        elif written == f"{_OWN}reload.js":
            self._send(200, b"".join(script.read_bytes() for script in _SCRIPTS), ".js")
        else:
            while not ((served := self.server.current()) and self._answer(served, written, query)):
                time.sleep(_SECONDS_BETWEEN_LOOKS)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Requests would bury the build's messages."""

    def _state(self, page: str) -> dict[str, object]:
        """With no version until the build in hand has come to that page."""
        served = self.server.current() or ServedSite()
        output = self._output(served, page)
        return {
            "version": served.version(output) if output or served.is_complete else "",
            "base_path": served.base_path,
            "is_complete": served.is_complete,
            "problems": served.problems,
            "warnings": served.warnings,
        }

    def _output(self, served: ServedSite, page: str) -> Output | None:
        """Only what the build has made can be served. Once it is complete, anything else is the 404 page."""
        self.server.asked_for[page] = time.monotonic()
        paths = [page, f"{page}.html", f"{page.removesuffix('/')}/{urls.HOME}".removeprefix("/")]
        return served.find(
            [*([] if page.startswith(".") else paths), *([urls.NOT_FOUND] if served.is_complete else [])]
        )

    def _answer(self, served: ServedSite, written: str, query: str) -> bool:
        """False if the build must get further first."""
        path, base = unquote(written), unquote(served.base_path)
        if base != "/" and path in ("/", base[:-1]):
            self._send(302, b"", ".txt", served.base_path)
            return True
        page = path.removeprefix(base) if path.startswith(base) else ".."
        output = self._output(served, page)
        data = served.read(output) if output else None
        if data is None and not served.is_complete:
            return False
        if output is None or data is None:
            self._send(404, _with_reload(_BEFORE_ANY_SITE, served, page, output), ".html")
        elif output.path == f"{page}/{urls.HOME}":
            self._send(302, b"", ".txt", f"{written}/?{query}" if query else f"{written}/")
        else:
            suffix, is_missing = (
                PurePosixPath(output.path).suffix,
                output.path == urls.NOT_FOUND and page != output.path,
            )
            self._send(
                404 if is_missing else 200,
                _with_reload(data, served, page, output) if suffix == ".html" else data,
                suffix,
            )
        return True

    def _send(self, status: int, data: bytes, suffix: str, location: str = "") -> None:
        self.send_response(status)
        self.send_header(
            "Content-Type", _TYPES.get(suffix) or guess_type(f"x{suffix}")[0] or "application/octet-stream"
        )
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "no-cache")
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


def _with_reload(data: bytes, served: ServedSite, page: str, output: Output | None) -> bytes:
    facts = {"page": page, "version": served.version(output), "base": served.base_path}
    attributes = "".join(f' data-{name}="{html.escape(value)}"' for name, value in facts.items())
    tag = f'<script src="{_OWN}reload.js"{attributes}></script>'.encode()
    before, end, after = data.rpartition(b"</body>")
    return before + tag + end + after if end else data + tag
