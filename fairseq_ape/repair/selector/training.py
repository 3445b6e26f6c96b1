"""Train the selector. Each step learns from the held-out output of the step before it."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

import lightgbm
import numpy as np

from fairseq_ape.engines import Engine
from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.repair.candidates import Draft, rivals
from fairseq_ape.repair.query import MAX_GAPS, Entries
from fairseq_ape.repair.selector.agreement import touch_ups
from fairseq_ape.repair.selector.draft_features import draft_features
from fairseq_ape.repair.selector.examples import RepairExample, make_examples, saved_by
from fairseq_ape.repair.selector.model import Selector, pick, predict_savings
from fairseq_ape.repair.selector.table import Table, Trees

log = logging.getLogger(__name__)

MIN_QUERIES = 100
USELESS_KEPT = 0.25  # Most patches save nothing. This share of them is enough to learn from.
HARM = 2  # The further cost, in word edits, of handing back something worse than the match.
MIN_SEAM_DRAFTS = 1500
GRADES = 6  # Drafts this many edits behind the best are all equally bad.
_TREES = {
    "objective": "l2",
    "num_leaves": 31,
    "learning_rate": 0.1,
    "feature_fraction": 0.3,
    "min_data_in_leaf": 15,
    "max_bin": 63,
    "num_threads": 1,
    "force_col_wise": True,
    "deterministic": True,
    "verbose": -1,
}


def train(
    statistics: Statistics, entries: Entries, engine: Engine | None, visible: np.ndarray | None = None
) -> Selector | None:
    """None if the memory has too few near matches of its own to learn anything that helps."""
    visible = np.ones(len(statistics.corpus), bool) if visible is None else visible
    examples = list(make_examples(statistics, entries, engine, visible))
    if len(examples) < MIN_QUERIES:
        log.info("Too few entries resemble each other to learn from: repairs will go by rule")
        return None
    patch_models = [_fit_patches(examples[half::2]) for half in (1, 0)]
    drafts, features, edits = [], [], []
    for number, example in enumerate(examples):
        case = example.case
        drafts.append(
            rivals(case.query, case.proposals, predict_savings([patch_models[number % 2]], example.features))
        )
        features.append(draft_features(case, drafts[-1]))
        edits.append(np.array([example.edits(draft.words) for draft in drafts[-1]]))
        example.features.clear()
    before = np.array([example.edits(example.case.query.match.target) for example in examples])
    losses = [now + HARM * (now > old) for now, old in zip(edits, before, strict=True)]

    draft_models = [_fit_drafts(features[half::2], losses[half::2]) for half in (1, 0)]
    picks = [pick(draft_models[number % 2].predict(table)) for number, table in enumerate(features)]
    after = np.array([options[choice] for options, choice in zip(edits, picks, strict=True)])
    words = sum(len(example.reference) for example in examples) / 100
    log.info(
        "On %d held-out entries, repair takes the word error rate from %.1f to %.1f: %d better, %d worse",
        *(len(examples), before.sum() / words, after.sum() / words, sum(after < before), sum(after > before)),
    )
    if sum(loss[0] - loss[choice] for loss, choice in zip(losses, picks, strict=True)) <= 0:
        log.info("That is no better than repair by rule, which will be used")
        return None

    lengths = [
        max(len(draft.words), len(e.reference))
        for e, each in zip(examples, drafts, strict=True)
        for draft in each
    ]
    accuracy_model = _fit(Table.stacked(features), 1 - np.concatenate(edits) / lengths, 60)
    seam_model = _fit_seams(examples, drafts, picks)
    return Selector(
        engine is not None, _fit_drafts(features, losses), seam_model, accuracy_model, patch_models
    )


def _fit_patches(examples: Sequence[RepairExample]) -> Trees:
    matches = [proposals for example in examples for proposals in example.case.proposals]
    gaps = np.array(
        [number * MAX_GAPS + patch.first for number, each in enumerate(matches) for patch in each]
    )
    idle = np.array([not (patch.words or patch.end) for each in matches for patch in each])
    saved = np.concatenate([example.savings for example in examples]).clip(-3, 8)
    chances = np.where((saved > 0) | idle, 1, USELESS_KEPT)
    kept = np.flatnonzero(np.random.default_rng(0).random(len(saved)) < chances)
    kept = kept[np.argsort(gaps[kept], kind="stable")]
    rows = Table.stacked([table for example in examples for table in example.features]).take(kept)
    objective = _saving_and_rank(saved[kept], gaps[kept], 1 / chances[kept])
    return _fit(rows, saved[kept], 150, objective=objective, num_leaves=63)


def _saving_and_rank(saved: np.ndarray, gaps: np.ndarray, weights: np.ndarray) -> Callable:
    """Squared error keeps scores in word edits. A softmax over each gap's patches puts the best on top."""
    squared, temperature = 0.05, 0.5
    _, starts, sizes = np.unique(gaps, return_index=True, return_counts=True)

    def softmax(scores: np.ndarray) -> np.ndarray:
        odds = weights * np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes))
        return odds / np.repeat(np.add.reduceat(odds, starts), sizes)

    wanted = softmax(2 * saved / temperature)

    def derivatives(scores: np.ndarray, _: lightgbm.Dataset) -> tuple[np.ndarray, np.ndarray]:
        chances = softmax(scores / temperature)
        gradient = squared * weights * (scores - saved) + (chances - wanted) / temperature
        return gradient, squared * weights + chances * (1 - chances) / temperature**2

    return derivatives


def _fit_drafts(features: Sequence[Table], losses: Sequence[np.ndarray]) -> Trees:
    grades = np.concatenate([(GRADES - loss + loss.min()).clip(0) for loss in losses])
    settings = {"objective": "lambdarank", "label_gain": list(range(GRADES + 1)), "learning_rate": 0.05}
    return _fit(Table.stacked(features), grades, 200, [len(loss) for loss in losses], **settings)


def _fit_seams(
    examples: Sequence[RepairExample], drafts: Sequence[Sequence[Draft]], picks: Sequence[int]
) -> Trees:
    """A small memory's winners have too few bad seams to learn from, so some losers join them."""
    count = max(1, MIN_SEAM_DRAFTS // len(examples))
    tables: list[Table] = []
    saved: list[int] = []
    for example, own, choice in zip(examples, drafts, picks, strict=True):
        for draft in [own[choice], *own[:choice], *own[choice + 1 :]][:count]:
            if options := touch_ups(example.case, draft):
                tables.append(options.features)
                saved += saved_by(draft.words, options.edits, example.reference)
    if not tables:  # With no seam to learn from, no touch-up is expected to save anything.
        return _fit(Table.of(kind=[0]), np.zeros(1), 1)
    return _fit(Table.stacked(tables), np.array(saved), 120)


def _fit(
    table: Table, labels: np.ndarray, rounds: int, groups: list[int] | None = None, **settings: Any
) -> Trees:
    rows = table.rows.astype(np.float32, copy=False)
    # With this check off, rows that no feature can split give a constant model and not an error.
    data = lightgbm.Dataset(rows, labels, group=groups, params={"feature_pre_filter": False})
    return Trees(lightgbm.train(_TREES | settings, data, rounds), table.names)
