"""How a pretrained model is set up for fine-tuning on the user's triplets."""

import dataclasses
import json
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from fairseq_ape.editor.pretrained.scorer import IGNORED, Scorer, ScorerSettings, load_pretrained
from fairseq_ape.editor.pretrained.writing import write
from fairseq_ape.editor.training.fairseq_arguments import Plan
from fairseq_ape.errors import InputError
from fairseq_ape.formats.triplets import Triplet
from fairseq_ape.metrics.tokenizers import choose_tokenizer
from fairseq_ape.nn.inputs import pad
from fairseq_ape.text.model_languages import set_languages, source_prefix

# What a scorer's data folder holds: the model before fine-tuning, its batches, and the model after.
START = "start"
BATCHES = "batches.json"
TUNED = "tuned"

MAX_TRIPLETS = 200_000
MAX_PASSES = 5
MIN_UPDATES = 60
PROMPT_TRIALS = 12  # Triplets on which each prompt is tried.
BATCH_TOKENS = 750  # Of post-edits.
COMMON_TOKENS = 2048  # Tokenisers tend to put frequent tokens first, so these are always on the shortlist.


def new_scorers(name: str, triplets: Sequence[Triplet], langs: tuple[str, str] | None = None) -> list[Scorer]:
    """One scorer that translates the source, and one that also reads the MT.

    A multilingual model needs `langs`, unless its tokeniser was saved with its languages.
    """
    tokenised = choose_tokenizer([triplet.pe for triplet in triplets[:1000]]) == "none"
    copies = {with_mt: load_pretrained(name) for with_mt in (False, True)}
    try:
        for _, tokenizer in copies.values():
            set_languages(tokenizer, langs)
        model, tokenizer = copies[False]
        sample = random.Random(0).sample(triplets, PROMPT_TRIALS)
        prompt = source_prefix(tokenizer, langs) or _best_prompt(model, tokenizer, tokenised, sample)
        scorers = [
            Scorer(*copy, ScorerSettings(prompt, with_mt, tokenised, mt_as_target=True))
            for with_mt, copy in copies.items()
        ]
        pair = triplets[0].src, triplets[0].mt  # If it cannot write, say so now and not after training.
        write(scorers[-1], [pair], [scorers[-1].read(*pair)])
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"{name}: cannot score and write text with it ({cause})") from error
    return scorers


def _best_prompt(model: Any, tokenizer: Any, tokenised: bool, triplets: Sequence[Triplet]) -> str:
    """The prompt that fits best, of those in the model's configuration: `translate English to German: `."""
    tasks = getattr(model.config, "task_specific_params", None) or {}
    prompts = {task["prefix"] for task in tasks.values() if task.get("prefix")}

    def fit(prompt: str) -> float:
        scorer = Scorer(model, tokenizer, ScorerSettings(prompt, detokenize=tokenised))
        return sum(scorer.score(scorer.read(each.src, each.mt), [each.pe])[0] for each in triplets)

    return max(["", *sorted(prompts)], key=fit)


def write_examples(folder: Path, scorer: Scorer, triplets: Sequence[Triplet]) -> None:
    """A data folder for `fine_tuning`: the model to start from, and batches of similar lengths."""
    triplets = random.Random(0).sample(triplets, min(len(triplets), MAX_TRIPLETS))
    inputs = scorer.encode([triplet.src for triplet in triplets], [triplet.mt for triplet in triplets])
    targets = scorer.encode_targets([triplet.pe for triplet in triplets])
    common = range(min(COMMON_TOKENS, scorer.model.get_output_embeddings().out_features))
    shortlist = sorted(set(scorer.settings.shortlist or ()).union(common, *targets))
    scorer.settings = dataclasses.replace(scorer.settings, shortlist=shortlist)
    scorer.save(folder / START)

    batches: list[tuple[list[list[int]], list[list[int]]]] = []
    examples = sorted(zip(inputs, targets, strict=True), key=lambda pair: (len(pair[1]) // 3, len(pair[0])))
    for source, target in examples:
        if not batches or len(batches[-1][1]) * max(len(target), len(source) // 2) >= BATCH_TOKENS:
            batches.append(([], []))
        batches[-1][0].append(source)
        batches[-1][1].append(target)
    (folder / BATCHES).write_text(json.dumps(batches), encoding="utf-8")


def tensors(scorer: Scorer, inputs: list[list[int]], targets: list[list[int]]) -> dict[str, Tensor]:
    lengths = torch.tensor(list(map(len, inputs))).unsqueeze(1)
    return {
        "input_ids": pad(inputs, scorer.tokenizer.pad_token_id),
        "attention_mask": torch.arange(int(lengths.max())) < lengths,
        "labels": pad(targets, IGNORED),
    }


def plan_scorer(data: Path, seconds: float, seed: int) -> Plan:
    updates = max(MIN_UPDATES, MAX_PASSES * len(json.loads((data / BATCHES).read_bytes())))
    return Plan(
        "fairseq_ape.editor.training.fine_tuning", [str(seconds), str(updates), str(seed)], updates, seconds
    )
