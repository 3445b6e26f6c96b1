"""The child processes and requests that an engine waits for, so that another thread can stop them."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fairseq_ape.engines.errors import EngineError


class Pending:
    def __init__(self) -> None:
        self._stops: list[Callable[[], object]] = []
        self._closed = False
        self._lock = threading.Lock()

    @contextmanager
    def waiting(self, stop: Callable[[], object]) -> Iterator[None]:
        """Wait in this block for work that `stop` ends. Any exception, such as Ctrl-C, ends it too."""
        try:
            with self._lock:
                self._stops.append(stop)
            self.refuse_closed()
            yield
        except BaseException:
            stop()
            raise
        finally:
            with self._lock:
                self._stops.remove(stop)

    def stop(self) -> None:
        with self._lock:
            for stop in self._stops:
                stop()

    def close(self) -> None:
        """Stop what is pending, and all that is started later."""
        self._closed = True
        self.stop()

    def refuse_closed(self) -> None:
        if self._closed:
            raise EngineError("was closed")
