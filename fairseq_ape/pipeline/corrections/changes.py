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

    def touches(self, other: Change) -> bool:
        return self.start <= other.end and other.start <= self.end


def words_of(text: str) -> Words:
    return (EDGE, *_WORD.findall(f" {text.strip()}"), EDGE)


def text_of(words: Words) -> str:
    return "".join(words[1:-1]).strip()


def changes_between(old: Words, new: Words) -> list[Change]:
    return [
        Change(gap.old_start, gap.old_end, new[gap.new_start : gap.new_end]) for gap in differences(old, new)
    ]


def joined(words: Words, changes: Iterable[Change]) -> list[Change]:
    """Changes that are one word apart as one, since they often agree with each other."""
    runs: list[Change] = []
    for change in changes:
        if runs and change.start - runs[-1].end == 1:
            first = runs.pop()
            change = Change(first.start, change.end, (*first.new, words[first.end], *change.new))
        runs.append(change)
    return runs


def changed(words: Words, changes: Iterable[Change]) -> Words:
    """The changes must not overlap."""
    for start, end, new in sorted(changes, reverse=True):
        words = words[:start] + new + words[end:]
    return words
