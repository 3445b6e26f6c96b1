"""Running trainers as child processes, side by side."""

import json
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

from fairseq_ape.editor.training.fairseq_arguments import Plan
from fairseq_ape.errors import InputError
from fairseq_ape.progress import Progress

POLL_SECONDS = 0.5

_STATISTICS = re.compile(r"(?:train_inner|valid)\W+(\{.*\})$")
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

    @property
    def seconds_left(self) -> float | None:
        return self.plan.seconds_left(self.statistics)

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
def run_trainers(work: str, plans: dict[Path, Plan]) -> Iterator[None]:
    """Train in each data folder while the block runs, then wait for the trainers and show their progress."""
    with ExitStack() as stack:
        trainers = []
        for folder, plan in plans.items():
            trainers.append(Trainer(folder, plan, max(1, torch.get_num_threads() // len(plans))))
            stack.callback(trainers[-1].stop)
        yield
        _wait(work, trainers)


def _wait(work: str, trainers: list[Trainer]) -> None:
    """Show the progress of the trainer that has the longest to go."""
    started = time.monotonic()
    with Progress(work) as progress:
        while waiting := [trainer for trainer in trainers if trainer.process.poll() != 0]:
            for trainer in waiting:
                trainer.check()
            waiting[0].reader.join(POLL_SECONDS)
            slowest = max(waiting, key=lambda trainer: trainer.seconds_left or 0)
            if slowest.seconds_left is not None:
                loss = slowest.statistics.get("valid_loss")
                seconds = time.monotonic() - started
                progress.work = f"{work}, validation loss {loss}" if loss else work
                progress.total = seconds + slowest.seconds_left
                progress.advance(seconds - progress.done)
