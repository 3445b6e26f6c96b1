"""How good machine translation is, measured against translations that are known to be good."""

from collections import deque

from rapidfuzz.distance import Levenshtein

from fairseq_ape.memory.index.tokens import tokenize

MIN_SAMPLE = 20  # Segments, below which nothing is said.
RECENT = 200  # Segments that count.


class Quality:
    """The share of the MT's words that need no edit, in the latest segments. Threads may share one."""

    def __init__(self) -> None:
        self._sample: deque[tuple[float, float]] = deque(maxlen=RECENT)
        self.confidence: float | None = None

    def add(self, mt: str, reference: str, reliability: float = 1.0) -> None:
        """Even perfect MT agrees with a reference, such as a repaired match, only as far as that is right."""
        if not mt.strip():
            return
        agreement = Levenshtein.normalized_similarity(tokenize(mt), tokenize(reference))
        self._sample.append((agreement, reliability))
        if len(self._sample) >= MIN_SAMPLE:
            agreed, possible = map(sum, zip(*self._sample.copy(), strict=True))
            self.confidence = round(min(agreed / max(possible, 1), 0.99), 3)
