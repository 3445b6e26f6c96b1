"""Getting requests answered: from the caches, or else by the backend, in batches that may run at once."""

import threading
from collections import OrderedDict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import batched

from fairseq_ape.engines.backend import Backend, Request, time_limit
from fairseq_ape.engines.cache import DiskCache
from fairseq_ape.engines.errors import EngineError, Throttled, TooLarge, timed_out

CACHE_SIZE = 200_000

Answers = dict[Request, list[str]]


class _BatchSize:
    """Halved when an engine refuses a batch, and doubled again, up to its limit, when it takes one."""

    def __init__(self, largest: int) -> None:
        self.largest = largest
        self.reset()

    def reset(self) -> None:
        self.current = self._limit = self.largest

    def shrink(self, refused: int, for_good: bool) -> None:
        self.current = refused // 2
        if for_good:
            self._limit = self.current

    def grow(self) -> None:
        self.current = min(2 * self.current, self._limit)


class Dispatcher:
    """Safe to share between threads. What is cached is answered at once, even while the backend hangs."""

    def __init__(self, backend: Backend, batch_size: int, timeout: float | None) -> None:
        self._backend = backend
        self._size = _BatchSize(batch_size)
        self._timeout = timeout
        self._disk = DiskCache(backend.identity) if backend.identity else None
        self._recent: OrderedDict[Request, list[str]] = OrderedDict()
        self._recent_lock = threading.Lock()
        self._workers = threading.Semaphore(backend.workers)

    def answers(self, requests: Iterable[Request]) -> Answers:
        """The hypotheses for each request. One that the backend could not translate is left out."""
        distinct = dict.fromkeys(requests)
        with self._recent_lock:
            known = {request: self._recent[request] for request in distinct if request in self._recent}
        if self._disk and len(known) < len(distinct):
            known |= self._disk.read([request for request in distinct if request not in known])
        unknown = (request for request in distinct if request not in known)
        batches = [list(batch) for batch in batched(unknown, self._size.largest)]
        run = self._run_at_once if self._backend.workers > 1 and len(batches) > 1 else self._run_in_turn
        return known | run(batches)

    def _run_in_turn(self, batches: Iterable[list[Request]]) -> Answers:
        return {request: answer for batch in batches for request, answer in self._run(batch).items()}

    def _run_at_once(self, batches: list[list[Request]]) -> Answers:
        """After a failure no batch starts, but those under way are paid for, so they finish and are kept."""
        failed = threading.Event()

        def run(batch: list[Request]) -> Answers:
            try:
                return {} if failed.is_set() else self._run(batch)
            except Exception:
                failed.set()
                raise

        with ThreadPoolExecutor(self._backend.workers) as pool:
            try:
                futures = [pool.submit(run, batch) for batch in batches]
                wait(futures)
            except BaseException:  # Ctrl-C, or SIGTERM.
                failed.set()
                self._backend.pending.stop()
                raise
        return {request: answer for future in futures for request, answer in future.result().items()}

    def _run(self, waiting: list[Request]) -> Answers:
        """Send a batch, in parts if the engine refuses it whole."""
        answers: Answers = {}
        while part := waiting[: self._size.current]:
            try:
                found = self._ask(part)
            except TooLarge as refusal:
                if len(part) > 1:
                    self._size.shrink(len(part), for_good=not isinstance(refusal, Throttled))
                    continue
                self._size.reset()  # This text was the cause, not the size of the batches.
            else:
                self._size.grow()
                self._keep(found)
                answers |= found
            waiting = waiting[len(part) :]
        return answers

    def _ask(self, batch: list[Request]) -> Answers:
        seconds = time_limit(self._timeout, self._size.largest)
        if not self._workers.acquire(timeout=seconds):
            raise timed_out(seconds)
        try:
            self._backend.pending.refuse_closed()
            lists = self._backend.answer(batch)
        finally:
            self._workers.release()
        if len(lists) != len(batch):
            raise EngineError(f"returned {len(lists)} translations for {len(batch)} segments")
        stripped = (list(filter(None, map(str.strip, hypotheses))) for hypotheses in lists)
        return {request: found for request, found in zip(batch, stripped, strict=True) if found}

    def _keep(self, answers: Answers) -> None:
        with self._recent_lock:
            self._recent.update(answers)
            while len(self._recent) > CACHE_SIZE:
                self._recent.popitem(last=False)
        if self._disk and answers:
            self._disk.write(answers)
