"""Changes of a few words: finding them in a post-edit, and making them."""

from collections.abc import Iterable
from typing import NamedTuple

import regex

from fairseq_ape.text.diff import differences
from fairseq_ape.text.scripts import SPACED_WORD

EDGE = "\0"  # The start and the end of a segment.

Words = tuple[str, ...]

_WORD = regex.compile(rf"\s*(?:{SPACED_WORD}|\S)")  # With the space before it, which is corrected too.


class Change(NamedTuple):
    """The words `start:end` become `new`."""

    start: int
    end: int
    new: Words

    def touches(self, other: "Change") -> bool:
        return self.start <= other.end and other.start <= self.end


def words_of(text: str) -> Words:
    return (EDGE, *_WORD.findall(f" {text.strip()}"), EDGE)


def text_of(words: Words) -> str:
    return "".join(words[1:-1]).strip()


def changes_between(old: Words, new: Words) -> list[Change]:
    """Changes one word apart are one, as they often agree with each other."""
    changes: list[Change] = []
    new_start = 0
    for gap in differences(old, new):
        if changes and gap.old_start - changes[-1].end <= 1:
            start = changes.pop().start
        else:
            start, new_start = gap.old_start, gap.new_start
        changes.append(Change(start, gap.old_end, new[new_start : gap.new_end]))
    return changes


def changed(words: Words, changes: Iterable[Change]) -> Words:
    """The changes must not overlap."""
    for start, end, new in sorted(changes, reverse=True):
        words = words[:start] + new + words[end:]
    return words
