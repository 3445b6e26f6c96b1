"""Batched beam search. For one network it finds what fairseq's `SequenceGenerator` finds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from fairseq_ape.nn.distribution import Distribution
from fairseq_ape.nn.kernels.compiled import as_arrays
from fairseq_ape.nn.vocabulary import EOS, PAD
from fairseq_ape.search.ensemble import Decoder, Scored, token_log_probs
from fairseq_ape.search.selection import select


@dataclass(frozen=True)
class BeamSearch:
    """The ensemble is log-linear: a token's score is the weighted sum of the networks' log-probabilities."""

    weights: Sequence[float]
    beam: int = 5
    length_penalty: float = 1.0
    min_length: int = 1
    # The most tokens that a sentence gets: this share of its own two inputs' length, plus a few.
    length_ratio: float = 1.0
    length_slack: int = 10
    margin: float = math.inf  # A hypothesis that falls this far behind the best is dropped.
    end: int = EOS
    padding: int = PAD

    def limit(self, input_length: int) -> int:
        """The most tokens that a hypothesis may have before its end."""
        return int(self.length_ratio * input_length) + self.length_slack

    def total(self, found: Scored) -> float:
        """The score by which finished hypotheses are ranked."""
        return float(found.scores(self.length_penalty) @ self.weights)

    @torch.inference_mode()
    def __call__(self, ensemble: Decoder, input_lengths: Sequence[int]) -> list[list[Scored]]:
        """Each sentence's `beam` hypotheses, best first."""
        count = len(input_lengths)
        finished: list[list[Scored]] = [[] for _ in range(count)]
        limits = np.array(list(map(self.limit, input_lengths)))
        room = np.full(count, self.beam)  # How many more hypotheses each sentence may finish.
        leading = np.full(count, -np.inf, np.float32)  # The best total among those that it has finished.
        # One row for each hypothesis that goes on, with its tokens so far and their log-probabilities.
        sentence = rows = np.arange(count)
        tokens = np.full(count, self.end)
        totals = np.zeros(count, np.float32)
        paths = np.empty((count, 0), int)
        log_probs = np.empty((count, 0, len(self.weights)), np.float32)
        while len(rows):
            step = paths.shape[1]
            distributions, ensemble = ensemble.step(rows, tokens)
            may_end = step >= self.min_length
            must_end = step >= limits
            rules = self.beam, self.margin, may_end, must_end, room, leading
            distribution = as_arrays(self._combine(distributions))
            rows, tokens, totals = select(distribution, totals, sentence, *rules, self.end, self.padding)
            sentence = sentence[rows]
            paths = np.concatenate((paths[rows], tokens[:, None]), 1)
            latest = token_log_probs(distributions, rows, tokens)
            log_probs = np.concatenate((log_probs[rows], latest[:, None]), 1)
            if (ends := tokens == self.end).any():
                ended = map(Scored, paths[ends], log_probs[ends], strict=True)
                for own, hypothesis in zip(sentence[ends].tolist(), ended, strict=True):
                    finished[own].append(hypothesis)
                sentence, rows, tokens, totals, paths, log_probs = (
                    column[~ends] for column in (sentence, rows, tokens, totals, paths, log_probs)
                )
        return [sorted(found, key=self.total, reverse=True) if found[1:] else found for found in finished]

    def _combine(self, distributions: Sequence[Distribution]) -> Distribution:
        """The weighted sum of the networks' log-probabilities."""
        (first, weight), *others = (pair for pair in zip(distributions, self.weights, strict=True) if pair[1])
        if weight == 1 and not others:
            return first
        scores = first.dense().mul_(weight)
        for other, weight in others:
            scores.add_(other.dense(), alpha=weight)
        highest = scores.amax(1)  # Negative weights can lift scores above zero.
        return Distribution.of(scores.sub_(highest.unsqueeze(1)))._replace(offset=highest)
