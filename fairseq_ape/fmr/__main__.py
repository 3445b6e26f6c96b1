"""`python -m fairseq_ape.fmr`: repair with an n-best list, and the paper's evaluation."""

import argparse
from collections.abc import Sequence

from fairseq_ape.cli import repair as command
from fairseq_ape.cli.options import add_engine, percentage
from fairseq_ape.command import add_encoding, execute, language_pair


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m fairseq_ape.fmr", description="Fuzzy-match repair.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    segments = commands.add_parser("segments", help="write the sub-segments that an engine must translate")
    command.add_lookup_arguments(segments)
    segments.set_defaults(run=command.write_segments)

    repair = commands.add_parser(
        "repair", help="repair matches; --engine nbest:FILE reads their translations"
    )
    command.add_arguments(repair)
    repair.set_defaults(run=command.run)

    evaluate = commands.add_parser("evaluate", help="print the paper's tables for a memory and a test set")
    evaluate.add_argument(
        "--memory", nargs=2, required=True, metavar=("SRC", "TGT"), help="aligned text files"
    )
    evaluate.add_argument("--test", nargs=2, required=True, metavar=("SRC", "REF"), help="aligned text files")
    add_engine(evaluate, "may be repeated, to compare engines", action="append")
    evaluate.add_argument(
        "--langs", type=language_pair, help="such as en:es, for the lists of negations and for engines"
    )
    evaluate.add_argument(
        "--thresholds", nargs="+", type=percentage, default=[60, 70, 80], help="default: 60 70 80"
    )
    evaluate.add_argument(
        "--tokenized", action="store_true", help="count words at spaces (default: punctuation counts too)"
    )
    evaluate.add_argument("--max-words", type=int, help="skip longer test sources (the paper: 100)")
    evaluate.add_argument("--paper-only", action="store_true", help="leave out the learned method's rows")
    evaluate.add_argument("--json", action="store_true", help="print the figures as JSON")
    add_encoding(evaluate)
    evaluate.set_defaults(run=_evaluate)
    return execute(parser, argv)


def _evaluate(args: argparse.Namespace) -> None:
    from fairseq_ape.engines import open_engine
    from fairseq_ape.formats.lines import read_parallel
    from fairseq_ape.repair.evaluation.experiment import Experiment
    from fairseq_ape.repair.evaluation.tables import as_json, as_markdown

    memory, test = (
        [(source, target) for source, target in read_parallel(*paths, encoding=args.encoding)]
        for paths in (args.memory, args.test)
    )
    engines = [
        open_engine(spec, args.langs, timeout=args.engine_timeout, share_memory=args.share_memory)
        for spec in args.engine or ()
    ]
    experiment = Experiment(memory, test, args.thresholds, args.tokenized, args.max_words, args.langs)
    results = experiment.run(engines, learned=not args.paper_only)
    print(as_json(results) if args.json else as_markdown(results))


if __name__ == "__main__":
    raise SystemExit(main())
