"""Reading jobs to score: the drafts beside what the translators made of them."""

import logging
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.jobs import Segment
from fairseq_ape.formats.versions import join_versions, pair_jobs
from fairseq_ape.metrics.comparison import ScoredSegment
from fairseq_ape.text.languages import name_pair, same_language

log = logging.getLogger(__name__)


def read_jobs(
    drafts: Path, final: Path, baseline: Path | None, apart: list[ScoredSegment]
) -> list[ScoredSegment]:
    """Each is a job or a folder of them. A segment that had no draft goes to `apart`."""
    pairs = pair_jobs(drafts, final)
    if not pairs:
        raise InputError(f"{drafts} and {final} must be versions of one job, or of one folder of jobs")
    baselines = dict(pair_jobs(drafts, baseline)) if baseline else {}
    numbers = count(1)
    segments: list[ScoredSegment] = []
    for job, after in pairs:
        if baseline and job not in baselines:
            raise InputError(f"{baseline}: holds no version of {job}")
        others = [other for _, other in join_versions(job, baselines[job])] if baseline else None
        for position, draft, reference in _finished_work(job, after):
            segment = ScoredSegment(draft.target, [reference.target], None, draft.source, next(numbers))
            if others:
                segment.baseline = other.target if (other := others[position]) else ""
            (segments if draft.target else apart).append(segment)
    if not segments:
        raise InputError(f"{final}: finishes none of the drafts in {drafts}. Give the drafts as --hyp")
    return segments


def _finished_work(job: Path, after: Path) -> Iterator[tuple[int, Segment, Segment]]:
    """Where the files mark them, only segments that were open and that a translator has finished count."""
    versions = [(at, draft, final) for at, (draft, final) in enumerate(join_versions(job, after))]
    offered = [version for version in versions if version[1].source and not version[1].locked]
    was_open = [version for version in offered if not version[1].finished]
    has_marked_drafts = any(draft.target for _, draft, _ in was_open)
    candidates = was_open if has_marked_drafts else offered
    translated = [(at, draft, final) for at, draft, final in candidates if final and final.target]
    done = [version for version in translated if version[2].finished] or translated
    if len(done) < len(candidates):
        log.info(
            "%s: %d of %d segments are missing or unfinished",
            after,
            len(candidates) - len(done),
            len(candidates),
        )
    for at, draft, final in done:
        if draft.langs[1] and final.langs[1] and not same_language(draft.langs[1], final.langs[1]):
            raise InputError(f"{job} is {name_pair(draft.langs)} but {after} is {name_pair(final.langs)}")
        yield at, draft, final
