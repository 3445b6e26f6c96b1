"""`fairseq-ape translate`."""

import argparse
import logging
import os
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_ape.cli.options import add_parts, translator_of
from fairseq_ape.command import add_encoding
from fairseq_ape.engines import EngineError
from fairseq_ape.errors import InputError
from fairseq_ape.formats.folders import Failures
from fairseq_ape.formats.output import refuse_overwrite

if TYPE_CHECKING:
    from fairseq_ape.pipeline.documents import Document

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_inputs(parser)
    add("-o", "--output", metavar="OUT", help="a file (default: standard output), or a folder for several")
    add_parts(parser)
    add("--jsonl", action="store_true", help="write each draft with its origin, confidence and warnings")
    add("--diff", action="store_true", help="show each change to a match or to the MT on standard error")


def add_inputs(parser: argparse.ArgumentParser) -> None:
    """What `open_document` reads."""
    add = parser.add_argument
    add(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="text with one segment a line (- for stdin), an XLIFF or PO job, or a folder of jobs",
    )
    add("--mt", metavar="FILE", help="machine translation that you already have, a line for each line")
    add(
        "--all-targets",
        action="store_true",
        help="in a job, take every target for raw MT, whatever its mark, unless it is locked",
    )
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    from fairseq_ape.cli.drafting import Drafting
    from fairseq_ape.pipeline.documents import JobFile
    from fairseq_ape.pipeline.result import Translation

    if not (args.memory or args.engine or args.mt or args.model):
        raise InputError("nothing to translate with: give --memory, --engine or --mt")
    if args.engine and args.mt:
        raise InputError("give either --engine or --mt")
    outputs = _plan_outputs(args.inputs, args.output, ".jsonl" if args.jsonl else "")
    for output in outputs.values():
        refuse_overwrite(output, args.memory, args.model, args.mt)

    translator_for = cache(partial(translator_of, args))
    # An engine alone translates each job into that job's own language.
    common = translator_for(args.langs) if args.langs or args.memory or args.model else None
    sizes = {path: Path(path).stat().st_size if Path(path).is_file() else 1 for path in outputs}
    failures = Failures(len(outputs), fatal=EngineError)
    withheld = 0
    with Drafting(sum(sizes.values()), args.diff, Translation.to_json if args.jsonl else None) as drafting:
        for path, output in outputs.items():
            with failures.tolerated():
                refuse_overwrite(output, path)
                document = open_document(path, args)
                translator = common or translator_for(_stated_languages(document))
                if isinstance(output, Path):
                    output.parent.mkdir(parents=True, exist_ok=True)
                drafting.draft(document, translator, output, sizes[path])
                withheld += document.withheld if isinstance(document, JobFile) else 0
    drafting.summarise()
    if withheld:
        log.info("Left alone %d targets that are not marked as MT. --all-targets takes them for MT", withheld)
    failures.check()


def _plan_outputs(inputs: Sequence[str], output: str | None, suffix: str) -> dict[str, str | Path | None]:
    """Each file to translate, and where its drafts go. Several go into a folder that mirrors their tree."""
    from fairseq_ape.formats.jobs import jobs_in

    if len(inputs) == 1 and not Path(inputs[0]).is_dir() and not (output and Path(output).is_dir()):
        return {inputs[0]: output}
    if output in (None, "-") or Path(output).is_file():
        raise InputError("several files need a folder for their drafts. Name one with -o")
    folder = Path(output).resolve()

    files: list[Path] = []
    roots = []
    for path in map(Path, inputs):
        if path.resolve() == folder:
            raise InputError(f"{output}: writing here would overwrite the input. Choose another folder")
        found = [path]
        if path.is_dir():  # The output of an earlier run may lie inside it.
            found = [job for job in jobs_in(path) if folder not in job.resolve().parents]
        if not found:
            raise InputError(f"{path}: holds no XLIFF or PO file")
        files += found
        roots.append(os.path.abspath(path if path.is_dir() else path.parent))  # noqa: PTH100
    root = os.path.commonpath(roots)
    outputs = {str(file): Path(output, os.path.relpath(file, root) + suffix) for file in files}
    if clashes := {path.resolve() for path in outputs.values()} & {file.resolve() for file in files}:
        raise InputError(f"{output}: writing here would overwrite the input {min(clashes)}")
    return {**outputs}


def open_document(path: str, args: argparse.Namespace) -> Document:
    from fairseq_ape.formats.jobs import is_job
    from fairseq_ape.formats.segments import Segment, Status
    from fairseq_ape.pipeline.documents import JobFile, Lines

    def is_open(segment: Segment) -> bool:
        return args.all_targets or segment.status in (Status.EMPTY, Status.MACHINE)

    if args.mt and len(args.inputs) > 1:
        raise InputError("--mt goes with one text file")
    if not is_job(path):
        if not (args.memory or args.engine or args.mt):
            raise InputError(f"{path}: a model corrects MT. Give --engine or --mt")
        return Lines(path, args.mt, args.encoding)
    if args.mt:
        raise InputError(f"{path}: --mt goes with a text file. A job brings its MT in its targets")
    return JobFile(path, is_open, args.all_targets)


def _stated_languages(document: Document) -> tuple[str, str] | None:
    """A PO file seldom states its source language, which gettext takes for English."""
    source, target = document.langs
    return (source or "en", target) if target else None
