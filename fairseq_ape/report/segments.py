"""Reading what is scored: an output beside its references and its baseline."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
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
    encoding: str = "utf-8",
) -> Iterator[ScoredSegment]:
    end, number = 1 + len(references), 0
    rows = read_parallel(output, *references, *filter(None, (baseline, source)), encoding=encoding)
    for number, row in enumerate(rows, 1):
        yield ScoredSegment(
            row[0], row[1:end], row[end] if baseline else None, row[-1] if source else None, number
        )
    if not number:
        raise InputError(f"{output} is empty: there is nothing to score")


def with_repairs(
    segments: Iterator[ScoredSegment], path: str | Path, apart: list[ScoredSegment]
) -> Iterator[ScoredSegment]:
    """For an output of `repair --jsonl`, whose matches are the default baseline.

    A segment without a match had nothing to repair. It goes to `apart`, unless it has a text and a baseline.
    """
    is_any_scored = False
    for segment in segments:
        text, before, source = _read_repair(segment.hypothesis, f"{path}, line {segment.number}")
        segment = replace(segment, hypothesis=text, source=segment.source or source)
        if before is None and not (text and segment.baseline is not None):
            apart.append(segment)
            continue
        is_any_scored = True
        yield segment if segment.baseline is not None else replace(segment, baseline=before)
    if not is_any_scored:
        raise InputError(f"{path}: no segment has a match, so there is no repair to score")


def _read_repair(line: str, place: str) -> tuple[str, str | None, str | None]:
    """The text, the match's target and the source."""
    try:
        repair = json.loads(line)
    except ValueError, RecursionError:
        repair = None
    match repair:
        case {"text": str(text), "match": {"target": str()} | None as match}:
            source = repair["source"] if isinstance(repair.get("source"), str) else None
            return text, match["target"] if match else None, source
    raise InputError(f"{place}: not a line of `fairseq-ape repair --jsonl`")
