"""A segment as the networks read it."""

from dataclasses import dataclass

from fairseq_ape.nn.vocabulary import Vocabulary

MAX_LENGTH = 300  # Subwords in a source or an MT. Longer segments are neither learnt from nor edited.
MAX_CHARACTERS = 20 * MAX_LENGTH  # Longer text is not worth cutting into subwords to find that out.

Output = tuple[int, ...]  # Tokens from left to right, without EOS.


@dataclass(frozen=True)
class EncodedSegment:
    """Its texts are in the model's `TextForm`."""

    source: str
    mt: str
    source_tokens: Output
    mt_tokens: Output

    @classmethod
    def of(cls, vocabulary: Vocabulary, source: str, mt: str) -> EncodedSegment | None:
        """None if a side is empty or too long."""
        if max(len(source), len(mt)) > MAX_CHARACTERS:
            return None
        tokens = [tuple(vocabulary.encode(text)) for text in (source, mt)]
        return cls(source, mt, *tokens) if all(0 < len(side) <= MAX_LENGTH for side in tokens) else None

    def __len__(self) -> int:
        return len(self.source_tokens) + len(self.mt_tokens) + 2
