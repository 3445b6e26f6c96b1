"""Finished translations from TMX, XLIFF and PO files, for a memory."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.inline import tokenise
from fairseq_ape.formats.jobs import is_po, read_segments
from fairseq_ape.formats.po import PoSegment
from fairseq_ape.formats.segments import BLANK, Segment
from fairseq_ape.formats.tmx import read_variants
from fairseq_ape.formats.xliff import UNITS, read_unit
from fairseq_ape.formats.xml_reader import name_of, stream
from fairseq_ape.text.languages import choose_pair, fits, name_pair

log = logging.getLogger(__name__)

_OTHER = "in other languages"
_EMPTY = "untranslated"
_UNFINISHED = "not yet reviewed"
_Unit = tuple[tuple[str | None, ...], tuple[str, str] | str]  # its languages, and a pair or why it has none


def read_pairs(path: str | Path, langs: tuple[str, str]) -> Iterator[tuple[str, str]]:
    """Stream (source, target) in `langs`, whichever way the file runs. Drafts are skipped."""
    langs = (langs[0], langs[1])
    found: set[str | None] = set()
    skipped: Counter[str] = Counter()
    total = 0
    for codes, pair in _from_segments(read_segments(path), langs) if is_po(path) else _from_xml(path, langs):
        found.update(codes)
        total += 1
        if isinstance(pair, str):
            skipped[pair] += 1
        else:
            yield pair
    if not total:
        log.warning("%s: holds no translation units", path)
    elif skipped[_OTHER] == total:
        names = ", ".join(sorted(filter(None, found))) or "none"
        raise InputError(f"{path}: has no units in {name_pair(langs)}. Languages found: {names}")
    elif skipped:
        reasons = ", ".join(f"{count} {reason}" for reason, count in skipped.items())
        log.info("%s: skipped %d of %d units: %s", path, skipped.total(), total, reasons)


def _from_xml(path: str | Path, langs: tuple[str, str]) -> Iterator[_Unit]:
    for unit in stream(path, ("tmx", "xliff"), ("tu", *UNITS)):
        if name_of(unit) != "tu":
            yield from _from_segments(read_unit(unit), langs)
            continue
        variants = read_variants(unit)
        codes = tuple(code for code, _ in variants)
        if chosen := choose_pair(codes, langs):
            tagged = tokenise(variants[chosen[0]][1], variants[chosen[1]][1])
            pair = tagged.source.strip(BLANK), tagged.target.strip(BLANK)
            yield codes, pair if all(pair) else _EMPTY
        else:
            yield codes, _OTHER


def _from_segments(segments: Iterable[Segment], langs: tuple[str, str]) -> Iterator[_Unit]:
    for segment in segments:
        if isinstance(segment, PoSegment) and not segment.typical:
            continue
        forwards = fits(segment.langs, langs)
        # Only turn a file round on good evidence. gettext's sources are English unless it says otherwise.
        backwards = segment.langs[1] and fits((segment.langs[0] or "en", segment.langs[1]), langs[::-1])
        if not (forwards or backwards):
            yield segment.langs, _OTHER
        elif not (segment.source and segment.target):
            yield segment.langs, _EMPTY
        elif not segment.finished:
            yield segment.langs, _UNFINISHED
        else:
            yield (
                segment.langs,
                (segment.source, segment.target) if forwards else (segment.target, segment.source),
            )
