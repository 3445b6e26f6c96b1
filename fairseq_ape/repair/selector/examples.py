"""Training examples that need no labels: entries of the memory, repaired from each other."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

from fairseq_ape.engines import Engine
from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.repair.query import Edit, Entries, Query, consult
from fairseq_ape.repair.selector.case import Case
from fairseq_ape.repair.selector.patch_features import patch_features
from fairseq_ape.repair.selector.table import Table

THRESHOLD = 50.0
MAX_QUERIES = 8000
MAX_PATCHES = 1_100_000
FOLDS = 10
MAX_FOLD = 20_000
BATCH = 500
WITHOUT_ENGINE = 4  # One query in this many does without the engine, as a later repair may.


@dataclass(frozen=True)
class RepairExample:
    case: Case
    reference: list[str]
    features: list[Table]  # For each match, a row for each patch.
    savings: np.ndarray  # For each of those patches, in word edits.

    def edits(self, words: list[str]) -> int:
        return Levenshtein.distance(words, self.reference)


def make_examples(
    statistics: Statistics, entries: Entries, engine: Engine | None, visible: np.ndarray
) -> Iterator[RepairExample]:
    """Each fold's entries are hidden from the evidence while they serve as queries."""
    corpus, queries, patches = statistics.corpus, 0, 0
    for fold in _folds(corpus, visible):
        others = visible.copy()
        others[fold] = False
        rest = statistics.only(others)
        for start in range(0, len(fold), BATCH):
            for entry, query in _queries(corpus, entries, engine, fold[start : start + BATCH].tolist()):
                yield (example := _example(Case(rest, query), corpus.words(corpus.target, entry)))
                queries, patches = queries + 1, patches + len(example.savings)
                if queries >= MAX_QUERIES or patches >= MAX_PATCHES:
                    return


def saved_by(words: list[str], edits: Iterable[Edit], reference: list[str]) -> list[int]:
    """How much nearer to the reference each (start, end, replacement) brings the words."""
    before = Levenshtein.distance(words, reference)
    return [before - Levenshtein.distance([*words[:a], *new, *words[b:]], reference) for a, b, new in edits]


def _folds(corpus: Corpus, visible: np.ndarray) -> list[np.ndarray]:
    """Entries with one source share a fold, or each would give away the other's answer."""
    source, size = corpus.source, 1 << 40
    salts = np.random.default_rng(0).integers(size, size=len(corpus.vocabulary))
    keys = np.add.reduceat(salts[source.ids], source.starts[:-1]) % size
    order = np.argsort(keys, kind="stable")
    order = order[(visible & (source.lengths > 0))[order]]
    folds = max(FOLDS, len(order) // MAX_FOLD)
    return np.split(order, np.searchsorted(keys[order], np.arange(1, folds) * (size // folds)))[:FOLDS]


def _queries(
    corpus: Corpus, entries: Entries, engine: Engine | None, batch: list[int]
) -> list[tuple[int, Query]]:
    found = (
        (entry, Query.find(corpus, entries[entry][0], THRESHOLD, skip_identical=True)) for entry in batch
    )
    queries = [(entry, query) for entry, query in found if query]
    if engine:
        consult(engine, corpus, entries, [query for entry, query in queries if entry % WITHOUT_ENGINE])
    return queries


def _example(case: Case, reference: list[str]) -> RepairExample:
    features = [Table(table.names, table.rows.astype(np.float16)) for table in patch_features(case)]
    saved = []
    for match, proposals in zip(case.matches, case.proposals, strict=True):
        saved += saved_by(match.target, ((p.start, p.end, p.words) for p in proposals), reference)
    return RepairExample(case, reference, features, np.array(saved, np.float32))
