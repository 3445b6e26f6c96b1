"""The one contract of every network: a next-token distribution, given the source, the MT and a prefix."""

from abc import ABC, abstractmethod
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

Tensors = TypeVar("Tensors", bound=tuple)
NEVER = -1e4  # A score that no softmax notices. Minus infinity would turn into NaN when weighted.


class Network(nn.Module, ABC):
    """A *memory* is a named tuple of tensors [B, ...], and a *state* one of tensors [B, K, ...].

    The K hypotheses of a sentence share its memory, so nothing about the inputs is copied for a beam.
    """

    settings: Any

    @abstractmethod
    def encode(self, joined: Tensor) -> Any:
        """The memory of a batch of joined inputs."""

    @abstractmethod
    def start(self, memory: Any) -> Any:
        """The state before the first token, with K = 1."""

    @abstractmethod
    def step(self, memory: Any, state: Any, previous: Tensor) -> tuple[Tensor, Any]:
        """Finite log-probabilities [B, K, V] and a state, after the previous tokens [B, K], at first EOS."""


def take_sentences(tensors: Tensors, sentences: Tensor) -> Tensors:
    """The given rows of a memory or a state."""
    return type(tensors)(*(tensor.index_select(0, sentences) for tensor in tensors))


def take_hypotheses(state: Tensors, rows: Tensor) -> Tensors:
    """A state made of the given `rows` [B, K], which count through all hypotheses of all sentences."""
    flat = rows.flatten()
    return type(state)(*(part.flatten(0, 1).index_select(0, flat).unflatten(0, rows.shape) for part in state))


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
