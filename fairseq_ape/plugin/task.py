"""`--task ape`: learn the post-edit from the source and the MT."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, List, Optional  # noqa: UP035

import numpy as np
import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.tasks import FairseqTask, register_task
from omegaconf import II, MISSING
from torch import Tensor

from fairseq_ape.errors import InputError
from fairseq_ape.nn.inputs import MAX_TOKENS, join
from fairseq_ape.nn.kernels.allocation import keep_all_blocks
from fairseq_ape.nn.kernels.linear import full_precision
from fairseq_ape.nn.noise import Errors, collect_errors, vary_batch
from fairseq_ape.nn.precision import mixed_precision
from fairseq_ape.nn.vocabulary import SEPARATOR, Vocabulary
from fairseq_ape.plugin.dataset import TripletDataset
from fairseq_ape.plugin.dictionary import PlainTextDictionary
from fairseq_ape.plugin.generator import EnsembleGenerator, needs_stock_generator

log = logging.getLogger(__name__)

ERROR_EXAMPLES = 100_000  # At most so many of `train` lend their errors.
# Below this share of the first rate, training uses real errors alone, to learn how frequent they really are.
MIN_RATE_TO_VARY = 0.15


@dataclass
class ApeConfig(FairseqDataclass):
    # fairseq's option parser understands only `Optional` and `List`.
    data: str = field(default=MISSING, metadata={"help": "a folder made by `fairseq-ape prepare`"})
    max_length: int = field(
        default=MAX_TOKENS, metadata={"help": "most subwords in a source, an MT or a post-edit"}
    )
    vary_errors: float = field(
        default=0.0,
        metadata={
            "help": "share of training examples whose MT gets errors from others, until the rate has decayed"
        },
    )
    full_precision: bool = field(
        default=False, metadata={"help": "train and decode in float32, not in bfloat16 and int8"}
    )
    ensemble_weights: Optional[str] = field(  # noqa: UP045
        default=None,
        metadata={"help": "one weight for each model of --path, as in =0.7,0.3 (default: equal)"},
    )
    nbest_file: Optional[str] = field(  # noqa: UP045
        default=None, metadata={"help": "also write a Moses n-best list, with each model's score"}
    )
    rates: List[float] = II("optimization.lr")  # noqa: UP006


@register_task("ape", dataclass=ApeConfig)
class ApeTask(FairseqTask):
    def __init__(self, cfg: ApeConfig, **kwargs: Any) -> None:
        super().__init__(cfg)
        self.vocabulary = Vocabulary.load(cfg.data)
        self.dictionary = PlainTextDictionary(self.vocabulary)
        torch.set_flush_denormal(True)  # Tiny gradients would otherwise slow a CPU several times over.

    def __reduce__(self) -> tuple:
        """Pickle only the config and the data, for spawned workers. fairseq's way recurses without end."""
        return type(self), (self.cfg,), {"datasets": self.datasets}

    @property
    def source_dictionary(self) -> PlainTextDictionary:
        return self.dictionary

    target_dictionary = source_dictionary

    def max_positions(self) -> int:
        return self.cfg.max_length + 1

    def has_sharded_data(self, split: str) -> bool:
        return False

    def load_dataset(self, split: str, *args: Any, **kwargs: Any) -> None:
        self.datasets[split] = TripletDataset.load(Path(self.cfg.data), split)

    def begin_epoch(self, epoch: int, model: Any) -> None:
        keep_all_blocks()

    def train_step(
        self, sample: dict, model: Any, criterion: Any, optimizer: Any, *args: Any, **kwargs: Any
    ) -> Any:
        if self.cfg.vary_errors and optimizer.get_lr() > MIN_RATE_TO_VARY * self.cfg.rates[0]:
            inputs = sample["net_input"]
            varied = vary_batch(inputs["src_tokens"], sample["target"], self._errors, self.cfg.vary_errors)
            sample = sample | {"net_input": inputs | {"src_tokens": varied}}

        def in_mixed_precision(*inputs: Any) -> Any:
            with mixed_precision(next(model.parameters()), enabled=not self.cfg.full_precision):
                return criterion(*inputs)

        return super().train_step(sample, model, in_mixed_precision, optimizer, *args, **kwargs)

    def valid_step(self, *args: Any, **kwargs: Any) -> Any:
        with full_precision(self.cfg.full_precision):
            return super().valid_step(*args, **kwargs)

    def inference_step(self, *args: Any, **kwargs: Any) -> Any:
        with full_precision(self.cfg.full_precision):
            return super().inference_step(*args, **kwargs)

    @cached_property
    def _errors(self) -> Errors:
        real = TripletDataset.load(Path(self.cfg.data), "train")
        examples = (real[index] for index in range(0, len(real), 1 + len(real) // ERROR_EXAMPLES))
        pairs = [(example.mt, example.post_edit) for example in examples if example.post_edit is not None]
        return collect_errors(pairs, len(self.vocabulary))

    def get_interactive_tokens_and_lengths(
        self, lines: Sequence[str], encode_fn: Callable[[str], str]
    ) -> tuple[list[Tensor], list[int]]:
        if any("\t" not in line for line in lines):
            log.warning("a line has no tab between the source and the MT, so its MT is empty")
        rows = [join(*map(self.vocabulary.encode, line.partition("\t")[::2])) for line in lines]
        return list(map(torch.from_numpy, rows)), list(map(len, rows))

    def build_dataset_for_inference(
        self, src_tokens: list[Tensor], *args: Any, **kwargs: Any
    ) -> TripletDataset:
        pairs = [row.tensor_split([row.tolist().index(SEPARATOR) + 1]) for row in src_tokens]
        sizes = np.array([max(map(len, pair)) - 1 for pair in pairs])
        return TripletDataset([list(zip(*pairs, strict=True))], [sizes])

    def build_generator(self, models: Sequence[Any], args: Any, **kwargs: Any) -> Any:
        if not needs_stock_generator(args):
            return EnsembleGenerator(
                models, args, self.vocabulary, self.cfg.ensemble_weights, self.cfg.nbest_file
            )
        if self.cfg.ensemble_weights or self.cfg.nbest_file:
            raise InputError("--ensemble-weights and --nbest-file work with plain beam search only")
        return super().build_generator(models, args, **kwargs)
