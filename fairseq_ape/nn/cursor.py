"""Where `ape_edit` stands in the MT: the position just ahead of its cursor, and those that it has copied."""

import numpy as np
from numba import njit

REACH = 12  # Distances beyond this look alike.
SPAN = 2 * REACH + 1
PLACES = 3 * SPAN  # Each distance, for a position that is free, the first free one, or copied.


@njit(cache=True, nogil=True)
def places(ahead: np.ndarray, copied: np.ndarray) -> np.ndarray:
    """The place of each position, given `ahead` [N, Q, 1] and `copied` [N, Q, L]."""
    found = np.empty(copied.shape, np.int64)
    for row, query in np.ndindex(copied.shape[:2]):
        free = 1
        for position in range(copied.shape[2]):
            status, free = (2, free) if copied[row, query, position] else (free, 0)
            distance = min(max(position - ahead[row, query, 0], -REACH), REACH)
            found[row, query, position] = status * SPAN + distance + REACH
    return found


@njit(cache=True, nogil=True)
def advance(
    ahead: np.ndarray, copied: np.ndarray, claims: np.ndarray, tokens: np.ndarray, previous: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The likeliest way to have produced `previous` [N] moves the cursor. Also tells if that was a copy.

    `claims` [N, 2 L] are the probabilities of taking each of `tokens`: the source's, then the MT's.
    """
    ahead, copied, length = ahead.copy(), copied.copy(), copied.shape[2]
    was_copy = np.zeros((len(previous), 1), np.int64)
    for row in range(len(previous)):
        way, strongest = 0, 0.0
        for position in range(2 * length):
            if tokens[row, position] == previous[row] and claims[row, position] > strongest:
                way, strongest = position, claims[row, position]
        if way >= length:
            was_copy[row, 0], copied[row, 0, way - length] = 1, True
            ahead[row, 0, 0] = min(way - length + 1, length - 1)
    return ahead, copied, was_copy
