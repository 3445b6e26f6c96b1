"""Tuning weights on a development set: once, cross-validated, or in the paper's loop with the decoder."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fairseq_ape.errors import InputError
from fairseq_ape.formats.nbest import Hypothesis, merge
from fairseq_ape.metrics.comparison import METRICS, Settings
from fairseq_ape.metrics.words import Words
from fairseq_ape.rerank.candidates import Candidates
from fairseq_ape.rerank.mira import mira

log = logging.getLogger(__name__)

Lists = Sequence[Sequence[Hypothesis]]


class Tuner:
    """Candidates with their references. `metric` is "ter" or "bleu", counted as `fairseq-ape score` does."""

    def __init__(self, candidates: Candidates, references: Sequence[str], metric: str = "ter") -> None:
        if len(references) != len(candidates) or not references:
            raise InputError(f"cannot tune {len(candidates)} sentences on {len(references)} references")
        self.candidates = candidates
        self.metric = METRICS[metric]
        settings = Settings.suited_to(references)
        hypotheses, words = (
            Words.of(settings.prepare(texts, metric)) for texts in (candidates.texts, references)
        )
        self.statistics = self.metric.count(hypotheses, words.take(candidates.sentence))

    def evaluate(self, scores: np.ndarray) -> float:
        """The metric for the candidates that these scores choose."""
        return float(self.metric.score(self.statistics[self.candidates.best(scores)].sum(0)))

    def tune(self, start: Mapping[str, float] | None = None, seed: int = 1) -> dict[str, float]:
        """Weights that do no worse here than `start`, which by default ranks as the search did."""
        weights = self._tune(np.ones(len(self.candidates), bool), start, seed)
        return dict(zip(self.candidates.names, weights.tolist(), strict=True))

    def cross_validate(
        self, start: Mapping[str, float] | None = None, folds: int = 5, seed: int = 1
    ) -> np.ndarray:
        """Each candidate's score under weights that were tuned without its sentence."""
        if not 2 <= folds <= len(self.candidates):
            raise InputError(f"cannot divide {len(self.candidates)} sentences into {folds} folds")
        # Neighbours often come from one document, so they stay together.
        fold = np.arange(len(self.candidates)) * folds // len(self.candidates)
        weights = np.array([self._tune(fold != held_out, start, seed) for held_out in range(folds)])
        return (self.candidates.values * weights[fold[self.candidates.sentence]]).sum(1)

    def _tune(self, sentences: np.ndarray, start: Mapping[str, float] | None, seed: int) -> np.ndarray:
        candidates = self.candidates
        rows = sentences[candidates.sentence]
        starts = np.cumsum([0, *np.diff(candidates.starts)[sentences]])
        first = search_weights(candidates) if start is None else candidates.vector(start)
        return mira(candidates.values[rows], starts, self.statistics[rows], self.metric, first, seed)


def search_weights(candidates: Candidates) -> np.ndarray:
    """The weights behind the lists' totals, which lists do not state, by least squares."""
    first = candidates.starts[:-1][candidates.sentence]
    values, totals = (table - table[first] for table in (candidates.values, candidates.totals))
    weights: np.ndarray = np.linalg.lstsq(values, totals, rcond=1e-9)[0]
    return np.round(weights, 6) + 0.0  # Else rounding noise would break the ties.


def model_weights(weights: Mapping[str, float]) -> list[float]:
    """The weights of `model0`, `model1` and so on for the search, their sizes adding up to one."""
    count = sum(name.removeprefix("model").isdigit() for name in weights)
    models = [weights[f"model{i}"] for i in range(count) if f"model{i}" in weights]
    if len(models) < count or not any(models):
        raise InputError("an ensemble needs weights for model0, model1 and so on, not all of them zero")
    return [weight / sum(map(abs, models)) for weight in models]


@dataclass(frozen=True)
class TunedEnsemble:
    """The models' weights, the lists that decoding with them gave, and the metric of their best entries."""

    weights: list[float]
    lists: Lists
    score: float


def tune_ensemble(
    decode: Callable[[list[float]], Lists],
    references: Sequence[str],
    start: Sequence[float],
    metric: str = "bleu",
    cycles: int = 3,
    seed: int = 1,
) -> TunedEnsemble:
    """Decode, merge the lists with the earlier ones, tune, and again (section 4.4, Ens8).

    The last weights are decoded too, and the best that was really decoded wins, `start` included.
    """
    names = [f"model{i}" for i in range(len(start))]

    def tuner(lists: Lists) -> Tuner:
        return Tuner(Candidates.of(lists, [""] * len(lists), add_mt=False).only(names), references, metric)

    tried: list[TunedEnsemble] = []
    weights = list(start)
    merged: Lists = [[] for _ in references]
    for cycle in range(cycles + 1):
        lists = decode(weights)
        latest = tuner(lists)
        tried.append(TunedEnsemble(weights, lists, latest.evaluate(latest.candidates.totals)))
        log.info(
            "Weights %s: %s %.2f", ",".join(f"{w:.3f}" for w in weights), metric.upper(), tried[-1].score
        )
        if cycle == cycles:
            break
        merged = [merge(*pair) for pair in zip(merged, lists, strict=True)]
        present = dict(zip(names, weights, strict=True))
        tuned = tuner(merged).tune(present, seed)
        if tuned == present:
            break
        weights = model_weights(tuned)
    return (max if METRICS[metric].higher_is_better else min)(tried, key=lambda ensemble: ensemble.score)
