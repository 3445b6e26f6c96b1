"""Giving the words of an input extra probability, which is how `ape_edit` copies."""

import torch
from torch import Tensor


def first_occurrences(tokens: Tensor) -> Tensor:
    """For each position of [B, L], the first position that holds the same token."""
    return (tokens.unsqueeze(2) == tokens.unsqueeze(1)).byte().argmax(2)


def pointed_gain(scores: Tensor, mass: Tensor, first: Tensor) -> Tensor:
    """What to add to the log `scores` [B, K, L] of the input's tokens, to give them their `mass`.

    A repeated token gets the sum at its first position and nothing at the others, ready for `scatter_add`.
    """
    summed = torch.zeros_like(mass).scatter_add(2, first.unsqueeze(1).expand_as(mass), mass)
    return torch.nn.functional.softplus(summed.clamp(min=1e-35).log() - scores)
