"""Connections that ask nothing are closed, or a few hundred of them would lock every other client out."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

from fairseq_ape.server.guard import REQUEST_SECONDS


class ImpatientProtocol(H11Protocol):
    """uvicorn itself waits for ever for a first request, and for the rest of any request's headers."""

    _deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._await_request()

    def on_response_complete(self) -> None:
        self._await_request()
        super().on_response_complete()

    def _await_request(self) -> None:
        if self._deadline:
            self._deadline.cancel()
        self._deadline = self.loop.call_later(REQUEST_SECONDS, self._close_unless_answering)

    def _close_unless_answering(self) -> None:
        if self.cycle is None or self.cycle.response_complete:
            self.transport.close()
