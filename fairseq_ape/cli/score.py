"""`fairseq-ape score`."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_ape.command import add_encoding
from fairseq_ape.errors import InputError
from fairseq_ape.formats.inputs import kind_of
from fairseq_ape.formats.output import refuse_overwrite
from fairseq_ape.metrics.tokenizers import TOKENIZERS

if TYPE_CHECKING:
    from fairseq_ape.metrics.comparison import ScoredSegment
    from fairseq_ape.report.table import Labels


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--ref", required=True, nargs="+", action="extend", metavar="FILE", help="the reference, or several")
    output = parser.add_mutually_exclusive_group(required=True)
    output.add_argument("--hyp", metavar="FILE", help="the output to score: lines, a job or a folder of jobs")
    output.add_argument(
        "--repairs", metavar="FILE", help="the output of repair --jsonl, to score against its matches"
    )
    add("--mt", "--baseline", metavar="FILE", help="the raw MT, or any other output to compare with")
    add("--json", action="store_true", help="print JSON")
    add("--html", metavar="FILE", help="also write a report with every segment, as one page")
    add("--src", metavar="FILE", help="the source, to show in the report")
    add("--ignore-case", action="store_true", help="count Haus and haus as the same word")
    add(
        "--tokenize",
        choices=TOKENIZERS,
        help="for all metrics (default: none; 13a for BLEU on raw text; char for scripts without spaces)",
    )
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_ape.metrics.comparison import compare
    from fairseq_ape.metrics.words import SegmentTooLong
    from fairseq_ape.report.table import format_table

    files = [path for path in (args.hyp or args.repairs, *args.ref, args.mt) if path]
    refuse_overwrite(args.html, args.src, *files)
    apart: list[ScoredSegment] = []
    segments, labels = _read(args, apart)
    kept = list(segments) if args.html else None
    try:
        comparison = compare(kept or segments, args.tokenize, not args.ignore_case)
    except SegmentTooLong as error:
        number = error.index + 1
        for segment in apart:
            number += segment.number <= number
        raise InputError(f"{' or '.join(files)}, line {number}: {error}") from None
    if kept:
        from fairseq_ape.report.page import write_report

        write_report(args.html, kept, comparison, labels, apart)
    if args.json:
        print(json.dumps(comparison.to_json() | {"not_scored": len(apart)}, indent=2))
    else:
        print(format_table(comparison, labels, len(apart)))


def _read(args: argparse.Namespace, apart: list[ScoredSegment]) -> tuple[Iterable[ScoredSegment], Labels]:
    from fairseq_ape.report.segments import read_segments, with_repairs
    from fairseq_ape.report.table import Labels

    if args.hyp and (Path(args.hyp).is_dir() or kind_of(args.hyp)):
        from fairseq_ape.report.jobs import read_jobs

        if len(args.ref) > 1 or args.src:
            raise InputError("a job brings its source, and takes one --ref: the job as it was finished")
        segments = read_jobs(Path(args.hyp), Path(args.ref[0]), args.mt and Path(args.mt), apart)
        return segments, Labels("Drafts", apart="without a draft")
    lines = read_segments(args.hyp or args.repairs, args.ref, args.mt, args.src, encoding=args.encoding)
    if not args.repairs:
        return lines, Labels()
    labels = Labels("Repaired", "Baseline" if args.mt else "Match", "without a match")
    return with_repairs(lines, args.repairs, apart), labels
