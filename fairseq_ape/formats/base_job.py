"""A job that is open for changes, whatever its format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats import notes
from fairseq_ape.formats.inputs import open_input
from fairseq_ape.formats.notes import Note, match_notes, warning_notes
from fairseq_ape.formats.output import open_output
from fairseq_ape.formats.segments import BLANK, Segment, Status
from fairseq_ape.text.languages import fits, name_pair

MAX_JOB_BYTES = 500 * 2**20
MAX_SEGMENTS = 1_000_000  # that may be changed

_ORIGINS = {
    Status.MACHINE: notes.MACHINE,
    Status.CONFIRMED: notes.CONFIRMED,
    Status.UNMARKED: notes.CONFIRMED,
}


@dataclass(frozen=True, slots=True)
class Change:
    text: str | None  # None leaves the target as it is
    warnings: tuple[str, ...] = ()
    percent: int | None = None  # of the match; None for MT
    match: tuple[str, str] | None = None
    status: Status = Status.MACHINE  # DRAFT or CONFIRMED for a translator's own text

    @property
    def confirmed(self) -> bool:
        return self.status is Status.CONFIRMED


class Job[S: Segment](ABC):
    """A bilingual file whose targets can be replaced. All else in it is kept byte for byte.

    `segments` holds those that may be changed: the empty ones, and MT. `withheld` counts the translations
    left out as a person's work or a match. `langs` holds None for a language that the file does not state.
    No parsed form of the file is kept, which would be many times its size: saving reads its bytes again.
    """

    def __init__(self, path: str | Path, all_targets: bool = False) -> None:
        self.path = path
        self.segments: list[S] = []
        self.withheld = 0
        self._original = _read_bytes(path)
        self._units: dict[S, int] = {}  # the number of each segment's entry or unit
        self._changes: dict[S, Change] = {}
        pairs = {}
        for unit, segment in self._read():
            pairs[segment.langs] = True
            if segment.source and not segment.locked:
                self._offer(unit, segment, all_targets)
        self.langs = _only_pair(list(pairs), path)

    def expect(self, langs: tuple[str, str]) -> None:
        """Refuse a job in other languages than those of the memory that is to fill it."""
        if not fits(self.langs, langs):
            raise InputError(f"{self.path}: the job is {name_pair(self.langs)}, not {name_pair(langs)}")
        self.langs = (self.langs[0] or langs[0], self.langs[1] or langs[1])

    def update(
        self,
        segment: S,
        text: str,
        match_score: float | None = None,
        *,
        match: tuple[str, str] | None = None,
        warnings: Sequence[str] = (),
        exact: bool = False,
    ) -> bool:
        """Set a target and mark it for review: as a match with a score from 0 to 100, or else as MT.

        `match` is the source and the target of the matched entry. `exact` says that a person wrote this
        very text for this source, so that only what would corrupt the file can refuse it.
        Returns False, and changes nothing, if `text` is empty or its tags or placeholders would break.
        """
        text = text.strip(BLANK)
        if text and text == segment.target:
            self.warn(segment, warnings)
            return True
        if not text or not segment.accepts(text, exact):
            return False
        percent = None if match_score is None else int(round(match_score, 6))  # 99.9 is no exact match
        self._changes[segment] = Change(segment.pad(text), tuple(warnings), percent, match)
        return True

    def enter(self, segment: S, text: str, confirmed: bool) -> bool:
        """Set a translator's own text, as translated or as a draft. False if it would corrupt the file."""
        text = text.strip(BLANK)
        if not text or not segment.accepts(text, exact=True):
            return False
        self._changes[segment] = Change(
            segment.pad(text), status=Status.CONFIRMED if confirmed else Status.DRAFT
        )
        return True

    def warn(self, segment: S, warnings: Sequence[str]) -> None:
        """Leave a target as the file has it, with these warnings in place of our earlier ones."""
        change = Change(None, tuple(warnings))
        if _notes_after(segment, change) == list(segment.notes):
            self._changes.pop(segment, None)
        else:
            self._changes[segment] = change

    def save(self, path: str | Path | None) -> None:
        """Write the job, whole or not at all. `None` is standard output."""
        with open_output(path) as stream:
            stream.writelines(self._render() if self._changes else [self._original])

    def _offer(self, unit: int, segment: S, all_targets: bool) -> None:
        if segment.target and not (segment.may_be_mt or all_targets):
            self.withheld += 1
            return
        if len(self.segments) == MAX_SEGMENTS:
            raise InputError(f"{self.path}: a job can have at most {MAX_SEGMENTS:,} segments to do. Split it")
        self.segments.append(segment)
        self._units[segment] = unit
        if not segment.target and any(note.is_score for note in segment.notes):
            self.warn(segment, ())  # The draft that these notes describe is gone.

    def _changed_units(self) -> Iterator[dict[str, Change]]:
        """For each entry or unit up to the last that is offered, the changes to its parts."""
        number = 0
        changes: dict[str, Change] = {}
        for segment, unit in self._units.items():
            while number < unit:
                yield changes
                number += 1
                changes = {}
            if segment in self._changes:
                changes[segment.part] = self._changes[segment]
        yield changes

    @abstractmethod
    def _read(self) -> Iterable[tuple[int, S]]:
        """Every segment, after the number of its entry or unit."""

    @abstractmethod
    def _render(self) -> Iterator[bytes]:
        """The changed file, piece by piece."""


