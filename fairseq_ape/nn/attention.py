"""Scaled dot-product attention, for Q queries a sentence: a beam's hypotheses, or all steps in training."""

import torch
from torch import Tensor


def dot_scores(queries: Tensor, states: Tensor, bias: Tensor) -> Tensor:
    """[B, Q, size] against [B, L, size] gives [B, Q, L]."""
    return torch.add(bias, torch.bmm(queries.contiguous(), states.mT), alpha=queries.size(2) ** -0.5)


def attend(queries: Tensor, states: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    """The weights [B, Q, L] and the contexts [B, Q, size]."""
    weights = dot_scores(queries, states, bias).softmax(2)
    return weights, torch.bmm(weights.to(states.dtype), states)
