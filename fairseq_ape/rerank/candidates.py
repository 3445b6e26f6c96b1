"""N-best lists as one table of feature values."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairseq_ape.errors import InputError
from fairseq_ape.formats.nbest import Hypothesis
from fairseq_ape.rerank.features import Batch, Feature

IS_MT = "is_mt"
UNSCORED = "unscored"


@dataclass(frozen=True)
class Candidates:
    """Sentence `i` has the rows from `starts[i]` to `starts[i + 1]`, at least one.

    `totals` are the search's scores, and `values` has a column for each of `names`.
    """

    texts: Sequence[str]
    starts: np.ndarray
    names: Sequence[str]
    values: np.ndarray
    totals: np.ndarray

    @classmethod
    def of(
        cls,
        lists: Sequence[Sequence[Hypothesis]],
        mts: Sequence[str],
        features: Sequence[Feature] = (),
        *,
        add_mt: bool = True,
        sources: Sequence[str] | None = None,
    ) -> Candidates:
        """The lists' own features, then those computed by `features`.

        With `add_mt` the raw MT is a candidate, and the weight of `is_mt` is the margin to beat it by.
        An empty list always gets the MT.
        """
        lists = [
            _with_mt(entries, mt) if add_mt or not entries else entries
            for entries, mt in zip(lists, mts, strict=True)
        ]
        sizes = [len(entries) for entries in lists]
        hypotheses = list(itertools.chain.from_iterable(lists))
        texts = [hypothesis.text for hypothesis in hypotheses]
        batch = Batch(hypotheses, texts, np.repeat(np.arange(len(lists)), sizes), mts, sources)
        columns = _own_columns(batch, sizes)
        if add_mt:
            columns[IS_MT] = np.array(
                [entry.text == mts[i] for i, entries in enumerate(lists) for entry in entries]
            )
            columns.setdefault(UNSCORED, np.zeros(len(texts)))
        for feature in features:
            table = np.reshape(feature(batch), (len(texts), len(feature.names)))
            columns.update(zip(feature.names, table.T, strict=True))
        values = np.array(list(columns.values()), float).reshape(len(columns), len(texts)).T.copy()
        totals = np.array([hypothesis.score for hypothesis in hypotheses], float)
        return cls(texts, np.cumsum([0, *sizes]), tuple(columns), values, totals)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def sentence(self) -> np.ndarray:
        """Each row's sentence."""
        return np.repeat(np.arange(len(self)), np.diff(self.starts))

    def only(self, names: Sequence[str]) -> Candidates:
        columns = [self.names.index(name) for name in names]
        return replace(self, names=tuple(names), values=self.values[:, columns].copy())

    def vector(self, weights: Mapping[str, float]) -> np.ndarray:
        """The weights in the order of the columns. A feature without one gets zero."""
        return np.array([weights.get(name, 0.0) for name in self.names], float)

    def scores(self, weights: Mapping[str, float]) -> np.ndarray:
        # Unlike a matrix product, this rounds every row alike, so that equal rows tie.
        return (self.values * self.vector(weights)).sum(1)

    def best(self, scores: np.ndarray) -> np.ndarray:
        """Each sentence's row with the highest score. The earlier wins a tie."""
        return best_rows(scores, self.starts)

    def best_texts(self, scores: np.ndarray) -> list[str]:
        return [self.texts[row] for row in self.best(scores)]


def best_rows(scores: np.ndarray, starts: np.ndarray) -> np.ndarray:
    highest = np.maximum.reduceat(scores, starts[:-1])
    winners = np.flatnonzero(scores == np.repeat(highest, np.diff(starts)))
    return winners[winners.searchsorted(starts[:-1])]


def _with_mt(entries: Sequence[Hypothesis], mt: str) -> list[Hypothesis]:
    """The entries and the MT. If the search did not list it, it gets the last entry's scores, and a flag."""
    bare = mt.strip(" ")  # Decoders add and drop spaces at the ends, which is no edit.
    entries = [replace(entry, text=mt) if entry.text.strip(" ") == bare else entry for entry in entries]
    if all(entry.text != mt for entry in entries):
        last = min(reversed(entries), key=lambda entry: entry.score, default=Hypothesis(mt, {}, 0.0))
        entries.append(Hypothesis(mt, last.features | {UNSCORED: 1.0}, last.score))
    return entries


def _own_columns(batch: Batch, sizes: Sequence[int]) -> dict[str, np.ndarray]:
    """The lists' own features. A missing one is zero, as in Moses, but a missing model score is refused."""
    rows = [hypothesis.features for hypothesis in batch.hypotheses]
    has_rivals = np.repeat(np.greater(sizes, 1), sizes)
    columns = {}
    for name in dict.fromkeys(itertools.chain.from_iterable(rows)):
        column = np.array([row.get(name, np.nan) for row in rows], float)
        missing = np.isnan(column)
        if name.startswith("model") and (missing & has_rivals).any():
            raise InputError(
                f"only some hypotheses have a score for {name}: the lists come from different models"
            )
        columns[name] = np.where(missing, 0, column)
    return columns
