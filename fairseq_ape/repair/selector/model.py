"""The choice among repairs, made without a reference: the question that the paper leaves open."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairseq_ape.repair.audit import Auditor, Fault
from fairseq_ape.repair.candidates import Draft, keep_undamaged, rivals
from fairseq_ape.repair.mending import mend
from fairseq_ape.repair.selector import format_1
from fairseq_ape.repair.selector.agreement import touch_ups
from fairseq_ape.repair.selector.case import Case
from fairseq_ape.repair.selector.draft_features import draft_features
from fairseq_ape.repair.selector.patch_features import patch_features
from fairseq_ape.repair.selector.table import Table, Trees

MIN_LEAD_OVER_RULE = 0.1  # By how much a draft must outrank the repair by rule.


@dataclass(frozen=True)
class Selector:
    """Gradient-boosted trees for each step: rate the patches, rank the drafts, touch up the winner."""

    knows_engine: bool  # Whether it was trained with an engine's patches.
    draft_model: Trees
    seam_model: Trees
    accuracy_model: Trees
    patch_models: list[Trees]

    def choose(self, case: Case, auditor: Auditor) -> tuple[Draft, float]:
        """The best draft, and the share of its words that is expected to need no edit."""
        savings = predict_savings(self.patch_models, patch_features(case))
        drafts = rivals(case.query, case.proposals, savings)
        features = draft_features(case, drafts)
        scores = self.draft_model.predict(features)
        best = pick(scores)
        if auditor.faults(drafts[best]):
            leaders = [drafts[n] for n in np.argsort(-scores, kind="stable")]
            leaders = list({draft.rank: draft for draft in reversed(leaders)}.values())
            mended = [
                mend(auditor, draft, case.proposals[draft.rank], savings[draft.rank]) for draft in leaders
            ]
            drafts = keep_undamaged(
                case.query,
                drafts + [draft for draft in mended if all(draft.words != d.words for d in drafts)],
            )
            features = draft_features(case, drafts)
            scores = self.draft_model.predict(features)
            best = int(
                np.argmax(
                    [
                        score - _penalty(auditor.faults(draft))
                        for score, draft in zip(scores, drafts, strict=True)
                    ]
                )
            )
        draft = drafts[best]
        if options := touch_ups(case, draft):
            faults = len(auditor.faults(draft))
            draft = options.apply(
                self.seam_model.predict(options.features), lambda each: len(auditor.faults(each)) <= faults
            )
        return draft, float(self.accuracy_model.predict(features.take([best]))[0].clip(0, 0.99))

    def to_json(self) -> dict:
        models = self.draft_model, self.seam_model, self.accuracy_model, *self.patch_models
        return {
            "knows_engine": self.knows_engine,
            "models": [model.booster.model_to_string() for model in models],
            "columns": [list(model.columns) for model in models],
        }

    @classmethod
    def from_json(cls, stored: dict) -> "Selector":
        from lightgbm import Booster

        draft_model, seam_model, accuracy_model, *patch_models = (
            Trees(Booster(model_str=text), tuple(columns))
            for text, columns in zip(stored["models"], stored.get("columns", format_1.COLUMNS), strict=True)
        )
        return cls(stored["knows_engine"], draft_model, seam_model, accuracy_model, patch_models)


def predict_savings(models: Sequence[Trees], features: Sequence[Table]) -> list[np.ndarray]:
    """The word edits that each patch of each match is expected to save."""
    table = Table.stacked(features)
    mean = np.mean([model.predict(table) for model in models], axis=0)
    return np.split(mean, np.cumsum([len(each) for each in features])[:-1])


FAILURE_PENALTY = 1.0
FAULT_PENALTY = 0.1


def _penalty(faults: Sequence[Fault]) -> float:
    if any(fault.kind == "lost" for fault in faults):
        return np.inf
    return (
        FAILURE_PENALTY * bool(faults)
        + FAULT_PENALTY * len(faults)
        + 2 * any(fault.kind == "polarity" for fault in faults)
    )


def pick(scores: np.ndarray) -> int:
    return int(scores.argmax()) if scores.max() - scores[0] > MIN_LEAD_OVER_RULE else 0
