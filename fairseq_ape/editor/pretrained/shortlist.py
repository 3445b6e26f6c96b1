"""A pretrained model's output layer, cut down to the tokens that the user's text needs."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from fairseq_ape.nn.kernels.linear import linear


def output_layer(model: Any) -> tuple[Tensor, Tensor]:
    """The weight [V, size] and the whole bias [V] of a model's output layer, which training leaves alone."""
    head = model.get_output_embeddings()
    biases = head.bias, getattr(model, "final_logits_bias", None)
    present = [bias.detach().flatten() for bias in biases if bias is not None]
    return head.weight.detach(), sum(present, head.weight.new_zeros(head.out_features))


class Shortlist:
    """A softmax over `tokens`, which are in order, and over the token asked for."""

    def __init__(self, weight: Tensor, bias: Tensor, tokens: Sequence[int]) -> None:
        self._weight, self._bias = weight, bias
        self._tokens = torch.tensor(tokens, device=weight.device)
        self._layer = weight[self._tokens], bias[self._tokens]

    def log_probs(self, states: Tensor, rows: Tensor, wanted: Tensor) -> Tensor:
        """The log-probability of each of `wanted` [N, T] after `states[rows]`. `states` are [S, size]."""
        logits = linear(states, *self._layer).float()
        place = torch.searchsorted(self._tokens, wanted).clamp(max=len(self._tokens) - 1)
        found = logits.log_softmax(1)[rows, place]
        if (rare := self._tokens[place] != wanted).any():
            own = (states[rows[rare]] * self._weight[wanted[rare]]).sum(1) + self._bias[wanted[rare]]
            found = found.masked_scatter(rare, functional.logsigmoid(own - logits[rows[rare]].logsumexp(1)))
        return found
