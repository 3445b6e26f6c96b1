"""Tuning the weights, and the margin by which an edit must beat the raw MT."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from fairseq_ape.editor.model_folder import Model
from fairseq_ape.metrics.metric import EDITS
from fairseq_ape.rerank.candidates import IS_MT, Candidates
from fairseq_ape.rerank.tuning import Tuner

FOLDS = 5
HARM_COST = 1.0  # A segment made worse costs this many edits beyond its own: the translator loses trust.
MIN_Z_SCORE = 1.64  # Standard errors by which held-out edits must beat the raw MT: 95%, one-sided.


def tune(model: Model, candidates: Candidates, post_edits: Sequence[str]) -> Model:
    """The model with weights, unless cross-validation shows no gain. Each list starts with the MT."""
    tuner, held_out = _cross_validate(model, candidates, post_edits)
    is_mt = candidates.values[:, candidates.names.index(IS_MT)]
    mt_rows = candidates.starts[:-1]
    edits = tuner.statistics[:, EDITS]

    def edits_saved(margin: float) -> np.ndarray:
        return edits[mt_rows] - edits[candidates.best(held_out + margin * is_mt)]

    leads = held_out[candidates.best(held_out)] - held_out[mt_rows]
    margins = np.unique(np.quantile([0, *leads[leads > 0]], np.linspace(0, 0.9, 19)))
    savings = np.array([edits_saved(margin) for margin in margins])  # [margins, segments]
    worth = savings - HARM_COST * (savings < 0)
    # The margin is one more tuned number, so each fold is judged under the margin that the others choose.
    fold = np.arange(len(candidates)) * FOLDS // len(candidates)
    best_for_fold = np.array([worth[:, fold != held].sum(1).argmax() for held in range(FOLDS)])
    chosen = best_for_fold[fold]
    gains = savings[chosen, np.arange(len(candidates))]

    final = held_out + margins[chosen][candidates.sentence] * is_mt
    bleu = Tuner(candidates, post_edits, "bleu")
    validation = {
        "segments": len(candidates),
        "mt_ter": tuner.evaluate(is_mt),
        "ter": tuner.evaluate(final),
        "mt_bleu": bleu.evaluate(is_mt),
        "bleu": bleu.evaluate(final),
        "better": int((gains > 0).sum()),
        "worse": int((gains < 0).sum()),
    }
    weights = {}
    if gains.sum() > MIN_Z_SCORE * np.sqrt(np.square(gains).sum()):
        weights = tuner.tune()
        weights[IS_MT] += float(margins[worth.sum(1).argmax()])
    return dataclasses.replace(model, weights=weights, validation=validation)


def _cross_validate(
    model: Model, candidates: Candidates, post_edits: Sequence[str]
) -> tuple[Tuner, np.ndarray]:
    """The tuner of the better set of features, and each candidate's score from the folds that lack it."""
    feature_sets = [candidates]
    if model.scorers:  # Beside good scorers, the counts and n-gram models only add noise to the tuning.
        computed = {name for feature in model.features for name in feature.names}
        feature_sets.append(candidates.only([name for name in candidates.names if name not in computed]))
    tuners = [Tuner(feature_set, post_edits) for feature_set in feature_sets]
    trials = [(tuner, tuner.cross_validate(folds=FOLDS)) for tuner in tuners]
    return min(trials, key=lambda trial: trial[0].evaluate(trial[1]))
