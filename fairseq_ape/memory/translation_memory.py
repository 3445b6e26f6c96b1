"""`TranslationMemory`: fuzzy-match repair from Python."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from fairseq_ape.chunks import chunks
from fairseq_ape.engines import Engine, open_engine
from fairseq_ape.engines.nbest import NbestEngine
from fairseq_ape.errors import InputError
from fairseq_ape.memory.build import build, languages
from fairseq_ape.memory.index.tokens import tokenize
from fairseq_ape.memory.store import Store
from fairseq_ape.memory.stored_index import load_statistics
from fairseq_ape.repair.query import Query
from fairseq_ape.repair.repairer import Repairer
from fairseq_ape.repair.result import Match, Repair
from fairseq_ape.repair.selector.model import Selector

BATCH = 500  # Segments whose sub-segments go to the engine together.
METHODS = ("learned", "paper")


class TranslationMemory:
    """A memory as it was when opened. Threads may share one. Only the `engine` given here is ever called."""

    def __init__(self, path: str | Path, engine: Engine | str | None = None) -> None:
        self._store = Store.open(path)
        source, target = self._store.read("about")["langs"]
        self.langs: tuple[str, str] = (source, target)
        self.engine = open_engine(engine, self.langs) if isinstance(engine, str) else engine
        stored = self._store.read("selector")
        self._repairer = Repairer(
            load_statistics(self._store), self._store, stored and Selector.from_json(stored)
        )
        self._corpus = self._repairer.statistics.corpus

    @classmethod
    def build(
        cls,
        path: str | Path,
        pairs: Iterable[tuple[str, str]],
        langs: tuple[str, str] | None = None,
        engine: Engine | str | None = None,
    ) -> "TranslationMemory":
        """Make a memory of (source, target) pairs, or add them to one, and open it."""
        engine = open_engine(engine, languages(path, langs)) if isinstance(engine, str) else engine
        build(path, pairs, langs, engine)
        return cls(path, engine)

    def __len__(self) -> int:
        return len(self._corpus)

    def matches(self, source: str, threshold: float = 60, k: int = 1) -> list[Match]:
        """The k entries with the best fuzzy-match scores, unrepaired. Of tied entries, the earlier wins."""
        _check(threshold)
        found = self._corpus.search(tokenize(source), threshold, min(k, len(self))) if k > 0 else []
        return [Match(*self._store[entry], score) for entry, score in found]

    def repair(
        self, sources: Iterable[str], threshold: float = 60, method: str = "learned"
    ) -> Iterator[Repair]:
        """A repair for each source, in order. No answer depends on the other sources."""
        if isinstance(sources, str):
            raise TypeError("repair takes a list of segments: for one, write repair([segment])")
        _check(threshold)
        repairer = self._by(method)
        if isinstance(self.engine, NbestEngine):
            sources = list(sources)
            self.engine.bind(self.sub_segments(sources, threshold, method))
        elif method == "paper" and not self.engine:
            raise InputError("the paper's method needs an engine: give --engine")
        batches = chunks(sources, BATCH if self.engine else 1)
        return (repair for batch in batches for repair in self._repair(batch, threshold, repairer))

    def sub_segments(
        self, sources: Iterable[str], threshold: float = 60, method: str = "learned"
    ) -> list[str]:
        """The distinct lines that `repair` would ask an engine to translate."""
        _check(threshold)
        anchored = self._by(method).anchored
        texts: list[str] = []
        for source in sources:
            found = self._look_up(source, threshold)
            if isinstance(found, Query):
                texts += found.sub_segments(self._store, anchored).values()
            elif found is None:
                texts.append(source)
        return Engine.lines(texts)

    def _by(self, method: str) -> Repairer:
        if method not in METHODS:
            raise InputError(f"unknown method {method!r}: use {' or '.join(METHODS)}")
        return replace(self._repairer, engine=self.engine, paper=method == "paper")

    def _look_up(self, source: str, threshold: float) -> Repair | Query | None:
        if (entry := self._store.find(source)) is None:
            return Query.find(self._corpus, source, threshold)
        match = Match(*self._store[entry], 100.0)
        return Repair(source, match.target, match, confidence=1.0)

    def _repair(self, sources: Sequence[str], threshold: float, repairer: Repairer) -> Iterator[Repair]:
        found = [self._look_up(source, threshold) for source in sources]
        repairs = iter(repairer.repair([each for each in found if isinstance(each, Query)]))
        unmatched = [source for source, each in zip(sources, found, strict=True) if each is None]
        translations = iter(self.engine.translate(unmatched) if self.engine else [""] * len(unmatched))
        for source, each in zip(sources, found, strict=True):
            yield next(repairs) if isinstance(each, Query) else each or Repair(source, next(translations))


def _check(threshold: float) -> None:
    if not 0 <= threshold <= 100:
        raise InputError(f"the threshold is a score from 0 to 100, not {threshold}")
