"""`fairseq-ape repair`."""

import argparse

from fairseq_ape.cli.repair_file import add_repair_arguments, repair_file
from fairseq_ape.repair.result import Repair


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_repair_arguments(parser)
    parser.add_argument("--diff", action="store_true", help="show each repair on standard error, in colour")


def run(args: argparse.Namespace) -> None:
    def watch(repair: Repair) -> None:
        if args.diff and repair.match and repair.patches:
            from fairseq_ape.report.terminal import show_diff

            show_diff(repair.match.target, repair.text)

    repair_file(args, watch)