def is_finished(segments: Iterable[Segment], changes: Mapping[str, Change]) -> bool:
    """Whether no part of an entry or a unit awaits review, once the `changes` are made."""
    written = {part: change for part, change in changes.items() if change.text}
    return all(written[each.part].confirmed if each.part in written else each.finished for each in segments)


def revised_notes(
    segments: Sequence[Segment], changes: Mapping[str, Change], shared_mark: bool
) -> list[Note]:
    """All our notes on an entry or a unit, once the `changes` to its parts are made.

    With a `shared_mark`, a new draft puts all the parts up for review, so each keeps its origin in a note.
    """
    is_written = any(change.text for change in changes.values())
    if is_written and is_finished(segments, changes):
        return []
    marked = shared_mark and is_written
    revised = []
    for segment in segments:
        change = changes.get(segment.part)
        own = _notes_after(segment, change) if change else list(segment.notes)
        if marked and segment.part and not (change and change.text and change.percent is not None):
            own = _with_origin(own, change.status if change and change.text else segment.status, segment.part)
        revised += own
    return revised


def _with_origin(own: list[Note], status: Status, part: str) -> list[Note]:
    if status is Status.EMPTY or (status is Status.DRAFT and any(note.is_score for note in own)):
        return own
    origin = Note(_ORIGINS.get(status, notes.DRAFT), part)
    return [origin, *(note for note in own if note.topic == notes.WARNING)]


def _notes_after(segment: Segment, change: Change) -> list[Note]:
    if change.text is None and segment.target:
        origin = [note for note in segment.notes if note.topic != notes.WARNING]
    elif change.text is None:
        origin = [note for note in segment.notes if note.topic == notes.STAND_IN]
    elif change.percent is None:
        origin = [Note(notes.DRAFT, segment.part)] if change.status is Status.DRAFT else []
    else:
        text = change.text.strip(BLANK)
        origin = match_notes(segment.part, segment.source, text, change.percent, change.match)
    return origin + warning_notes(segment.part, change.warnings)


def _read_bytes(path: str | Path) -> bytes:
    too_large = InputError(f"{path}: a job can have at most {MAX_JOB_BYTES >> 20} MB. Split it")
    if Path(path).stat().st_size > MAX_JOB_BYTES:
        raise too_large
    data = BytesIO()
    with open_input(path) as stream:
        while chunk := stream.read(2**20):
            data.write(chunk)
            if data.tell() > MAX_JOB_BYTES:
                raise too_large
    return data.getvalue()


def _only_pair(pairs: list[tuple[str | None, str | None]], path: str | Path) -> tuple[str | None, str | None]:
    """One model or memory serves one pair, so it would write the wrong language into the others."""
    by_target = {langs[1].lower(): langs for langs in pairs if langs[1]}
    if len(by_target) > 1:
        names = ", ".join(map(name_pair, by_target.values()))
        raise InputError(f"{path}: holds several language pairs ({names}). Export a job for each")
    return [*by_target.values(), *pairs, (None, None)][0]
