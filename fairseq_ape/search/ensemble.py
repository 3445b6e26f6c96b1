"""Several networks decoding one batch in step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from fairseq_ape.nn.network import Network, take_hypotheses, take_sentences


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


@dataclass(frozen=True)
class Ensemble:
    """Immutable, so that a batch is encoded once and then both searched and scored."""

    networks: Sequence[Network]
    memories: list[Any]
    states: list[Any]
    device: torch.device

    @classmethod
    @torch.inference_mode()
    def reading(cls, networks: Sequence[Network], joined: Tensor) -> "Ensemble":
        device = next(networks[0].parameters()).device
        memories = [network.encode(joined.to(device)) for network in networks]
        states = [network.start(memory) for network, memory in zip(networks, memories, strict=True)]
        return cls(networks, memories, states, device)

    def step(self, previous: Tensor) -> tuple[Sequence[Tensor], "Ensemble"]:
        """Each network's log-probabilities [B, K, V] after the tokens `previous` [B, K]."""
        parts = zip(self.networks, self.memories, self.states, strict=True)
        log_probs, states = zip(
            *(net.step(memory, state, previous) for net, memory, state in parts), strict=True
        )
        return log_probs, Ensemble(self.networks, self.memories, list(states), self.device)

    def keep(self, rows: np.ndarray, sentences: np.ndarray | None = None) -> "Ensemble":
        """Go on with the hypotheses `rows` [B, K], of all sentences or only of `sentences` [B]."""
        memories = self.memories
        if sentences is not None:
            memories = [take_sentences(memory, self.tensor(sentences)) for memory in memories]
        states = [take_hypotheses(state, self.tensor(rows)) for state in self.states]
        return Ensemble(self.networks, memories, states, self.device)

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)


def chosen(log_probs: Sequence[Tensor], index: Tensor) -> np.ndarray:
    """Each network's log-probability of the entries `index`, which count through all of [B, K, V]."""
    return torch.stack([scores.take(index) for scores in log_probs], -1).cpu().numpy()
