"""`fairseq-ape repair`: `translate` with a memory, on what has no target yet."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from fairseq_ape.cli.options import add_engine, add_threshold, engine_of
from fairseq_ape.command import add_encoding
from fairseq_ape.engines import Engine
from fairseq_ape.errors import InputError
from fairseq_ape.formats.lines import write_lines
from fairseq_ape.formats.output import refuse_overwrite

if TYPE_CHECKING:
    from fairseq_ape.pipeline.documents import Document
    from fairseq_ape.pipeline.result import Translation
    from fairseq_ape.pipeline.translator import Translator


def add_lookup_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("memory", metavar="MEMORY", help="made by `fairseq-ape memory build`")
    add("input", metavar="INPUT", help="one segment a line (- for stdin), or an XLIFF or PO job")
    add("-o", "--output", metavar="FILE", help="default: standard output")
    add_threshold(parser)
    add(
        "--method",
        choices=("learned", "paper"),
        default="learned",
        help="paper: only the engine's patches, and --jsonl lists their combinations (default: learned)",
    )
    add_encoding(parser)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_lookup_arguments(parser)
    add_engine(parser, "for patches, and for segments with no match")
    add = parser.add_argument
    add("--jsonl", action="store_true", help="write each match, its patches and what is left unrepaired")
    add("--diff", action="store_true", help="show each repair on standard error, in colour")


def run(args: argparse.Namespace) -> None:
    from fairseq_ape.cli.drafting import Drafting

    if args.method == "paper" and not args.engine:
        raise InputError("the paper's method needs an engine: give --engine")
    refuse_overwrite(args.output, (args.engine or "").partition(":")[2])
    document, translator = _open(args)
    if (args.engine or "").startswith("nbest:"):
        document.requests = list(document.requests)  # They are also read to find what the list answers.
    engine = engine_of(args, translator.langs, lines=lambda: _questions(document, translator))
    with Drafting(diff=args.diff, record=_as_repair if args.jsonl else None) as drafting:
        drafting.draft(document, translator.using(engine=engine), args.output)
    drafting.summarise()


def write_segments(args: argparse.Namespace) -> None:
    write_lines(args.output, _questions(*_open(args)))


def _open(args: argparse.Namespace) -> tuple[Document, Translator]:
    from fairseq_ape.formats.jobs import is_job
    from fairseq_ape.pipeline.documents import JobFile, Lines
    from fairseq_ape.pipeline.translator import Translator

    refuse_overwrite(args.output, args.memory, args.input)
    translator = Translator(args.memory, threshold=args.threshold).using(paper=args.method == "paper")
    if is_job(args.input):
        return JobFile(args.input, lambda segment: not segment.target), translator
    return Lines(args.input, encoding=args.encoding), translator


def _questions(document: Document, translator: Translator) -> list[str]:
    """The distinct lines that an engine is asked, found by a run with one that only takes notes."""
    asked: dict[str, None] = {}

    def take_notes(lines: Sequence[str]) -> list[list[str]]:
        asked.update(dict.fromkeys(lines))
        return [[""] for _ in lines]

    list(document.translate(translator.using(engine=Engine("segments", take_notes))))
    return list(asked)


def _as_repair(translation: Translation) -> dict:
    return translation.to_repair().to_json()
