"""What the benchmarks share: a row of the table, and the clocks."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

FAIRSEQ_APE = [sys.executable, "-m", "fairseq_ape"]
WORK = Path(__file__).parents[1] / "work"


@dataclass(frozen=True)
class Row:
    """One measurement. With a peer, `ratio` is how many times faster we are and `target` is the goal."""

    work: str
    ours: str
    peer: str = ""
    ratio: float | None = None
    target: float | None = None


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The shortest wall-clock time of several runs, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_command(*command: object) -> Usage:
    """Run a command to its end, with its output discarded, for its time and peak memory."""
    # A child's peak memory starts at its parent's, so a small process stands between.
    launcher = (
        "import os, subprocess, sys, time; start = time.perf_counter();"
        "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "_, status, usage = os.wait4(child.pid, 0);"
        "print(time.perf_counter() - start, usage.ru_maxrss / 1024); sys.exit(status != 0)"
    )
    done = subprocess.run(
        [sys.executable, "-c", launcher, *map(str, command)], capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stderr[-2000:]}")
    return Usage(*map(float, done.stdout.split()))


def en_de_model(data: Path) -> Path:
    """The model folder named by FAIRSEQ_APE_MODEL, or else one trained on en-de-smt and kept under work/."""
    model = Path(os.environ.get("FAIRSEQ_APE_MODEL", WORK / "benchmark-model")).resolve()
    if not model.exists():
        splits = f"--train={data}/ape/en-de-smt/train", f"--valid={data}/ape/en-de-smt/dev"
        run_command(*FAIRSEQ_APE, "train", *splits, "--out", model, "--minutes", 10)
    return model


def software_memory(data: Path) -> Path:
    """The memory named by FAIRSEQ_APE_MEMORY, or else one of software-en-es that is kept under work/."""
    memory = Path(os.environ.get("FAIRSEQ_APE_MEMORY", WORK / "benchmark.tm")).resolve()
    if not memory.exists():
        memory.parent.mkdir(parents=True, exist_ok=True)
        sides = [data / f"tm/software-en-es/memory.{lang}" for lang in ("en", "es")]
        run_command(*FAIRSEQ_APE, "memory", "build", memory, "--langs", "en:es", "--pair", *sides)
    return memory
