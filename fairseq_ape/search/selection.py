"""One step of beam search: the best ways to extend each sentence's hypotheses."""

import numpy as np
from numba import njit

_BLOCK = 128  # Tokens that are tested against the worst candidate in one go.


@njit(cache=True, nogil=True)
def select(
    distribution: tuple[np.ndarray, ...],
    totals: np.ndarray,
    sentence: np.ndarray,
    beam: int,
    margin: float,
    may_end: bool,
    must_end: np.ndarray,
    room: np.ndarray,
    leading: np.ndarray,
    eos: int,
    pad: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The hypothesis, token and total of each extension, for hypotheses that are grouped by `sentence`.

    As in fairseq, `beam` go on, and those may end that are among the `beam` best. Each sentence's `room` for
    ended hypotheses and the `leading` total among them are kept up to date here.
    """
    table, row, offset, own_tokens, own_scores = distribution
    size = 2 * beam  # At most half of them end.
    capacity = size * len(room)
    chosen_parents = np.empty(capacity, np.int64)
    chosen_tokens = np.empty(capacity, np.int64)
    chosen_scores = np.empty(capacity, np.float32)
    # The best extensions so far for the present sentence, in order.
    parents = np.empty(size, np.int64)
    tokens = np.empty(size, np.int64)
    scores = np.empty(size, np.float32)

    def offer(parent: int, token: int, score: float) -> None:
        """Insert an extension that beats the worst of the best, if its token is allowed."""
        if token == pad or (not may_end if token == eos else must_end[sentence[parent]]):
            return
        rank = 0
        for at in range(size):  # A token can be offered both as the input's and as the table's.
            if parents[at] == parent and tokens[at] == token and scores[at] > -np.inf:
                return
            rank += scores[at] >= score
        for at in range(size - 1, rank, -1):
            parents[at], tokens[at], scores[at] = parents[at - 1], tokens[at - 1], scores[at - 1]
        parents[rank], tokens[rank], scores[rank] = parent, token, score

    count = 0
    start = 0
    while start < len(sentence):
        own = sentence[start]
        end = start
        while end < len(sentence) and sentence[end] == own:
            end += 1
        scores[:] = -np.inf
        for parent in range(start, end):
            for at in range(own_tokens.shape[1]):
                score = totals[parent] + own_scores[parent, at]
                if score > scores[-1]:
                    offer(parent, own_tokens[parent, at], score)
        for parent in range(start, end):
            for first in range(0, table.shape[1], _BLOCK):
                bar = max(scores[-1], np.float32(scores[0] - margin)) - totals[parent] - offset[parent]
                if bar >= 0:
                    break
                block = table[row[parent], first : first + _BLOCK]
                above = np.int32(0)
                for at in range(len(block)):
                    above = np.int32(above + (block[at] > bar))
                for at in range(len(block) if above else 0):
                    score = totals[parent] + (block[at] + offset[parent])
                    if score > scores[-1]:
                        offer(parent, first + at, score)

        floor = max(leading[own], scores[0]) - margin
        going = 0
        for ending in (True, False):
            for rank in range(beam if ending else size):
                if scores[rank] > floor and (tokens[rank] == eos) == ending and room[own] and going < beam:
                    chosen_parents[count] = parents[rank]
                    chosen_tokens[count] = tokens[rank]
                    chosen_scores[count] = scores[rank]
                    count += 1
                    if ending:
                        room[own] -= 1
                        leading[own] = max(leading[own], scores[rank])
                    else:
                        going += 1
        start = end
    return chosen_parents[:count], chosen_tokens[:count], chosen_scores[:count]
