"""Forced scoring: what the networks make of given outputs."""

from collections.abc import Sequence

import numpy as np
import torch

from fairseq_ape.nn.inputs import Tokens, pad
from fairseq_ape.nn.vocabulary import EOS
from fairseq_ape.search.ensemble import Ensemble, Scored, chosen


@torch.inference_mode()
def force(
    ensemble: Ensemble, outputs: Sequence[Tokens], sentences: Sequence[int] | None = None
) -> list[Scored]:
    """Score outputs that end in EOS: one for each sentence of the batch, or for each of `sentences`."""
    if sentences is not None:
        ensemble = ensemble.keep(np.array(sentences)[:, None], np.array(sentences))
    targets = pad(outputs).to(ensemble.device)
    previous, steps = torch.full_like(targets[:, :1], EOS), []
    rows = torch.arange(len(targets), device=ensemble.device).unsqueeze(1)
    for tokens in targets.split(1, 1):
        log_probs, ensemble = ensemble.step(previous)
        steps.append(chosen(log_probs, rows * log_probs[0].size(2) + tokens))
        previous = tokens
    table = np.concatenate(steps, 1)
    return [
        Scored(np.asarray(output), row[: len(output)]) for output, row in zip(outputs, table, strict=True)
    ]
