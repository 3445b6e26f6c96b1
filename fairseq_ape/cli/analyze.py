"""`fairseq-ape analyze`."""

import argparse
import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from fairseq_ape.cli.options import add_parts, translator_of
from fairseq_ape.cli.translate import add_inputs, open_document
from fairseq_ape.engines import EngineError
from fairseq_ape.errors import InputError
from fairseq_ape.formats.folders import Failures
from fairseq_ape.formats.jobs import jobs_in
from fairseq_ape.pipeline.analysis import Analysis, Bands, Count
from fairseq_ape.pipeline.documents import JobFile
from fairseq_ape.progress import Progress

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    add_parts(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with each file's figures too")


def run(args: argparse.Namespace) -> None:
    if not args.memory:
        raise InputError("an analysis needs a memory to match against: give --memory")
    paths = list(dict.fromkeys(_files(args.inputs)))
    translator = translator_of(args, args.langs)
    analysis = Analysis()
    failures = Failures(len(paths), fatal=EngineError)
    translated = 0
    with Progress("Analysing", len(paths)) as progress:
        for path in paths:
            with failures.tolerated():
                document = open_document(path, args)
                analysis.add(path, progress.track(document.translate(translator), document.share_of))
                translated += document.withheld if isinstance(document, JobFile) else 0
    if args.json:
        files = {name: _to_json(bands) for name, bands in analysis.files.items()}
        print(
            json.dumps(
                _to_json(analysis.bands) | {"already_translated": translated, "files": files}, indent=2
            )
        )
    else:
        print(_table(analysis.bands))
    if translated:
        log.info("%d segments have a translation already, and are not counted", translated)
    failures.check()


def _files(inputs: Sequence[str]) -> Iterator[str]:
    for name in inputs:
        if not Path(name).is_dir():
            yield name
        elif jobs := jobs_in(Path(name)):
            yield from map(str, jobs)
        else:
            raise InputError(f"{name}: holds no XLIFF or PO file")


def _to_json(bands: Bands) -> dict:
    def rounded(count: Count) -> dict:
        return vars(count) | {"expected_edits": round(count.expected_edits, 1)}

    return rounded(sum(bands.values(), Count())) | {
        "bands": {band: rounded(each) for band, each in bands.items()}
    }


def _table(bands: Bands) -> str:
    total = sum(bands.values(), Count())
    rows = [("", "Segments", "Words", "Share", "Expected edits")]
    for band, count in (bands | {"Total": total}).items():
        share = count.words / max(total.words, 1)
        rows.append(
            (band, f"{count.segments:,}", f"{count.words:,}", f"{share:.0%}", f"{count.expected_edits:,.0f}")
        )
    return "\n".join("{:<12}{:>10}{:>12}{:>7}{:>16}".format(*row) for row in rows)
