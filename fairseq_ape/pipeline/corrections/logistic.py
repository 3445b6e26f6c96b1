"""Logistic regression that learns from each example as it comes."""

from collections.abc import Sequence

import numpy as np


class OnlineLogistic:
    """The weights have a Gaussian posterior (Laplace's approximation), so there is no rate to set."""

    def __init__(self, prior: Sequence[float], variance: float) -> None:
        self._weights = np.array(prior)
        self._precision = np.eye(len(prior)) / variance

    def log_odds(self, features: Sequence[float]) -> float:
        return float(self._weights @ features)

    def update(self, examples: Sequence[Sequence[float]], labels: np.ndarray, weights: np.ndarray) -> None:
        """One step of Newton's method."""
        features = np.array(examples)
        predicted = 1 / (1 + np.exp(-features @ self._weights))
        gradient = features.T @ (weights * (labels - predicted))
        self._precision += (features.T * (weights * predicted * (1 - predicted))) @ features
        self._weights += np.linalg.solve(self._precision, gradient)
