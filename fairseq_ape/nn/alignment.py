"""Which MT position each token of a post-edit copies: the actions that `ape_edit` learns."""

import numba
import numpy as np

from fairseq_ape.nn.vocabulary import PAD

GENERATED = -1


@numba.njit(cache=True)
def align_in_order(mt: np.ndarray, pe: np.ndarray) -> np.ndarray:
    """The longest common subsequence, as an MT position for each post-edit token. Ties favour runs."""
    m, n = len(mt), len(pe)
    best = np.zeros((m + 1, n + 1), np.int32)
    for i in range(m - 1, -1, -1):
        for j in range(n - 1, -1, -1):
            best[i, j] = max(best[i + 1, j], best[i, j + 1])
            if mt[i] == pe[j]:
                before = i == j == 0 or (i > 0 and j > 0 and mt[i - 1] == pe[j - 1])
                after = i + 1 < m and j + 1 < n and mt[i + 1] == pe[j + 1]
                best[i, j] = max(best[i, j], best[i + 1, j + 1] + 4 + before + after)
    copies = np.full(n, GENERATED)
    i = j = 0
    while i < m and j < n:
        if best[i, j] == best[i + 1, j]:
            i += 1
        elif best[i, j] == best[i, j + 1]:
            j += 1
        else:
            copies[j] = i
            i, j = i + 1, j + 1
    return copies


@numba.njit(cache=True)
def _add_moves(mt: np.ndarray, pe: np.ndarray, copies: np.ndarray) -> None:
    """Copy what is left over on both sides, longest run first."""
    free = np.ones(len(mt), np.bool_)
    free[copies[copies != GENERATED]] = False
    while True:
        longest = start = origin = 0
        for j in np.flatnonzero(copies == GENERATED):
            for i in range(len(mt)):
                run = 0
                while (
                    i + run < len(mt)
                    and j + run < len(pe)
                    and mt[i + run] == pe[j + run]
                    and free[i + run]
                    and copies[j + run] == GENERATED
                ):
                    run += 1
                if run > longest:
                    longest, start, origin = run, int(j), i
        if longest == 0:
            return
        for offset in range(longest):
            copies[start + offset] = origin + offset
            free[origin + offset] = False


@numba.njit(cache=True)
def align(mts: np.ndarray, pes: np.ndarray) -> np.ndarray:
    """The position in `mts` [B, L] that each token of `pes` [B, T] copies, or `GENERATED`."""
    batch = np.full(pes.shape, GENERATED)
    for row in range(len(pes)):
        mt, pe = mts[row][mts[row] != PAD], pes[row][pes[row] != PAD]
        copies = align_in_order(mt, pe)
        _add_moves(mt, pe, copies)
        for j, position in enumerate(copies):
            batch[row, j] = position
    return batch
