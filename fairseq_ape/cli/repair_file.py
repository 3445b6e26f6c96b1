"""Repair of a whole file, as `fairseq-ape repair` and `python -m fairseq_ape.fmr` offer it."""

import argparse
import json
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from fairseq_ape.command import add_encoding, positive
from fairseq_ape.engines import SPECS, Engine, open_engine
from fairseq_ape.engines.nbest import NbestEngine
from fairseq_ape.formats.lines import read_lines, read_parallel, write_lines
from fairseq_ape.formats.output import refuse_overwrite
from fairseq_ape.repair.result import Repair

if TYPE_CHECKING:
    from fairseq_ape.formats.jobs import Job, Segment
    from fairseq_ape.memory.translation_memory import TranslationMemory

log = logging.getLogger(__name__)


def percentage(text: str) -> float:
    value = float(text.removesuffix("%"))
    if not (value == 0 or 1 < value <= 100):
        raise argparse.ArgumentTypeError(f"expected a percentage, such as 60, not {text}")
    return value


def add_engine(parser: argparse.ArgumentParser, purpose: str, action: str = "store") -> None:
    parser.add_argument("--engine", action=action, metavar="SPEC", help=f"{purpose}: {SPECS}")
    parser.add_argument(
        "--engine-timeout",
        type=positive(float),
        metavar="SECONDS",
        help="for each batch (default: a minute, and a quarter of a second a segment)",
    )


def engine_of(args: argparse.Namespace, langs: tuple[str, str] | None) -> Engine | None:
    return open_engine(args.engine, langs, timeout=args.engine_timeout) if args.engine else None


def add_lookup_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("memory", metavar="MEMORY", help="made by `fairseq-ape memory build`")
    parser.add_argument(
        "input", metavar="INPUT", help="one segment a line (- for stdin), or an XLIFF or PO job"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    parser.add_argument(
        "--threshold", type=percentage, default=60, help="the lowest fuzzy-match score to use (default: 60)"
    )
    parser.add_argument(
        "--method",
        choices=("learned", "paper"),
        default="learned",
        help="paper: only the engine's patches, and --jsonl lists their combinations (default: learned)",
    )
    add_encoding(parser)


def add_repair_arguments(parser: argparse.ArgumentParser) -> None:
    add_lookup_arguments(parser)
    add_engine(parser, "for patches, and for segments with no match")
    parser.add_argument(
        "--jsonl", action="store_true", help="write each match, its patches and what is left unrepaired"
    )


def write_segments(args: argparse.Namespace) -> None:
    memory, _, _, sources = _open(args)
    write_lines(args.output, memory.sub_segments(sources, args.threshold, args.method))


def repair_file(args: argparse.Namespace, watch: Callable[[Repair], None] = lambda repair: None) -> None:
    """Write a line or a JSON object for each segment, or fill a job's empty targets."""
    refuse_overwrite(args.output, (args.engine or "").partition(":")[2])
    memory, job, segments, sources = _open(args)
    memory.engine = engine_of(args, memory.langs)
    counts: Counter[str] = Counter()

    def watched(repairs: Iterable[Repair]) -> Iterator[Repair]:
        for repair in repairs:
            counts[_outcome(repair)] += 1
            counts["with mismatches left unrepaired"] += bool(repair.unrepaired)
            watch(repair)
            yield repair

    repairs = watched(memory.repair(sources, args.threshold, args.method))
    if args.jsonl:
        write_lines(args.output, (_to_line(repair) for repair in repairs))
    elif job is None:
        write_lines(args.output, (re.sub(r"\r?\n", " ", repair.text) for repair in repairs))
    else:
        unfit = [
            (segment, repair)
            for segment, repair in zip(segments, repairs, strict=True)
            if repair.text
            and not job.update(segment, repair.text, repair.match.score if repair.match else None)
        ]
        rescued = _translate(job, [segment for segment, repair in unfit if repair.match], memory.engine)
        counts["matches replaced by the engine's translation because of their tags"] = rescued
        counts["left empty because tags or placeholders would break"] = len(unfit) - rescued
        job.save(args.output)
    summary = sorted(+counts, key=lambda name: name.startswith(("with m", "matches", "left")))
    log.info("%s", ", ".join(f"{counts[name]} {name}" for name in summary) or "Nothing to translate")


def _translate(job: "Job", segments: "list[Segment]", engine: Engine | None) -> int:
    """Fill targets from the engine, and count those that fit. An n-best file holds only what it was asked."""
    if engine is None or isinstance(engine, NbestEngine):
        return 0
    return sum(map(job.update, segments, engine.translate([segment.source for segment in segments])))


def _open(args: argparse.Namespace) -> "tuple[TranslationMemory, Job | None, list[Segment], Iterable[str]]":
    from fairseq_ape.formats.jobs import is_job, open_job
    from fairseq_ape.memory.translation_memory import TranslationMemory

    refuse_overwrite(args.output, args.memory, args.input)
    memory = TranslationMemory(args.memory)
    if not is_job(args.input):
        if args.input == "-":
            return memory, None, [], read_lines("-", args.encoding)
        return memory, None, [], (line for (line,) in read_parallel(args.input, encoding=args.encoding))
    job = open_job(args.input)
    job.expect(memory.langs)
    segments = [segment for segment in job.segments if not segment.target]
    return memory, job, segments, [segment.source for segment in segments]


def _to_line(repair: Repair) -> str:
    """JSON that no reader can take for two lines."""
    text = json.dumps(repair.to_json(), ensure_ascii=False)
    return re.sub("[\x85\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text)


def _outcome(repair: Repair) -> str:
    if repair.match is None:
        return "translated by the engine" if repair.text.strip() else "without a match"
    if repair.match.score == 100:
        return "exact"
    return "repaired" if repair.patches else "matched but unchanged"
