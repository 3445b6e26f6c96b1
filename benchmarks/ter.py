"""TER beside sacrebleu's, and the start-up and scaling of `score`, on en-de-smt."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import sacrebleu

from benchmarks.measure import FAIRSEQ_APE, Row, best_time, run_command
from fairseq_ape import ter
from fairseq_ape.formats.lines import read_lines, write_lines
from fairseq_ape.metrics.ter import TER


def measure(data: Path) -> Iterator[Row]:
    folder = data / "ape/en-de-smt"
    mts, post_edits = (list(read_lines(folder / f"dev.{side}")) for side in ("mt", "pe"))
    pairs, peer = list(zip(mts, post_edits, strict=True)), sacrebleu.TER(case_sensitive=True)
    assert abs(TER.corpus_score(mts, post_edits) - peer.corpus_score(mts, [post_edits]).score) < 1e-9
    for work, ours, theirs, target in [
        (
            "TER in a batch",
            lambda: TER.corpus_score(mts, post_edits),
            lambda: peer.corpus_score(mts, [post_edits]),
            100,
        ),
        (
            "TER, one `ter()` call at a time",
            lambda: [ter(mt, pe).score for mt, pe in pairs],
            lambda: [peer.sentence_score(mt, [pe]).score for mt, pe in pairs],
            60,
        ),
    ]:
        fast, slow = len(pairs) / best_time(ours, 20), len(pairs) / best_time(theirs, 2)
        yield Row(work, f"{fast:,.0f} segments/s", f"sacrebleu {slow:,.0f}", fast / slow, target)

    fast = min(run_command(*FAIRSEQ_APE, "score", "--help").seconds for _ in range(3))
    slow = min(run_command(sys.executable, "-m", "fairseq_cli.train", "--help").seconds for _ in range(2))
    yield Row("`score --help`", f"{fast:.2f} s", f"`fairseq-train --help` {slow:.2f} s", slow / fast, 10)
    yield from _commands(folder)


def _commands(folder: Path) -> Iterator[Row]:
    """Whole commands. Ours also computes BLEU, WER and confidence intervals; sacrebleu's only TER."""

    def ours(prefix: Path) -> tuple[float, str]:
        command = *FAIRSEQ_APE, "score", f"--hyp={prefix}.mt", f"--ref={prefix}.pe"
        usage = min((run_command(*command) for _ in range(2)), key=lambda usage: usage.seconds)
        return usage.seconds, f"{usage.seconds:.2f} s, {usage.megabytes:.0f} MB"

    for name in ("dev", "train"):
        prefix = folder / name
        lines, (fast, text) = sum(1 for _ in read_lines(f"{prefix}.pe")), ours(prefix)
        options = "-i", f"{prefix}.mt", "-m", "ter", "--ter-case-sensitive"
        slow = run_command(sys.executable, "-m", "sacrebleu", f"{prefix}.pe", *options).seconds
        yield Row(f"`score`, {lines:,} segments", text, f"sacrebleu {slow:.2f} s", slow / fast)
    with tempfile.TemporaryDirectory() as scratch:
        for side in ("mt", "pe"):
            write_lines(f"{scratch}/large.{side}", list(read_lines(folder / f"train.{side}")) * 10)
        fast, text = ours(Path(scratch) / "large")
    peer = f"sacrebleu {10 * slow:.0f} s (ten times the row above)"
    yield Row(f"`score`, {10 * lines:,} segments", text, peer, 10 * slow / fast, 100)
