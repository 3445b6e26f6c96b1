"""Segments as arrays of word hashes, which is how the compiled metrics read them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numba import njit

from fairseq_ape.errors import InputError

MAX_WORDS = 5000  # Alignment is quadratic in a segment's length.

_IS_SPACE = np.array([chr(point).isspace() for point in range(0x3001)])  # Where str.split splits.


class SegmentTooLong(InputError):
    """`index` is the segment's place in its batch, for callers that can name a file and line."""

    def __init__(self, index: int = 0) -> None:
        super().__init__(f"a segment has more than {MAX_WORDS:,} words. Split it into sentences")
        self.index = index


@dataclass(frozen=True, slots=True)
class Words:
    """Segment `i` is `hashes[begin[i]:end[i]]`."""

    hashes: np.ndarray
    begin: np.ndarray
    end: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str]) -> Words:
        ends = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum()
        hashes, bounds = _hash_segments(code_points("".join(texts)), ends)
        words = cls(hashes, bounds[:-1], bounds[1:])
        if words.lengths.max(initial=0) > MAX_WORDS:
            raise SegmentTooLong(int(np.argmax(words.lengths > MAX_WORDS)))
        return words

    @property
    def lengths(self) -> np.ndarray:
        return self.end - self.begin

    @property
    def arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.hashes, self.begin, self.end

    def take(self, rows: np.ndarray) -> Words:
        """The given segments, without a copy of their words: one reference can face many hypotheses."""
        return Words(self.hashes, self.begin[rows], self.end[rows])


def code_points(text: str) -> bytes:
    """The text as 32-bit numbers, after a byte-order mark."""
    return text.encode("utf-32", "surrogatepass")


@njit(inline="always")
def segment(arrays: tuple, row: int) -> np.ndarray:
    """The words of one segment, from `Words.arrays`."""
    hashes, begin, end = arrays
    return hashes[begin[row] : end[row]]


@njit(cache=True, nogil=True)
def hash_words(points: np.ndarray, hashes: np.ndarray) -> int:
    """Write a 64-bit hash for each word to `hashes`, and return how many."""
    count = 0
    state = np.uint64(0)
    inside = False
    for point in points:
        if point < len(_IS_SPACE) and _IS_SPACE[point]:
            count += inside
            state = np.uint64(0)
            inside = False
        else:
            state = (state + np.uint64(point) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
            state ^= state >> np.uint64(29)
            hashes[count] = state
            inside = True
    return count + inside


@njit(cache=True, nogil=True)
def _hash_segments(text: bytes, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    points = np.frombuffer(text, np.uint32)[1:]  # The first is the byte-order mark.
    hashes = np.empty(len(points) // 2 + len(ends), np.uint64)
    bounds = np.zeros(len(ends) + 1, np.int64)
    start = 0
    for row, end in enumerate(ends):
        bounds[row + 1] = bounds[row] + hash_words(points[start:end], hashes[bounds[row] :])
        start = end
    return hashes[: bounds[-1]], bounds
