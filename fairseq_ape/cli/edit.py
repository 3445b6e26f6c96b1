import argparse

from fairseq_ape.command import add_encoding
from fairseq_ape.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a folder made by `fairseq-ape train`")
    parser.add_argument(
        "job", metavar="JOB", nargs="?", help="an XLIFF or PO file, instead of --src and --mt"
    )
    parser.add_argument("--src", metavar="FILE", help="the source, one segment a line")
    parser.add_argument("--mt", metavar="FILE", help="its machine translation")
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    parser.add_argument("--diff", action="store_true", help="show each edit on standard error, in colour")
    parser.add_argument(
        "--all-targets",
        action="store_true",
        help="in a job, also edit targets that are marked as matches or as a person's work, unless locked",
    )
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    if (args.src, args.mt).count(None) != (2 if args.job else 0):
        raise InputError("give either both --src and --mt, or one XLIFF or PO job")
    from fairseq_ape.cli.edit_file import edit_job, edit_lines
    from fairseq_ape.report.terminal import show_diff

    watch = show_diff if args.diff else None
    if args.job:
        edit_job(args.model, args.job, args.output, all_targets=args.all_targets, watch=watch)
    else:
        edit_lines(args.model, args.src, args.mt, args.output, encoding=args.encoding, watch=watch)
