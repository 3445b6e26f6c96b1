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
    capacity, count, start = size * len(room), 0, 0
    chosen = np.empty(capacity, np.int64), np.empty(capacity, np.int64), np.empty(capacity, np.float32)
    parents, tokens, scores = np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size, np.float32)

    def offer(parent: int, token: int, score: float) -> None:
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

    while start < len(sentence):
        own, end = sentence[start], start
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
                block, above = table[row[parent], first : first + _BLOCK], np.int32(0)
                for at in range(len(block)):
                    above = np.int32(above + (block[at] > bar))
                for at in range(len(block) if above else 0):
                    score = totals[parent] + (block[at] + offset[parent])
                    if score > scores[-1]:
                        offer(parent, first + at, score)

        floor, going = max(leading[own], scores[0]) - margin, 0
        for ending in (True, False):
            for rank in range(beam if ending else size):
                if scores[rank] > floor and (tokens[rank] == eos) == ending and room[own] and going < beam:
                    chosen[0][count], chosen[1][count], chosen[2][count] = (
                        parents[rank],
                        tokens[rank],
                        scores[rank],
                    )
                    count, going, room[own] = count + 1, going + (not ending), room[own] - ending
                    if ending:
                        leading[own] = max(leading[own], scores[rank])
        start = end
    return chosen[0][:count], chosen[1][:count], chosen[2][:count]
