"""The one HTTP client, with its policy for time-outs, retries and keys."""

import asyncio
import json
import logging
import os
import threading
import time
import weakref
from collections.abc import Coroutine, Mapping
from concurrent.futures import CancelledError
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

import httpx

from fairseq_ape.engines.backend import time_limit
from fairseq_ape.engines.errors import EngineError, Throttled, TooLarge, timed_out
from fairseq_ape.engines.pending import Pending
from fairseq_ape.errors import InputError

MAX_ANSWER_BYTES = 50_000_000
MAX_QUOTED = 300
FIRST_PAUSE = 0.5  # Seconds. Each further one is twice as long.
MAX_WAIT = 300.0  # Seconds of pauses for one request, unless the user sets a time-out.
RETRIES_WHEN_LIMITED = 8  # Their pauses outlast two windows of a limit by the minute.
RETRIES_WHEN_FAILING = 4
RETRIES_WHEN_UNREACHABLE = 2
KEY_PART = 6  # Servers quote the ends of a wrong key, so a word with this many of its characters is hidden.

logging.getLogger("httpx").setLevel(logging.WARNING)  # It logs each request, with the server's own words.


class Refused(EngineError):
    """An answer whose status is not a success."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(f"HTTP status {status}. {reason}".strip())
        self.status = status


@dataclass(frozen=True)
class _Reply:
    status: int
    retry_after: float | None
    body: bytes


def read_key(variable: str) -> str:
    """A key comes from the environment, so that it stands in no command line."""
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has")
    return key


def checked_url(url: str, name: str, key_variable: str) -> str:
    """The URL without a final slash. A bad one is not quoted, as it may hold a key."""
    with suppress(httpx.InvalidURL, ValueError):
        parts = httpx.URL(url)
        if parts.scheme in ("http", "https") and parts.host and not (parts.userinfo or parts.query):
            return url.rstrip("/")
    raise InputError(f"{name} must be like http://localhost:5000. Put a key in {key_variable}")


class Client:
    """Posts JSON to one URL, from any thread. It follows no redirect, which could take the key elsewhere.

    Requests run on an event loop, since only there can one be given a deadline, or be stopped half-way.
    """

    def __init__(
        self, url: str, key: str, headers: Mapping[str, str], timeout: float | None, pending: Pending
    ) -> None:
        self._url = url
        self._key = key
        self._timeout = timeout
        self._pending = pending
        self._http = httpx.AsyncClient(headers=dict(headers), timeout=None)
        self._loop = _event_loop()
        weakref.finalize(self, _close, self._http, self._loop).atexit = False

    def post(self, body: Mapping[str, Any], segments: int, *, shrink_when_limited: bool = False) -> Any:
        """The answer's JSON. With `shrink_when_limited`, status 429 means a pause and then Throttled."""
        content = json.dumps(body).encode()
        reply = self._wait(self._send_patiently(content, segments, shrink_when_limited))
        if reply.status == 413:
            raise TooLarge
        if reply.status == 429 and shrink_when_limited:
            raise Throttled
        if not httpx.codes.is_success(reply.status):
            raise Refused(reply.status, self._reason(reply))
        try:
            return json.loads(reply.body)
        except ValueError:
            raise EngineError("its answer is not JSON") from None

    def _wait[T](self, work: Coroutine[Any, Any, T]) -> T:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        with self._pending.waiting(future.cancel):
            try:
                return future.result()
            except CancelledError:
                raise EngineError("was closed") from None

    async def _send_patiently(self, content: bytes, segments: int, shrink_when_limited: bool) -> _Reply:
        """Try again after a passing failure. One that timed out may have been billed, so it is final."""
        seconds = time_limit(self._timeout, segments)
        patience = self._timeout or MAX_WAIT
        attempt = 0
        while True:
            pause = FIRST_PAUSE * 2**attempt
            try:
                reply = await asyncio.wait_for(self._send(content), seconds)
            except TimeoutError:
                raise timed_out(seconds) from None
            except httpx.RequestError as error:
                if attempt >= RETRIES_WHEN_UNREACHABLE or pause > patience:
                    raise EngineError(f"no answer: {self._quote(str(error) or repr(error))}") from None
            else:
                pause = pause if reply.retry_after is None else max(reply.retry_after, FIRST_PAUSE)
                if attempt >= _retries(reply):
                    return reply
                if pause > patience:
                    raise Refused(
                        reply.status, f"{self._reason(reply)} It needs a wait of {pause:.0f} s more"
                    )
                if reply.status == 429 and shrink_when_limited:
                    await asyncio.sleep(pause)
                    return reply
            await asyncio.sleep(pause)
            patience -= pause
            attempt += 1

    async def _send(self, content: bytes) -> _Reply:
        headers = {"Content-Type": "application/json"}
        body = bytearray()
        async with self._http.stream("POST", self._url, content=content, headers=headers) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_ANSWER_BYTES:
                    raise EngineError(f"its answer is longer than {MAX_ANSWER_BYTES:,} bytes")
        return _Reply(response.status_code, _seconds(response.headers.get("Retry-After", "")), bytes(body))

    def _reason(self, reply: _Reply) -> str:
        if httpx.codes.is_redirect(reply.status):
            return "It redirects, and the text is not sent on. Name the final URL."
        return self._quote(reply.body[: 10 * MAX_QUOTED].decode(errors="replace"))

    def _quote(self, text: str) -> str:
        """A server's words on one line, without any word that gives the key away, even if it is escaped."""
        size = min(KEY_PART, len(self._key))
        parts = {self._key[start : start + size] for start in range(len(self._key) - size + 1)} - {""}
        text = "".join(character if character.isprintable() else " " for character in text)
        words = ("[key]" if any(part in word for part in parts) else word for word in text.split())
        return " ".join(words)[:MAX_QUOTED]


def _retries(reply: _Reply) -> int:
    if reply.status == 429:
        return 0 if b"insufficient_quota" in reply.body else RETRIES_WHEN_LIMITED  # OpenAI's "no credit".
    return RETRIES_WHEN_FAILING if reply.status >= 500 or reply.status == 408 else 0


def _seconds(retry_after: str) -> float | None:
    """The header holds seconds or a date."""
    if retry_after.replace(".", "", 1).isdecimal():
        return float(retry_after)
    try:
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    except ValueError:
        return None


@cache
def _event_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="engines", daemon=True).start()
    return loop


def _close(http: httpx.AsyncClient, loop: asyncio.AbstractEventLoop) -> None:
    asyncio.run_coroutine_threadsafe(http.aclose(), loop)
