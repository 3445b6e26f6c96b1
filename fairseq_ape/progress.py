"""Progress of long work, on standard error: a bar on a terminal, and elsewhere a line now and then."""

import logging
import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any

log = logging.getLogger(__name__)

QUIET_SECONDS = 2  # Shorter work shows nothing.
LINE_SECONDS = 15
MIN_SHARE_FOR_ESTIMATE = 0.01  # Before it, the time so far is mostly start-up.


class Progress(ExitStack):
    """Counts up to `total`, if that is known. It shows only where the package's log does, as in a command."""

    def __init__(self, work: str, total: float | None = None) -> None:
        super().__init__()
        self.work = work
        self.total = total
        self.done = 0.0
        self._started = time.monotonic()
        self._logged = -math.inf
        self._bar: Any = None

    def advance(self, amount: float = 1) -> None:
        self.done += amount
        now = time.monotonic()
        if now - self._started < QUIET_SECONDS or not log.isEnabledFor(logging.INFO):
            return
        if sys.stderr.isatty():
            self._draw(now)
        elif now - self._logged >= LINE_SECONDS:
            self._logged = now
            log.info("%s", self._describe(now))

    def track[T](self, items: Iterable[T], weight: Callable[[T], float] = lambda _: 1) -> Iterator[T]:
        for item in items:
            yield item
            self.advance(weight(item))

    def _draw(self, now: float) -> None:
        if self._bar is None:
            from rich import progress
            from rich.console import Console

            columns = progress.BarColumn(20), progress.TextColumn("{task.description}", markup=False)
            bar = progress.Progress(
                *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._bar = self.enter_context(bar)
            self._bar.add_task("")
        [task] = self._bar.task_ids
        self._bar.update(task, description=self._describe(now), completed=self.done, total=self.total)

    def _describe(self, now: float) -> str:
        if not (self.total and self.done):
            return f"{self.work}: {self.done:,.0f} so far"
        share = min(self.done / self.total, 1)
        if share < MIN_SHARE_FOR_ESTIMATE:
            return f"{self.work}: {share:.0%}"
        left = (now - self._started) * (1 - share) / share
        return f"{self.work}: {share:.0%}, {minutes_and_seconds(left)} left"


def minutes_and_seconds(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"
