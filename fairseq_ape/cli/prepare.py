import argparse
import re

from fairseq_ape.command import add_encoding, positive


def _named_prefix(text: str) -> tuple[str, str]:
    if not (match := re.fullmatch(r"([A-Za-z]\w*)=(.+)", text)) or match[1] in ("train", "valid", "test"):
        raise argparse.ArgumentTypeError(
            f"expected a new NAME=PREFIX, such as artificial=data/big, not {text}"
        )
    return match[1], match[2]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--train", required=True, metavar="PREFIX", help="PREFIX.src, .mt and .pe, or a table"
    )
    parser.add_argument("--valid", required=True, metavar="PREFIX")
    parser.add_argument("--test", metavar="PREFIX", help="needs no PREFIX.pe")
    parser.add_argument(
        "--extra",
        type=_named_prefix,
        action="append",
        default=[],
        metavar="NAME=PREFIX",
        help="more training data, for mixtures such as --train-subset 'NAME+train*20'",
    )
    parser.add_argument("--out", required=True, metavar="DATA", help="the folder to make")
    subwords = parser.add_mutually_exclusive_group()
    subwords.add_argument("--vocabulary-size", type=positive(int), metavar="N", help="default: up to 8,000")
    subwords.add_argument("--vocabulary", metavar="FOLDER", help="reuse that of a data or model folder")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier data folder")
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_ape.data.prepare import prepare

    prepare(
        args.out,
        {"train": args.train, **dict(args.extra)},
        args.valid,
        args.test,
        vocabulary=args.vocabulary or args.vocabulary_size,
        encoding=args.encoding,
        overwrite=args.overwrite,
    )
