"""Building and opening a memory, and repairing from it. The larger one is made as in `match.py`."""

import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.match import enlarged
from benchmarks.measure import FAIRSEQ_APE, Row, Usage, best_time, run_command
from fairseq_ape import TranslationMemory
from fairseq_ape.formats.lines import read_lines, write_lines


def measure(data: Path) -> Iterator[Row]:
    folder = data / "tm/software-en-es"
    sides = [list(read_lines(folder / f"memory.{lang}")) for lang in ("en", "es")]
    queries = list(read_lines(folder / "dev.en"))
    for size, engine in ((len(sides[0]), ["--engine", "apertium:eng-spa"]), (10 * len(sides[0]), [])):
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


def _row(work: str, usage: Usage) -> Row:
    return Row(work, f"{usage.seconds:.1f} s, {usage.megabytes:.0f} MB")
