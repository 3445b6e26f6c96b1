"""Our notes to the translator, as one line each, whether they stand in a PO comment or an XLIFF note."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from fairseq_ape.text.diff import marked_diff

TOOL = "fairseq-ape"

WARNING = "warning"
# Where several segments share one review mark, these say what each of them is.
MACHINE = "machine translation"
CONFIRMED = "translated"
DRAFT = "draft"
STAND_IN = "not translated"

_NOTE = re.compile(r"([^(:]*?)(?: \(([a-z]+ \d+)\))?(?:: (.*))?", re.DOTALL)
# What would end a comment or cannot stand in XML. gettext joins a line that ends in a backslash to the next.
_UNSAFE = re.compile(r"[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]|\\\Z")


class Note(NamedTuple):
    """A line such as `warning (form 1): The number differs.` Its `part` is empty if a unit has only one."""

    topic: str
    part: str = ""
    text: str = ""

    def __str__(self) -> str:
        return self.topic + (self.part and f" ({self.part})") + (self.text and f": {self.text}")

    @property
    def is_score(self) -> bool:
        return self.topic.endswith("% match")


def parse_note(line: str) -> Note:
    found = _NOTE.fullmatch(line.strip())
    return Note(*found.groups("")) if found else Note(line.strip())


def match_notes(part: str, source: str, text: str, percent: int, match: tuple[str, str] | None) -> list[Note]:
    """The score of the draft `text`, and its match wherever that differs from the segment."""
    notes = [Note(f"{percent}% match", part)]
    if match and match[0] != source:
        notes.append(Note("matched source", part, _one_line(marked_diff(match[0], source))))
    if match and match[1] != text:
        notes.append(Note("matched target", part, _one_line(match[1])))
    return notes


def warning_notes(part: str, warnings: Iterable[str]) -> list[Note]:
    return [Note(WARNING, part, _one_line(warning)) for warning in dict.fromkeys(warnings)]


def _one_line(text: str) -> str:
    def spell(unsafe: re.Match[str]) -> str:
        return "\\x5c" if unsafe[0] == "\\" else unsafe[0].encode("unicode_escape").decode()

    return _UNSAFE.sub(spell, text.strip())
