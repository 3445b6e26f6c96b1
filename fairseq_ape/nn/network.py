"""The one contract of every network: a next-token distribution, given the source, the MT and a prefix."""

from abc import ABC, abstractmethod
from typing import Any

import torch
from torch import Tensor, nn

from fairseq_ape.nn.distribution import Distribution

NEVER = -1e4  # A score that no softmax notices. Minus infinity would turn into NaN when weighted.


class Network(nn.Module, ABC):
    """An encoder's output is a named tuple of tensors [B, ...], and a state is one of tensors [N, ...].

    Each of the N hypotheses names its `sentence` among the B, so nothing about the inputs is copied for it.
    """

    settings: Any

    @abstractmethod
    def encode(self, joined: Tensor) -> Any:
        """The encoder's output for joined inputs [B, L]."""

    @abstractmethod
    def start(self, encoded: Any) -> Any:
        """The state before the first token, with one hypothesis a sentence."""

    @abstractmethod
    def step(self, encoded: Any, state: Any, previous: Tensor) -> tuple[Distribution, Any]:
        """What may follow the previous tokens [N], at first EOS, and the state after them."""


def take[Tensors: tuple](tensors: Tensors, rows: Tensor) -> Tensors:
    """The given rows of an encoder's output or of a state."""
    return type(tensors)(*[tensor.index_select(0, rows) for tensor in tensors])


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
