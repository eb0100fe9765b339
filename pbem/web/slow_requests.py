"""uvicorn waits for ever for the rest of a request, so a few hundred unfinished ones would fill its connections."""

import asyncio

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

PATIENCE_SECONDS = 10.0
SLOWEST_BYTES_A_SECOND = 10_000


class ImpatientProtocol(H11Protocol):
    """Drops a connection whose request has not come whole in time. A large one earns more time as it comes."""

    _timer: asyncio.TimerHandle | None = None

    def _watch(self, received: int) -> None:
        due = self._timer.when() if self._timer else self.loop.time() + PATIENCE_SECONDS
        self._stop_watching()
        is_in_the_head = self.conn.their_state is h11.IDLE and (not self.cycle or self.conn.trailing_data[0])
        if is_in_the_head or self.conn.their_state is h11.SEND_BODY:
            self._timer = self.loop.call_at(due + received / SLOWEST_BYTES_A_SECOND, self.transport.abort)

    def _stop_watching(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._watch(0)

    def data_received(self, data: bytes) -> None:
        super().data_received(data)
        self._watch(len(data))

    def on_response_complete(self) -> None:
        super().on_response_complete()
        self._watch(0)

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_watching()
        super().connection_lost(exc)
