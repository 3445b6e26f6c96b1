"""Training examples: a source, its machine translation and the post-edit."""

import logging
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.jobs import Segment, is_job, read_segments
from fairseq_ape.formats.lines import read_parallel
from fairseq_ape.formats.segments import Status
from fairseq_ape.formats.table import read_table
from fairseq_ape.text.languages import name_pair, same_language

log = logging.getLogger(__name__)

SIDES = ("src", "mt", "pe")


@dataclass(frozen=True, slots=True)
class Triplet:
    src: str
    mt: str
    pe: str


def read_triplets(name: str | Path, encoding: str = "utf-8") -> Iterator[Triplet]:
    """Stream the triplets in `name.src`, `name.mt` and `name.pe`, or else in the TSV or CSV file `name`."""
    path = Path(name)
    is_table = path.suffix.lower() in (".tsv", ".csv") or (path.exists() and not path.is_dir())
    if Path(f"{name}.src").exists() or not is_table:
        for row in read_parallel(*(f"{name}.{side}" for side in SIDES), encoding=encoding):
            yield Triplet(*row)
    elif is_job(name):
        raise InputError(f"{name}: one job holds no triplets. Give the job before and after post-editing")
    elif path.suffix[1:] in SIDES:
        raise InputError(f"{name}: give the three files' common prefix, {path.with_suffix('')}")
    elif path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(f"{name}: save the sheet as CSV (UTF-8) first")
    else:
        unfinished = 0
        for src, mt, pe in read_table(name, encoding):
            if src.strip() and pe.strip():
                yield Triplet(src, mt, pe)
            else:  # A row that nobody has done yet must not teach the model to delete.
                unfinished += 1
        if unfinished:
            log.warning("%s: skipped %d rows with no source or no post-edit", name, unfinished)


def read_job_triplets(before: str | Path, after: str | Path) -> Iterator[Triplet]:
    """The triplets in a job as the engine left it and as the translator did.

    Where the files mark them, only segments that were MT and that the translator has finished count.
    """
    edited: dict[tuple[str, ...], deque[Segment]] = defaultdict(deque)
    for segment in read_segments(after):
        edited[(*segment.key, segment.source)].append(segment)
    drafts = [segment for segment in read_segments(before) if segment.target and not segment.locked]
    drafts = [segment for segment in drafts if segment.may_be_mt] or drafts
    pairs = [
        (draft, final)
        for draft in drafts
        if (queue := edited.get((*draft.key, draft.source))) and (final := queue.popleft()).target
    ]
    if not drafts:
        raise InputError(
            f"{before}: has no machine translation to learn from: every target is empty or locked"
        )
    if not pairs:
        raise InputError(f"{after}: translates none of the segments of {before}. It must be the same job")
    old, new = pairs[0][0].langs, pairs[0][1].langs
    if old[1] and new[1] and not same_language(old[1], new[1]):
        raise InputError(f"{before} is {name_pair(old)} but {after} is {name_pair(new)}")
    progress = any(final.finished and final.status is not draft.status for draft, final in pairs)
    if any(draft.finished and final.status is Status.MACHINE for draft, final in pairs) and not progress:
        raise InputError(f"{before} is further on than {after}. Give the job before post-editing first")
    if progress:
        pairs = [(draft, final) for draft, final in pairs if final.finished]
    if len(pairs) < len(drafts):
        log.info(
            "%s: %d of %d segments are missing or unfinished", after, len(drafts) - len(pairs), len(drafts)
        )
    for draft, final in pairs:
        yield Triplet(draft.source, draft.target, final.target)
