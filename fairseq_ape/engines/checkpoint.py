"""One of our own networks as a translation engine: `ape_gru` with `--encoders src`."""

from collections.abc import Callable, Sequence

import numpy as np

from fairseq_ape.errors import InputError
from fairseq_ape.nn.inputs import MAX_TOKENS, join, pad
from fairseq_ape.nn.network import best_device
from fairseq_ape.nn.stored import load_checkpoint
from fairseq_ape.search.batches import in_batches
from fairseq_ape.search.beam import BeamSearch
from fairseq_ape.search.ensemble import Ensemble


def load_translator(path: str) -> Callable[[Sequence[str]], list[str]]:
    checkpoint = load_checkpoint(path)
    if getattr(checkpoint.network.settings, "encoders", None) != "src":
        raise InputError(f"{path} post-edits. An engine translates: train --arch ape_gru --encoders src")
    networks, vocabulary = [checkpoint.network.to(best_device())], checkpoint.vocabulary
    search = BeamSearch([1.0], length_ratio=2.0)

    def decode(rows: list[np.ndarray]) -> list[str]:
        lists = search(Ensemble.reading(networks, pad(rows)), list(map(len, rows)))
        return [vocabulary.decode(found[0].tokens.tolist()).replace("\n", " ") for found in lists]

    def translate(texts: Sequence[str]) -> list[str]:
        rows = [join(vocabulary.encode(text), []) for text in texts]
        if (longest := max(map(len, rows), default=0)) > MAX_TOKENS + 2:
            raise InputError(
                f"{path} translates at most {MAX_TOKENS} subwords, and a segment has {longest - 2}"
            )
        return in_batches(decode, rows, list(map(len, rows)), search.beam)

    return translate
