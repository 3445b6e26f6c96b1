"""Finished translations for a memory, from TMX, XLIFF and PO files and from tables."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.entries import OTHER_LANGUAGES, Entry, Unit
from fairseq_ape.formats.inputs import kind_of, suffix_of
from fairseq_ape.formats.job_entries import JobEntries
from fairseq_ape.formats.language_names import other_language_in_path
from fairseq_ape.formats.table import OTHER_WORKBOOKS, TABLES, is_table
from fairseq_ape.formats.table_entries import TableEntries
from fairseq_ape.formats.tmx import read_tu
from fairseq_ape.formats.xliff import UNITS
from fairseq_ape.formats.xml_reader import name_of, stream
from fairseq_ape.text.languages import name_pair

log = logging.getLogger(__name__)


class OtherLanguages(InputError):
    """A file has nothing in the wanted languages, like most files of a locale tree."""


def holds_entries(path: Path) -> bool:
    """Whether `read_entries` is for this file of a folder."""
    return kind_of(path) is not None or is_table(path)


def read_entries(
    path: str | Path,
    langs: tuple[str, str],
    *,
    origin: str | None = None,
    encoding: str = "utf-8",
    all_targets: bool = False,
    folder: str | Path | None = None,
) -> Iterator[Entry]:
    """Stream a file's entries in `langs`, whichever way it runs. Only `all_targets` lets drafts in.

    Without an `origin`, an entry keeps the one that an export gave it, or else gets the file's path.
    If the file was found in a `folder`, its path there stands in for a target language that it lacks.
    """
    langs = (langs[0], langs[1])
    inside = Path(path).relative_to(folder) if folder else None
    name = Path(Path(folder).resolve().name, inside) if folder and inside else Path(path)
    other_language = other_language_in_path(inside, langs) if inside else None
    found: set[str | None] = set()
    skipped: Counter[str] = Counter()
    total = 0
    for codes, entry in _read_units(path, langs, encoding, all_targets):
        if other_language and codes and not codes[-1]:
            codes, entry = (*codes, other_language), OTHER_LANGUAGES
        found.update(codes)
        total += 1
        if isinstance(entry, str):
            skipped[entry] += 1
        else:
            yield replace(entry, origin=origin or entry.origin or name.as_posix())
    if not total:
        log.warning("%s: holds no translation units", path)
    elif skipped[OTHER_LANGUAGES] == total:
        names = ", ".join(sorted(filter(None, found))) or "none"
        raise OtherLanguages(f"{path}: has no units in {name_pair(langs)}. Languages found: {names}")
    elif skipped:
        reasons = ", ".join(f"{count} {reason}" for reason, count in skipped.items())
        log.info("%s: skipped %d of %d units: %s", path, skipped.total(), total, reasons)


def read_pairs(path: str | Path, langs: tuple[str, str]) -> Iterator[tuple[str, str]]:
    """Stream the source and the target of each entry."""
    return ((entry.source, entry.target) for entry in read_entries(path, langs))


def _read_units(path: str | Path, langs: tuple[str, str], encoding: str, all_targets: bool) -> Iterator[Unit]:
    job = JobEntries(langs, all_targets)
    if kind_of(path) == "po":
        yield from job.in_po(path)
    elif suffix_of(path) in (*TABLES, *OTHER_WORKBOOKS, ".txt"):
        yield from TableEntries(path, langs, encoding, all_targets)
    else:
        for unit in stream(path, ("tmx", "xliff"), ("tu", *UNITS)):
            yield from [read_tu(unit, langs)] if name_of(unit) == "tu" else job.in_xliff(unit)
