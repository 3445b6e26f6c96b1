"""Where one part of a memory has a word, on either side of its entries."""

from collections.abc import Callable, Hashable, Sequence

import numpy as np
from numba import njit

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.suffix_array import DEPTH, SuffixArray, narrow
from fairseq_ape.memory.index.text import Text
from fairseq_ape.memory.index.tokens import fold
from fairseq_ape.memory.index.word_ids import MARKUP

SOURCE, TARGET = range(2)
SAMPLE = 100  # Occurrences read of each word.
CACHED_WORDS = 50_000


def kept_with[Derived](part: Statistics, make: Callable[..., Derived], *arguments: Hashable) -> Derived:
    """`make(part, *arguments)`, made once and kept for as long as that part of the index lives."""
    key = make, *arguments
    if key not in part.derived:
        part.derived[key] = make(part, *arguments)
    return part.derived[key]


class Concordance:
    """Words are looked up in their folded form."""

    def __init__(self, part: Statistics) -> None:
        self.vocabulary = part.corpus.vocabulary
        self.texts = part.corpus.source, part.corpus.target
        self._indexes = part.sources, part.targets

    def id(self, word: str) -> int:
        return self.vocabulary.id(fold(word))

    def count(self, word: str, side: int) -> int:
        first, number = self._indexes[side].first, self.id(word)
        return int(first[number + 1] - first[number])

    def positions(self, word: str, side: int) -> np.ndarray:
        """A sample of the word's occurrences, at evenly spread places."""
        index, number = self._indexes[side], self.id(word)
        occurrences = index.suffixes[index.first[number] : index.first[number + 1]]
        size = min(len(occurrences), SAMPLE)
        return occurrences[np.arange(size) * len(occurrences) // max(size, 1)]

    def entries(self, word: str, side: int) -> np.ndarray:
        """The entry of each of those occurrences."""
        return np.searchsorted(self.texts[side].starts, self.positions(word, side), side="right") - 1

    def words(self, entry: int, side: int) -> list[str]:
        numbers = self._indexes[side].text[self.texts[side].span(entry)]
        return [self.vocabulary.words[number] for number in numbers.tolist()]

    def has_phrase(self, words: Sequence[str], side: int) -> bool:
        numbers = self.vocabulary.ids(map(fold, words))
        return len(words) <= DEPTH and _has_phrase(self._indexes[side], numbers)

    def count_marked(self, entries: np.ndarray, side: int, marks: np.ndarray) -> np.ndarray:
        """How many of the marked words each entry has."""
        return _count_marked(self.texts[side], self._indexes[side].text, entries, marks)

    def commonest(self, side: int, size: int, min_count: int = 1) -> list[int]:
        counts = np.diff(self._indexes[side].first)
        counts[: MARKUP + 1] = 0
        common = np.flatnonzero(counts >= min_count)
        return common[np.argsort(-counts[common], kind="stable")[:size]].tolist()


@njit(cache=True, nogil=True)
def _has_phrase(index: SuffixArray, words: np.ndarray) -> bool:
    low = high = 0
    for depth, word in enumerate(words):
        low, high = narrow(index, low, high, depth, word)
    return low < high


@njit(cache=True, nogil=True)
def _count_marked(text: Text, folded: np.ndarray, entries: np.ndarray, marks: np.ndarray) -> np.ndarray:
    counts = np.zeros(len(entries), np.int64)
    for row, entry in enumerate(entries):
        for word in folded[text.starts[entry] : text.starts[entry + 1] - 1]:
            counts[row] += marks[word]
    return counts
