"""Options that several commands share."""

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING

from fairseq_ape.command import language_pair, positive
from fairseq_ape.engines import SPECS, Engine, open_engine

if TYPE_CHECKING:
    from fairseq_ape.pipeline.translator import Translator


def percentage(text: str) -> float:
    value = float(text.removesuffix("%"))
    if not (value == 0 or 1 < value <= 100):
        raise argparse.ArgumentTypeError(f"expected a percentage, such as 60, not {text}")
    return value


def add_threshold(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--threshold", type=percentage, default=60, help="the lowest fuzzy-match score to use (default: 60)"
    )


def add_parts(parser: argparse.ArgumentParser) -> None:
    """The options of a `Translator`."""
    parser.add_argument("--memory", help="made by `fairseq-ape memory build`")
    parser.add_argument("--model", help="a folder made by `fairseq-ape train`, to post-edit the MT")
    add_engine(parser, "for segments that the memory cannot translate")
    parser.add_argument(
        "--langs", type=language_pair, metavar="SRC:TGT", help="such as en:es (default: what the parts state)"
    )
    add_threshold(parser)


def translator_of(args: argparse.Namespace, langs: tuple[str, str] | None) -> Translator:
    from fairseq_ape.pipeline.translator import Translator

    return Translator(
        args.memory,
        args.engine,
        args.model,
        langs=langs,
        threshold=args.threshold,
        share_memory=args.share_memory,
        engine_timeout=args.engine_timeout,
    )


def add_engine(parser: argparse.ArgumentParser, purpose: str, action: str = "store") -> None:
    parser.add_argument("--engine", action=action, metavar="SPEC", help=f"{purpose}: {SPECS}")
    parser.add_argument(
        "--engine-timeout",
        type=positive(float),
        metavar="SECONDS",
        help="for each batch (default: a minute, and a quarter of a second a segment)",
    )
    parser.add_argument(
        "--share-memory",
        action="store_true",
        help="let an engine behind a URL or an API get text from the memory, for better drafts",
    )


def engine_of(
    args: argparse.Namespace,
    langs: tuple[str, str] | None,
    lines: Callable[[], list[str]] | None = None,
) -> Engine | None:
    if not args.engine:
        return None
    return open_engine(
        args.engine, langs, timeout=args.engine_timeout, share_memory=args.share_memory, lines=lines
    )
