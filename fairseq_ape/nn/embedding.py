"""Embeddings that know spelling, so that what is learnt of one word form carries over to its relatives."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_ape.nn.kernels.torch_internals import weight_version


def _traits(piece: str) -> tuple[str, ...]:
    """A subword's stem at two lengths, its ending at two lengths, and its shape."""
    letters = piece.lstrip("▁").lower()
    shape = piece[0] == "▁", piece != piece.lower(), letters.isdigit(), letters.isalpha(), letters[-1:]
    return f"<{letters[:4]}", f"<<{letters[:6]}", f"{letters[-2:]}>", f"{letters[-3:]}>>", str(shape)


class SpeltEmbedding(nn.Module):
    """A token's vector is its own, plus one for each trait of its spelling that other tokens share."""

    traits: Tensor

    def __init__(self, pieces: Sequence[str], size: int) -> None:
        super().__init__()
        traits = [_traits(piece) for piece in pieces]
        counts = Counter(trait for row in traits for trait in row)
        shared = [trait for trait, count in counts.items() if count > 1]
        numbers = {trait: number for number, trait in enumerate(shared, 1)}
        numbered = [[numbers.get(trait, 0) for trait in row] for row in traits]
        self.register_buffer("traits", torch.tensor(numbered))
        self.own = nn.Parameter(torch.randn(len(pieces), size) * 0.5 / size**0.5)
        self.shared = nn.Parameter(torch.randn(len(shared) + 1, size) * 0.8 / size**0.5)
        self._kept: tuple[tuple[int, int], Tensor] | None = None

    def forward(self) -> Tensor:
        """The whole table, [V, size]. Outside training it is kept until the weights move or change."""
        version = weight_version(self.own)
        if self._kept and self._kept[0] == version and not torch.is_grad_enabled():
            return self._kept[1]
        table = torch.add(self.own, functional.embedding_bag(self.traits, self.shared, mode="sum"), alpha=0.5)
        self._kept = None if torch.is_grad_enabled() else (version, table)
        return table
