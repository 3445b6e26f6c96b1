import argparse
import time
from collections.abc import Iterator
from functools import partial

from fairseq_ape.command import add_encoding, positive
from fairseq_ape.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data = "PREFIX for PREFIX.src, .mt and .pe; or a TSV or CSV file; or a job before and after post-editing"
    parser.add_argument(
        "--train",
        required=True,
        nargs="+",
        action="append",
        metavar="PREFIX",
        help=f"{data}. Repeat it for more data",
    )
    parser.add_argument(
        "--valid", nargs="+", action="append", metavar="PREFIX", help="the same (default: set some aside)"
    )
    parser.add_argument("--out", required=True, metavar="MODEL", help="the folder to make")
    parser.add_argument(
        "--minutes",
        type=positive(float),
        metavar="N",
        help="all included (default: until it stops improving)",
    )
    parser.add_argument(
        "--pretrained",
        metavar="NAME",
        help="a Hugging Face sequence-to-sequence model, such as google-t5/t5-small, or its folder",
    )
    parser.add_argument("--artificial", metavar="PREFIX", help="more triplets, such as `synthesize` makes")
    parser.add_argument(
        "--oversample", type=positive(int), default=1, metavar="N", help="repeat the real triplets among them"
    )
    parser.add_argument("--start", metavar="MODEL", help="fine-tune this model folder")
    parser.add_argument("--seed", type=positive(int), default=1)
    parser.add_argument("--overwrite", action="store_true", help="replace a finished model")
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    started = time.monotonic()
    from fairseq_ape.editor.model_folder import model_files
    from fairseq_ape.editor.training.train import Options, train
    from fairseq_ape.formats.output import refuse_folder
    from fairseq_ape.formats.triplets import Triplet, read_job_triplets, read_triplets

    def read(groups: list[list[str]]) -> Iterator[Triplet]:
        for names in groups:
            if len(names) > 2:
                raise InputError(f"expected one prefix or table, or two jobs, not {len(names)} names")
            yield from read_job_triplets(*names) if names[1:] else read_triplets(names[0], args.encoding)

    inputs = [name for names in args.train + (args.valid or []) for name in names]
    refuse_folder(args.out, model_files, args.overwrite, [*inputs, args.artificial, args.pretrained])
    artificial = partial(read, [[args.artificial]]) if args.artificial else None
    options = Options(
        args.minutes, artificial, args.oversample, args.start, args.pretrained, args.seed, started
    )
    train(read(args.train), read(args.valid) if args.valid else None, args.out, options)
