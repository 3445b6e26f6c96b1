"""Translations of a query's phrases, mined on demand from the aligned memory (after Lopez 2008)."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numba import njit

from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.suffix_array import SuffixArray, narrow
from fairseq_ape.memory.index.text import Text
from fairseq_ape.memory.index.tokens import carry_over, has_access_key, without_access_key
from fairseq_ape.memory.index.word_ids import MARKUP, NUMBER

MAX_PHRASE = 7
SAMPLE = 40  # Occurrences read of each phrase.
KEPT = (4, 4, 2, 2)  # Translations kept of each shape.
SHAPES = ((0, 0), (1, 0), (2, 0), (0, 1))  # Function words taken in on the left and on the right.

Words = tuple[str, ...]
Window = tuple[int, int]


@dataclass(slots=True)
class Phrase:
    words: Words
    chance: float  # Its share of the occurrences read.
    count: int
    same_case: int  # Occurrences whose source has the query's very spelling.
    loose: bool  # Whether it takes in a function word beside the aligned ones.
    read: int = 0  # Occurrences read of its source.


def mine(
    corpus: Corpus, index: SuffixArray, function_words: np.ndarray, words: list[str], folded: np.ndarray
) -> dict[Window, list[Phrase]]:
    """The translations of every window of the query that the memory holds, the likeliest first."""
    names, query = corpus.vocabulary.words, corpus.vocabulary.ids(words)
    rows, targets = _mine(index, corpus.source, corpus.target, function_words, query, folded)
    ids, carried, old_ids = targets.T.tolist()
    found = [names[number] for number in ids]
    if not any(map(has_access_key, words)):
        plain = {word: without_access_key(word) for word in set(found)}
        found = [plain[word] for word in found]
    for at in np.flatnonzero(targets[:, 1] >= 0).tolist():
        found[at] = carry_over(names[old_ids[at]], names[ids[at]], words[carried[at]]) or ""
    table: dict[Window, list[Phrase]] = {}
    for start, end, shape, count, same_case, read, low, high in rows.tolist():
        if "" not in (phrase := tuple(found[low:high])):
            entry = Phrase(phrase, _chance(count, read), count, same_case, shape > 0, read)
            table.setdefault((start, end), []).append(entry)
    return table


def pool(tables: Iterable[dict[Window, list[Phrase]]]) -> dict[Window, list[Phrase]]:
    """Add up what several parts of a memory hold. Of equal translations, the later part's comes first."""
    pooled: dict[Window, list[Phrase]] = {}
    for table in tables:
        for window, phrases in table.items():
            pooled[window] = _add_up(pooled[window], phrases) if window in pooled else phrases
    return pooled


def _add_up(earlier: list[Phrase], later: list[Phrase]) -> list[Phrase]:
    read = earlier[0].read + later[0].read
    totals: dict[tuple[Words, bool], Phrase] = {}
    for phrase in later + earlier:
        total = totals.setdefault(
            (phrase.words, phrase.loose), Phrase(phrase.words, 0, 0, 0, phrase.loose, read)
        )
        total.count += phrase.count
        total.same_case += phrase.same_case
        total.chance = _chance(total.count, read)
    return sorted(totals.values(), key=lambda phrase: (phrase.loose, -phrase.count))


def _chance(count: int, read: int) -> float:
    return count / (read + 0.5)


