"""What `ape_edit` adds to the two encoders: the MT is read again, next to the source that it came from."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from fairseq_ape.nn.cursor import REACH
from fairseq_ape.nn.dropout import SequenceDropout
from fairseq_ape.nn.encoder import Encoders
from fairseq_ape.nn.kernels.attention import attend, dot_scores
from fairseq_ape.nn.kernels.linear import Linear


class EditEncoder(nn.Module):
    def __init__(self, embed: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.dropout = SequenceDropout(dropout)
        self.first = Encoders(2, embed, hidden // 2)  # Reads the source and the MT, each alone.
        self.second = Encoders(1, hidden, hidden // 2)  # Reads the MT again.
        self.first_norm = nn.LayerNorm(hidden)
        self.second_norm = nn.LayerNorm(hidden)
        # Lets attention match word for word from the start.
        self.shortcut = Linear(embed, hidden, bias=False)
        self.query = Linear(hidden, hidden)
        self.merge = Linear(2 * hidden, hidden)
        self.diagonal = nn.Parameter(torch.arange(-REACH, REACH + 1).abs().unsqueeze(1) / (-2 * REACH))

    def forward(self, embedded: Tensor, padding: Tensor) -> tuple[Tensor, Tensor]:
        """Each input's states [B, L, hidden], from `embedded` [B, 2, L, embed] and `padding` [B, 2, L]."""
        present = padding == 0
        states = self.first_norm(torch.add(self.first(embedded, present), self.shortcut(embedded), alpha=0.5))
        source, mt = (side.contiguous() for side in self.dropout(states).unbind(1))

        # A translation roughly follows its source's order: a learned bias for distance from the diagonal.
        lengths = present.sum(2, keepdim=True)
        positions = torch.arange(present.size(2), device=present.device)
        expected = (positions * (lengths[:, 0] / lengths[:, 1])).round().long()
        distances = (positions - expected.unsqueeze(2)).clamp(-REACH, REACH) + REACH
        bias = padding[:, :1] + 4 * functional.embedding(distances, self.diagonal)[..., 0]

        context = attend(dot_scores(self.query(mt), source, bias), source)[1]
        merged = self.merge(torch.cat((mt, context), 2)).tanh()
        reread = self.second((mt + merged).unsqueeze(1), present[:, 1:])[:, 0]
        return source, self.dropout(self.second_norm(torch.add(reread, mt, alpha=0.5)))
