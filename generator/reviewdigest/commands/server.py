"""The preview's web server. It answers as GitHub Pages would, and adds the reload script to each page."""

import html
import json
import os
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from pathlib import Path
from socketserver import TCPServer
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from reviewdigest import urls

HOST = "127.0.0.1"
_OWN = "/__reviewdigest__/"
_RELOAD_SCRIPT = Path(__file__).with_name("reload.js")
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


class State(NamedTuple):
    base_path: str = "/"
    edition: str = ""  # changes with each good build
    problems: str = ""


class PreviewServer(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows it would let two servers share a port
    request_queue_size = 128

    def __init__(self, port: int) -> None:
        super().__init__((HOST, port), _Handler)
        self.site = Path()
        self.state = State()
        self.has_built = threading.Event()

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would look up the host's name
        self.server_port = self.server_address[1]

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer

    def do_GET(self) -> None:
        self.server.has_built.wait()
        state = self.server.state
        written, _, query = self.path.partition("?")
        path, base = unquote(written), unquote(state.base_path)
        if not _is_local(self.headers.get("Host", HOST)):
            self._send(403, b"This preview answers only at localhost.", ".txt")
        elif path == f"{_OWN}state":
            self._send(200, json.dumps(state._asdict()).encode(), ".json")
        elif path == f"{_OWN}reload.js":
            self._send(200, _RELOAD_SCRIPT.read_bytes(), ".js")
        elif base != "/" and path in ("/", base[:-1]):
            self._send(302, b"", ".txt", state.base_path)
        elif path.startswith(base) and (file := self._file(path[len(base) :])):
            if file.name == urls.HOME and not path.endswith(("/", urls.HOME, "index")):
                self._send(302, b"", ".txt", f"{written}/{'?' * bool(query)}{query}")
            else:
                self._send_file(200, file, state)
        else:
            self._send_file(404, self.server.site / urls.NOT_FOUND, state)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """Requests would bury the build's messages."""

    def _file(self, name: str) -> Path | None:
        if any(part.startswith(".") for part in name.split("/")) or any(sign in name for sign in "\\:\0"):
            return None
        site = os.path.realpath(self.server.site)
        for candidate in (name, f"{name}.html", f"{name}/{urls.HOME}"):
            file = os.path.realpath(f"{site}/{candidate}")
            if file.startswith(site + os.sep) and os.path.isfile(file):
                return Path(file)
        return None

    def _send_file(self, status: int, file: Path, state: State) -> None:
        try:
            data = file.read_bytes()
        except OSError:
            return self._send(404, _with_reload(_BEFORE_ANY_SITE, state), ".html")
        return self._send(status, _with_reload(data, state) if file.suffix == ".html" else data, file.suffix)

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


def _with_reload(page: bytes, state: State) -> bytes:
    base = html.escape(state.base_path)
    tag = f'<script src="{_OWN}reload.js" data-edition="{state.edition}" data-base="{base}"></script>'
    before, end, after = page.rpartition(b"</body>")
    return before + tag.encode() + end + after if end else page + tag.encode()
