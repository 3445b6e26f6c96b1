"""Choose some of a memory's records, to look at them or to remove them."""

import html
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from pathlib import Path
from unicodedata import normalize

from fairseq_ape.formats.entries import Entry
from fairseq_ape.memory.build import index_afresh
from fairseq_ape.memory.journal import revise
from fairseq_ape.memory.records import Record
from fairseq_ape.memory.store import Store
from fairseq_ape.progress import Progress
from fairseq_ape.text.masking import plain_pair

NO_ORIGIN = "(none)"


@dataclass(frozen=True)
class Selection:
    """A record must meet every condition that is set. One with no date is neither before nor since any."""

    origin: str | None = None  # a name, a file's name, a folder above the file, or a pattern with * and ?
    before: datetime | None = None
    since: datetime | None = None
    source: str | None = None  # the whole of it
    target: str | None = None
    containing: str | None = None  # in any case
    side: str | None = (
        None  # "source", "target" or "both". Else `containing` may stand in the MT or a note too.
    )

    def of(self, store: Store) -> Iterator[Record]:
        with Progress("Searching", store.last_record()) as progress:
            yield from (record for record in progress.track(store.records()) if self._admits(record.entry))

    def _admits(self, entry: Entry) -> bool:
        return (
            (self.origin is None or _is_from(entry.origin or NO_ORIGIN, self.origin))
            and (self.before is None or (entry.date is not None and entry.date < self.before))
            and (self.since is None or (entry.date is not None and entry.date >= self.since))
            and (self.source is None or normalize("NFC", entry.source) == normalize("NFC", self.source))
            and (self.target is None or normalize("NFC", entry.target) == normalize("NFC", self.target))
            and (self.containing is None or _fold(self.containing) in _fold(self._searched_text(entry)))
        )

    def _searched_text(self, entry: Entry) -> str:
        plain_source, plain_target = plain_pair(entry.source, entry.target)
        texts: list[str | None] = []
        if self.side != "target":
            texts += entry.source, plain_source
        if self.side != "source":
            texts += entry.target, plain_target
        if self.side is None:
            texts += entry.mt, entry.context, *_texts_in(entry.details)
        return "\0".join(filter(None, texts))


def remove(path: str | Path, selection: Selection) -> int:
    """Erase the selected records and all that was derived from them, and return how many they were."""
    with revise(path) as draft:
        numbers = [record.number for record in selection.of(draft)]
        if numbers:
            with draft.database.transaction():
                draft.delete(numbers)
            index_afresh(draft)
            draft.database.connection.execute("VACUUM")  # Deleted text stays in a file's free space.
    return len(numbers)


def _is_from(origin: str, wanted: str) -> bool:
    return f"/{wanted.removeprefix('./').strip('/')}/" in f"/{origin}/" or fnmatchcase(origin, wanted)


def _texts_in(details: object) -> Iterator[str]:
    """The values of attributes, and the markup of notes, properties and tags."""
    if isinstance(details, dict | list):
        for value in details.values() if isinstance(details, dict) else details:
            yield from _texts_in(value)
    else:
        yield html.unescape(str(details))


def _fold(text: str) -> str:
    return " ".join(normalize("NFC", text).casefold().split())
