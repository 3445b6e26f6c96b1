"""Jobs: the XLIFF and PO files that translators work in.

To post-edit one, `update` the segments that have a target. To fill one from a memory, `expect` the memory's
languages and `update` the segments that have none.
"""

from collections.abc import Iterator
from pathlib import Path

from fairseq_ape.formats.base_job import Job
from fairseq_ape.formats.folders import files_in
from fairseq_ape.formats.inputs import kind_of, open_input
from fairseq_ape.formats.po import PoReader
from fairseq_ape.formats.po_job import PoJob
from fairseq_ape.formats.segments import Repeats, Segment
from fairseq_ape.formats.xliff import UNITS, read_unit
from fairseq_ape.formats.xliff_job import XliffJob
from fairseq_ape.formats.xml_reader import stream

__all__ = ["Job", "Segment", "is_job", "is_po", "jobs_in", "open_job", "read_segments"]


def is_po(path: str | Path) -> bool:
    return kind_of(path) == "po"


def is_job(path: str | Path) -> bool:
    """Whether a file is bilingual, and not plain lines. `open_job` explains that TMX is no job."""
    return kind_of(path) is not None


def jobs_in(folder: Path) -> list[Path]:
    """The XLIFF and PO files at any depth."""
    return files_in(folder, lambda path: kind_of(path) in ("po", "xliff"))


def open_job(path: str | Path, all_targets: bool = False) -> Job:
    """Open a job for changes.

    Matches and people's translations are left out of its `segments`, lest they be taken for raw MT. That
    includes every PO entry that is not fuzzy. `all_targets` lets them in, unless they are locked, approved
    or rejected: it is for files whose MT is not marked as such.
    """
    return PoJob(path, all_targets) if is_po(path) else XliffJob(path, all_targets)


def read_segments(path: str | Path) -> Iterator[Segment]:
    """Stream all of a job's segments, whatever their status."""
    if is_po(path):
        with open_input(path) as file:
            yield from PoReader(file, path)
    else:
        repeats = Repeats()
        for unit in stream(path, ("xliff",), UNITS):
            yield from (segment.detached() for segment in read_unit(unit, repeats))
