"""TER's search (Snover et al. 2006): shift phrases greedily while that saves edits, then align.

TER is defined by tercom's heuristics, so its limits and its ways of breaking ties all hold here.
"""

import numpy as np
from numba import njit

from fairseq_ape.metrics.wer import distance, match_masks

# tercom's limits.
MAX_SHIFT_WORDS = 10
MAX_SHIFT_DISTANCE = 50
BEAM = 20

MAX_STEPS = 200_000_000  # For one segment's shifts: a second or two. tercom has no such limit.

_DIAGONAL, _INSERT, _DELETE = range(3)
_PRUNED = 1 << 30


@njit(cache=True, nogil=True)
def search(hyp: np.ndarray, ref: np.ndarray, links: np.ndarray) -> tuple[int, int, int, int, int]:
    """Count insertions, deletions, substitutions, shifts and shifted words.

    `links[j]` becomes the hypothesis word that matches or is replaced by `ref[j]`, or -1.
    """
    n, m = len(hyp), len(ref)
    masks = match_masks(hyp, ref)
    order = np.arange(n)  # The hypothesis's words after the shifts so far.
    trial = np.empty(n, np.int64)  # The same after one more.
    scratch = np.empty(max(n, m) + 2, np.int64)
    moves = np.empty((n + 1, m + 1), np.uint8)
    hyp_wrong = np.empty(n, np.bool_)
    ref_wrong = np.empty(m, np.bool_)
    anchor = np.empty(m, np.int64)
    shifts = shifted = steps = 0
    exact = distance(masks, order, m, scratch)
    while True:
        edits = _fill(hyp, order, ref, exact, scratch, moves)
        insertions = deletions = 0
        i, j = n, m
        while i or j:
            move = moves[i, j]
            if move == _INSERT:
                i -= 1
                insertions += 1
                hyp_wrong[i] = True
            elif move == _DELETE:
                j -= 1
                deletions += 1
                ref_wrong[j] = True
                anchor[j] = i - 1
                links[j] = -1
            else:
                i, j = i - 1, j - 1
                hyp_wrong[i] = ref_wrong[j] = hyp[order[i]] != ref[j]
                anchor[j] = i
                links[j] = order[i]

        if edits == abs(n - m):  # No shift can do better.
            break
        phrases = _misplaced(hyp, order, ref, hyp_wrong, ref_wrong, anchor)
        steps += n * m
        # The best shift leaves the fewest edits; then it is the longest; then the first.
        best_edits, best_start, best_size, best_place = edits, 0, 0, 0
        for size in range(MAX_SHIFT_WORDS, 0, -1):
            for start, goal, shortest, longest in phrases:
                if not shortest <= size <= longest:
                    continue
                for j in range(goal - 1, goal + size):
                    if edits - best_edits > 2 * size or steps > MAX_STEPS:
                        break
                    after = anchor[j] if j >= 0 else -1
                    if after == start or (j >= 0 and j != goal and after == anchor[goal]):
                        continue
                    place = _place(start, size, after, n)
                    _shift(order, start, size, place, trial)
                    left = distance(masks, trial, m, scratch)
                    steps += n * len(masks)
                    if BEAM < left < best_edits:  # Only now can tercom's beam miss the true distance.
                        left = _fill(hyp, trial, ref, left, scratch, moves)
                        steps += n * min(m, 4 * BEAM)
                    if left < best_edits:
                        best_edits, best_start, best_size, best_place = left, start, size, place
        if not best_size:
            break
        _shift(order, best_start, best_size, best_place, trial)
        order, trial = trial, order
        shifts += 1
        shifted += best_size
        exact = best_edits if best_edits <= BEAM else distance(masks, order, m, scratch)
    return insertions, deletions, edits - insertions - deletions, shifts, shifted


@njit(cache=True, nogil=True)
def _misplaced(
    hyp: np.ndarray,
    order: np.ndarray,
    ref: np.ndarray,
    hyp_wrong: np.ndarray,
    ref_wrong: np.ndarray,
    anchor: np.ndarray,
) -> list[tuple[int, int, int, int]]:
    """Phrases of both texts that hold an error in both: their two starts, and their least and most words.

    `anchor[j]` is the hypothesis position that `ref[j]` is aligned with, or follows.
    """
    phrases = []
    for start in range(len(order)):
        word = hyp[order[start]]
        for goal in range(len(ref)):
            if ref[goal] != word or abs(anchor[goal] - start) > MAX_SHIFT_DISTANCE:
                continue
            shortest, longest = 1, 0
            mends_hyp = mends_ref = False
            for i in range(min(MAX_SHIFT_WORDS, len(order) - start, len(ref) - goal)):
                if hyp[order[start + i]] != ref[goal + i] or anchor[goal] == start + i:
                    break
                mends_hyp |= hyp_wrong[start + i]
                mends_ref |= ref_wrong[goal + i]
                shortest += not (mends_hyp and mends_ref)
                longest = i + 1
            if shortest <= longest:
                phrases.append((start, goal, shortest, longest))
    return phrases


@njit(cache=True, nogil=True)
def _place(start: int, size: int, after: int, length: int) -> int:
    """Where a phrase starts once it has moved behind word `after`, which may be one of its own."""
    if after < start:
        return after + 1
    return after - size + 1 if after >= start + size else min(after, length - size)


@njit(cache=True, nogil=True, inline="always")
def _shift(order: np.ndarray, start: int, size: int, place: int, out: np.ndarray) -> None:
    """Write to `out` the `order` with the phrase of `size` words at `start` moved to `place`."""
    for i in range(len(order)):
        out[i] = order[i]
    for i in range(place, start):
        out[i + size] = order[i]
    for i in range(start, place):
        out[i] = order[i + size]
    for i in range(size):
        out[place + i] = order[start + i]


@njit(cache=True, nogil=True)
def _fill(
    hyp: np.ndarray, order: np.ndarray, ref: np.ndarray, exact: int, costs: np.ndarray, moves: np.ndarray
) -> int:
    """The edit distance under tercom's beam, with each cell's last move. `exact` is the true distance."""
    n, m = len(order), len(ref)
    # Within the beam no best path is pruned, and all of them stay in a narrow band of diagonals.
    slack = (exact - abs(n - m)) // 2 if exact <= BEAM else n + m
    below, above = min(0, m - n) - slack, max(0, m - n) + slack
    low, high = 0, min(m, above)  # The cells of `costs` that are alive.
    for j in range(high + 1):
        costs[j] = j
        moves[0, j] = _DELETE
    for i in range(1, n + 1):
        word = hyp[order[i - 1]]
        limit = _PRUNED - 1
        if exact > BEAM and i < n:
            for j in range(low, min(high + 1, m)):
                limit = min(limit, costs[j] + (ref[j] != word) + BEAM)
        first, last = max(low, i + below), min(m, i + above)
        corner = costs[first - 1] if first > low else _PRUNED
        left = _PRUNED
        reach = high
        low = m
        for j in range(first, last + 1):
            over = costs[j] if j <= reach else _PRUNED
            diagonal = corner + (j > 0 and ref[j - 1] != word)
            cost = min(diagonal, over + 1, left + 1)
            moves[i, j] = (cost != diagonal) * (_INSERT + (cost != over + 1))
            if cost <= limit:
                low, high = min(low, j), j
            elif j > reach:
                break
            else:
                cost = _PRUNED
            corner = over
            costs[j] = left = cost
    return costs[m]
