"""The choice among repairs, made without a reference: the question that the paper leaves open."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fairseq_ape.repair.candidates import Draft, rivals
from fairseq_ape.repair.selector.agreement import touch_ups
from fairseq_ape.repair.selector.features import Case

if TYPE_CHECKING:
    from lightgbm import Booster

MARGIN = 0.1  # By how much a draft must outrank the repair by rule.


@dataclass(frozen=True)
class Selector:
    """Gradient-boosted trees for each step: rate the patches, rank the drafts, touch up the winner."""

    knows_engine: bool  # Whether it was trained with an engine's patches.
    draft_model: "Booster"
    seam_model: "Booster"
    accuracy_model: "Booster"
    patch_models: list["Booster"]

    def choose(self, case: Case) -> tuple[Draft, float]:
        """The best draft, and the share of its words that is expected to need no edit."""
        drafts = rivals(case.query, case.proposals, savings(self.patch_models, case.patch_features()))
        features = case.draft_features(drafts)
        best = pick(predict(self.draft_model, features))
        draft = drafts[best]
        if options := touch_ups(case, draft):
            draft = options.apply(predict(self.seam_model, options.features))
        return draft, float(predict(self.accuracy_model, features[best : best + 1])[0].clip(0, 0.99))

    def to_json(self) -> dict:
        models = self.draft_model, self.seam_model, self.accuracy_model, *self.patch_models
        return {"knows_engine": self.knows_engine, "models": [model.model_to_string() for model in models]}

    @classmethod
    def from_json(cls, stored: dict) -> "Selector":
        from lightgbm import Booster

        draft_model, seam_model, accuracy_model, *patch_models = (
            Booster(model_str=text) for text in stored["models"]
        )
        return cls(stored["knows_engine"], draft_model, seam_model, accuracy_model, patch_models)


def savings(models: Sequence["Booster"], features: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The word edits that each patch of each match is expected to save."""
    rows = np.concatenate(features, dtype=np.float32)
    mean = np.mean([predict(model, rows) for model in models], axis=0)
    return np.split(mean, np.cumsum([len(table) for table in features])[:-1])


def pick(scores: np.ndarray) -> int:
    return int(scores.argmax()) if scores.max() - scores[0] > MARGIN else 0


def predict(model: "Booster", rows: np.ndarray) -> np.ndarray:
    return np.asarray(model.predict(rows, num_threads=1))
