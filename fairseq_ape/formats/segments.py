"""What XLIFF and PO have in common: segments with a status, and a job that is written back."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Generic, TypeVar

from fairseq_ape.errors import InputError
from fairseq_ape.formats.output import open_output
from fairseq_ape.text.languages import fits, name_pair
from fairseq_ape.text.syntax import same_markup, survives

MAX_JOB_BYTES = 500 * 2**20
BLANK = " \t\r\n"
TOOL = "fairseq-ape"


class Status(Enum):
    """What the file says about a target."""

    EMPTY = auto()  # or a copy of the source that stands in for a translation
    MACHINE = auto()  # MT that awaits review
    UNMARKED = auto()  # a translation of unknown origin
    DRAFT = auto()  # a match from a memory, or a person's unfinished work
    CONFIRMED = auto()


@dataclass(frozen=True, eq=False, slots=True)
class Segment:
    """A source and its target. Inline tags are tokens such as `<g1>`, `</g1>` and `<x2/>`."""

    padded_source: str
    padded_target: str
    status: Status
    locked: bool  # or approved, or not to be translated
    key: tuple[str, ...]  # finds the segment in a later version of the file
    langs: tuple[str | None, str | None]

    @property
    def source(self) -> str:
        return self.padded_source.strip(BLANK)

    @property
    def target(self) -> str:
        return "" if self.status is Status.EMPTY else self.padded_target.strip(BLANK)

    @property
    def may_be_mt(self) -> bool:
        return self.status in (Status.MACHINE, Status.UNMARKED)

    @property
    def finished(self) -> bool:
        return self.status in (Status.CONFIRMED, Status.UNMARKED)

    def pad(self, text: str) -> str:
        """`text` with the white space that surrounds the target or, if that is empty, the source."""
        old = self.padded_target if self.target else self.padded_source
        return old[: len(old) - len(old.lstrip(BLANK))] + text + old[len(old.rstrip(BLANK)) :]

    def accepts(self, text: str) -> bool:
        """Whether `text` has the tags and placeholders that this target needs."""
        return same_markup(self.source, text) or bool(
            self.target and survives(self.source, self.target, text)
        )


@dataclass(frozen=True, slots=True)
class Change:
    text: str
    percent: int | None  # of the match; None for MT


S = TypeVar("S", bound=Segment)


class Job(ABC, Generic[S]):
    """A bilingual file whose targets can be replaced. All else in it is kept byte for byte.

    `segments` holds those that may be changed: the empty ones, and MT. `withheld` counts the translations
    left out as a person's work or a match. `langs` holds None for a language that the file does not state.
    """

    def __init__(self, path: str | Path, all_targets: bool = False) -> None:
        self.path = path
        with Path(path).open("rb") as stream:
            if Path(path).stat().st_size > MAX_JOB_BYTES:
                raise InputError(f"{path}: a job can have at most {MAX_JOB_BYTES >> 20} MB. Split it")
            self._original = stream.read()
        found = list(self._read())
        pairs = list(dict.fromkeys(segment.langs for segment in found)) or [(None, None)]
        # One model or memory serves one pair, so it would write the wrong language into the others.
        if len(targets := {langs[1].lower(): langs for langs in pairs if langs[1]}) > 1:
            names = ", ".join(map(name_pair, targets.values()))
            raise InputError(f"{path}: holds several language pairs ({names}). Export a job for each")
        self.langs = next(iter(targets.values()), pairs[0])
        unlocked = [segment for segment in found if segment.source and not segment.locked]
        self.segments = [each for each in unlocked if all_targets or each.may_be_mt or not each.target]
        self.withheld = len(unlocked) - len(self.segments)
        self._changes: dict[S, Change] = {}

    def expect(self, langs: tuple[str, str]) -> None:
        """Refuse a job in other languages than those of the memory that is to fill it."""
        if not fits(self.langs, langs):
            raise InputError(f"{self.path}: the job is {name_pair(self.langs)}, not {name_pair(langs)}")
        self.langs = (self.langs[0] or langs[0], self.langs[1] or langs[1])

    def update(self, segment: S, text: str, match_score: float | None = None) -> bool:
        """Set a target and mark it for review: as a match with a score from 0 to 100, or else as MT.

        Returns False, and changes nothing, if `text` is empty or its tags or placeholders would break.
        """
        if not (text := text.strip(BLANK)) or not segment.accepts(text):
            return False
        if text == segment.target:
            self._changes.pop(segment, None)
        else:
            percent = None if match_score is None else int(round(match_score, 6))  # 99.9 is no exact match
            self._changes[segment] = Change(segment.pad(text), percent)
        return True

    def save(self, path: str | Path | None) -> None:
        """Write the job, whole or not at all. `None` is standard output."""
        data = self._render(self._changes) if self._changes else self._original
        with open_output(path) as stream:
            stream.write(data)

    @abstractmethod
    def _read(self) -> Iterable[S]: ...

    @abstractmethod
    def _render(self, changes: dict[S, Change]) -> bytes: ...
