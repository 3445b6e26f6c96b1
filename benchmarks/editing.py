"""The start-up of `edit`, and how `edit` and `prepare` grow with their input."""

import itertools
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import FAIRSEQ_APE, Row, Usage, en_de_model, run_command
from fairseq_ape.formats.lines import read_lines, write_lines
from fairseq_ape.formats.triplets import SIDES


def measure(data: Path) -> Iterator[Row]:
    folder, model = data / "ape/en-de-smt", en_de_model(data)
    with tempfile.TemporaryDirectory() as scratch:

        def triplets(count: int) -> str:
            """The training data, cut or repeated."""
            for side in SIDES:
                lines = itertools.cycle(read_lines(folder / f"train.{side}"))
                write_lines(f"{scratch}/{count}.{side}", itertools.islice(lines, count))
            return f"{scratch}/{count}"

        def edit(count: int) -> Usage:
            prefix = triplets(count)
            return run_command(*FAIRSEQ_APE, "edit", model, f"--src={prefix}.src", f"--mt={prefix}.mt")

        ours = min(edit(1).seconds for _ in range(3))
        theirs = min(
            run_command(sys.executable, "-m", "fairseq_cli.train", "--help").seconds for _ in range(3)
        )
        yield Row(
            "`edit` on one line", f"{ours:.2f} s", f"`fairseq-train --help` {theirs:.2f} s", theirs / ours, 2
        )
        for count in (500, 5000):
            yield Row(f"`edit`, {count:,} segments", _describe(edit(count)))
        for count in (24_000, 240_000):
            splits = "--train", triplets(count), "--valid", folder / "dev"
            usage = run_command(*FAIRSEQ_APE, "prepare", *splits, "--out", f"{scratch}/data{count}")
            yield Row(f"`prepare`, {count:,} triplets", _describe(usage))


def _describe(usage: Usage) -> str:
    return f"{usage.seconds:.1f} s, {usage.megabytes:.0f} MB"
