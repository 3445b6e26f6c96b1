"""Bidirectional GRU encoders, one for each input (equations 9 to 11 of the APE paper)."""

import torch
from torch import Tensor, nn

from fairseq_ape.nn.kernels.gru import GRU


class Encoders(nn.Module):
    def __init__(self, count: int, inputs: int, size: int, state_dropout: float = 0.0) -> None:
        """`size` is that of one direction."""
        super().__init__()
        self.gru = GRU(inputs, size, 2 * count, state_dropout)

    def forward(self, embedded: Tensor, present: Tensor) -> Tensor:
        """[B, count, L, inputs] to [B, count, L, 2 size]. `present` [B, count, L] is False on padding."""
        batch, count, length = present.shape
        positions = torch.arange(length, device=present.device).expand_as(present)
        # Reversing each row within its own length leaves the padding last, where it affects nothing.
        backwards = torch.where(present, present.sum(2, keepdim=True) - 1 - positions, positions)
        rows = torch.arange(batch * count, device=present.device).view(batch, count, 1, 1)
        reading = rows * length + torch.stack((positions, backwards), 3)  # [B, count, L, direction]
        order = reading.permute(1, 3, 2, 0).flatten()
        inputs = embedded.flatten(0, 2).index_select(0, order).view(2 * count, length, batch, -1)
        states = self.gru(inputs).flatten(0, 2)
        direction = torch.arange(2, device=present.device)
        written = (2 * reading + direction).permute(1, 3, 2, 0).flatten()
        in_turn = torch.arange(len(written), device=written.device)
        inverse = torch.empty_like(written).scatter_(0, written, in_turn)
        return states.index_select(0, inverse).view(batch, count, length, -1)
