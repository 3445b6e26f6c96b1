"""`fairseq-ape score`."""

import argparse
import json

from fairseq_ape.command import add_encoding
from fairseq_ape.errors import InputError
from fairseq_ape.formats.output import refuse_overwrite
from fairseq_ape.metrics.tokenizers import TOKENIZERS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--ref", required=True, nargs="+", action="extend", metavar="FILE", help="the reference, or several")
    output = parser.add_mutually_exclusive_group(required=True)
    output.add_argument("--hyp", metavar="FILE", help="the output to score")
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
    from fairseq_ape.report.segments import read_segments
    from fairseq_ape.report.table import Labels, format_table

    files = [path for path in (args.hyp or args.repairs, *args.ref, args.mt) if path]
    refuse_overwrite(args.html, args.src, *files)
    segments = read_segments(
        files[0], args.ref, args.mt, args.src, repairs=bool(args.repairs), encoding=args.encoding
    )
    kept = list(segments) if args.html else None
    try:
        comparison = compare(kept or segments, args.tokenize, not args.ignore_case)
    except SegmentTooLong as error:
        raise InputError(f"{' or '.join(files)}, line {error.index + 1}: {error}") from None
    labels = Labels("Repaired", "Baseline" if args.mt else "Match") if args.repairs else Labels()
    if kept:
        from fairseq_ape.report.page import write_report

        write_report(args.html, kept, comparison, labels)
    print(json.dumps(comparison.to_json(), indent=2) if args.json else format_table(comparison, labels))
