"""The paper's experiments (its section 5), with rows for the choices that need no reference."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from fairseq_ape.engines import Engine
from fairseq_ape.errors import InputError
from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import fine_words, tokenize
from fairseq_ape.metrics.bleu import BLEU
from fairseq_ape.metrics.metric import EDITS
from fairseq_ape.metrics.wer import WER
from fairseq_ape.repair import blackbox
from fairseq_ape.repair.evaluation.matching import find_queries
from fairseq_ape.repair.query import Query
from fairseq_ape.repair.render import render
from fairseq_ape.repair.repairer import Repairer
from fairseq_ape.repair.selector.training import train

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Row:
    """Word error rates at each threshold. `full` backs off to the engine. Counts are at the lowest one."""

    engine: str | None
    choice: str
    match: list[float]
    full: list[float] | None
    changed: int
    better: int
    worse: int


@dataclass(frozen=True)
class EngineRow:
    """An engine's own quality, and what the paper's method makes with it (section 5.3.1)."""

    engine: str
    wer: float
    bleu: float
    repaired: int
    mean_candidates: float
    sd_candidates: float
    max_candidates: int


@dataclass(frozen=True)
class Duel:
    """Two engines under the oracle, on the segments that both repair (section 5.3.1)."""

    engines: tuple[str, str]
    both: int
    only: tuple[int, int]
    wins: tuple[int, int]
    ties: int
    unrepaired_wer: float
    oracle_wer: tuple[float, float]
    pessimistic_wer: tuple[float, float]


@dataclass(frozen=True)
class Results:
    segments: int
    thresholds: list[float]
    matches: list[int]
    rows: list[Row] = field(default_factory=list)
    engines: list[EngineRow] = field(default_factory=list)
    duels: list[Duel] = field(default_factory=list)


@dataclass(frozen=True)
class _Extremes:
    """For each matched segment, the edits of its best and its worst candidate, and how many it has."""

    engine: str
    best: np.ndarray
    worst: np.ndarray
    counts: np.ndarray


class Experiment:
    """A match identical to its query is skipped, and nothing is learnt from an entry that is a test line."""

    def __init__(
        self,
        memory: Sequence[tuple[str, str]],
        test: Sequence[tuple[str, str]],
        thresholds: Sequence[float],
        tokenized: bool = False,
        max_words: int | None = None,
        langs: tuple[str, str] | None = None,
    ) -> None:
        self._langs = langs
        self._split = str.split if tokenized else fine_words
        first: dict[str, str] = {}
        for source, target in memory:
            if source.strip() and target.strip():
                first.setdefault(source, target)
        self._entries = list(first.items())
        tested = {tuple(tokenize(source)) for source, _ in test}
        self._visible = np.array([tuple(tokenize(source)) not in tested for source in first], bool)
        self._test = [pair for pair in test if max_words is None or len(self._split(pair[0])) <= max_words]
        if not self._entries or not self._test:
            raise InputError("the memory and the test set each need at least one segment")
        corpus = Corpus.empty().extended(self._entries, self._visible)
        self._statistics = Statistics.gather(corpus).only(self._visible)

        self._thresholds = sorted(thresholds)
        sources = [source for source, _ in self._test]
        found = list(find_queries(corpus, list(first), sources, self._thresholds[0]))
        self._queries = [query for query in found if query]
        self._matched = np.array([query is not None for query in found])
        self._references = [self._test[number][1] for number in np.flatnonzero(self._matched)]
        self._stored = [self._entries[query.match.entry][1] for query in self._queries]
        self._lengths = np.array([len(self._split(reference)) for _, reference in self._test])
        self._unrepaired = self._edits(self._stored, self._references)
        scores = np.array([query.match.score for query in self._queries])
        self._levels = [scores >= threshold for threshold in self._thresholds]

    def run(self, engines: Sequence[Engine], learned: bool = True) -> Results:
        results = Results(len(self._test), self._thresholds, [int(level.sum()) for level in self._levels])
        results.rows.append(self._row(None, "unrepaired", self._stored, None))
        if learned:
            results.rows.append(self._row(None, "learned", self._learned(None), None))
        extremes = [self._with_engine(engine, learned, results) for engine in engines]
        results.duels.extend(self._duel(*pair) for pair in combinations(extremes, 2))
        return results

    def _with_engine(self, engine: Engine, learned: bool, results: Results) -> _Extremes:
        log.info("Translating with %s", engine.name)
        sources, references = zip(*self._test, strict=True)
        translations = engine.translate(sources)
        backoff = self._edits(translations, references)
        queries = self._fresh_queries()
        chosen = Repairer(self._statistics, self._entries, engine=engine, paper=True).repair(queries)
        best, worst, counts = [], [], []
        for query, stored, reference in zip(queries, self._stored, self._references, strict=True):
            texts = [
                render(self._statistics, self._entries, query, draft).text
                for draft in blackbox.combinations(query)
            ]
            counts.append(len(texts))
            texts = texts or [stored]
            edits = self._edits(texts, [reference] * len(texts))
            best.append(texts[edits.argmin()])
            worst.append(texts[edits.argmax()])
        choices = {
            "paper, oracle": best,
            "paper, pessimistic": worst,
            "paper, selected": [r.text for r in chosen],
        }
        if learned:
            choices["learned"] = self._learned(engine)
        results.rows.extend(self._row(engine.name, name, texts, backoff) for name, texts in choices.items())

        some = np.array([count for count in counts if count] or [0])
        bleu = BLEU.corpus_score(self._spaced(translations), self._spaced(references))
        figures = int(np.count_nonzero(some)), float(some.mean()), float(some.std()), int(some.max())
        results.engines.append(EngineRow(engine.name, _rate(backoff, self._lengths), bleu, *figures))
        return _Extremes(
            engine.name,
            self._edits(best, self._references),
            self._edits(worst, self._references),
            np.array(counts, int),
        )

    def _learned(self, engine: Engine | None) -> list[str]:
        log.info("Training the selector with %s", engine.name if engine else "no engine")
        selector = train(self._statistics, self._entries, engine, self._visible)
        repairer = Repairer(self._statistics, self._entries, selector, engine, langs=self._langs)
        repairs = repairer.repair(self._fresh_queries())
        return [repair.text for repair in repairs]

    def _row(self, engine: str | None, choice: str, texts: list[str], backoff: np.ndarray | None) -> Row:
        edits, lengths = self._edits(texts, self._references), self._lengths[self._matched]
        match, full = [_rate(edits[level], lengths[level]) for level in self._levels], None
        if backoff is not None:
            gains = backoff[self._matched] - edits
            full = [_rate(np.append(backoff, -gains[level]), self._lengths) for level in self._levels]
        changed = sum(text != stored for text, stored in zip(texts, self._stored, strict=True))
        better, worse = int(sum(edits < self._unrepaired)), int(sum(edits > self._unrepaired))
        return Row(engine, choice, match, full, changed, better, worse)

    def _duel(self, a: _Extremes, b: _Extremes) -> Duel:
        both = (a.counts > 0) & (b.counts > 0)
        lengths, lead = self._lengths[self._matched][both], (b.best - a.best)[both]
        return Duel(
            engines=(a.engine, b.engine),
            both=int(both.sum()),
            only=(int(sum(a.counts[~both] > 0)), int(sum(b.counts[~both] > 0))),
            wins=(int(sum(lead > 0)), int(sum(lead < 0))),
            ties=int(sum(lead == 0)),
            unrepaired_wer=_rate(self._unrepaired[both], lengths),
            oracle_wer=(_rate(a.best[both], lengths), _rate(b.best[both], lengths)),
            pessimistic_wer=(_rate(a.worst[both], lengths), _rate(b.worst[both], lengths)),
        )

    def _fresh_queries(self) -> list[Query]:
        return [replace(query, translations={}) for query in self._queries]

    def _edits(self, texts: Sequence[str], references: Sequence[str]) -> np.ndarray:
        return WER.statistics(self._spaced(texts), self._spaced(references))[:, EDITS]

    def _spaced(self, texts: Sequence[str]) -> list[str]:
        return [" ".join(self._split(text)) for text in texts]


def _rate(edits: np.ndarray, lengths: np.ndarray) -> float:
    return float(100 * edits.sum() / max(lengths.sum(), 1))
