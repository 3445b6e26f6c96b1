"""Attention of N rows of Q queries over the L states of B sentences.

In training a row holds all steps of its sentence. In decoding it is a hypothesis, and `sentence` [N] says
whose. The loops for a CPU read the states in place and pass over padding, so that a batch changes no digit.
"""

import numpy as np
import torch
from numba import njit
from torch import Tensor

from fairseq_ape.nn.kernels.compiled import decoding_on_cpu, run
from fairseq_ape.nn.network import NEVER

NEGLIGIBLE_WEIGHT = 1e-7  # A state with no more attention than this is left out of the context.


def dot_scores(queries: Tensor, states: Tensor, bias: Tensor, sentence: Tensor | None = None) -> Tensor:
    """The scaled dot products of `queries` [N, Q, size] and `states` [B, L, size], plus `bias` [N, Q, L]."""
    if decoding_on_cpu(queries):
        return run(_dot_scores, queries, states, bias, sentence_of_rows(sentence, states))
    products = torch.bmm(queries.contiguous(), rows_of(states, sentence).mT)
    return torch.add(bias, products, alpha=queries.size(2) ** -0.5)


def attend(scores: Tensor, states: Tensor, sentence: Tensor | None = None) -> tuple[Tensor, Tensor]:
    """The softmax of `scores` [N, Q, L], and the contexts [N, Q, size] that it draws from `states`."""
    if decoding_on_cpu(states):
        return run(_attend, scores, states, sentence_of_rows(sentence, states))
    weights = scores.softmax(2)
    return weights, torch.bmm(weights.to(states.dtype), rows_of(states, sentence))


def rows_of(states: Tensor, sentence: Tensor | None) -> Tensor:
    """`states` [B, ...] with a row for each hypothesis, [N, ...]."""
    return states if sentence is None else states.index_select(0, sentence)


def sentence_of_rows(sentence: Tensor | None, states: Tensor) -> Tensor:
    """Each row's sentence, [N]. In training, row i is sentence i."""
    return torch.arange(len(states)) if sentence is None else sentence


@njit(cache=True, nogil=True, fastmath=True)
def _dot_scores(
    queries: np.ndarray, states: np.ndarray, bias: np.ndarray, sentence: np.ndarray
) -> np.ndarray:
    scores = bias.copy()
    scale = np.float32(queries.shape[2] ** -0.5)
    for row, query, position in np.ndindex(bias.shape):
        if bias[row, query, position] > NEVER / 2:
            own = sentence[row]
            total = np.float32(0)
            for unit in range(queries.shape[2]):
                total += queries[row, query, unit] * states[own, position, unit]
            scores[row, query, position] += scale * total
    return scores


@njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy")
def _attend(scores: np.ndarray, states: np.ndarray, sentence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    weights = np.empty_like(scores)
    contexts = np.zeros((*scores.shape[:2], states.shape[2]), np.float32)
    for row, query in np.ndindex(scores.shape[:2]):
        own = sentence[row]
        highest = scores[row, query].max()
        total = np.float32(0)
        for position in range(scores.shape[2]):
            weights[row, query, position] = np.exp(scores[row, query, position] - highest)
            total += weights[row, query, position]
        for position in range(scores.shape[2]):
            weight = weights[row, query, position] = weights[row, query, position] / total
            if weight > NEGLIGIBLE_WEIGHT:
                for unit in range(states.shape[2]):
                    contexts[row, query, unit] += weight * states[own, position, unit]
    return weights, contexts
