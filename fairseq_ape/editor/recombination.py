"""New hypotheses from the edits of others. A beam spends its width on few places, in all their mixtures."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rapidfuzz.distance import Indel


class _Change(NamedTuple):
    start: int
    end: int
    words: tuple[str, ...]


def neighbours(base: str, others: Iterable[str]) -> Iterator[str]:
    """`base` with each single edit that any of `others` makes to it."""
    words = base.split(" ")
    for edit in dict.fromkeys(edit for other in others for edit in _edits(words, other.split(" "))):
        edited = list(words)
        for change in reversed(edit):
            edited[change.start : change.end] = change.words
        yield " ".join(edited)


def _edits(old: list[str], new: list[str]) -> list[tuple[_Change, ...]]:
    """The stretches that differ. Those between which a word moves make one edit."""
    edits: list[list[_Change]] = []
    start = first = 0

    def moves(origin: _Change, goal: _Change) -> bool:
        return not set(old[origin.start : origin.end]).isdisjoint(goal.words)

    for same in Indel.opcodes(old, new).as_matching_blocks():
        if same.a > start or same.b > first:
            change = _Change(start, same.a, tuple(new[first : same.b]))
            linked = (
                edit for edit in edits if any(moves(change, part) or moves(part, change) for part in edit)
            )
            if partner := next(linked, None):
                partner.append(change)
            else:
                edits.append([change])
        start, first = same.a + same.size, same.b + same.size
    return list(map(tuple, edits))
