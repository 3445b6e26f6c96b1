"""Translation edit rate, as tercom computes it, with the counts by edit type and the alignment.

The names are tercom's: an insertion is a hypothesis word too many, a deletion a reference word that it lacks.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numba import njit

from fairseq_ape.metrics.metric import EDITS, LENGTH, Metric, closest_reference, error_rate
from fairseq_ape.metrics.shifts import search
from fairseq_ape.metrics.words import MAX_WORDS, SegmentTooLong, Words, code_points, hash_words, segment

EDIT_TYPES = ("insertions", "deletions", "substitutions", "shifts")
BY_TYPE = slice(2, 2 + len(EDIT_TYPES))  # Columns of the statistics, after the length and the edits.


@dataclass(frozen=True, slots=True)
class Ter:
    """One segment's edits. `float()` of it is its `score`."""

    insertions: int
    deletions: int
    substitutions: int
    shifts: int
    shifted_words: int
    reference_length: float
    _links: np.ndarray = field(repr=False, compare=False)

    @property
    def edits(self) -> int:
        return self.insertions + self.deletions + self.substitutions + self.shifts

    @property
    def score(self) -> float:
        """Edits for every 100 reference words."""
        return 100 * self.edits / self.reference_length if self.reference_length else 100.0 * (self.edits > 0)

    @property
    def alignment(self) -> list[tuple[int, int]]:
        """(hypothesis word, reference word) positions of matches and substitutions, in reference order."""
        return [(i, j) for j, i in enumerate(self._links.tolist()) if i >= 0]

    def __float__(self) -> float:
        return self.score


def ter(hypothesis: str, reference: str | Sequence[str], *, case_sensitive: bool = True) -> Ter:
    """Compare words between whitespace. Of several references the closest counts, over their mean length."""
    if not isinstance(reference, str):
        results = [ter(hypothesis, text, case_sensitive=case_sensitive) for text in reference]
        best = min(results, key=lambda result: result.edits)
        length = sum(result.reference_length for result in results) / len(results)
        counts = best.insertions, best.deletions, best.substitutions, best.shifts, best.shifted_words
        return Ter(*counts, length, best._links)
    if not case_sensitive:
        hypothesis, reference = hypothesis.lower(), reference.lower()
    links = np.empty(len(reference) // 2 + 1, np.int64)
    row = _search_text(code_points(hypothesis + reference), len(hypothesis), links)
    if row[-1] < 0:
        raise SegmentTooLong
    return Ter(*row, links[: row[-1]])


def align(hypotheses: Words, references: Words) -> tuple[np.ndarray, np.ndarray]:
    """TER's statistics, and for each word of each reference in turn its hypothesis position or -1."""
    return _search_all(hypotheses.arrays, references.arrays, np.empty(references.lengths.sum(), np.int64))


@njit(cache=True, nogil=True)
def _search_text(text: bytes, split: int, links: np.ndarray) -> tuple[int, int, int, int, int, int]:
    """`search` for two texts that meet at `split`, then the reference's length, or -1 if one is too long."""
    points = np.frombuffer(text, np.uint32)[1:]
    words = np.empty(len(points) // 2 + 2, np.uint64)
    n = hash_words(points[:split], words)
    m = hash_words(points[split:], words[n:])
    if max(n, m) > MAX_WORDS:
        return 0, 0, 0, 0, 0, -1
    return search(words[:n], words[n : n + m], links) + (m,)


@njit(cache=True, nogil=True)
def _search_all(hyps: tuple, refs: tuple, links: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    table = np.zeros((len(hyps[1]), 6), np.int64)
    done = 0
    for row in range(len(table)):
        hyp, ref = segment(hyps, row), segment(refs, row)
        counts = search(hyp, ref, links[done:])
        done += len(ref)
        table[row, LENGTH] = len(ref)
        for kind in range(len(EDIT_TYPES)):
            table[row, EDITS] += counts[kind]
            table[row, EDITS + 1 + kind] = counts[kind]
    return table, links


def _statistics(hypotheses: Words, *references: Words) -> np.ndarray:
    return closest_reference([align(hypotheses, words)[0] for words in references])


TER = Metric("ter", _statistics, error_rate)
