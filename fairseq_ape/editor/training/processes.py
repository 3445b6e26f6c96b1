"""Running trainers as child processes, side by side."""

import json
import logging
import math
import os
import re
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn

from fairseq_ape.editor.training.fairseq_arguments import Plan
from fairseq_ape.errors import InputError

log = logging.getLogger(__name__)

_STATISTICS = re.compile(r"(?:train_inner|valid)\W+(\{.*\})$")
_LOG_SECONDS = 30  # Between lines of progress, where there is no terminal to redraw.
_ENVIRONMENT = {
    # oneDNN keeps a kernel for every shape of batch: 800 MB, if left to its default.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "256",
    "LRU_CACHE_CAPACITY": "256",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # Large pages: far fewer faults while memory grows.
}


class Trainer:
    """One process. Its data folder also holds its checkpoints, from which it resumes."""

    def __init__(self, folder: Path, plan: Plan, threads: int) -> None:
        self.folder = folder
        self.plan = plan
        self.statistics: dict[str, str] = {}
        self.process = subprocess.Popen(
            [sys.executable, "-m", plan.module, *plan.arguments],
            cwd=folder,
            env=_ENVIRONMENT
            | dict(os.environ, OMP_NUM_THREADS=str(threads), LOGLEVEL="INFO", PYTHONUNBUFFERED="1"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
        )
        self._lines: deque[str] = deque(maxlen=12)
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self) -> None:
        for line in self.process.stdout or ():
            self._lines.append(line)
            if match := _STATISTICS.search(line):
                self.statistics = self.statistics | json.loads(match[1])

    def stop(self) -> None:
        self.process.kill()
        self.reader.join()
        self.process.communicate()

    def check(self) -> None:
        if self.process.poll():
            self.reader.join()
            cause = "".join(self._lines)
            raise InputError(
                f"the trainer stopped with status {self.process.returncode}. "
                f"The same command resumes from {self.folder.parent}. Its last words:\n{cause}"
            )


@contextmanager
def run_trainers(plans: dict[Path, Plan]) -> Iterator[None]:
    """Train in each data folder while the block runs, then wait for the trainers and show their progress."""
    with ExitStack() as stack:
        trainers = []
        for folder, plan in plans.items():
            trainers.append(Trainer(folder, plan, max(1, torch.get_num_threads() // len(plans))))
            stack.callback(trainers[-1].stop)
        yield
        _wait(trainers)


def _wait(trainers: list[Trainer]) -> None:
    console = Console(stderr=True)
    columns = BarColumn(20), TextColumn("{task.description}")
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Starting", total=None)
        started, logged = time.monotonic(), -math.inf
        while waiting := [trainer for trainer in trainers if trainer.process.poll() != 0]:
            for trainer in waiting:
                trainer.check()
            waiting[0].reader.join(0.5)
            if statistics := waiting[0].statistics:
                now, left = time.monotonic(), waiting[0].plan.seconds_left(statistics)
                description, total = (
                    _describe(statistics, left),
                    None if left is None else now - started + left,
                )
                progress.update(bar, description=description, completed=now - started, total=total)
                if not console.is_terminal and now - logged >= _LOG_SECONDS:
                    log.info("%s", description)
                    logged = now


def _describe(statistics: dict[str, str], left: float | None) -> str:
    loss = f", validation loss {statistics['valid_loss']}" if "valid_loss" in statistics else ""
    end = "until it stops improving" if left is None else f"{left // 60:.0f}:{int(left % 60):02} left"
    return f"Update {statistics.get('num_updates', 0)}{loss}, {end}"
