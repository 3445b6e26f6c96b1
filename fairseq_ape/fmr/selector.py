"""The choice among repairs, made without a reference: the question that the paper leaves open."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from fairseq_ape.fmr.drafts import rivals
from fairseq_ape.fmr.features import Case, Draft

if TYPE_CHECKING:
    from lightgbm import Booster


@dataclass(frozen=True)
class Selector:
    """Gradient-boosted trees that predict, in word edits, what a patch saves and what a draft gains."""

    patch_models: list["Booster"]
    draft_model: "Booster"
    accuracy_model: "Booster"
    margin: float  # What a draft must be expected to gain over the repair by rule.

    def choose(self, case: Case) -> tuple[Draft, float]:
        """The best draft, and the share of its words that is expected to need no edit."""
        drafts = rivals(case, savings(self.patch_models, case.patch_features()))
        features = case.draft_features(drafts)
        best = pick(predict(self.draft_model, features), self.margin)
        return drafts[best], float(predict(self.accuracy_model, features[best : best + 1])[0].clip(0, 0.99))

    def to_json(self) -> dict:
        models = [*self.patch_models, self.draft_model, self.accuracy_model]
        return {"models": [model.model_to_string() for model in models], "margin": self.margin}

    @classmethod
    def from_json(cls, stored: dict) -> "Selector":
        from lightgbm import Booster

        *patch_models, draft_model, accuracy_model = (Booster(model_str=text) for text in stored["models"])
        return cls(patch_models, draft_model, accuracy_model, stored["margin"])


def savings(models: Sequence["Booster"], features: Sequence[np.ndarray]) -> list[np.ndarray]:
    """The models' mean prediction for each patch of each match."""
    rows = np.concatenate(features).astype(np.float32)
    mean = sum(predict(model, rows) for model in models) / len(models)
    return np.split(mean, np.cumsum([len(table) for table in features])[:-1])


def pick(gains: np.ndarray, margin: float) -> int:
    return int(gains.argmax()) if gains.max() - gains[0] > margin else 0


def predict(model: "Booster", rows: np.ndarray) -> np.ndarray:
    return np.asarray(model.predict(rows, num_threads=1))
