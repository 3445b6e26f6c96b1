"""Exact search by the fuzzy-match score (the paper's equation 1), through an inverted index."""

from typing import NamedTuple

import numpy as np
from numba import njit

from fairseq_ape.memory.index.text import Text

_ONE = np.uint64(1)
_BAG = 1024


class MatchIndex(NamedTuple):
    postings: np.ndarray  # The entries that hold word w are postings[first[w] : first[w + 1]], in order.
    first: np.ndarray
    signatures: np.ndarray  # For each entry, 56 bits that its words hash to, above its length up to 255.

    @classmethod
    def build(cls, source: Text, vocabulary_size: int) -> MatchIndex:
        return cls(*_invert(source.ids, source.starts, vocabulary_size))

    def search(
        self,
        source: Text,
        query: np.ndarray,
        threshold: float,
        k: int = 1,
        skip_identical: bool = False,
        latest: bool = False,
    ) -> list[tuple[int, float]]:
        """The k best entries that score above zero and at least `threshold`.

        Ties go to the earlier entry, or to the `latest`.
        """
        entries, scores = _search(
            *self, source.ids, source.starts, query, threshold / 100, k, skip_identical, latest
        )
        return list(zip(entries.tolist(), scores.tolist(), strict=True))


@njit(cache=True, inline="always")
def _bit(word: int) -> np.uint64:
    return _ONE << np.uint64(8 + (word * 2654435761 >> 7) % 56)


@njit(cache=True, inline="always")
def _count_bits(bits: np.uint64) -> int:
    count = 0
    while bits:  # LLVM turns this loop into one instruction.
        bits &= bits - _ONE
        count += 1
    return count


@njit(cache=True)
def _invert(ids: np.ndarray, starts: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    first = np.zeros(size + 1, np.int32)
    for word in ids:
        first[word + 1] += word > 0
    for word in range(size):
        first[word + 1] += first[word]
    postings, free = np.empty(first[-1], np.int32), first.copy()
    signatures = np.zeros(len(starts) - 1, np.uint64)
    for entry in range(len(signatures)):
        signatures[entry] = min(starts[entry + 1] - starts[entry] - 1, 255)
        for word in ids[starts[entry] : starts[entry + 1] - 1]:
            postings[free[word]] = entry
            free[word] += 1
            signatures[entry] |= _bit(word)
    return postings, first, signatures


@njit(cache=True, nogil=True)
def _search(
    postings: np.ndarray,
    first: np.ndarray,
    signatures: np.ndarray,
    ids: np.ndarray,
    starts: np.ndarray,
    query: np.ndarray,
    threshold: float,
    k: int,
    skip_identical: bool,
    latest: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Visit the query's words from the rarest up.

    The score is at most (shared words) / (longer length). An entry first met with `left` words still to
    visit shares at most those, so the search ends when `left` can no longer reach the k-th best score.
    """
    n = len(query)
    order = np.empty(n, np.int64)
    for i in range(n):
        order[i] = np.int64(first[query[i] + 1] - first[query[i]]) << 32 | query[i]
    order.sort()
    entries, scores, found = np.empty(k, np.int64), np.empty(k), 0
    row = np.empty(n + 1, np.int32)
    # A long entry fills its signature, so it is also held against hashed counts of the words to visit.
    bag, spare = np.zeros(_BAG, np.int32), np.zeros(_BAG, np.int32)
    for word in query:
        bag[word % _BAG] += 1
    seen = np.zeros(len(signatures) // 8 + 1, np.uint8)
    bar = max(threshold, 1e-6) - 1e-9
    for visited in range(n):
        left, word = n - visited, order[visited] & 0xFFFFFFFF
        if left < bar * n:
            break
        if visited:
            bag[(order[visited - 1] & 0xFFFFFFFF) % _BAG] -= 1
            if order[visited] == order[visited - 1]:
                continue
        wanted = np.uint64(0)
        for i in range(visited, n):
            wanted |= _bit(order[i] & 0xFFFFFFFF)
        for entry in postings[first[word] : first[word + 1]]:
            signature = signatures[entry]
            shared = left - _count_bits(wanted & ~signature)
            m = int(np.int64(signature & np.uint64(255)))
            if shared < bar * max(n, m) or seen[entry >> 3] >> (entry & 7) & 1:
                continue
            seen[entry >> 3] |= 1 << (entry & 7)
            m = starts[entry + 1] - starts[entry] - 1
            longer = max(n, m)
            if min(shared, m) < bar * longer or _overlap(bag, spare, ids, starts[entry], m) < bar * longer:
                continue
            edits = _distance(query, ids, starts[entry], m, int((1 - bar) * longer), row)
            score = (longer - edits) / longer
            if score >= bar and not (skip_identical and edits == 0):
                found = _rank(entries, scores, found, entry, score, latest)
                if found == k:
                    bar = scores[k - 1] - 1e-9
    for i in range(found):
        scores[i] = round(100 * scores[i], 9)
    return entries[:found], scores[:found]


@njit(cache=True, inline="always")
def _overlap(bag: np.ndarray, used: np.ndarray, ids: np.ndarray, start: int, m: int) -> int:
    """At least as many as the words that an entry shares with the bag. `used` is left all zero."""
    shared = 0
    for at in range(start, start + m):
        slot = ids[at] & (_BAG - 1)
        shared += used[slot] < bag[slot]
        used[slot] += 1
    for at in range(start, start + m):
        used[ids[at] & (_BAG - 1)] = 0
    return shared


@njit(cache=True, inline="always")
def _distance(query: np.ndarray, ids: np.ndarray, start: int, m: int, limit: int, row: np.ndarray) -> int:
    """The word edit distance, or some number above `limit`. Only a band around the diagonal is filled."""
    n = len(query)
    for i in range(n + 1):
        row[i] = i
    for j in range(1, m + 1):
        word, low = ids[start + j - 1], max(1, j - limit)
        diagonal = row[low - 1]
        row[low - 1] = j
        before, least = j, j + abs(n - m + j)
        for i in range(low, min(n, j + limit) + 1):
            before = min(diagonal + (query[i - 1] != word), min(row[i], before) + 1)
            diagonal = row[i]
            row[i] = before
            least = min(least, before + abs(n - i - m + j))
        if least > limit:
            return limit + 1
    return row[n]


@njit(cache=True)
def _rank(entries: np.ndarray, scores: np.ndarray, found: int, entry: int, score: float, latest: bool) -> int:
    """Put an entry into the sorted list of the best, and return the list's new length."""
    at = 0
    sign = -1 if latest else 1
    while at < found and (scores[at] > score or (scores[at] == score and sign * entries[at] < sign * entry)):
        at += 1
    if at == len(entries) or (at < found and entries[at] == entry):
        return found
    found = min(found + 1, len(entries))
    for i in range(found - 1, at, -1):
        entries[i], scores[i] = entries[i - 1], scores[i - 1]
    entries[at], scores[at] = entry, score
    return found
