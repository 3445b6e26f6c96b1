"""Building and opening a memory, repairing from it, and confirming into it.

The larger memory and the confirmations are made as in `match.py`.
"""

import os
import random
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.match import enlarged
from benchmarks.measure import FAIRSEQ_APE, Row, Usage, best_time, run_command
from fairseq_ape import TranslationMemory, Translator
from fairseq_ape.formats.lines import read_lines, write_lines

LARGE = 1_130_000  # Pairs, of which about a million are distinct.
CONFIRMATIONS = 5000
QUERIES = 300
MAX_SLOWDOWN = 1.5


def measure(data: Path) -> Iterator[Row]:
    folder = data / "tm/software-en-es"
    sides = [list(read_lines(folder / f"memory.{lang}")) for lang in ("en", "es")]
    queries = list(read_lines(folder / "dev.en"))
    for size, engine in ((len(sides[0]), ["--engine", "apertium:eng-spa"]), (LARGE, [])):
        with tempfile.TemporaryDirectory() as scratch:
            path, *files = (Path(scratch, name) for name in ("memory.tm", "src", "tgt"))
            for file, lines in zip(files, sides, strict=True):
                write_lines(file, enlarged(lines, size))
            build = [*FAIRSEQ_APE, "memory", "build", path, "--langs", "en:es", "--pair"]
            label = f"{size:,} pairs"
            yield _row(
                f"`memory build`, {label}{', with Apertium' * bool(engine)}",
                run_command(*build, *files, *engine),
            )
            yield from _repair(path, queries[:400], label)
            yield from confirm(path, sides, queries, label)
            if engine:
                repair = [*FAIRSEQ_APE, "repair", path, folder / "dev.en", *engine]
                yield _row(f"`repair` of 1,000 lines with Apertium, {label}", run_command(*repair))
                more = folder / "dev.en", folder / "dev.es"
                yield _row(f"`memory build`, 1,000 more after {label}", run_command(*build, *more))


def _repair(path: Path, queries: list[str], label: str) -> Iterator[Row]:
    memory = TranslationMemory(path)
    yield Row(f"open a memory, {label}", f"{best_time(lambda: TranslationMemory(path)):.2f} s")
    fuzzy = [query for query in queries if any(match.score < 100 for match in memory.matches(query))]
    times = [1e3 * best_time(lambda query=query: list(memory.repair([query])), 2) for query in fuzzy]
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    yield Row(f"repair one fuzzy match, {label}", f"{median:.1f} ms (95% within {slow:.0f} ms)")


def confirm(path: Path, sides: list[list[str]], queries: list[str], label: str) -> Iterator[Row]:
    """Each query goes to the memory as built and then to a copy with confirmations, in processor time."""
    built = Translator(path)
    learning = Translator(shutil.copy(path, path.with_name("learning.tm")))
    pairs = iter(_new_pairs(sides, CONFIRMATIONS + QUERIES))

    def confirm_next() -> None:
        learning.confirm(*next(pairs))

    for translator in (built, learning):
        list(translator.translate(queries[-50:]))
    times, flushes = [], []
    with path.with_name("flushed").open("wb", buffering=0) as file:
        for _ in range(CONFIRMATIONS):
            times.append(1e3 * best_time(confirm_next, 1))
            flushes.append(1e3 * best_time(lambda: _flush(file.fileno()), 1))
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    peer = f"one flush of the disk: {statistics.median(flushes):.1f} ms"
    yield Row(f"confirm, {label}", f"{median:.1f} ms (95% within {slow:.1f} ms)", peer)
    seconds = _query_time(learning, queries[-1])
    yield Row(f"the first query after {CONFIRMATIONS:,} confirmations, {label}", f"{seconds:.2f} s")

    for work, prepare, asked in (
        (f"a query after {CONFIRMATIONS:,} confirmations", lambda: None, queries[:QUERIES]),
        ("that, with one more before each query", confirm_next, queries[QUERIES : 2 * QUERIES]),
    ):
        before = after = 0.0
        for number, query in enumerate(asked):
            prepare()
            order = (built, learning) if number % 2 else (learning, built)  # The first fills shared caches.
            spent = {translator: _query_time(translator, query) for translator in order}
            before += spent[built]
            after += spent[learning]
        ours, peer = (f"{1e3 * total / len(asked):.1f} ms" for total in (after, before))
        yield Row(f"{work}, {label}", ours, f"as built: {peer}", before / after, round(1 / MAX_SLOWDOWN, 2))


def _flush(file: int) -> None:
    os.pwrite(file, bytes(4096), 0)
    os.fdatasync(file)


def _new_pairs(sides: list[list[str]], count: int) -> list[tuple[str, str]]:
    known = set(zip(*sides, strict=True))
    copies = zip(*(enlarged(lines, 2 * len(lines), seed=1) for lines in sides), strict=True)
    return random.Random(0).sample([pair for pair in dict.fromkeys(copies) if pair not in known], count)


def _query_time(translator: Translator, query: str) -> float:
    start = time.process_time()
    list(translator.translate([query]))
    return time.process_time() - start


def _row(work: str, usage: Usage) -> Row:
    return Row(work, f"{usage.seconds:.1f} s, {usage.megabytes:.0f} MB")
