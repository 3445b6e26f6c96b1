"""Fine-tuning a pretrained scorer with transformers' own trainer, as a child process in its data folder."""

import json
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from fairseq_ape.command import follow_parent
from fairseq_ape.editor.pretrained.scorer import IGNORED, Scorer
from fairseq_ape.editor.training.fine_tuning_data import BATCHES, START, TUNED, tensors
from fairseq_ape.formats.output import open_folder
from fairseq_ape.nn.dropout import SequenceDropout
from fairseq_ape.nn.kernels.allocation import keep_all_blocks
from fairseq_ape.nn.precision import mixed_precision

RATE = 3.5e-3  # Relative to the size of each tensor's weights, which differs tenfold within one model.
WARM_UP_UPDATES = 20
SAVE_SECONDS = 300


class Clock(transformers.TrainerCallback):
    """A rate that falls to zero as the time or the updates run out. The scheduler's checkpoint holds it."""

    __slots__ = ("limits", "ticked")  # They belong to this run, so they stay out of the checkpoint.

    def __init__(self, seconds: float, updates: int) -> None:
        self.limits = seconds, updates
        self.ticked = time.monotonic()
        self.spent = self.saved = 0.0

    def __call__(self, update: int) -> float:
        seconds, updates = self.limits
        return max(0, min((update + 1) / WARM_UP_UPDATES, 1 - self.spent / seconds, 1 - update / updates))

    def on_step_end(self, args: Any, state: Any, control: Any, **unused: Any) -> None:  # type: ignore[override]
        now = time.monotonic()
        self.spent += now - self.ticked
        self.ticked = now
        control.should_training_stop = not self(state.global_step)
        if self.spent - self.saved > SAVE_SECONDS:
            control.should_save = True
            self.saved = self.spent
        print("train_inner |", json.dumps({"num_updates": state.global_step, "wall": self.spent}))


class OneDeviceArguments(transformers.TrainingArguments):
    """Keeps the trainer to one GPU. It would ask for a batch for each, and `Scorer` cannot be replicated."""

    @property
    def n_gpu(self) -> int:
        return min(1, super().n_gpu)


class ScorerTrainer(transformers.Trainer):
    scorer: Scorer

    def compute_loss(self, model: nn.Module, inputs: dict[str, Tensor], *unused: Any, **more: Any) -> Tensor:
        model.train((self.state.epoch or 0) >= 1)  # Nothing can be overfitted until the data repeats.
        with mixed_precision(next(model.parameters())):
            return -self.scorer.log_probs(**inputs).sum() / (inputs["labels"] != IGNORED).sum()


def fine_tune(seconds: float, updates: int, seed: int) -> None:
    """Train the scorer in `START` until the time or the updates run out, and save it in `TUNED`."""
    scorer = Scorer.load(Path(START))
    clock = Clock(seconds, updates)
    model = scorer.model
    for embedding in (model.get_input_embeddings(), model.get_output_embeddings()):
        embedding.requires_grad_(False)  # Tokens on and off the shortlist must stay comparable.
    for module in list(model.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.Dropout):  # A CPU is slow to draw a mask for every position.
                setattr(module, name, SequenceDropout(child.p))
    groups = [
        {"params": [weight], "lr": RATE * max(0.01, weight.detach().square().mean().sqrt().item())}
        for weight in model.parameters()
        if weight.requires_grad
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)

    def collate(items: Sequence[Any]) -> dict[str, Tensor]:
        [(inputs, targets)] = items
        return tensors(scorer, inputs, targets)

    settings = OneDeviceArguments(
        ".",
        max_steps=updates,
        seed=seed,
        per_device_train_batch_size=1,  # Each item is a whole batch.
        use_cpu=not torch.cuda.is_available(),
        save_strategy="no",
        save_total_limit=1,
        logging_strategy="no",
        disable_tqdm=True,
        report_to=[],
        remove_unused_columns=False,
        dataloader_pin_memory=False,
    )
    trainer = ScorerTrainer(
        model,
        settings,
        collate,
        json.loads(Path(BATCHES).read_bytes()),
        callbacks=[clock],
        optimizers=(optimizer, torch.optim.lr_scheduler.LambdaLR(optimizer, clock)),
    )
    trainer.scorer = scorer
    trainer.train(resume_from_checkpoint=_last_checkpoint())
    with open_folder(TUNED) as folder:
        scorer.save(folder)


def _last_checkpoint() -> str | None:
    """The latest checkpoint that is whole. The trainer writes its state last, so that file tells."""
    states = Path().glob("checkpoint-*/trainer_state.json")
    whole = [state for state in states if state.read_bytes().rstrip(b" \r").endswith(b"\n}\n")]
    return str(max(whole, key=lambda state: state.stat().st_mtime).parent) if whole else None


if __name__ == "__main__":
    follow_parent()
    keep_all_blocks()
    fine_tune(float(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
