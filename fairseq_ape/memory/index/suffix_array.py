"""A suffix array over folded words: it finds and counts any n-gram, with no table of n-grams."""

from typing import NamedTuple

import numpy as np
from numba import njit

DEPTH = 8  # Suffixes are sorted by this many words.


class SuffixArray(NamedTuple):
    text: np.ndarray
    suffixes: np.ndarray
    first: np.ndarray  # The suffixes that start with word w are suffixes[first[w] : first[w + 1]].

    @classmethod
    def of(cls, text: np.ndarray, suffixes: np.ndarray, vocabulary_size: int) -> SuffixArray:
        counts = np.bincount(text[suffixes], minlength=vocabulary_size)
        return cls(text, suffixes, np.append(0, np.cumsum(counts)))


def sort_suffixes(text: np.ndarray) -> np.ndarray:
    """Prefix doubling, with two passes of a counting sort for each doubling."""
    ranks, width = text + 1, 1
    order = np.arange(len(text), dtype=np.int32)
    while width < DEPTH:
        following = np.append(ranks[width:], np.zeros(min(width, len(text)), np.int32))
        order = _sort_by(_sort_by(np.arange(len(text), dtype=np.int32), following), ranks)
        differs = (np.diff(ranks[order], prepend=0) != 0) | (np.diff(following[order], prepend=0) != 0)
        ranks[order] = np.cumsum(differs, dtype=np.int32)
        width *= 2
    return order


@njit(cache=True)
def _sort_by(positions: np.ndarray, keys: np.ndarray) -> np.ndarray:
    free = np.zeros(keys.max() + 2, np.int32)
    for key in keys:
        free[key + 1] += 1
    for key in range(1, len(free)):
        free[key] += free[key - 1]
    result = np.empty_like(positions)
    for position in positions:
        result[free[keys[position]]] = position
        free[keys[position]] += 1
    return result


@njit(cache=True, inline="always")
def narrow(index: SuffixArray, low: int, high: int, depth: int, word: int) -> tuple[int, int]:
    """Of the suffixes from `low` to `high`, which agree in `depth` words, those that go on with `word`."""
    if depth == 0:
        return index.first[word], index.first[word + 1]
    low = _bisect(index.text, index.suffixes, low, high, depth, word)
    return low, _bisect(index.text, index.suffixes, low, high, depth, word + 1)


@njit(cache=True, inline="always")
def _bisect(text: np.ndarray, suffixes: np.ndarray, low: int, high: int, depth: int, word: int) -> int:
    while low < high:
        middle = (low + high) // 2
        position = suffixes[middle] + depth
        if position >= len(text) or text[position] < word:
            low = middle + 1
        else:
            high = middle
    return low
