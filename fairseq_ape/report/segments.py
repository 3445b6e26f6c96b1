"""Reading what is scored: an output beside its references and its baseline."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.lines import read_parallel
from fairseq_ape.metrics.comparison import ScoredSegment


def read_segments(
    output: str | Path,
    references: Sequence[str | Path],
    baseline: str | Path | None = None,
    source: str | Path | None = None,
    *,
    repairs: bool = False,
    encoding: str = "utf-8",
) -> Iterator[ScoredSegment]:
    """With `repairs`, the output is that of `repair --jsonl`, whose matches are the default baseline."""
    end, number = 1 + len(references), 0
    rows = read_parallel(output, *references, *filter(None, (baseline, source)), encoding=encoding)
    for number, row in enumerate(rows, 1):
        segment = ScoredSegment(
            row[0], row[1:end], row[end] if baseline else None, row[-1] if source else None
        )
        yield _with_repair(segment, f"{output}, line {number}") if repairs else segment
    if not number:
        raise InputError(f"{output} is empty: there is nothing to score")


def _with_repair(segment: ScoredSegment, place: str) -> ScoredSegment:
    """A segment without a match had nothing to repair, so it is its own baseline."""
    try:
        repair = json.loads(segment.hypothesis)
    except ValueError, RecursionError:
        repair = None
    match repair:
        case {"text": str(text), "match": {"target": str(before)}}:
            pass
        case {"text": str(text), "match": None}:
            before = text
        case _:
            raise InputError(f"{place}: not a line of `fairseq-ape repair --jsonl`")
    source = repair["source"] if isinstance(repair.get("source"), str) else None
    baseline = before if segment.baseline is None else segment.baseline
    return ScoredSegment(text, segment.references, baseline, segment.source or source)
