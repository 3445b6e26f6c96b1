"""One of our own networks as a translation engine: `ape_gru` with `--encoders src`."""

from collections.abc import Sequence

import numpy as np

from fairseq_ape.engines.backend import Backend, Options
from fairseq_ape.engines.errors import EngineError
from fairseq_ape.engines.parcels import as_pieces, as_raw
from fairseq_ape.errors import InputError
from fairseq_ape.nn.inputs import MAX_TOKENS, join, pad
from fairseq_ape.nn.network import best_device
from fairseq_ape.nn.stored import load_checkpoint
from fairseq_ape.search.batches import in_batches
from fairseq_ape.search.beam import BeamSearch
from fairseq_ape.search.ensemble import Ensemble


class Checkpoint(Backend):
    batch_size = 2000
    packings = (as_raw, as_pieces)  # It has learnt from raw text, and has seen no stand-ins.

    def __init__(self, options: Options) -> None:
        super().__init__()
        checkpoint = load_checkpoint(options.argument)
        if getattr(checkpoint.network.settings, "encoders", None) != "src":
            raise InputError("it post-edits. An engine translates: train --arch ape_gru --encoders src")
        self._network = checkpoint.network.to(best_device())
        self._vocabulary = checkpoint.vocabulary
        self._search = BeamSearch([1.0], length_ratio=2.0)

    def translate(self, texts: Sequence[str]) -> list[str]:
        rows = [join(self._vocabulary.encode(text), []) for text in texts]
        lengths = list(map(len, rows))
        subwords = max(lengths) - 2
        if subwords > MAX_TOKENS:
            raise EngineError(f"translates at most {MAX_TOKENS} subwords, and a segment has {subwords}")
        return in_batches(self._decode, rows, lengths, self._search.beam)

    def _decode(self, rows: list[np.ndarray]) -> list[str]:
        self.pending.refuse_closed()
        lists = self._search(Ensemble.reading([self._network], pad(rows)), list(map(len, rows)))
        return [self._vocabulary.decode(found[0].tokens.tolist()).replace("\n", " ") for found in lists]
