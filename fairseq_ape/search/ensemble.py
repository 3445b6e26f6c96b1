"""Several networks decoding one batch in step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor

from fairseq_ape.nn.distribution import Distribution
from fairseq_ape.nn.network import Network, take


@dataclass(frozen=True)
class Scored:
    """A token sequence, which ends in EOS, with each network's natural-log probability of each token."""

    tokens: np.ndarray  # [T]
    log_probs: np.ndarray  # [T, networks]

    def scores(self, length_penalty: float = 0.0) -> np.ndarray:
        """One score a network. Divided by the length to the power of `length_penalty`, as in fairseq."""
        return self.log_probs.sum(0, dtype=np.float64) / len(self.tokens) ** length_penalty

    def features(self, length_penalty: float = 0.0) -> dict[str, float]:
        """The scores under the names that n-best lists give them."""
        return {f"model{number}": score for number, score in enumerate(self.scores(length_penalty).tolist())}


class Decoder(Protocol):
    def step(self, rows: np.ndarray, previous: np.ndarray) -> tuple[Sequence[Distribution], Decoder]:
        """Each network's distribution once the hypotheses `rows` have read `previous`. A row may recur."""


@dataclass(frozen=True)
class Ensemble:
    """Networks partway through a batch. It is immutable, so one encoding serves both search and scoring."""

    networks: Sequence[Network]
    encoder_outputs: list[Any]
    states: list[Any]
    device: torch.device

    @classmethod
    @torch.inference_mode()
    def reading(cls, networks: Sequence[Network], joined: Tensor) -> Ensemble:
        """The networks before their first step, having encoded the inputs `joined` [B, L]."""
        device = next(networks[0].parameters()).device
        encoder_outputs = [network.encode(joined.to(device)) for network in networks]
        states = [network.start(encoded) for network, encoded in zip(networks, encoder_outputs, strict=True)]
        return cls(networks, encoder_outputs, states, device)

    def step(self, rows: np.ndarray, previous: np.ndarray) -> tuple[Sequence[Distribution], Ensemble]:
        taken, tokens = (torch.from_numpy(array).to(self.device) for array in (rows, previous))
        parts = zip(self.networks, self.encoder_outputs, self.states, strict=True)
        steps = [network.step(encoded, take(state, taken), tokens) for network, encoded, state in parts]
        distributions, states = zip(*steps, strict=True)
        return distributions, Ensemble(self.networks, self.encoder_outputs, list(states), self.device)


def token_log_probs(
    distributions: Sequence[Distribution], rows: np.ndarray, tokens: np.ndarray
) -> np.ndarray:
    """Each network's log-probability of `tokens` after the hypotheses `rows`: [N, networks]."""
    return np.array([distribution.at(rows, tokens) for distribution in distributions]).T
