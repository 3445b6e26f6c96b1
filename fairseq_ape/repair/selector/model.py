"""The choice among repairs, made without a reference: the question that the paper leaves open."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairseq_ape.repair.audit import Auditor
from fairseq_ape.repair.candidates import Draft, keep_undamaged, rivals
from fairseq_ape.repair.mending import cost, mend
from fairseq_ape.repair.selector import format_1
from fairseq_ape.repair.selector.agreement import touch_ups
from fairseq_ape.repair.selector.case import Case
from fairseq_ape.repair.selector.draft_features import draft_features
from fairseq_ape.repair.selector.patch_features import patch_features
from fairseq_ape.repair.selector.table import Table, Trees

MIN_LEAD_OVER_RULE = 0.1  # By how much a draft must outrank the repair by rule.
RULED_OUT_SAVING = -10.0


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
        if case.query.is_confirmed:  # A translator's latest wording outranks what the memory usually says.
            rewords = [auditor.rewords(patch) for patch in case.proposals[0]]
            faithful = [np.where(rewords, RULED_OUT_SAVING, savings[0]), *savings[1:]]
            draft, confidence = self._choose(case, auditor, faithful, range(1))
            if not auditor.faults(draft):
                return draft, confidence
        # No other entry can be a better start than one that lacks only a negation, or has one too many.
        return self._choose(
            case, auditor, savings, range(1 if auditor.is_only_negated else len(case.matches))
        )

    def _choose(
        self, case: Case, auditor: Auditor, savings: Sequence[np.ndarray], ranks: range
    ) -> tuple[Draft, float]:
        """Only the drafts of the matches with these `ranks` can win."""
        drafts = rivals(case.query, case.proposals, savings)
        features = draft_features(case, drafts)
        scores = self.draft_model.predict(features)
        best = pick(scores)
        if auditor.faults(drafts[best]) or drafts[best].rank not in ranks:
            drafts = keep_undamaged(
                case.query, drafts + _mended(case, auditor, drafts, scores, savings, ranks)
            )
            features = draft_features(case, drafts)
            is_eligible = [draft.rank in ranks for draft in drafts]
            scores = np.where(is_eligible, self.draft_model.predict(features), -np.inf)
            best = _best_audited(auditor, drafts, scores)
        confidence = float(self.accuracy_model.predict(features.take([best]))[0])
        return self._touched_up(case, auditor, drafts[best]), max(confidence, 0)

    def _touched_up(self, case: Case, auditor: Auditor, draft: Draft) -> Draft:
        options = touch_ups(case, draft)
        if options is None:
            return draft

        def harm(each: Draft) -> float:
            """A wording may be new only because its words now agree."""
            return cost([fault for fault in auditor.faults(each) if fault.kind != "wording"])

        savings = self.seam_model.predict(options.features)
        return options.apply(savings, is_harmless=lambda each: harm(each) <= harm(draft))

    def to_json(self) -> dict:
        models = self.draft_model, self.seam_model, self.accuracy_model, *self.patch_models
        return {
            "knows_engine": self.knows_engine,
            "models": [model.booster.model_to_string() for model in models],
            "columns": [list(model.columns) for model in models],
        }

    @classmethod
    def from_json(cls, stored: dict) -> Selector:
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


def _mended(
    case: Case,
    auditor: Auditor,
    drafts: Sequence[Draft],
    scores: np.ndarray,
    savings: Sequence[np.ndarray],
    ranks: range,
) -> list[Draft]:
    """The best draft of each match, mended, if that makes a new one."""
    leaders = {drafts[number].rank: drafts[number] for number in np.argsort(scores, kind="stable")}
    mended = (mend(case, auditor, draft, savings[rank]) for rank, draft in leaders.items() if rank in ranks)
    known = [(draft.rank, draft.words) for draft in drafts]
    return [draft for draft in mended if (draft.rank, draft.words) not in known]


def _best_audited(auditor: Auditor, drafts: Sequence[Draft], scores: np.ndarray) -> int:
    """The draft with the best score less the cost of its faults. Those that cannot win are not audited."""
    best, best_merit = 0, -np.inf
    for number in np.argsort(-scores, kind="stable").tolist():
        if scores[number] <= best_merit:
            break
        merit = scores[number] - cost(auditor.faults(drafts[number]))
        if merit > best_merit:
            best, best_merit = number, merit
    return best


def pick(scores: np.ndarray) -> int:
    return int(scores.argmax()) if scores.max() - scores[0] > MIN_LEAD_OVER_RULE else 0
