"""The words in which two texts differ."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex
from rapidfuzz.distance import Indel

from fairseq_ape.text.scanner import scan
from fairseq_ape.text.scripts import SPACED_WORD

_TOKEN = regex.compile(rf"(?!\p{{M}}){SPACED_WORD}|\s+|\X")
_WORD = regex.compile(r"\S+\s*|\s+")


@dataclass(frozen=True, slots=True)
class Gap:
    """The old words `old_start:old_end` became the new words `new_start:new_end`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int

    @property
    def old_size(self) -> int:
        return self.old_end - self.old_start

    @property
    def new_size(self) -> int:
        return self.new_end - self.new_start


def shared_words(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The old and the new position of each word of a longest common subsequence."""
    for block in Indel.opcodes(*numbered(old, new)).as_matching_blocks():
        yield from ((block.a + offset, block.b + offset) for offset in range(block.size))


def differences(old: Sequence[str], new: Sequence[str]) -> list[Gap]:
    """What lies between the shared words."""
    anchors = [(-1, -1), *shared_words(old, new), (len(old), len(new))]
    gaps = (Gap(i + 1, next_i, j + 1, next_j) for (i, j), (next_i, next_j) in itertools.pairwise(anchors))
    return [gap for gap in gaps if gap.old_size or gap.new_size]


def numbered(*texts: Sequence[str]) -> list[list[int]]:
    """Words as small numbers, since rapidfuzz compares strings in a list by their hashes."""
    numbers: dict[str, int] = {}
    return [[numbers.setdefault(word, len(numbers)) for word in text] for text in texts]


def word_diff(before: str, after: str) -> list[str | tuple[str, str]]:
    """Shared text, and (old, new) pairs between. Either side joins up to its text exactly."""
    old, new = _WORD.findall(before), _WORD.findall(after)
    parts: list[str | tuple[str, str]] = []
    old_start = new_start = 0
    for i, j in shared_words([word.strip() for word in old], [word.strip() for word in new]):
        parts += _trim("".join(old[old_start:i]), "".join(new[new_start:j]))
        parts += [old[i]] if old[i] == new[j] else _trim(old[i], new[j])  # Their spacing may differ.
        old_start, new_start = i + 1, j + 1
    parts += _trim("".join(old[old_start:]), "".join(new[new_start:]))
    joined: list[str | tuple[str, str]] = []
    for shared, group in itertools.groupby(filter(any, parts), lambda part: isinstance(part, str)):
        run: list = list(group)
        joined.append("".join(run) if shared else ("".join(a for a, _ in run), "".join(b for _, b in run)))
    return joined


def marked_diff(before: str, after: str) -> str:
    """The change as one text, with `[-old-]{+new+}` in each place where they differ."""
    pieces = []
    for part in word_diff(before, after):
        if isinstance(part, str):
            pieces.append(part)
            continue
        old, new = part
        pieces += [old and f"[-{old}-]", new and f"{{+{new}+}}"]
    return "".join(pieces)


def _trim(before: str, after: str) -> list[str | tuple[str, str]]:
    """Leave shared spaces and punctuation at the ends out of a change."""
    if not before or not after:
        return [(before, after)]
    old, new = _tokens(before), _tokens(after)
    head = tail = 0
    while head < min(len(old), len(new)) and old[head] == new[head]:
        head += 1
    while head + tail < min(len(old), len(new)) and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    change = "".join(old[head : len(old) - tail]), "".join(new[head : len(new) - tail])
    return ["".join(old[:head]), change, "".join(old[len(old) - tail :])]


def _tokens(text: str) -> list[str]:
    """Words, spaces and other characters as a reader sees them. A tag or a placeholder is never cut."""
    tokens = []
    position = 0
    for span in scan(text):
        tokens += [*_TOKEN.findall(text[position : span.start]), span.text]
        position = span.end
    return tokens + _TOKEN.findall(text[position:])
