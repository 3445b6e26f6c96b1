"""How `fairseq-train` is set up for the amount of data and time at hand."""

import dataclasses
import math
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

import torch

from fairseq_ape.editor.encoded_segment import MAX_LENGTH
from fairseq_ape.editor.model_folder import Member
from fairseq_ape.nn.stored import stamp
from fairseq_ape.nn.vocabulary import Vocabulary
from fairseq_ape.plugin.dataset import TripletDataset

LEARNING_RATE = 3e-3
# More passes over the same triplets only overfit, whatever time is left.
MAX_PASSES = 40
MIN_UPDATES = 400
EPOCH_UPDATES = 100  # Little data is repeated, so that saving and validating do not take over.
OVERRUN = 0.1  # A run that is past its expected end is taken to need this share more.
BEST = "checkpoint_best.pt"
_START = "start.pt"


@dataclass(frozen=True)
class Plan:
    """A module to run in a data folder. It is expected to stop after `updates` or `seconds`."""

    module: str
    arguments: list[str]
    updates: int
    seconds: float

    def seconds_left(self, statistics: dict[str, str]) -> float | None:
        """An estimate from the trainer's latest log lines."""
        if not (done := int(statistics.get("num_updates", 0))):
            return None
        used = float(statistics.get("wall", 0))
        updates_left = self.updates - done if done <= self.updates else OVERRUN * done
        return max(0, min(self.seconds - used, used * updates_left / done))


def plan_network(data: Path, oversample: int, seconds: float, seed: int, start: Member | None) -> Plan:
    """With infinite `seconds`, training goes on until the validation loss stops improving."""
    repeats = {"train": oversample, "artificial": 1}
    repeats = {name: count for name, count in repeats.items() if (data / f"{name}.pe.idx").exists()}
    tokens = sum(count * int(TripletDataset.load(data, name).sizes.sum()) for name, count in repeats.items())
    batch = min(1500, max(500, tokens // 100))
    rounds = max(1, EPOCH_UPDATES * batch // tokens)
    mixture = "+".join(f"{name}*{count * rounds}" for name, count in repeats.items())
    arguments = f"""
        . --save-dir . --task ape --arch ape_edit --criterion ape_edit --seed {seed}
        --train-subset {mixture} --max-tokens {batch} --required-batch-size-multiple 1
        --max-length {MAX_LENGTH} --skip-invalid-size-inputs-valid-test --vary-errors 0.6
        --optimizer fused_adamw --adam-betas (0.9,0.98) --weight-decay 0.01 --clip-norm 1
        --lr {LEARNING_RATE}
        --no-epoch-checkpoints --save-interval-updates 1000 --keep-interval-updates 1
        --distributed-world-size 1 --num-workers 0 --data-buffer-size 0
        --log-format json --log-interval 10
        """
    updates = max(MIN_UPDATES, MAX_PASSES * tokens // batch)
    if math.isinf(seconds):
        arguments += f"""
            --lr-scheduler reduce_lr_on_plateau --warmup-updates 100 --warmup-init-lr {LEARNING_RATE / 20}
            --lr-shrink 0.5 --lr-patience 1 --lr-threshold 0.002 --stop-min-lr {LEARNING_RATE / 50}
            --patience 5
            """
    else:
        arguments += f"--lr-scheduler timed --stop-time-hours {seconds / 3600} --max-update {updates}"
    if start:
        settings = dataclasses.asdict(start.network.settings)
        arguments += "".join(f" --{name.replace('_', '-')} {value}" for name, value in settings.items())
        arguments += f" --finetune-from-model {_START}"
    return Plan("fairseq_ape.plugin", arguments.split(), updates, seconds)


def mend_checkpoints(data: Path) -> None:
    """Restore a truncated best or last checkpoint from the other. fairseq's copy is not atomic."""
    last = data / "checkpoint_last.pt"
    best = data / BEST
    for checkpoint, twin in ((last, best), (best, last)):
        if zipfile.is_zipfile(twin) and not zipfile.is_zipfile(checkpoint):
            shutil.copyfile(twin, checkpoint)


def write_start(data: Path, member: Member, vocabulary: Vocabulary) -> None:
    """Store a member as a checkpoint to fine-tune from, with the least that fairseq's loader asks for."""
    weights = {f"network.{name}": tensor for name, tensor in member.network.state_dict().items()}
    history = {"criterion_name": "", "optimizer_name": "", "lr_scheduler_state": {}, "num_updates": 0}
    extra = {"train_iterator": {"epoch": 1}, "previous_training_time": 0}
    torch.save(
        {"model": weights | stamp(vocabulary), "optimizer_history": [history], "extra_state": extra},
        data / _START,
    )
