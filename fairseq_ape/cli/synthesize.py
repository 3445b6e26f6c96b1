"""`fairseq-ape synthesize`."""

import argparse

from fairseq_ape.command import add_encoding, language_pair, positive
from fairseq_ape.errors import InputError
from fairseq_ape.formats.lines import read_lines, read_parallel
from fairseq_ape.formats.output import refuse_overwrite


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("--round-trip", metavar="TEXT", help="target-language text, for --back-engine and then --engine")
    add(
        "--pair",
        nargs=2,
        metavar=("SRC", "TGT"),
        help="a parallel corpus. Without --engine, TGT is also the MT",
    )
    add("--triplets", metavar="PREFIX", help="triplets made earlier, to select from")
    add = parser.add_argument
    add("-o", "--out", required=True, metavar="PREFIX", help="writes PREFIX.src, .mt and .pe")
    add("--engine", metavar="SPEC", help="source to target, such as apertium:eng-spa or fairseq:CHECKPOINT")
    add("--back-engine", metavar="SPEC", help="target to source")
    add("--langs", type=language_pair, help="source and target, such as en:es, for an engine at a URL")
    add("--like", metavar="PREFIX", help="real triplets, whose TER statistics the selection is to match")
    add("--count", type=positive(int), metavar="N", help="how many to select")
    add("--seed", type=positive(int), default=1)
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_ape.data.synthesize import from_parallel, round_trip, select, write_triplets
    from fairseq_ape.engines import open_engine
    from fairseq_ape.formats.triplets import SIDES, read_triplets

    if bool(args.like) != bool(args.count):
        raise InputError("--like and --count go together")
    if args.triplets and (args.engine or not args.like):
        raise InputError("--triplets only selects: it takes --like and --count, and no engine")
    if bool(args.round_trip) != bool(args.back_engine) or (args.round_trip and not args.engine):
        raise InputError("--round-trip goes with both --back-engine and --engine")
    prefixed = [f"{prefix}.{side}" for prefix in (args.triplets, args.like) if prefix for side in SIDES]
    for side in SIDES:
        refuse_overwrite(f"{args.out}.{side}", args.round_trip, *args.pair or (), *prefixed)

    real = list(read_triplets(args.like, args.encoding)) if args.like else []
    engine = open_engine(args.engine, args.langs) if args.engine else None
    if args.round_trip and engine:
        back = open_engine(args.back_engine, args.langs and args.langs[::-1])
        triplets = round_trip(read_lines(args.round_trip, args.encoding), back, engine)
    elif args.pair:
        rows = read_parallel(*args.pair, encoding=args.encoding)
        triplets = from_parallel(((source, target) for source, target in rows), engine)
    else:
        triplets = read_triplets(args.triplets, args.encoding)
    write_triplets(args.out, select(triplets, real, args.count, args.seed) if args.like else triplets)
