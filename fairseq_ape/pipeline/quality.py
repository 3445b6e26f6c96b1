"""How good machine translation is, measured against translations that are known to be good."""

from collections import deque

import numpy as np
from rapidfuzz.distance import Levenshtein

from fairseq_ape.text.diff import numbered
from fairseq_ape.text.scripts import UNSPACED

MIN_SAMPLE = 20  # Segments, below which nothing is said.
RECENT = 200  # Segments that count.
MAX_CONFIDENCE = 0.95


class Quality:
    """The share of the MT's words that need no edit, in the latest segments. Threads may share one."""

    def __init__(self) -> None:
        self._sample: deque[tuple[float, float]] = deque(maxlen=RECENT)
        self._confidence: float | None = None

    def add(self, mt: str, reference: str, reliability: float = 1.0) -> None:
        """Even perfect MT agrees with a reference, such as a repaired match, only as far as that is right."""
        if mt.strip():
            agreement = Levenshtein.normalized_similarity(*numbered(_words(mt), _words(reference)))
            self._sample.append((agreement, reliability))
            self._confidence = None

    @property
    def confidence(self) -> float | None:
        """The mean or the median, whichever is higher: good MT is often right in other words.

        A standard error is added, so that a small unlucky sample does not let repairs displace good MT.
        """
        confidence = self._confidence
        if confidence is None and len(self._sample) >= MIN_SAMPLE:
            agreements, reliabilities = np.array(self._sample.copy()).T
            mean = agreements.sum() / reliabilities.sum()
            median = np.median(agreements / reliabilities)
            standard_error = agreements.std() / np.sqrt(len(agreements))
            estimate = max(mean, median) + standard_error
            confidence = self._confidence = round(float(min(estimate, MAX_CONFIDENCE)), 3)
        return confidence


def _words(text: str) -> list[str]:
    return UNSPACED.sub(r" \g<0> ", text).split()
