"""Forced scoring: what the networks make of given outputs. Outputs with a common prefix share its steps."""

from collections.abc import Sequence

import numpy as np
import torch
from numba import njit

from fairseq_ape.nn.inputs import Tokens, pad
from fairseq_ape.nn.vocabulary import EOS
from fairseq_ape.search.ensemble import Ensemble, Scored, token_log_probs


@torch.inference_mode()
def force(
    ensemble: Ensemble, outputs: Sequence[Tokens], sentences: Sequence[int] | None = None
) -> list[Scored]:
    """Score outputs that end in EOS: one for each sentence of the batch, or for each of `sentences`."""
    targets = pad(outputs).numpy()
    lengths = np.array(list(map(len, outputs)))
    row = np.arange(len(outputs)) if sentences is None else np.array(sentences)  # Each output's hypothesis.
    leaders = first_with_prefix(targets, lengths, row)
    previous = np.full(len(row), EOS)
    table = np.empty((*targets.shape, len(ensemble.networks)), np.float32)
    for step, (leader, tokens) in enumerate(zip(leaders.T, targets.T, strict=True)):
        going = leader >= 0
        leads = leader == np.arange(len(row))
        distributions, ensemble = ensemble.step(row[leads], previous[leads])
        row = (leads.cumsum() - 1)[leader]
        previous = tokens
        table[going, step] = token_log_probs(distributions, row[going], tokens[going])
    return [
        Scored(target[:length], scores[:length])
        for target, scores, length in zip(targets, table, lengths, strict=True)
    ]


@njit(cache=True, nogil=True)
def first_with_prefix(outputs: np.ndarray, lengths: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """For each place in `outputs` [N, T], the first output of its group that is the same before that place.

    Past an output's length it is -1.
    """
    leaders = np.full(outputs.shape, -1)
    for own in range(len(outputs)):
        known = 0
        for other in range(own + 1):
            if groups[other] == groups[own]:
                limit = min(lengths[own], lengths[other])
                same = 0
                while same < limit - 1 and outputs[own, same] == outputs[other, same]:
                    same += 1
                leaders[own, known : same + 1] = other
                known = max(known, same + 1)
    return leaders