@njit(cache=True, nogil=True)
def _mine(
    index: SuffixArray,
    source: Text,
    target: Text,
    function_words: np.ndarray,
    query: np.ndarray,
    folded: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """A row for each translation, and its words: id, the query's word that it carries over, the old one."""
    rows = np.empty((len(query) * MAX_PHRASE * sum(KEPT), 8), np.int32)
    words = np.empty((len(rows) * (2 * MAX_PHRASE + 6), 3), np.int32)
    seen = np.empty((len(SHAPES), SAMPLE, 7), np.int64)  # hash, count, same case, position, entry, span
    row = used = 0
    for start in range(len(query)):
        low = high = 0
        for size in range(1, min(MAX_PHRASE, len(query) - start) + 1):
            low, high = narrow(index, low, high, size - 1, folded[start + size - 1])
            if low == high:
                break
            read = min(high - low, SAMPLE)
            sample = index.suffixes[low + np.arange(read) * (high - low) // read]
            distinct = _tally(
                source, target, index.text, function_words, query[start : start + size], sample, seen
            )
            for shape in range(len(SHAPES)):
                for _ in range(min(KEPT[shape], distinct[shape])):
                    best = seen[shape, seen[shape, : distinct[shape], 1].argmax()]
                    position, entry, length = best[3], best[4], best[6] - best[5]
                    for column, value in enumerate(
                        (start, start + size, shape, best[1], best[2], read, used)
                    ):
                        rows[row, column] = value
                    rows[row, 7] = used + length
                    for at in range(best[5], best[6]):
                        origin = source.starts[entry] + target.links[at]
                        carried = _is_carried(source.ids, index.text, origin, target.ids[at], position, size)
                        words[used, 0], words[used, 2] = target.ids[at], source.ids[origin]
                        words[used, 1] = start + origin - position if carried else -1
                        used += 1
                    row, best[1] = row + 1, 0
    return rows[:row], words[:used]


@njit(cache=True, inline="always")
def _is_carried(ids: np.ndarray, folded: np.ndarray, origin: int, word: int, start: int, size: int) -> bool:
    return start <= origin < start + size and (ids[origin] == word or NUMBER <= folded[origin] <= MARKUP)


@njit(cache=True)
def _tally(
    source: Text,
    target: Text,
    folded: np.ndarray,
    function_words: np.ndarray,
    phrase: np.ndarray,
    sample: np.ndarray,
    seen: np.ndarray,
) -> np.ndarray:
    """Count the translations of a phrase's occurrences into `seen`. Return how many each shape has."""
    size, distinct = len(phrase), np.zeros(len(SHAPES), np.int64)
    ids, links = target.ids, target.links
    for position in sample:
        entry = np.searchsorted(source.starts, position, side="right") - 1
        offset, first, last = (
            position - source.starts[entry],
            target.starts[entry],
            target.starts[entry + 1] - 1,
        )
        low, high, same_case = last, first, True
        for i in range(size):
            same_case &= source.ids[position + i] == phrase[i] or folded[position + i] <= MARKUP
            if source.links[position + i] >= 0:
                low = min(low, first + source.links[position + i])
                high = max(high, first + source.links[position + i] + 1)
        for at in range(first, last):
            if offset <= links[at] < offset + size:
                low, high = min(low, at), max(high, at + 1)
        if low >= high:
            low = high = first
        consistent = high - low <= 2 * size + 3
        for at in range(low, high):
            consistent &= links[at] < 0 or offset <= links[at] < offset + size or function_words[ids[at]]
        for shape, (left, right) in enumerate(SHAPES):
            usable = consistent and (
                shape == 0 or (low < high and first <= low - left and high + right <= last)
            )
            code = 0
            for at in range(low - left, high + right) if usable else range(0):
                usable &= low <= at < high or links[at] < 0 or function_words[ids[at]]
                origin = position - offset + links[at]
                carried = _is_carried(source.ids, folded, origin, ids[at], position, size)
                code = code * 1000003 + (position - origin - 1 if carried else ids[at])
            if usable:
                k = 0
                while k < distinct[shape] and seen[shape, k, 0] != code:
                    k += 1
                if k == distinct[shape]:
                    distinct[shape] += 1
                    for column, value in enumerate(
                        (code, 0, 0, np.int64(position), entry, low - left, high + right)
                    ):
                        seen[shape, k, column] = value
                seen[shape, k, 1] += 1
                seen[shape, k, 2] += same_case
    return distinct
