"""Batched beam search. For one network it finds what fairseq's `SequenceGenerator` finds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from fairseq_ape.nn.vocabulary import EOS, PAD
from fairseq_ape.search.ensemble import Ensemble, Scored, chosen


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

    def total(self, found: Scored) -> float:
        return float(found.scores(self.length_penalty) @ self.weights)

    @torch.inference_mode()
    def __call__(self, ensemble: Ensemble, input_lengths: Sequence[int]) -> list[list[Scored]]:
        """Each sentence's `beam` hypotheses, best first."""
        finished: list[list[Scored]] = [[] for _ in input_lengths]
        sentences = np.arange(len(finished))
        limits = (self.length_ratio * np.array(input_lengths)).astype(int) + self.length_slack
        live = np.ones(len(sentences), bool)
        scores = np.zeros((len(sentences), 1), np.float32)
        # One row for each hypothesis of each sentence: its tokens so far, and their log-probabilities.
        paths = np.full((len(sentences), 1), EOS)
        path_log_probs = np.zeros((len(sentences), 0, len(self.weights)), np.float32)
        while True:
            step = paths.shape[1] - 1
            log_probs, ensemble = ensemble.step(ensemble.tensor(paths[:, -1].reshape(scores.shape)))
            _, width, size = log_probs[0].shape
            combined = self._combine(log_probs, step, ensemble.tensor(np.flatnonzero(step >= limits)))
            # At most `beam` candidates end here, so twice as many always hold enough that go on.
            best, index = _best(combined, ensemble.tensor(scores), 2 * self.beam)
            index += width * size * torch.arange(len(index), device=index.device).unsqueeze(1)
            parts, scores = chosen(log_probs, index), best.cpu().numpy()
            rows, tokens = np.divmod(index.cpu().numpy(), size)

            ends = tokens == EOS
            for at, rank in np.argwhere((ends & (scores > -np.inf) & live[:, None])[:, : self.beam]).tolist():
                found, row = finished[sentences[at]], rows[at, rank]
                if live[at]:
                    log_prob = np.vstack((path_log_probs[row], parts[at, rank]))
                    found.append(Scored(np.append(paths[row, 1:], EOS), log_prob))
                    live[at] = len(found) < self.beam
            live &= step < limits
            if not live.any():
                return [sorted(found, key=self.total, reverse=True) for found in finished]

            # Dropping sentences copies the memories, so it waits until enough of them are done.
            kept = np.flatnonzero(live) if live.mean() < 0.8 else None
            going = np.arange(len(live)) if kept is None else kept
            order = going[:, None], ends[going].argsort(1, kind="stable")[:, : self.beam]
            rows, scores = rows[order], np.where(ends, np.float32(-np.inf), scores)[order]
            paths = np.column_stack((paths[rows.ravel()], tokens[order].ravel()))
            path_log_probs = np.hstack((path_log_probs[rows.ravel()], parts[order].reshape(rows.size, 1, -1)))
            sentences, limits, live = sentences[going], limits[going], live[going]
            ensemble = ensemble.keep(rows, kept)

    def _combine(self, log_probs: Sequence[Tensor], step: int, at_limit: Tensor) -> Tensor:
        """The ensemble's scores, less what may not be chosen. They may share memory with `log_probs`."""
        (scores, weight), *others = (pair for pair in zip(log_probs, self.weights, strict=True) if pair[1])
        if weight != 1 or len(log_probs) > 1:
            scores = scores * weight
        for other, weight in others:
            scores.add_(other, alpha=weight)
        scores[..., PAD] = -math.inf
        if step < self.min_length:
            scores[..., EOS] = -math.inf
        if len(at_limit):
            scores[at_limit, :, :EOS] = scores[at_limit, :, EOS + 1 :] = -math.inf
        return scores


def _best(log_probs: Tensor, scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The `count` best of `scores` [B, K] plus `log_probs` [B, K, V], with their indices into K V.

    They lie within the `count` blocks of the highest maximum, and maxima cost far less than `topk`.
    """
    batch, width, size = log_probs.shape
    block = math.gcd(size, 64)
    maxima = (log_probs.view(batch, width, -1, block).amax(3) + scores.unsqueeze(2)).flatten(1)
    blocks = maxima.topk(min(count, maxima.size(1)), sorted=False).indices
    candidates = log_probs.view(batch, -1, block).gather(1, blocks.unsqueeze(2).expand(-1, -1, block))
    candidates = (candidates + scores.gather(1, blocks // (size // block)).unsqueeze(2)).flatten(1)
    best, at = candidates.topk(min(count, candidates.size(1)))
    return best, blocks.gather(1, at // block) * block + at % block
