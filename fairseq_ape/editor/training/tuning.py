"""Tuning the weights, and the margin by which an edit must beat the raw MT."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from fairseq_ape.editor.model_folder import Model
from fairseq_ape.metrics.metric import EDITS
from fairseq_ape.rerank.candidates import IS_MT, Candidates
from fairseq_ape.rerank.tuning import Tuner

FOLDS = 5
HARM = 1.0  # A segment made worse costs this many edits beyond its own: the translator loses trust.
EVIDENCE = 1.64  # Standard errors by which held-out edits must beat the raw MT: 95%, one-sided.


def tune(model: Model, candidates: Candidates, post_edits: Sequence[str]) -> Model:
    """The model with weights, unless cross-validation shows no gain. Each list starts with the MT."""
    choices = [candidates]
    if model.scorers:  # Beside good scorers, the counts and n-gram models only add noise to the tuning.
        computed = {name for feature in model.features for name in feature.names}
        choices.append(candidates.only([name for name in candidates.names if name not in computed]))
    tuners = [Tuner(choice, post_edits) for choice in choices]
    tuner, held_out = min(
        ((tuner, tuner.cross_validate(folds=FOLDS)) for tuner in tuners),
        key=lambda pair: pair[0].evaluate(pair[1]),
    )
    is_mt = candidates.values[:, candidates.names.index(IS_MT)]
    edits = tuner.statistics[:, EDITS]

    def saved(margins: np.ndarray | float) -> np.ndarray:
        return edits[candidates.starts[:-1]] - edits[candidates.best(held_out + margins * is_mt)]

    leads = held_out[candidates.best(held_out)] - held_out[candidates.starts[:-1]]
    margins = np.unique(np.quantile([0, *leads[leads > 0]], np.linspace(0, 0.9, 19)))
    savings = np.array([saved(margin) for margin in margins])
    worth = savings - HARM * (savings < 0)
    # The margin is one more tuned number, so each fold is judged under the margin that the others choose.
    fold = np.arange(len(candidates)) * FOLDS // len(candidates)
    chosen = np.array([worth[:, fold != held].sum(1).argmax() for held in range(FOLDS)])[fold]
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
    if gains.sum() > EVIDENCE * np.sqrt(np.square(gains).sum()):
        weights = tuner.tune()
        weights[IS_MT] += float(margins[worth.sum(1).argmax()])
    return dataclasses.replace(model, weights=weights, validation=validation)
