"""`serve`: build into a folder of its own, serve that, and build again on every edit."""

import errno
import threading
import time
import uuid
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from reviewdigest import urls
from reviewdigest.building import build
from reviewdigest.commands import terminal, watch
from reviewdigest.commands.server import HOST, PreviewServer, State
from reviewdigest.engine.workspace import unused_folder
from reviewdigest.problems import Failure, Severity, error, errors
from reviewdigest.project import own_settings
from reviewdigest.records.discover import CONTENT, DRAFTS, EDITORIAL
from reviewdigest.request import Request
from reviewdigest.settings.site import FILE, load_settings
from reviewdigest.theme.files import STATIC, TEMPLATES


def preview(content: tuple[str, ...], port: int, base_url: str | None, open_browser: bool) -> None:
    watched = list(dict.fromkeys([*content, CONTENT, DRAFTS, EDITORIAL, FILE, TEMPLATES, STATIC]))
    with _listening(port) as server, unused_folder(Path.cwd(), "preview") as site, suppress(KeyboardInterrupt):
        server.site = site
        server.state = State(urls.base_path(load_settings(own_settings(Path.cwd()), [], base_url=base_url).base_url))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        request, files, shown = Request(Path.cwd(), site, content, base_url, drafts=True), watch.snapshot(watched), ""
        while True:
            _rebuild(server, request)
            address = f"http://{HOST}:{server.server_port}{server.state.base_path}"
            if address != shown:
                click.echo(f"Previewing at {click.style(address, bold=True)} (Ctrl-C stops)")
            if open_browser and not shown:
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            shown, files = address, watch.next_change(watched, files)


def _listening(port: int) -> PreviewServer:
    try:
        return PreviewServer(port)
    except OSError as fault:
        cause = "is already in use" if fault.errno == errno.EADDRINUSE else f"cannot be used: {fault.strerror}"
        raise Failure(
            error(f"port {port} {cause}", "Choose another with --port, or any free one with --port 0.")
        ) from None


def _rebuild(server: PreviewServer, request: Request) -> None:
    started = time.monotonic()
    report = build(request, terminal.TerminalProgress())
    if report.ok:
        server.state = State(urls.base_path(report.base_url), uuid.uuid4().hex)
    else:
        text = click.unstyle("\n".join(terminal.problem_lines(errors(report.problems))))
        server.state = server.state._replace(problems=text)
    if server.has_built.is_set():  # once is enough for what does not change
        report = report._replace(
            problems=[problem for problem in report.problems if problem.severity is not Severity.NOTICE]
        )
    server.has_built.set()
    terminal.show_report(report, time.monotonic() - started, "")
