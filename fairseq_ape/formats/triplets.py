"""Training examples: a source, its machine translation and the post-edit."""

import logging
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.columns import triplet_columns
from fairseq_ape.formats.entries import NOT_TEXT
from fairseq_ape.formats.folders import files_in
from fairseq_ape.formats.jobs import is_job, read_segments
from fairseq_ape.formats.lines import read_parallel
from fairseq_ape.formats.segments import Status
from fairseq_ape.formats.table import Layout, is_table, read_table
from fairseq_ape.formats.versions import join_versions, pair_jobs
from fairseq_ape.text.languages import name_pair, same_language

log = logging.getLogger(__name__)

SIDES = ("src", "mt", "pe")


@dataclass(frozen=True, slots=True)
class Triplet:
    src: str
    mt: str
    pe: str


_LAYOUT = Layout(triplet_columns, "the three columns (src or source; mt; pe or post-edit)")


@dataclass(frozen=True)
class Dataset:
    """A prefix or a table. Or a job, if it has a version `after` post-editing."""

    name: str | Path
    after: str | Path | None = None

    def __str__(self) -> str:
        return f"{self.name} and {self.after}" if self.after else str(self.name)

    def read(self, encoding: str = "utf-8") -> Iterator[Triplet]:
        return read_job_triplets(self.name, self.after) if self.after else read_triplets(self.name, encoding)

    def langs(self, encoding: str = "utf-8") -> tuple[str | None, str | None]:
        """The languages that a job or a table's header states. A pipe is left for `read`."""
        if _is_prefix(self.name) or not Path(self.name).is_file():
            return None, None
        if is_job(self.name):
            return next((segment.langs for segment in read_segments(self.name)), (None, None))
        columns = next(read_table(self.name, _LAYOUT, encoding)).columns
        return columns["source"].lang, columns["post-edit"].lang or columns["MT"].lang


def find_datasets(names: Sequence[str | Path]) -> list[Dataset]:
    """What `names` stand for: prefixes, tables, folders of those, or jobs before and after post-editing."""
    if len(names) == 2 and (pairs := pair_jobs(Path(names[0]), Path(names[1]))):
        return [Dataset(*pair) for pair in pairs]
    datasets: list[Dataset] = []
    for name in names:
        path = Path(name)
        if path.is_dir() and not _is_prefix(name):
            datasets += _datasets_in(path)
        elif path.suffix[1:] in SIDES and f"{path.with_suffix('')}.src" in map(os.path.normpath, names):
            datasets.append(Dataset(path.with_suffix("")))  # The shell has expanded `train.*`.
        else:
            datasets.append(Dataset(name))
    return list(dict.fromkeys(datasets))


def read_triplets(name: str | Path, encoding: str = "utf-8") -> Iterator[Triplet]:
    """Stream the triplets in `name.src`, `name.mt` and `name.pe`, or else in the table `name`."""
    path = Path(name)
    if _is_prefix(name) or not (is_table(path) or path.exists()) or path.is_dir():
        for row in read_parallel(*(f"{name}.{side}" for side in SIDES), encoding=encoding):
            yield Triplet(*row)
    elif is_job(name):
        raise InputError(f"{name}: one job holds no triplets. Give the job before and after post-editing")
    elif path.suffix[1:] in SIDES:
        raise InputError(f"{name}: give the three files' common prefix, {path.with_suffix('')}")
    else:
        yield from _read_table(name, encoding)


def read_job_triplets(before: str | Path, after: str | Path) -> Iterator[Triplet]:
    """The triplets in a job as the engine left it and as the translator did.

    Where the files mark them, only segments that were MT and that the translator has finished count.
    """
    versions = join_versions(before, after)
    targets = [(draft, final) for draft, final in versions if draft.target and not draft.locked]
    drafts = [(draft, final) for draft, final in targets if draft.may_be_mt] or targets
    pairs = [(draft, final) for draft, final in drafts if final and final.target]
    has_progress = any(final.finished and final.status is not draft.status for draft, final in pairs)
    is_undone = any(draft.finished and final and final.status is Status.MACHINE for draft, final in versions)
    if is_undone and not has_progress:
        raise InputError(f"{before} is further on than {after}. Give the job before post-editing first")
    if not drafts:
        raise InputError(
            f"{before}: has no machine translation to learn from: every target is empty or locked"
        )
    if not pairs:
        raise InputError(f"{after}: translates none of the segments of {before}. It must be the same job")
    old, new = (segment.langs for segment in pairs[0])
    if old[1] and new[1] and not same_language(old[1], new[1]):
        raise InputError(f"{before} is {name_pair(old)} but {after} is {name_pair(new)}")
    done = [(draft, final) for draft, final in pairs if final.finished or not has_progress]
    if len(done) < len(drafts):
        log.info(
            "%s: %d of %d segments are missing or unfinished", after, len(drafts) - len(done), len(drafts)
        )
    for draft, final in done:
        yield Triplet(draft.source, draft.target, final.target)


def _is_prefix(name: str | Path) -> bool:
    return Path(f"{name}.src").exists()


def _read_table(path: str | Path, encoding: str) -> Iterator[Triplet]:
    """A row that nobody has done yet is skipped: it would teach the model to delete."""
    skipped: Counter[str] = Counter()
    for sheet in read_table(path, _LAYOUT, encoding):
        for _, cells in sheet.rows:
            src, mt, pe = cells["source"], cells["MT"], cells["post-edit"]
            if not (isinstance(src, str) and isinstance(mt, str) and isinstance(pe, str)):
                skipped[NOT_TEXT] += 1
            elif not (src.strip() and pe.strip()):
                skipped["with no source or no post-edit"] += 1
            else:
                yield Triplet(src, mt, pe)
    for reason, count in skipped.items():
        log.warning("%s: skipped %d rows %s", path, count, reason)


def _datasets_in(folder: Path) -> list[Dataset]:
    found = files_in(folder, lambda path: is_table(path) or path.suffix == ".src")
    if not found:
        raise InputError(
            f"{folder}: holds no table, and no files that end in .src, .mt and .pe. "
            "For jobs, name two folders: before and after post-editing"
        )
    return [Dataset(path if is_table(path) else path.with_suffix("")) for path in found]
