"""`python -m fairseq_ape.rerank`: rerank n-best lists, from Moses or fairseq-generate."""

import argparse
import logging
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_ape.command import add_encoding, execute, positive
from fairseq_ape.errors import InputError
from fairseq_ape.formats.lines import read_lines, read_parallel, write_lines
from fairseq_ape.formats.nbest import format_weights, read_weights
from fairseq_ape.formats.output import refuse_overwrite

if TYPE_CHECKING:
    from fairseq_ape.rerank.reranker import Reranker, Sentence

log = logging.getLogger("fairseq_ape.rerank")


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m fairseq_ape.rerank", description="Rerank n-best lists.")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    commands = {}
    for run in (features, tune, apply, lm, osm):
        commands[run] = command = subparsers.add_parser(
            run.__name__, help=run.__doc__, description=run.__doc__
        )
        command.set_defaults(run=run)
        command.add_argument(
            "-o", "--output", metavar="FILE", required=run in (lm, osm), help="where to write"
        )
        add_encoding(command)

    for add in (commands[run].add_argument for run in (features, tune, apply)):
        add("nbest", nargs="+", metavar="NBEST", help="Moses lists or fairseq-generate output, to be merged")
        add("--mt", required=True, metavar="FILE", help="the raw MT, a line for each sentence")
        add(
            "--src",
            metavar="FILE",
            help="drop hypotheses that damage this source's tags, placeholders or numbers",
        )
        add(
            "--lm",
            action="append",
            default=[],
            metavar="FILE",
            help="a language model: .npz, ARPA or KenLM binary",
        )
        add("--osm", metavar="FILE", help="an operation sequence model")
        add("--no-mt", action="store_true", help="do not add the raw MT as a candidate")
        add(
            "--allow-missing",
            action="store_true",
            help="let the MT stand for sentences that have no hypothesis",
        )
    for add in (commands[run].add_argument for run in (features, tune)):
        add(
            "--features",
            choices=["A", "B", "AB", "models"],
            default="AB",
            help="A: edits and the total score. B: the list's scores, --lm and --osm. "
            "models: the list's scores alone (default: AB)",
        )

    add = commands[tune].add_argument
    add("--ref", required=True, metavar="FILE", help="the post-edits")
    add("--metric", choices=["ter", "bleu"], default="ter", help="what to tune toward (default: ter)")
    add("--start", metavar="WEIGHTS", help="weights to start from (default: those behind the list's totals)")
    add("--seed", type=positive(int), default=1)
    add(
        "--cross-validate",
        metavar="FILE",
        help="write each sentence's best line under weights tuned without it",
    )
    add("--folds", type=positive(int), default=5, help="for --cross-validate (default: 5)")
    add(
        "--ensemble-weights",
        action="store_true",
        help="tune the model scores alone, and print the value for this option of fairseq-generate",
    )
    commands[apply].add_argument("--weights", required=True, metavar="FILE", help="from tune, or from Moses")
    commands[apply].set_defaults(features="AB")
    commands[lm].add_argument(
        "text", nargs="+", metavar="TEXT", help="target-language text, a segment a line"
    )
    commands[osm].add_argument("--mt", required=True, metavar="FILE", help="the training set's MT")
    commands[osm].add_argument("--ref", required=True, metavar="FILE", help="its post-edits")
    for run in (lm, osm):
        commands[run].add_argument("--order", type=int, choices=range(2, 7), default=4, help="(default: 4)")
    return execute(parser, argv)


def features(args: argparse.Namespace) -> None:
    """write a Moses list with the features added"""
    reranker, sentences = _open(args)
    write_lines(args.output, reranker.annotate(sentences))


