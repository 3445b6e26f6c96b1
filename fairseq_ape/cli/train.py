"""`fairseq-ape train`: from files or a memory to a model folder."""

import argparse
import time
from functools import partial
from itertools import chain
from typing import Any

from fairseq_ape.command import add_encoding, language_pair, positive
from fairseq_ape.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    data: dict[str, Any] = {"nargs": "+", "action": "append", "default": [], "metavar": "DATA"}
    parser.add_argument(
        "--train",
        help="a PREFIX for PREFIX.src, .mt and .pe; CSV, TSV or XLSX tables; folders of those; or a job, "
        "or a folder of jobs, before and after post-editing. Repeat it for more data",
        **data,
    )
    parser.add_argument("--memory", help="learn from its confirmations that brought their MT")
    parser.add_argument("--valid", help="as --train (default: set some aside)", **data)
    parser.add_argument(
        "--langs", type=language_pair, metavar="SRC:TGT", help="such as en:de (default: what the data shows)"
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
    if not (args.train or args.memory):
        raise InputError("give the triplets to learn from, with --train or --memory")
    from fairseq_ape.editor.model_folder import model_files
    from fairseq_ape.editor.training.reading import common_languages, read_datasets, read_memory, triplets_of
    from fairseq_ape.editor.training.train import Options, train
    from fairseq_ape.formats.folders import Failures
    from fairseq_ape.formats.output import refuse_folder
    from fairseq_ape.formats.triplets import find_datasets, read_triplets

    inputs = [*chain(*args.train, *args.valid), args.memory, args.artificial, args.pretrained]
    refuse_folder(args.out, model_files, args.overwrite, inputs)
    train_sets = [dataset for names in args.train for dataset in find_datasets(names)]
    valid_sets = [dataset for names in args.valid for dataset in find_datasets(names)]
    confirmed = [read_memory(args.memory, args.langs)] if args.memory else []
    langs = args.langs or (common_languages(confirmed) if confirmed else None)

    failures = Failures(len(train_sets + valid_sets), fatal=FileNotFoundError)
    training = confirmed + read_datasets(train_sets, langs, args.encoding, failures)
    validation = read_datasets(valid_sets, langs, args.encoding, failures)
    options = Options(
        minutes=args.minutes,
        artificial=partial(read_triplets, args.artificial, args.encoding) if args.artificial else None,
        oversample=args.oversample,
        start=args.start,
        pretrained=args.pretrained,
        seed=args.seed,
        started=started,
        langs=langs or common_languages(training + validation),
    )
    train(triplets_of(training), triplets_of(validation) if validation else None, args.out, options)
    failures.check()
