"""`--criterion ape_edit` and `--criterion tsl`."""

from typing import Any

from fairseq.criterions import register_criterion
from fairseq.criterions.cross_entropy import CrossEntropyCriterion, CrossEntropyCriterionConfig
from fairseq.criterions.label_smoothed_cross_entropy import (
    LabelSmoothedCrossEntropyCriterion,
    LabelSmoothedCrossEntropyCriterionConfig,
)
from torch import Tensor

from fairseq_ape.errors import InputError


@register_criterion("ape_edit", dataclass=CrossEntropyCriterionConfig)
class EditCriterion(CrossEntropyCriterion):
    """Cross-entropy of the edit actions, which is what gets logged, plus the cloze loss."""

    def forward(
        self, model: Any, sample: dict[str, Any], reduce: bool = True
    ) -> tuple[Tensor, int, dict[str, Any]]:
        if model.architecture != "ape_edit":
            raise InputError("--criterion ape_edit needs --arch ape_edit")
        actions, cloze = model(sample["net_input"]["src_tokens"], sample["target"])
        size = sample["nsentences" if self.sentence_avg else "ntokens"]
        counts = {name: sample[name] for name in ("ntokens", "nsentences")}
        return actions + cloze, size, {"loss": actions.detach(), "sample_size": size, **counts}


@register_criterion("tsl", dataclass=LabelSmoothedCrossEntropyCriterionConfig)
class TaskSpecificLoss(LabelSmoothedCrossEntropyCriterion):
    """Cross-entropy under equation 14, which `ape_gru` applies when its config names this criterion."""
