"""`--lr-scheduler timed`: a rate that reaches zero just when the time or the updates run out."""

import time
from dataclasses import dataclass, field
from typing import Any, List  # noqa: UP035

from fairseq.dataclass import FairseqDataclass
from fairseq.optim.lr_scheduler import FairseqLRScheduler, register_lr_scheduler
from omegaconf import II

from fairseq_ape.errors import InputError


@dataclass
class TimedConfig(FairseqDataclass):
    warmup_updates: int = field(default=100, metadata={"help": "updates over which the rate first rises"})
    lr: List[float] = II("optimization.lr")  # noqa: UP006
    max_update: int = II("optimization.max_update")
    stop_time_hours: float = II("optimization.stop_time_hours")
    workers: int = II("distributed_training.distributed_world_size")


@register_lr_scheduler("timed", dataclass=TimedConfig)
class TimedSchedule(FairseqLRScheduler):
    """Linear decay toward `--stop-time-hours` or `--max-update`, whichever is nearer."""

    def __init__(self, cfg: TimedConfig, optimizer: Any) -> None:
        super().__init__(cfg, optimizer)
        if cfg.stop_time_hours and cfg.workers > 1:
            raise InputError(
                "the clocks of several workers differ: give --lr-scheduler timed only --max-update"
            )
        self.started = time.monotonic()
        self.step_update(0)

    def state_dict(self) -> dict[str, Any]:
        return {**super().state_dict(), "seconds": time.monotonic() - self.started}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        super().load_state_dict(state_dict)
        self.started = time.monotonic() - state_dict["seconds"]

    def step_update(self, num_updates: int) -> float:
        cfg = self.cfg
        hours = (time.monotonic() - self.started) / 3600
        limits = (hours, cfg.stop_time_hours), (num_updates, cfg.max_update)
        left = 1 - max((used / limit for used, limit in limits if limit), default=0)
        # Never quite zero: that stops fairseq before it has saved.
        rate = cfg.lr[0] * max(1e-3, min(left, (num_updates + 1) / (cfg.warmup_updates + 1)))
        self.optimizer.set_lr(rate)
        return rate
