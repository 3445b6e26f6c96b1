"""Next-token distributions, in a form that spares a copying network a row of the whole vocabulary."""

from typing import NamedTuple

import numpy as np
import torch
from numba import njit
from torch import Tensor

from fairseq_ape.nn.kernels.compiled import as_arrays


class Distribution(NamedTuple):
    """Finite log-probabilities for N hypotheses: a row of `table` plus an offset, but more for `tokens`."""

    table: Tensor  # [R, V], none above zero
    row: Tensor  # [N]
    offset: Tensor  # [N]
    tokens: Tensor  # [N, M]. One that is repeated has the same score each time.
    scores: Tensor  # [N, M]

    @classmethod
    def of(cls, log_probs: Tensor) -> Distribution:
        """The distribution that `log_probs` [N, V] spell out in full."""
        count = len(log_probs)
        row = torch.arange(count, device=log_probs.device)
        no_tokens = row.new_zeros(count, 0)
        return cls(log_probs, row, log_probs.new_zeros(count), no_tokens, log_probs[:, :0])

    def dense(self) -> Tensor:
        """All log-probabilities, as a new tensor [N, V]."""
        rows = self.table.index_select(0, self.row).add_(self.offset.unsqueeze(1))
        return rows.scatter_(1, self.tokens, self.scores)

    def at(self, hypotheses: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        """The log-probability of each token after its hypothesis."""
        if not self.table.is_cpu:  # Fetching the table would cost more than all else.
            return self.dense()[hypotheses, tokens].numpy(force=True)
        return _at(as_arrays(self), hypotheses, tokens)


@njit(cache=True, nogil=True)
def _at(arrays: tuple[np.ndarray, ...], hypotheses: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    table, row, offset, tokens, scores = arrays
    found = np.empty(len(wanted), np.float32)
    for at, (hypothesis, token) in enumerate(zip(hypotheses, wanted)):  # noqa: B905
        found[at] = table[row[hypothesis], token] + offset[hypothesis]
        for own in range(tokens.shape[1]):
            if tokens[hypothesis, own] == token:
                found[at] = scores[hypothesis, own]
    return found
