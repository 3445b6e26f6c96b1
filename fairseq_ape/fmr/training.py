"""Train the selector with no labels: entries of the memory are repaired from each other."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import lightgbm
import numpy as np
from rapidfuzz.distance import Levenshtein

from fairseq_ape.engines import Engine
from fairseq_ape.fmr.drafts import apply, rivals
from fairseq_ape.fmr.evidence import Evidence
from fairseq_ape.fmr.features import Case
from fairseq_ape.fmr.query import Entries, Query, consult
from fairseq_ape.fmr.selector import Selector, pick, predict, savings

log = logging.getLogger(__name__)

THRESHOLD = 50.0
MIN_QUERIES, MAX_QUERIES, MAX_PATCHES = 100, 8000, 1_500_000
FOLDS, MAX_FOLD, BATCH = 10, 20_000, 500
WITHOUT_ENGINE = 4  # One query in this many does without the engine, as a later repair may.
USELESS_KEPT = 0.25  # Most patches save nothing. This share of them is enough to learn from.
HARM = 1.0  # The cost, in word edits, of handing back something worse than the match.
MARGINS = (0.1, 0.3, 0.5, 0.75, 1.0, 1.5)
_TREES = {
    "objective": "l2",
    "num_leaves": 63,
    "learning_rate": 0.1,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 50,
    "max_bin": 63,
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "verbose": -1,
}


@dataclass(frozen=True)
class Example:
    case: Case
    reference: list[str]
    features: list[np.ndarray]
    savings: np.ndarray


def train(
    evidence: Evidence, entries: Entries, engine: Engine | None, visible: np.ndarray | None = None
) -> Selector | None:
    """None if the memory has too few near matches of its own to learn anything that helps."""
    visible = np.ones(len(evidence.corpus), bool) if visible is None else visible
    examples = list(_examples(evidence, entries, engine, visible))
    if len(examples) < MIN_QUERIES:
        log.info("Too few entries resemble each other to learn from: repairs will go by rule")
        return None
    # Each half's patches are rated by the other half's model, so the drafts are as good as later ones.
    patch_models = [_fit_patches(examples[half::2]) for half in (1, 0)]
    features, edits, lengths = [], [], []
    for number, example in enumerate(examples):
        drafts = rivals(example.case, savings([patch_models[number % 2]], example.features))
        features.append(example.case.draft_features(drafts))
        edits.append(np.array([Levenshtein.distance(draft.words, example.reference) for draft in drafts]))
        lengths += [max(len(draft.words), len(example.reference), 1) for draft in drafts]
    before = np.array([Levenshtein.distance(e.case.query.match.target, e.reference) for e in examples])
    losses = [now + HARM * (now > old) for now, old in zip(edits, before, strict=True)]
    gains = [(loss[0] - loss).clip(-8, 12) for loss in losses]

    margin, picks = _cross_validate(features, gains)
    after = np.array([options[choice] for options, choice in zip(edits, picks, strict=True)])
    words = sum(len(example.reference) for example in examples) / 100
    log.info(
        "On %d held-out entries, repair takes the word error rate from %.1f to %.1f: %d better, %d worse",
        *(len(examples), before.sum() / words, after.sum() / words, sum(after < before), sum(after > before)),
    )
    if sum(gain[choice] for gain, choice in zip(gains, picks, strict=True)) <= 0:
        log.info("That is no better than repair by rule, which will be used")
        return None
    accuracy = 1 - np.concatenate(edits) / lengths
    accuracy_model = _fit(np.concatenate(features), accuracy, 60, num_leaves=15)
    return Selector(patch_models, _fit_drafts(features, gains), accuracy_model, margin)


def _examples(
    evidence: Evidence, entries: Entries, engine: Engine | None, visible: np.ndarray
) -> Iterator[Example]:
    """Each fold's entries are hidden from the evidence while they serve as queries."""
    queries = patches = 0
    for fold in _folds(evidence, visible):
        others = visible.copy()
        others[fold] = False
        rest = evidence.only(others)
        for start in range(0, len(fold), BATCH):
            for entry, query in _queries(evidence, entries, engine, fold[start : start + BATCH].tolist()):
                yield (
                    example := _example(
                        Case(rest, query), evidence.corpus.words(evidence.corpus.target, entry)
                    )
                )
                queries, patches = queries + 1, patches + len(example.savings)
                if queries >= MAX_QUERIES or patches >= MAX_PATCHES:
                    return


