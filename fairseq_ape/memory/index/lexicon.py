"""How often each source stem is linked to each target stem."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fairseq_ape.memory.index.text import Text
from fairseq_ape.memory.index.word_ids import BOUNDARY, WordIds


class Lexicon(NamedTuple):
    """A word without a link counts as linked to the boundary."""

    pairs: np.ndarray  # source << 32 | target, sorted
    counts: np.ndarray
    source_totals: np.ndarray
    target_totals: np.ndarray

    @classmethod
    def of(cls, source: Text, target: Text, stems: np.ndarray, visible: np.ndarray) -> Lexicon:
        """Count the links of the entries that `visible` marks."""
        sources, their_targets = _linked(source, target, stems, visible)
        targets, their_sources = _linked(target, source, stems, visible)
        keys = np.concatenate([sources << 32 | their_targets, their_sources << 32 | targets, [0]])
        pairs, counts = np.unique(keys, return_counts=True)
        # A link is seen from both of its ends, and the lack of one from a single end.
        weights = np.where((pairs >> 32 == BOUNDARY) | (pairs & 0xFFFFFFFF == BOUNDARY), 1, 0.5)
        totals = (np.bincount(side, minlength=len(stems)).astype(np.float32) for side in (sources, targets))
        return cls(pairs, (counts * weights).astype(np.float32), *totals)

    def look_up(self, pairs: np.ndarray) -> np.ndarray:
        at = np.minimum(np.searchsorted(self.pairs, pairs), len(self.pairs) - 1)
        return np.where(self.pairs[at] == pairs, self.counts[at], np.float32(0))


class PooledLexicon:
    """The sum of several lexicons, each with its own vocabulary, asked by the positions of some `stems`."""

    def __init__(self, lexicons: Sequence[tuple[WordIds, Lexicon]], stems: Sequence[str]) -> None:
        self._lexicons = [(vocabulary.ids(stems).astype(np.int64), each) for vocabulary, each in lexicons]
        self.source_totals = np.zeros(len(stems), np.float32)
        self.target_totals = np.zeros(len(stems), np.float32)
        for ids, lexicon in self._lexicons:
            self.source_totals += lexicon.source_totals[ids]
            self.target_totals += lexicon.target_totals[ids]

    @property
    def source_size(self) -> float:
        """The number of source words that were counted, among the `stems` or not."""
        return sum(float(lexicon.source_totals.sum()) for _, lexicon in self._lexicons)

    @property
    def target_size(self) -> float:
        return sum(float(lexicon.target_totals.sum()) for _, lexicon in self._lexicons)

    def look_up(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        counts = np.zeros(np.broadcast_shapes(sources.shape, targets.shape), np.float32)
        for ids, lexicon in self._lexicons:
            counts += lexicon.look_up(ids[sources] << 32 | ids[targets])
        return counts


def _linked(side: Text, other: Text, stems: np.ndarray, visible: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The stem of each word on one side, and of its translation."""
    words = side.spread(visible) & (side.ids != BOUNDARY)
    translations = side.spread(other.starts[:-1])[words] + side.links[words]  # -1 lands on a boundary.
    return stems[side.ids[words]].astype(np.int64), stems[other.ids[translations]].astype(np.int64)
