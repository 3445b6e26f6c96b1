"""What the segments of XLIFF and PO have in common: a source, a target, and whose text that is."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto

from fairseq_ape.formats import notes
from fairseq_ape.formats.notes import Note
from fairseq_ape.text.syntax import same_markup, survives

BLANK = " \t\r\n"

_TO_DO = r"(?:NAB: )?(?:TODO|TBD|FIXME|MISSING|NOT[ _]TRANSLATED|UNTRANSLATED|NO_TRANS)"
_STUB_MARK = re.compile(rf"__|\[{_TO_DO}\] ?|{_TO_DO}(?:: ?|_)")


class Status(Enum):
    """What the file says about a target."""

    EMPTY = auto()  # or text that only stands in: a copy of the source, a stub, another source's translation
    MACHINE = auto()  # MT that awaits review
    UNMARKED = auto()  # a translation of unknown origin
    DRAFT = auto()  # a match from a memory, or a person's unfinished work
    CONFIRMED = auto()
    REJECTED = auto()  # by a reviewer


@dataclass(frozen=True, eq=False, slots=True)
class Segment:
    """A source and its target. Inline tags are tokens such as `<g1>`, `</g1>` and `<x2/>`."""

    padded_source: str
    padded_target: str
    status: Status
    locked: bool  # or approved, rejected, or not to be translated
    key: tuple[str, ...]  # finds the segment in a later version of the file
    langs: tuple[str | None, str | None]
    _: KW_ONLY
    context: str | None = None  # msgctxt, or the name of a unit
    plural: int | None = None  # the index of a plural form
    dialect: str | None = None  # of the placeholders: a PO format flag without "-format"
    max_width: int | None = None  # in characters
    part: str = ""  # such as "form 1" or "sentence 2", where an entry or a unit has several segments
    notes: tuple[Note, ...] = ()  # ours, from an earlier run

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
        before = old[: len(old) - len(old.lstrip(BLANK))]
        after = old[len(old.rstrip(BLANK)) :]
        return before + text + after

    def accepts(self, text: str, exact: bool = False) -> bool:
        """Whether `text` has the tags and placeholders that this target needs.

        `exact` says that a person wrote it for this source. Then it need only leave the file sound.
        """
        if exact or same_markup(self.source, text, self.dialect):
            return True
        return bool(self.target) and survives(self.source, self.target, text)


class Repeats:
    """Tells apart a file's segments that have the same source and context, since their targets may differ."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()

    def context(
        self, context: str | None, source: str, plural: int | None = None, id_: str = ""
    ) -> str | None:
        """`context` the first time, and then with the number of the occurrence, as in `menu#2`."""
        key = hash((context, source.strip(BLANK), plural))
        self._counts[key] += 1
        return context if self._counts[key] == 1 else f"{context or id_}#{self._counts[key]}"


def is_stub(target: str, *originals: str) -> bool:
    """Whether a tool made `target` by marking the source or the key as untranslated, as in `__Save`."""
    mark = _STUB_MARK.match(target)
    if not mark or target in originals:
        return False
    rest = target[mark.end() :]
    return rest in originals if rest else target.startswith("[")


def noted_status(own_notes: Iterable[Note], otherwise: Status) -> Status:
    """What our notes say of a segment that awaits review."""
    for note in own_notes:
        if note.topic == notes.MACHINE:
            return Status.MACHINE
        if note.topic == notes.CONFIRMED:
            return Status.CONFIRMED
        if note.topic != notes.WARNING:
            return Status.DRAFT
    return otherwise
