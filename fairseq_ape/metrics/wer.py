"""Word error rate: the edit distance in words, by Myers's bit-vector algorithm (1999)."""

import numpy as np
from numba import njit

from fairseq_ape.metrics.metric import EDITS, LENGTH, Metric, closest_reference, error_rate
from fairseq_ape.metrics.words import Words, segment


@njit(cache=True, nogil=True)
def match_masks(hyp: np.ndarray, ref: np.ndarray) -> np.ndarray:
    """Bit `j` of `masks[block, i]` is set where `hyp[i]` equals `ref[64 * block + j]`."""
    masks = np.zeros(((len(ref) + 63) // 64, len(hyp)), np.uint64)
    for j, word in enumerate(ref):
        block, bit = j // 64, np.uint64(j % 64)
        for i in range(len(hyp)):
            masks[block, i] |= np.uint64(hyp[i] == word) << bit
    return masks


@njit(cache=True, nogil=True, inline="always")
def distance(masks: np.ndarray, order: np.ndarray, length: int, carries: np.ndarray) -> int:
    """The edit distance from the hypothesis's words in `order` to a reference of `length` words.

    `masks` come from `match_masks`, and `carries` is scratch space.
    """
    one = np.uint64(1)
    total = len(order)
    for block in range(len(masks)):
        top = np.uint64(min(63, length - 1 - 64 * block))
        up, down = ~np.uint64(0), np.uint64(0)  # Where the table's column steps up or down by one.
        total = length
        for i in range(len(order)):
            carry = carries[i] if block else 1
            equal = masks[block, np.uint64(order[i])] | np.uint64(carry < 0)
            level = (((equal & up) + up) ^ up) | equal | down
            rise, fall = down | ~(level | up), up & level
            carries[i] = np.int64(rise >> top & one) - np.int64(fall >> top & one)
            total += carries[i]
            rise, fall = rise << one | np.uint64(carry > 0), fall << one | np.uint64(carry < 0)
            up, down = fall | ~(level | rise), rise & level
    return total


@njit(cache=True, nogil=True)
def _count(hyps: tuple, refs: tuple) -> np.ndarray:
    table = np.empty((len(hyps[1]), 2), np.int64)
    for row in range(len(table)):
        hyp, ref = segment(hyps, row), segment(refs, row)
        table[row, LENGTH] = len(ref)
        carries = np.empty(len(hyp), np.int64)
        table[row, EDITS] = distance(match_masks(hyp, ref), np.arange(len(hyp)), len(ref), carries)
    return table


def _statistics(hypotheses: Words, *references: Words) -> np.ndarray:
    return closest_reference([_count(hypotheses.arrays, words.arrays) for words in references])


WER = Metric("wer", _statistics, error_rate)
