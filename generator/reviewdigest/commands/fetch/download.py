"""One HTTP request that is sure to end, however slowly or endlessly the server answers."""

import http.client
import io
import threading
import urllib.error
import urllib.request
from concurrent.futures import Future
from contextlib import suppress
from datetime import UTC, datetime
from email.message import Message
from email.utils import parsedate_to_datetime
from typing import NamedTuple

_MOST_MEGABYTES = 64


class Response(NamedTuple):
    status: int
    reason: str
    headers: Message
    body: bytes

    @property
    def retry_after(self) -> float:
        """The seconds that the server asks us to wait. A date counts from its own clock, since ours may differ."""
        asked = str(self.headers.get("Retry-After", "")).strip()
        if asked.isdecimal():
            return float(asked)
        now = _date(str(self.headers.get("Date", ""))) or datetime.now(UTC)
        return ((_date(asked) or now) - now).total_seconds()


def download(request: urllib.request.Request, seconds: float) -> Response:
    """A socket's timeout starts again with every byte, so the request runs in a thread that can be left behind."""
    outcome: Future[Response] = Future()
    abandoned = threading.Event()

    def work() -> None:
        try:
            outcome.set_result(_exchange(request, seconds, abandoned))
        except Exception as fault:
            outcome.set_exception(fault)

    threading.Thread(target=work, daemon=True).start()
    try:
        return outcome.result(seconds)
    except TimeoutError:
        raise TimeoutError(f"no whole reply came within {seconds:g} s") from None
    finally:
        abandoned.set()


def _exchange(request: urllib.request.Request, seconds: float, abandoned: threading.Event) -> Response:
    try:
        with urllib.request.urlopen(request, timeout=seconds) as reply:
            return Response(reply.status, reply.reason, reply.headers, _body(reply, abandoned))
    except urllib.error.HTTPError as refusal:
        body = b""
        with refusal, suppress(OSError, http.client.HTTPException):  # the status says enough if the body is cut off
            body = refusal.read(1 << 16)
        return Response(refusal.code, refusal.reason, refusal.headers, body)


def _body(reply: io.BufferedIOBase, abandoned: threading.Event) -> bytes:
    body = bytearray()
    while not abandoned.is_set() and (block := reply.read1(1 << 16)):
        body += block
        if len(body) > _MOST_MEGABYTES << 20:
            raise http.client.HTTPException(f"the reply is longer than {_MOST_MEGABYTES} MB")
    return bytes(body)


def _date(text: str) -> datetime | None:
    try:
        date = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        return None
    return date if date.tzinfo else date.replace(tzinfo=UTC)
