"""A job before and after a translator's work on it."""

import logging
from collections import defaultdict, deque
from pathlib import Path

from fairseq_ape.formats.jobs import Segment, is_job, jobs_in, read_segments

log = logging.getLogger(__name__)


def pair_jobs(before: Path, after: Path) -> list[tuple[Path, Path]]:
    """Two versions of a job, or of each job in a folder. Nothing, if these are no jobs."""
    if not (before.is_dir() and after.is_dir()):
        return [(before, after)] if is_job(before) and is_job(after) else []
    jobs = jobs_in(before)
    pairs = [(job, final) for job in jobs if (final := after / job.relative_to(before)).is_file()]
    if 0 < len(pairs) < len(jobs):
        log.warning("%s: lacks %d of the %d jobs in %s", after, len(jobs) - len(pairs), len(jobs), before)
    return pairs


def join_versions(before: str | Path, after: str | Path) -> list[tuple[Segment, Segment | None]]:
    """Each segment of a job with its later version, found by id and source."""
    later: dict[tuple[str, ...], deque[Segment]] = defaultdict(deque)
    for segment in read_segments(after):
        later[(*segment.key, segment.source)].append(segment)
    versions = []
    for segment in read_segments(before):
        queue = later.get((*segment.key, segment.source))
        versions.append((segment, queue.popleft() if queue else None))
    return versions
