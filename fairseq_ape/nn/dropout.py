"""Dropout with one mask for a whole sequence (Gal and Ghahramani 2016), as in section 3 of the APE paper."""

import torch
from torch import Tensor, nn


class SequenceDropout(nn.Module):
    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def mask(self, like: Tensor) -> Tensor | None:
        """A mask to reuse at every step, or None where nothing is dropped."""
        if not (self.training and self.rate):
            return None
        return (torch.rand(like.shape, device=like.device) >= self.rate).to(like.dtype) / (1 - self.rate)

    def forward(self, sequences: Tensor) -> Tensor:
        """Drop the same features at every position of [..., positions, features]."""
        return masked(sequences, self.mask(sequences[..., :1, :])) if self.training else sequences


def masked(values: Tensor, mask: Tensor | None) -> Tensor:
    return values if mask is None else values * mask