def tune(args: argparse.Namespace) -> None:
    """find the features' weights with batch MIRA"""
    from fairseq_ape.rerank.tuning import Tuner, model_weights

    if args.ensemble_weights:
        args.features = "models"
    if (
        args.output
        and args.cross_validate
        and Path(args.output).resolve() == Path(args.cross_validate).resolve()
    ):
        raise InputError(f"{args.output}: -o and --cross-validate need different files")
    reranker, stream = _open(args)
    start = read_weights(args.start) if args.start else None
    sentences = list(stream)
    references = list(read_lines(args.ref, args.encoding))
    if len(references) != len(sentences):
        raise InputError(f"{args.mt} has {len(sentences)} lines but {args.ref} has {len(references)}")
    candidates = reranker.tunable(sentences)
    if unknown := sorted((start or {}).keys() - candidates.names):
        raise InputError(
            f"{args.start}: {unknown[0]} is not among the features, {', '.join(candidates.names)}"
        )
    tuner = Tuner(candidates, references, args.metric)
    weights = tuner.tune(start, args.seed)
    name = args.metric.upper()
    log.info("%s by the lists' totals: %.2f", name, tuner.evaluate(candidates.totals))
    log.info(
        "%s with the weights, on the sentences they were tuned on: %.2f",
        name,
        tuner.evaluate(candidates.scores(weights)),
    )
    if args.cross_validate:
        scores = tuner.cross_validate(start, args.folds, args.seed)
        log.info("%s cross-validated in %d folds: %.2f", name, args.folds, tuner.evaluate(scores))
        write_lines(args.cross_validate, candidates.best_texts(scores))
    if args.ensemble_weights:
        weights = {f"model{i}": weight for i, weight in enumerate(model_weights(weights))}
        print(",".join(f"{weight:.6g}" for weight in weights.values()))
    if args.output or not args.ensemble_weights:
        write_lines(args.output, format_weights(weights))


def apply(args: argparse.Namespace) -> None:
    """write the best line for each sentence"""
    reranker, sentences = _open(args)
    write_lines(args.output, reranker.apply(sentences, read_weights(args.weights)))


def lm(args: argparse.Namespace) -> None:
    """estimate a language model, as ARPA unless the output's name ends in .npz"""
    from fairseq_ape.rerank.features import LanguageModel
    from fairseq_ape.rerank.ngram import NgramModel

    refuse_overwrite(args.output, *args.text)
    texts = [line for path in args.text for line in read_lines(path, args.encoding)]
    if args.output.endswith(".npz"):
        LanguageModel.estimate(texts, args.order).save(args.output)
    else:  # An ARPA file cannot name a tokeniser, so its words are those between whitespace.
        write_lines(args.output, NgramModel.estimate(map(str.split, texts), args.order).arpa())


def osm(args: argparse.Namespace) -> None:
    """estimate an operation sequence model"""
    from fairseq_ape.rerank.features import OperationModel

    refuse_overwrite(args.output, args.mt, args.ref)
    pairs = list(read_parallel(args.mt, args.ref, encoding=args.encoding))
    OperationModel.estimate([mt for mt, _ in pairs], [ref for _, ref in pairs], args.order).save(args.output)


def _open(args: argparse.Namespace) -> tuple[Reranker, Iterator[Sentence]]:
    from fairseq_ape.rerank.features import Feature, LanguageModel, OperationModel
    from fairseq_ape.rerank.reranker import Reranker, read_sentences

    given = vars(args)
    inputs = [*args.nbest, *args.lm, *map(given.get, ("mt", "src", "osm", "ref", "start", "weights"))]
    for output in (args.output, given.get("cross_validate")):
        refuse_overwrite(output, *inputs)
    if (args.lm or args.osm) and "B" not in args.features:
        raise InputError(f"--lm and --osm belong to set B, not to --features {args.features}")
    extra: list[Feature] = [LanguageModel.load(path, f"lm{i or ''}") for i, path in enumerate(args.lm)]
    if args.osm:
        extra.append(OperationModel.load(args.osm))
    sentences = read_sentences(args.nbest, args.mt, args.src, args.encoding, args.allow_missing)
    return Reranker(args.features, extra, not args.no_mt), sentences


if __name__ == "__main__":
    sys.exit(main())
