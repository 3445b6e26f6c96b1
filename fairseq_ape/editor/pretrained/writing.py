"""Post-edits that a pretrained model writes itself. It finds words that the small networks never propose."""

import dataclasses
import math
import re
import string
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from fairseq_ape.editor.pretrained.scorer import Scorer
from fairseq_ape.nn.distribution import Distribution
from fairseq_ape.search.batches import by_length
from fairseq_ape.search.beam import BeamSearch

SEARCH = BeamSearch([1.0], beam=4, length_penalty=0, length_ratio=1.3, margin=3.0)
# Inputs are padded to a multiple of this. They fill whole vector registers, so their batch changes no digit.
PADDING = 16
BATCH_TOKENS = 2500  # Of inputs. Each hypothesis holds its input's keys and values for every layer.


@torch.inference_mode()
def write(scorer: Scorer, inputs: Sequence[tuple[str, str]], encoded: Sequence[Any]) -> list[list[str]]:
    """The best few post-edits for each (source, MT) pair, which the scorer has read as `encoded`."""
    [empty] = scorer.encode_targets([""])
    mts = [scorer.encode_targets([mt])[0] for _, mt in inputs]
    start = scorer.decoder_start()
    search = dataclasses.replace(SEARCH, end=empty[-1], padding=scorer.tokenizer.pad_token_id)
    sizes = [each.last_hidden_state.size(1) for each in encoded]
    # Of a segment that it has not read to the end, or has no room to write, a model would drop a part.
    whole = [at for at, mt in enumerate(mts) if max(sizes[at], search.limit(len(mt))) < scorer.max_tokens]
    written: list[list[str]] = [[] for _ in inputs]
    for places in by_length([sizes[at] for at in whole], search.beam, BATCH_TOKENS):
        batch = [whole[place] for place in places]
        lists = search(_Decoder(scorer, [encoded[at] for at in batch], start), [len(mts[at]) for at in batch])
        for at, found in zip(batch, lists, strict=True):
            texts = scorer.decode([each.tokens.tolist() for each in found])
            written[at] = respell(scorer, " ".join(inputs[at]), texts)
    return written


def respell(scorer: Scorer, inputs: str, texts: Sequence[str]) -> list[str]:
    """Give the words of `inputs` their own spelling back in `texts`, and drop texts with unknown letters.

    A tokeniser turns m² into m2, and loses letters that it lacks.
    """
    forms = {form for word in inputs.split(" ") for form in (word, word.strip(string.punctuation))}
    words = list(forms - {""})
    spellings: dict[str, list[str]] = {}
    for word, seen in zip(words, scorer.decode(scorer.encode_targets(words)), strict=True):
        spellings.setdefault(seen, []).append(word)
    original = {
        seen: word for seen, (word, *rivals) in spellings.items() if seen not in ("", word) and not rivals
    }
    if original:
        longest_first = "|".join(map(re.escape, sorted(original, key=len, reverse=True)))
        pattern = re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)")
        texts = [pattern.sub(lambda match: original[match[0]], text) for text in texts]
    unknown = scorer.tokenizer.unk_token
    return [text for text in texts if not (unknown and unknown in text)]


class _Decoder:
    """The scorer's model, stepping through one batch with transformers' cache of keys and values."""

    def __init__(self, scorer: Scorer, encoded: Sequence[Any], start: Tensor) -> None:
        rows = [each.last_hidden_state for each in encoded]
        size = PADDING * math.ceil(max(row.size(1) for row in rows) / PADDING)
        self.states = torch.cat([functional.pad(row, (0, 0, 0, size - row.size(1))) for row in rows])
        self.mask = torch.arange(size) < torch.tensor([[row.size(1)] for row in rows])
        self.scorer = scorer
        self.start = start
        self.output_class = type(encoded[0])
        self.cache: dict[str, Any] = {}

    def step(self, rows: np.ndarray, previous: np.ndarray) -> tuple[Sequence[Distribution], _Decoder]:
        device = self.states.device
        taken = torch.from_numpy(rows)
        tokens = torch.from_numpy(previous)[:, None] if self.cache else self.start.repeat(len(rows), 1)
        for cache in self.cache.values():
            cache.reorder_cache(taken)
        self.states, self.mask = self.states[taken], self.mask[taken]
        outputs = self.scorer.model(
            decoder_input_ids=tokens.to(device),
            encoder_outputs=self.output_class(last_hidden_state=self.states),
            attention_mask=self.mask.to(device),
            use_cache=True,
            **self.cache,
        )
        self.cache = {name: value for name, value in outputs.items() if hasattr(value, "reorder_cache")}
        return [Distribution.of(self.scorer.next_log_probs())], self
