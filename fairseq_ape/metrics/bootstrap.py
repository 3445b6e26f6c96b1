"""Confidence intervals and significance by the paired bootstrap (Koehn 2004)."""

from collections.abc import Sequence

import numpy as np

RESAMPLES = 1000
SEED = 12345

# A larger test set is dealt out among this many units, which are resampled whole. Sums of independent
# segments give the same spread as the segments would, in constant time and memory.
UNITS = 4096


def resample(tables: Sequence[np.ndarray]) -> list[np.ndarray]:
    """For each (systems, units, statistics) table, its sums over the same `RESAMPLES` draws of units."""
    units = tables[0].shape[1]
    random = np.random.default_rng(SEED)
    draws = np.empty((RESAMPLES, units))
    for row in draws:
        row[:] = np.bincount(random.integers(units, size=units), minlength=units)
    return [draws @ table for table in tables]


def interval(samples: np.ndarray) -> tuple[float, float]:
    """The middle 95% of the resampled scores."""
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)


def p_value(scores: np.ndarray, samples: np.ndarray) -> float:
    """How often two equally good systems would differ as much, either way, as these two `scores` do."""
    observed, resampled = scores[0] - scores[1], samples[0] - samples[1]
    if not resampled.std() and observed:  # One segment, or all alike: nothing to measure chance by.
        return 1.0
    return float((1 + np.sum(np.abs(resampled - observed) >= abs(observed))) / (1 + len(resampled)))
