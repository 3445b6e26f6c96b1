"""Batch MIRA (Cherry and Foster 2012), toward any metric."""

import itertools
from collections.abc import Iterator

import numpy as np
from numba import njit

from fairseq_ape.metrics.metric import LENGTH, Metric
from fairseq_ape.rerank.candidates import best_rows

EPOCHS = 30  # From each of two starts.
MAX_STEP = 0.01  # Cherry and Foster's C.


def mira(
    values: np.ndarray,
    starts: np.ndarray,
    statistics: np.ndarray,
    metric: Metric,
    start: np.ndarray,
    seed: int,
) -> np.ndarray:
    """The averaged weights of the best epoch, unless `start` does as well or one feature alone does better.

    Each candidate has a row of `values` and of `statistics`, and `starts` divides the rows into sentences.
    """
    sign = 1 if metric.higher_is_better else -1
    sentence = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    # A step has a bounded size, so the features need one scale. Only differences within a list matter.
    values = values - values[starts[:-1]][sentence]
    scale = np.sqrt(np.mean(values**2, axis=0))
    scale[scale < 1e-9] = 1
    values = np.ascontiguousarray(values / scale)
    random = np.random.default_rng(seed)

    def choices(weights: np.ndarray) -> np.ndarray:
        return statistics[best_rows(_scores(values, weights), starts)]

    def epochs(weights: np.ndarray) -> Iterator[np.ndarray]:
        total = np.zeros(len(weights))
        for epoch in range(1, EPOCHS + 1):
            # A candidate's gain is the corpus score with it among the other sentences' present choices.
            # Scaled by the corpus's length it counts words: for TER, exactly the edits that it saves.
            chosen = choices(total if total.any() else weights)
            corpus = chosen.sum(0)
            gains = sign * metric.score((corpus - chosen)[sentence] + statistics) * corpus[LENGTH] / 100
            _epoch(values, starts, gains, random.permutation(len(chosen)), weights, total)
            yield total / (epoch * len(chosen)) / scale

    # A large start would outweigh every step. A bad one can trap MIRA, so it also starts from nothing.
    near = start * scale / (_scores(values, start * scale).std() or 1)
    rivals = itertools.chain([start], epochs(near), epochs(np.zeros(len(start))), np.eye(len(start)))
    return max(rivals, key=lambda weights: sign * float(metric.score(choices(weights * scale).sum(0))))


@njit(cache=True, nogil=True)
def _scores(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    scores = np.zeros(len(values))
    for row in range(len(values)):
        for column in range(len(weights)):
            scores[row] += values[row, column] * weights[column]
    return scores


@njit(cache=True, nogil=True)
def _epoch(
    values: np.ndarray,
    starts: np.ndarray,
    gains: np.ndarray,
    order: np.ndarray,
    weights: np.ndarray,
    total: np.ndarray,
) -> None:
    """Move `weights` toward each sentence's hope and away from its fear, and add each state to `total`."""
    for sentence in order:
        start, end = starts[sentence], starts[sentence + 1]
        rows = values[start:end]
        gain = gains[start:end]
        scores = _scores(rows, weights)
        hope = fear = 0
        for row in range(len(rows)):
            if scores[row] + gain[row] > scores[hope] + gain[hope]:
                hope = row
            if scores[row] - gain[row] > scores[fear] - gain[fear]:
                fear = row
        loss = gain[hope] - gain[fear] - (scores[hope] - scores[fear])
        norm = 0.0
        for column in range(len(weights)):
            norm += (rows[hope, column] - rows[fear, column]) ** 2
        step = min(MAX_STEP, loss / norm) if loss > 0 and norm > 0 else 0.0
        for column in range(len(weights)):
            weights[column] += step * (rows[hope, column] - rows[fear, column])
            total[column] += weights[column]
