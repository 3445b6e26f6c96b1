"""Binarised, memory-mapped triplets: `SPLIT.src`, `SPLIT.mt` and `SPLIT.pe`, each as `.bin` and `.idx`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq.data import FairseqDataset
from fairseq.data.indexed_dataset import MMapIndexedDataset

from fairseq_ape.errors import InputError
from fairseq_ape.formats.triplets import SIDES
from fairseq_ape.nn.inputs import join, pad
from fairseq_ape.nn.vocabulary import EOS, PAD


@dataclass(frozen=True)
class TokenTriplet:
    index: int
    source: np.ndarray
    mt: np.ndarray
    post_edit: np.ndarray | None = None


class TripletDataset(FairseqDataset):
    def __init__(self, parts: Sequence[Sequence[Any]], sizes: Sequence[np.ndarray]) -> None:
        """A part has two or three sides, each a sequence of tensors. `sizes` are the longest side's."""
        self.parts = parts
        self.sizes = np.concatenate(sizes) + 1
        self.starts = np.cumsum([0, *map(len, sizes)])

    @classmethod
    def load(cls, folder: Path, mixture: str) -> TripletDataset:
        """A split, or a mixture such as `artificial+train*20`, which repeats `train` 20 times."""
        parts = []
        for term in mixture.split("+"):
            name, _, repeats = term.partition("*")
            sides = [folder / f"{name}.{side}" for side in SIDES]
            if not MMapIndexedDataset.exists(str(sides[0])) or not re.fullmatch(r"([1-9]\d*)?", repeats):
                raise InputError(f"{folder} has no split {term}. `fairseq-ape prepare` makes them")
            part = [MMapIndexedDataset(str(side)) for side in sides if MMapIndexedDataset.exists(str(side))]
            parts += [part] * int(repeats or 1)
        # Every stored row ends in EOS, because an empty file cannot be mapped.
        return cls(parts, [np.max([side.sizes for side in part], 0) - 1 for part in parts])

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> TokenTriplet:
        part = int(self.starts.searchsorted(index, "right")) - 1
        row = int(index - self.starts[part])
        return TokenTriplet(index, *(side[row].numpy()[:-1] for side in self.parts[part]))

    def collater(self, examples: Sequence[TokenTriplet]) -> dict[str, Any]:
        if not examples:
            return {}
        joined = pad([join(example.source, example.mt) for example in examples])
        inputs = {"src_tokens": joined, "src_lengths": (joined != PAD).sum(1)}
        targets = [np.append(example.post_edit, EOS) for example in examples if example.post_edit is not None]
        if targets:
            inputs["prev_output_tokens"] = pad([np.roll(target, 1) for target in targets])
        return {
            "id": torch.tensor([example.index for example in examples]),
            "nsentences": len(examples),
            "ntokens": sum(map(len, targets)) or int(inputs["src_lengths"].sum()),
            "net_input": inputs,
            "target": pad(targets) if targets else None,
        }

    def num_tokens(self, index: int) -> int:
        return self.sizes[index]

    size = num_tokens

    def num_tokens_vec(self, indices: np.ndarray) -> np.ndarray:
        return self.sizes[indices].astype(np.int64)

    def ordered_indices(self) -> np.ndarray:
        shuffled = np.random.permutation(len(self))
        return shuffled[self.sizes[shuffled].argsort(kind="stable")]

    def batch_by_size(self, indices: np.ndarray, *args: Any, **kwargs: Any) -> list[np.ndarray]:
        """fairseq's batches, and a last one of no multiple of 8 sentences, which it drops in silence."""
        batches = list(super().batch_by_size(indices, *args, **kwargs)) if len(indices) else []
        dropped = indices[sum(map(len, batches)) :]
        return [*batches, dropped] if len(dropped) else batches
