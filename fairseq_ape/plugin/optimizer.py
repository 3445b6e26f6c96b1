"""`--optimizer fused_adamw`: torch's AdamW, which passes over the weights once where fairseq's takes many."""

import ast
from collections.abc import Iterable
from typing import Any

import torch
from fairseq.optim import FairseqOptimizer, register_optimizer
from fairseq.optim.adam import FairseqAdamConfig


@register_optimizer("fused_adamw", dataclass=FairseqAdamConfig)
class FusedAdamW(FairseqOptimizer):
    def __init__(self, cfg: FairseqAdamConfig, params: Iterable[torch.nn.Parameter]) -> None:
        super().__init__(cfg)
        self._optimizer = torch.optim.AdamW(params, fused=True, **self.optimizer_config)

    @property
    def supports_flat_params(self) -> bool:
        """Yes, since AdamW treats each number alone. `--fp16` joins all weights in one tensor."""
        return True

    @property
    def optimizer_config(self) -> dict[str, Any]:
        cfg = self.cfg
        betas = ast.literal_eval(str(cfg.adam_betas))
        return {"lr": cfg.lr[0], "betas": tuple(betas), "eps": cfg.adam_eps, "weight_decay": cfg.weight_decay}
