"""The web application, and running it."""

import ipaddress
import logging
import socket
from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

import anyio.to_thread
import jinja2
import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from fairseq_ape.engines import EngineError
from fairseq_ape.errors import InputError
from fairseq_ape.server import api, review
from fairseq_ape.server.connections import ImpatientProtocol
from fairseq_ape.server.guard import Guard
from fairseq_ape.server.protocols import apy, libretranslate, opus_cat
from fairseq_ape.server.service import NotLoaded, Service
from fairseq_ape.text.languages import language_name

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 256
SHUTDOWN_SECONDS = 2  # For the requests that are under way.
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
_HERE = Path(__file__).parent


def create_app(
    service: Service, api_key: str | None = None, hosts: Collection[str] = LOOPBACK_NAMES
) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        # With a thread for each connection, requests that wait for the engine hold up no others.
        anyio.to_thread.current_default_thread_limiter().total_tokens = MAX_CONNECTIONS
        yield
        if service.translator.engine:
            service.translator.engine.close()

    # FastAPI's own documentation pages load scripts from a CDN.
    app = FastAPI(
        title="fairseq-ape", version=version("fairseq_ape"), docs_url=None, redoc_url=None, lifespan=lifespan
    )
    app.state.api_key = api_key
    app.add_middleware(Guard, hosts=None if api_key else hosts)
    for module in (api, libretranslate, apy):
        app.include_router(module.routes(service))
    for prefix in opus_cat.PREFIXES:
        app.include_router(
            opus_cat.routes(service), prefix=prefix, include_in_schema=prefix == opus_cat.PREFIXES[0]
        )
    app.include_router(review.routes(service), include_in_schema=False)
    for kind in (HTTPException, RequestValidationError, InputError):
        app.add_exception_handler(kind, _explain)

    page = jinja2.Template((_HERE / "page.html").read_text(encoding="utf-8"), autoescape=True).render(
        translator=service.translator,
        needs_key=bool(api_key),
        learns=service.learns,
        names=[*map(language_name, service.translator.langs or ())],
    )
    app.add_api_route("/", lambda: HTMLResponse(page), include_in_schema=False)
    app.mount("/static", StaticFiles(directory=_HERE / "static"))
    return app


def listen(host: str, port: int, api_key: str | None) -> socket.socket:
    """Claim the address. Any but loopback needs a key."""
    try:
        addresses = socket.getaddrinfo(host or None, port, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        family, _, _, _, address = min(addresses, key=lambda each: each[0] != socket.AF_INET)
        if not api_key and not ipaddress.ip_address(address[0]).is_loopback:
            raise InputError(
                f"others can reach {address[0]}, so it needs an API key. Set FAIRSEQ_APE_API_KEY"
            )
        listener = socket.create_server(address[:2], family=family)  # type: ignore[arg-type]
    except (OSError, UnicodeError) as error:
        raise InputError(
            f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}"
        ) from None
    # asyncio does not set this on a socket that it is given, and each answer would wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def serve(service: Service, listener: socket.socket, api_key: str | None) -> None:
    """Answer requests until interrupted."""
    host, port = listener.getsockname()[:2]
    # No access log: LibreTranslate's clients put the key and the text in the query string.
    config = uvicorn.Config(
        create_app(service, api_key, (*LOOPBACK_NAMES, host)),
        access_log=False,
        log_level="warning",
        http=ImpatientProtocol,
        ws="none",
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        limit_concurrency=MAX_CONNECTIONS,
    )
    log.info("Serving on http://%s:%d", f"[{host}]" if ":" in host else host, port)
    uvicorn.Server(config).run([listener])


async def _explain(request: Request, error: Exception) -> JSONResponse:
    """Every error is {"error": message}, as in LibreTranslate."""
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place = ".".join(str(step) for step in first["loc"] if step != "body") or "body"
        status = 413 if first["type"].endswith("too_long") else 400
        return JSONResponse({"error": f"Invalid request: {place[:100]}: {first['msg']}"}, status)
    if isinstance(error, EngineError):  # Its message can quote the engine's command line, key and all.
        log.error("%s", error)
        return JSONResponse({"error": "the MT engine failed. The server's log says why"}, 502)
    return JSONResponse({"error": str(error)}, 501 if isinstance(error, NotLoaded) else 400)
