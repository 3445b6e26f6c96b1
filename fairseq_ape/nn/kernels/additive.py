"""The scores of additive attention. On a CPU, storing its hidden layer would take most of the time."""

from typing import Any

import numpy as np
import torch
from numba import njit
from torch import Tensor

from fairseq_ape.nn.kernels.activations import tanh
from fairseq_ape.nn.kernels.attention import rows_of, sentence_of_rows
from fairseq_ape.nn.kernels.compiled import run
from fairseq_ape.nn.network import NEVER


def additive_scores(
    queries: Tensor, keys: Tensor, energy: Tensor, bias: Tensor, sentence: Tensor | None = None
) -> Tensor:
    """`energy` . tanh(`queries` + `keys`) + `bias`, for each of E encoders.

    The shapes are [E, size], [N, E, size], [B, E, L, size] and, as the result's, [N, E, L].
    """
    if keys.is_cpu:
        sentence = sentence_of_rows(sentence, keys)
        return _Additive.apply(queries.float(), keys.float(), energy.float(), bias, sentence)
    layer = (rows_of(keys, sentence) + queries.unsqueeze(2)).tanh_()
    return (layer * energy.unsqueeze(1).to(layer.dtype)).sum(3) + bias


class _Additive(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *inputs: Tensor) -> Tensor:
        ctx.save_for_backward(*inputs)
        return run(_scores, *inputs)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        return *run(_gradients, *ctx.saved_tensors, *gradients), None, None


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _scores(
    queries: np.ndarray, keys: np.ndarray, energy: np.ndarray, bias: np.ndarray, sentence: np.ndarray
) -> np.ndarray:
    scores = bias.copy()
    for row, side, position in np.ndindex(bias.shape):
        if bias[row, side, position] > NEVER / 2:
            query = queries[row, side]
            key = keys[sentence[row], side, position]
            total = np.float32(0)
            for unit in range(len(query)):
                total += energy[side, unit] * tanh(query[unit] + key[unit])
            scores[row, side, position] += total
    return scores


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _gradients(
    queries: np.ndarray,
    keys: np.ndarray,
    energy: np.ndarray,
    bias: np.ndarray,
    sentence: np.ndarray,
    d_scores: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    d_queries, d_keys, d_energy = np.zeros_like(queries), np.zeros_like(keys), np.zeros_like(energy)
    for row, side, position in np.ndindex(bias.shape):
        if bias[row, side, position] > NEVER / 2:
            own = sentence[row]
            d_score = d_scores[row, side, position]
            for unit in range(queries.shape[2]):
                layer = tanh(queries[row, side, unit] + keys[own, side, position, unit])
                d_sum = d_score * energy[side, unit] * (np.float32(1) - layer * layer)
                d_queries[row, side, unit] += d_sum
                d_keys[own, side, position, unit] += d_sum
                d_energy[side, unit] += d_score * layer
    return d_queries, d_keys, d_energy
