"""Who may ask, and how much."""

import asyncio
import hmac
import time
from collections.abc import Collection, Sequence
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 1_000_000
MAX_SEGMENTS = 1000
MAX_SEGMENT_CHARACTERS = 10_000
REQUEST_SECONDS = 10  # To send a request's headers, and again for its body.
JOB_PATHS = ("/review/open", "/review/save")
MAX_JOB_BODY_BYTES = 50_000_000
JOB_SECONDS = 120

Text = Annotated[str, Field(max_length=MAX_SEGMENT_CHARACTERS)]

_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; img-src data:; frame-ancestors 'none'"),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


class StrictRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")  # A misspelt option must not be ignored.


class Guard:
    """Middleware that limits a request's size and time. With no key, it also keeps other web sites out.

    `hosts` are the names under which a server with no key answers. Browsers stop a foreign page from reading
    our answers, as we send no CORS headers, but not if it points its own name at loopback (DNS rebinding).
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str] | None) -> None:
        self.app, self.hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        received = 0
        is_job = scope["path"] in JOB_PATHS
        seconds = JOB_SECONDS if is_job else REQUEST_SECONDS
        max_bytes = MAX_JOB_BODY_BYTES if is_job else MAX_BODY_BYTES
        deadline = time.monotonic() + seconds

        async def receive_within_limit() -> Message:
            nonlocal received
            try:
                message = await asyncio.wait_for(receive(), deadline - time.monotonic())
            except TimeoutError:
                cause = f"a request must be sent within {seconds} seconds"
                raise HTTPException(408, cause, {"Connection": "close"}) from None
            received += len(message.get("body", b""))
            if max(received, int(headers.get("content-length", 0))) > max_bytes:
                raise HTTPException(413, f"a request can have at most {max_bytes:,} bytes")
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        refusal = self._refusal(headers, scope["path"])
        app = JSONResponse({"error": refusal}, 403) if refusal else self.app
        return await app(scope, receive_within_limit, send_with_headers)

    def _refusal(self, headers: Headers, path: str) -> str | None:
        if self.hosts is None:
            return None
        host = headers.get("host", "").lower()
        name = host if host.endswith("]") else host.rsplit(":", 1)[0]
        if name.strip("[]") not in self.hosts:
            return "without an API key, this server answers only to localhost"
        if path != "/" and _is_from_another_site(headers, f"http://{host}"):  # Any site may link to the page.
            return "requests from other web sites are refused"
        return None


def _is_from_another_site(headers: Headers, own_origin: str) -> bool:
    """A browser names no origin for an image or a link, which is enough to make a GET request."""
    if origin := headers.get("origin"):
        # Extensions that the user has installed have origins of another scheme.
        return origin != own_origin and origin.startswith(("http", "null"))
    return headers.get("sec-fetch-site", "none") not in ("same-origin", "none")


async def require_key(request: Request, _: Annotated[object, Depends(HTTPBearer(auto_error=False))]) -> None:
    """`check_key` as a dependency, which also shows in the OpenAPI schema."""
    check_key(request)


def check_key(request: Request, offered: object = None) -> None:
    """Look for the server's key in the Authorization header, the query string and `offered`."""
    if not (key := request.app.state.api_key):
        return
    bearer = request.headers.get("authorization", "").partition(" ")[2]
    for candidate in (bearer, request.query_params.get("api_key"), offered):
        if isinstance(candidate, str) and hmac.compare_digest(
            candidate.encode(errors="replace"), key.encode()
        ):
            return
    raise HTTPException(403, "Invalid API key")  # LibreTranslate's status and words


def check_size(segments: Sequence[str]) -> None:
    if len(segments) > MAX_SEGMENTS:
        raise HTTPException(413, f"a request can have at most {MAX_SEGMENTS:,} segments or lines")
    if max(map(len, segments), default=0) > MAX_SEGMENT_CHARACTERS:
        raise HTTPException(413, f"a segment or line can have at most {MAX_SEGMENT_CHARACTERS:,} characters")
