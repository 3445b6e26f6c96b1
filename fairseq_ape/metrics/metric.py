"""A metric is statistics for each segment that add up, and a function from their sum to the score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fairseq_ape.metrics.words import Words

# Columns of the statistics. Every metric starts with the reference's length; error rates go on with edits.
LENGTH = 0
EDITS = 1


@dataclass(frozen=True)
class Metric:
    """`count(hypotheses, *references)` gives a row a segment; `score` maps sums of rows to percentages."""

    name: str
    count: Callable[..., np.ndarray]
    score: Callable[[np.ndarray], np.ndarray]
    higher_is_better: bool = False

    def statistics(self, hypotheses: Sequence[str], *references: Sequence[str]) -> np.ndarray:
        """An (n, k) array for n segments, split at whitespace, against one or more sets of references."""
        for texts in references:
            if len(texts) != len(hypotheses):
                raise ValueError(f"{len(hypotheses)} hypotheses but {len(texts)} references")
        return self.count(Words.of(hypotheses), *map(Words.of, references))

    def corpus_score(self, hypotheses: Sequence[str], *references: Sequence[str]) -> float:
        return float(self.score(self.statistics(hypotheses, *references).sum(0)))


def error_rate(sums: np.ndarray) -> np.ndarray:
    """Edits for every 100 reference words. Any edit of an empty reference scores 100, as in tercom."""
    edits, length = sums[..., EDITS], sums[..., LENGTH]
    return 100 * np.divide(edits, length, out=np.array(edits > 0, float), where=length > 0)


def closest_reference(tables: Sequence[np.ndarray]) -> np.ndarray:
    """For each segment, the row with the fewest edits, over the mean length of the references."""
    stacked = np.stack(tables).astype(float)
    rows = stacked[stacked[:, :, EDITS].argmin(0), np.arange(stacked.shape[1])]
    rows[:, LENGTH] = stacked[:, :, LENGTH].mean(0)
    return rows
