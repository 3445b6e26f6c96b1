"""Where `ape_edit` stands in the MT: the position just ahead of its cursor, and those that it has copied."""

import numpy as np
from numba import njit

REACH = 12  # Distances beyond this look alike.
SPAN = 2 * REACH + 1  # The number of distances, behind the cursor and ahead of it.
_FREE, _FIRST_FREE, _COPIED = range(3)  # A position's status.
PLACES = 3 * SPAN  # A position's place is its status together with its distance.


@njit(cache=True, nogil=True)
def places(ahead: np.ndarray, copied: np.ndarray) -> np.ndarray:
    """The place of each position, given `ahead` [N, Q, 1] and `copied` [N, Q, L]."""
    found = np.empty(copied.shape, np.int64)
    for row, query in np.ndindex(copied.shape[:2]):
        next_free = _FIRST_FREE
        for position in range(copied.shape[2]):
            if copied[row, query, position]:
                status = _COPIED
            else:
                status = next_free
                next_free = _FREE
            distance = min(max(position - ahead[row, query, 0], -REACH), REACH)
            found[row, query, position] = status * SPAN + distance + REACH
    return found


@njit(cache=True, nogil=True)
def advance(
    ahead: np.ndarray, copied: np.ndarray, claims: np.ndarray, tokens: np.ndarray, previous: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The new `ahead` and `copied` after the likeliest way to produce `previous` [N], and if it was a copy.

    `claims` [N, 2 L] are the probabilities of taking each of `tokens`: the source's, then the MT's.
    """
    ahead, copied = ahead.copy(), copied.copy()
    length = copied.shape[2]
    was_copy = np.zeros((len(previous), 1), np.int64)
    for row in range(len(previous)):
        way, strongest = 0, 0.0
        for position in range(2 * length):
            if tokens[row, position] == previous[row] and claims[row, position] > strongest:
                way, strongest = position, claims[row, position]
        if way >= length:
            was_copy[row, 0] = 1
            copied[row, 0, way - length] = True
            ahead[row, 0, 0] = min(way - length + 1, length - 1)
    return ahead, copied, was_copy
