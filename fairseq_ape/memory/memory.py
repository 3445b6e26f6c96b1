"""An open memory, as the pipeline asks it: for exact matches, near matches and their repair."""

from dataclasses import dataclass, replace
from pathlib import Path

from fairseq_ape.engines import Engine
from fairseq_ape.errors import InputError
from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import tokenize
from fairseq_ape.memory.store import Store
from fairseq_ape.memory.stored_index import load_statistics
from fairseq_ape.repair.query import Query
from fairseq_ape.repair.repairer import Repairer
from fairseq_ape.repair.result import Match
from fairseq_ape.repair.selector.model import Selector


@dataclass(frozen=True, slots=True)
class ExactMatch:
    """`text` is the match's target in the query's form. `rivals` are other targets with as good a claim."""

    match: Match
    text: str
    rivals: tuple[str, ...] = ()


class Memory:
    """Threads may share one."""

    def __init__(self, path: str | Path) -> None:
        self.path = path
        self._store = Store.open(path)
        source, target = self._store.read("about")["langs"]
        self.langs: tuple[str, str] = (source, target)
        stored = self._store.read("selector")
        selector = stored and Selector.from_json(stored)
        self._repairer = Repairer(load_statistics(self._store), self._store, selector)

    @property
    def statistics(self) -> Statistics:
        return self._repairer.statistics

    def __len__(self) -> int:
        return len(self.statistics.corpus)

    def __getitem__(self, entry: int) -> tuple[str, str]:
        """An entry's source and target, as stored."""
        return self._store[entry]

    def matches(self, source: str, threshold: float = 60, k: int = 1) -> list[Match]:
        """The k entries with the best fuzzy-match scores, unrepaired. Of tied entries, the earlier wins."""
        check_threshold(threshold)
        found = self.statistics.corpus.search(tokenize(source), threshold, min(k, len(self))) if k > 0 else []
        return [Match(*self[entry], score) for entry, score in found]

    def exact(self, source: str, context: str | None = None, plural: int | None = None) -> ExactMatch | None:
        if (entry := self._store.find(source)) is None:
            return None
        match = Match(*self[entry], 100.0)
        return ExactMatch(match, match.target)

    def near(self, source: str, threshold: float) -> Query | None:
        """A source with its nearest entries, if one reaches the threshold."""
        return Query.find(self.statistics.corpus, source, threshold)

    def repairer(self, engine: Engine | None, paper: bool = False) -> Repairer:
        return replace(self._repairer, engine=engine, paper=paper)


def check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 100:
        raise InputError(f"the threshold is a score from 0 to 100, not {threshold}")