def _folds(evidence: Evidence, visible: np.ndarray) -> list[np.ndarray]:
    """Entries with one source share a fold, or each would give away the other's answer."""
    source = evidence.corpus.source
    salts = np.random.default_rng(0).integers(1 << 40, size=len(evidence.corpus.vocabulary))
    keys = np.add.reduceat(salts[source.ids], source.starts[:-1]) % (1 << 40)
    order = np.argsort(keys, kind="stable")
    order = order[(visible & (source.lengths > 0))[order]]
    folds = max(FOLDS, len(order) // MAX_FOLD)
    return np.split(order, np.searchsorted(keys[order], np.arange(1, folds) * ((1 << 40) // folds)))[:FOLDS]


def _queries(
    evidence: Evidence, entries: Entries, engine: Engine | None, batch: list[int]
) -> list[tuple[int, Query]]:
    corpus = evidence.corpus
    found = (
        (entry, Query.find(corpus, entries[entry][0], THRESHOLD, skip_identical=True)) for entry in batch
    )
    queries = [(entry, query) for entry, query in found if query]
    if engine:
        consult(engine, corpus, entries, [query for entry, query in queries if entry % WITHOUT_ENGINE])
    return queries


def _example(case: Case, reference: list[str]) -> Example:
    saved = []
    for match, proposals in zip(case.matches, case.proposals, strict=True):
        edits = Levenshtein.distance(match.target, reference)
        saved += [
            edits - Levenshtein.distance(apply(match.target, [patch]), reference) for patch in proposals
        ]
    features = [table.astype(np.float16) for table in case.patch_features()]
    return Example(case, reference, features, np.array(saved, np.float32))


def _fit_patches(examples: Sequence[Example]) -> lightgbm.Booster:
    saved = np.concatenate([example.savings for example in examples])
    chances = np.where(saved > 0, 1, USELESS_KEPT)
    kept = np.random.default_rng(0).random(len(saved)) < chances
    rows = np.concatenate([table for example in examples for table in example.features])[kept]
    return _fit(rows.astype(np.float32), saved[kept].clip(-3, 8), 150, weights=1 / chances[kept])


def _fit_drafts(features: Sequence[np.ndarray], gains: Sequence[np.ndarray]) -> lightgbm.Booster:
    return _fit(np.concatenate(features), np.concatenate(gains), 200, num_leaves=31, learning_rate=0.05)


def _cross_validate(features: list[np.ndarray], gains: list[np.ndarray]) -> tuple[float, list[int]]:
    """The margin that gains most on queries that the draft model has not seen, and its choices."""
    predicted: list[np.ndarray] = list(gains)
    for half in (0, 1):
        model = _fit_drafts(features[1 - half :: 2], gains[1 - half :: 2])
        predicted[half::2] = [predict(model, table) for table in features[half::2]]
    picks = {margin: [pick(each, margin) for each in predicted] for margin in MARGINS}
    margin = max(MARGINS, key=lambda m: (sum(gain[n] for gain, n in zip(gains, picks[m], strict=True)), m))
    return margin, picks[margin]


def _fit(
    rows: np.ndarray, labels: np.ndarray, rounds: int, weights: np.ndarray | None = None, **settings: float
) -> lightgbm.Booster:
    return lightgbm.train(_TREES | settings, lightgbm.Dataset(rows, labels, weight=weights), rounds)
