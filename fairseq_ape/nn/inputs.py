"""Both inputs travel in one row of tokens: the source, a separator, the MT and the end symbol."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from fairseq_ape.nn.vocabulary import EOS, PAD, SEPARATOR

Tokens = Sequence[int] | np.ndarray
MAX_TOKENS = 1024  # Subwords in one input. Attention grows with the square of this.


def join(source: Tokens, mt: Tokens) -> np.ndarray:
    return np.concatenate((source, [SEPARATOR], mt, [EOS])).astype(np.int64)


def pad(rows: Sequence[Tokens], padding: int = PAD) -> Tensor:
    """Stack rows of tokens, padded on the right."""
    batch = np.full((len(rows), max(map(len, rows))), padding, np.int64)
    for padded, row in zip(batch, rows, strict=True):
        padded[: len(row)] = row
    return torch.from_numpy(batch)


def split(joined: Tensor) -> Tensor:
    """[B, joined length] to [B, 2, L]: the source up to its separator, and the MT up to its end."""
    source_length = (joined == SEPARATOR).int().argmax(1) + 1
    lengths = torch.stack((source_length, (joined != PAD).sum(1) - source_length), 1).unsqueeze(2)
    positions = torch.arange(int(lengths.max()), device=joined.device)
    starts = torch.stack((torch.zeros_like(source_length), source_length), 1).unsqueeze(2)
    index = (starts + positions).clamp(max=joined.size(1) - 1)
    return joined.gather(1, index.flatten(1)).view_as(index).masked_fill(positions >= lengths, PAD)
