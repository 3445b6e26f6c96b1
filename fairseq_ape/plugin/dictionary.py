"""Our vocabulary as fairseq's `Dictionary`, which prints plain text."""

from typing import Any

from fairseq.data import Dictionary
from torch import Tensor

from fairseq_ape.nn.vocabulary import SEPARATOR, Vocabulary


class PlainTextDictionary(Dictionary):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        for piece in vocabulary.pieces()[self.nspecial :]:
            self.add_symbol(piece)

    def string(self, tensor: Tensor, *args: Any, **kwargs: Any) -> str:
        """One line of text. Joined inputs come out as the source, a tab and the MT."""
        if tensor.dim() == 2:
            return "\n".join(map(self.string, tensor))
        tokens = tensor.tolist()
        at = tokens.index(SEPARATOR) if SEPARATOR in tokens else None
        parts = [tokens] if at is None else [tokens[:at], tokens[at + 1 :]]
        return "\t".join(map(self.vocabulary.decode, parts)).replace("\n", " ")
