"""`fairseq-ape edit`: `translate` with a model, on MT that the user has."""

import argparse
import logging

from fairseq_ape.command import add_encoding
from fairseq_ape.errors import InputError
from fairseq_ape.formats.output import refuse_overwrite

log = logging.getLogger(__name__)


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
    from fairseq_ape.cli.drafting import Drafting
    from fairseq_ape.pipeline.documents import JobFile, Lines
    from fairseq_ape.pipeline.translator import Translator

    refuse_overwrite(args.output, args.model, args.job, args.src, args.mt)
    job = JobFile(args.job, lambda segment: bool(segment.target), args.all_targets) if args.job else None
    translator = Translator(model=args.model)
    with Drafting(diff=args.diff) as drafting:
        drafting.draft(job or Lines(args.src, args.mt, args.encoding), translator, args.output)
    drafting.summarise()
    if job and job.withheld:
        log.info(
            "Left alone %d targets that are not marked as MT. --all-targets edits them too", job.withheld
        )
    if translator.editor and not translator.editor.model.weights:
        log.info("This model changes nothing: it showed no gain on its validation data")
