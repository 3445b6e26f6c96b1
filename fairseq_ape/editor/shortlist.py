"""A pretrained model's output layer, cut down to the tokens that the user's text needs."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from fairseq_ape.nn.linear import linear


class Shortlist:
    """A softmax over `tokens`, which are in order, and over the token asked for. Its weights stay fixed."""

    def __init__(self, model: Any, tokens: Sequence[int]) -> None:
        self.source, self._model = tokens, model
        self._tokens = torch.tensor(tokens, device=model.device)
        self._layer = self._rows(self._tokens)

    def log_probs(self, states: Tensor, rows: Tensor, wanted: Tensor) -> Tensor:
        """Of each of `wanted` after the one of `states` [S, size] that `rows`, of the same shape, names."""
        logits = linear(states, *self._layer).float()
        place = torch.searchsorted(self._tokens, wanted).clamp(max=len(self._tokens) - 1)
        found = logits.log_softmax(1)[rows, place]
        if (rare := self._tokens[place] != wanted).any():
            weight, bias = self._rows(wanted[rare])
            own = (states[rows[rare]] * weight).sum(1) + bias
            found = found.masked_scatter(rare, functional.logsigmoid(own - logits[rows[rare]].logsumexp(1)))
        return found

    def _rows(self, tokens: Tensor) -> tuple[Tensor, Tensor]:
        head = self._model.get_output_embeddings()
        biases = head.bias, getattr(self._model, "final_logits_bias", None)
        chosen = [bias.detach().flatten()[tokens] for bias in biases if bias is not None]
        return head.weight.detach()[tokens], sum(chosen, head.weight.new_zeros(len(tokens)))
