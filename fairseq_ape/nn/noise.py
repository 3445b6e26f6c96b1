"""New machine translations for the same post-edits, made of errors that the engine made elsewhere.

On a few thousand triplets a network soon knows each one's edits by heart. Varied, they go on teaching it.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numba
import numpy as np
import torch
from torch import Tensor

from fairseq_ape.nn.alignment import GENERATED, align_in_order
from fairseq_ape.nn.inputs import join, pad, split
from fairseq_ape.nn.vocabulary import PAD

MENDED_SHARE = 0.3  # Of a sentence's own errors, to make way for the borrowed ones.


class Errors(NamedTuple):
    """All real examples end to end. A token goes wrong as often, and in the same ways, as it did here."""

    mts: np.ndarray
    post_edits: np.ndarray
    pieces: np.ndarray  # See `_cut`.
    occurrences: np.ndarray  # The positions of `post_edits`, sorted by token.
    starts: np.ndarray  # Where each token's occurrences start.


def collect_errors(pairs: Iterable[tuple[np.ndarray, np.ndarray]], vocabulary_size: int) -> Errors:
    """From (MT, post-edit) pairs of tokens."""
    mts, post_edits = zip(*pairs, strict=True)
    offsets = np.cumsum([0, *map(len, mts)])
    pieces = [
        _cut(mt, pe) + (0, offset, offset) for mt, pe, offset in zip(mts, post_edits, offsets, strict=False)
    ]
    tokens = np.concatenate(post_edits)
    starts = np.cumsum([0, *np.bincount(tokens, minlength=vocabulary_size)])
    return Errors(np.concatenate(mts), tokens, np.concatenate(pieces), tokens.argsort(kind="stable"), starts)


def vary_batch(joined: Tensor, target: Tensor, errors: Errors, share: float) -> Tensor:
    """`joined` [B, L], with a new MT in about `share` of its rows. `target` [B, T] are the post-edits."""
    draws = torch.rand(target.shape).numpy()
    rows = []
    for (source, mt), pe, draw in zip(split(joined).cpu().numpy(), target.cpu().numpy(), draws, strict=True):
        source, mt, pe = (tokens[tokens != PAD][:-1] for tokens in (source, mt, pe))
        rows.append(join(source, vary(mt, pe, errors, draw) if draw[-1] < share else mt))
    return pad(rows).to(joined.device)


@numba.njit(cache=True)
def vary(mt: np.ndarray, pe: np.ndarray, errors: Errors, draws: np.ndarray) -> np.ndarray:
    """Mend some of the MT's errors and borrow others. `draws` has a uniform number for each token of `pe`."""
    own = _cut(mt, pe)
    varied = [np.int64(0) for _ in range(0)]  # An empty list whose type numba can tell.
    j = 0
    while j < len(pe):
        length, start, stop = own[j]
        piece = mt[start:stop]
        low, high = errors.starts[pe[j]], errors.starts[pe[j] + 1]
        if not np.array_equal(piece, pe[j : j + length]):
            piece = pe[j : j + length] if draws[j] < MENDED_SHARE else piece
        elif high > low:
            other = errors.occurrences[low + int(draws[j] * (high - low))]
            size, start, stop = errors.pieces[other]
            fits = size > 0 and np.array_equal(errors.post_edits[other : other + size], pe[j : j + size])
            if fits and (j + size == len(pe) or own[j + size, 0] > 0):
                length, piece = size, errors.mts[start:stop]
        varied.extend(piece)
        j += length
    return np.array(varied)


@numba.njit(cache=True)
def _cut(mt: np.ndarray, pe: np.ndarray) -> np.ndarray:
    """Cut both sides into corresponding pieces: one copied token, or a run of generated ones.

    The post-edit's token that starts a piece gets the piece's length and its span in the MT; others get
    length zero. Tokens that only the MT has go with the next piece.
    """
    copies = align_in_order(mt, pe)
    pieces = np.zeros((len(pe), 3), np.int64)
    i = j = 0
    while j < len(pe):
        end = j + 1
        while copies[j] == GENERATED and end < len(pe) and copies[end] == GENERATED:
            end += 1
        if end == len(pe):
            stop = len(mt)
        elif copies[j] == GENERATED:
            stop = copies[end]
        else:
            stop = copies[j] + 1
        pieces[j, 0], pieces[j, 1], pieces[j, 2] = end - j, i, stop
        i, j = stop, end
    return pieces
