"""The entries in a job: those of its targets that a person has finished."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from fairseq_ape.formats.entries import EMPTY, OTHER_LANGUAGES, REJECTED, UNFINISHED, Entry, Unit
from fairseq_ape.formats.inputs import open_input
from fairseq_ape.formats.po import PoReader
from fairseq_ape.formats.segments import Repeats, Segment, Status
from fairseq_ape.formats.tmx_tags import make_seg, read_segs
from fairseq_ape.formats.xliff import XliffSegment, read_unit
from fairseq_ape.formats.xliff_states import last_change
from fairseq_ape.formats.xml_reader import Element
from fairseq_ape.text.languages import fits


class JobEntries:
    """Reads the units of one PO or XLIFF file, whichever way it runs."""

    def __init__(self, langs: tuple[str, str], all_targets: bool) -> None:
        self._langs = langs
        self._all_targets = all_targets
        self._repeats = Repeats()

    def in_po(self, path: str | Path) -> Iterator[Unit]:
        with open_input(path) as file:
            reader = PoReader(file, path)
            for segment in reader:
                yield segment.langs, self._entry(segment, reader.revised)

    def in_xliff(self, unit: Element) -> Iterator[Unit]:
        for segment in read_unit(unit, self._repeats):
            yield segment.langs, self._entry(segment, last_change(unit, segment.place.record))

    def _entry(self, segment: Segment, date: datetime | None) -> Entry | str:
        source_lang, target_lang = segment.langs
        forwards = fits(segment.langs, self._langs)
        # Only turn a file round on good evidence. gettext's sources are English unless it says otherwise.
        backwards = target_lang and fits((target_lang, source_lang or "en"), self._langs)
        if not (forwards or backwards):
            return OTHER_LANGUAGES
        if not (segment.source and segment.target):
            return EMPTY
        if segment.status is Status.REJECTED:
            return REJECTED
        if not (segment.finished or self._all_targets):
            return UNFINISHED
        entry = Entry(segment.source, segment.target, segment.context, segment.plural, date)
        if isinstance(segment, XliffSegment) and segment.tagged.codes:
            entry.details["source"] = {"seg": make_seg(segment.source, segment.tagged.codes)}
            entry.details["target"] = {"seg": make_seg(segment.target, segment.tagged.codes)}
        return entry if forwards else _turned_round(entry)


def _turned_round(entry: Entry) -> Entry:
    """Tags are numbered in the new source's order. The plural form was one of the other language."""
    if not entry.details:
        return replace(entry, source=entry.target, target=entry.source, plural=None)
    details = {"source": entry.details["target"], "target": entry.details["source"]}
    source, target = read_segs(details["source"]["seg"], details["target"]["seg"])
    return replace(entry, source=source, target=target, details=details)
