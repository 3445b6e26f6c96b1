"""A segment as the networks read it, and what may become of it."""

from collections import Counter
from dataclasses import dataclass

from fairseq_ape.nn.vocabulary import Vocabulary
from fairseq_ape.text.sentences import is_complete
from fairseq_ape.text.spacing import plain, respace
from fairseq_ape.text.syntax import survives

MAX_LENGTH = 300  # Subwords in a source or an MT. Longer segments are neither learnt from nor edited.
MAX_CHARACTERS = 20 * MAX_LENGTH  # Longer text is not worth cutting into subwords to find that out.

Output = tuple[int, ...]  # Tokens from left to right, without EOS.


@dataclass(frozen=True)
class EncodedSegment:
    source: str
    mt: str
    source_tokens: Output
    mt_tokens: Output

    @classmethod
    def of(cls, vocabulary: Vocabulary, source: str, mt: str) -> "EncodedSegment | None":
        """None if a side is blank or too long."""
        if max(len(source), len(mt)) > MAX_CHARACTERS:
            return None
        tokens = [tuple(vocabulary.encode(plain(text))) for text in (source, mt)]
        return cls(source, mt, *tokens) if all(0 < len(side) <= MAX_LENGTH for side in tokens) else None

    def __len__(self) -> int:
        return len(self.source_tokens) + len(self.mt_tokens) + 2

    def decode_if_safe(self, vocabulary: Vocabulary, output: Output) -> str | None:
        """The output as text, unless it omits text, or damages a protected span or a rare character."""
        if not (text := plain(vocabulary.decode(output))):
            return None
        if not self._keeps_rare_characters(vocabulary, text):
            return None
        if not is_complete(self.source, plain(self.mt), text):
            return None
        text = respace(text, self.mt)
        return text if survives(self.source, self.mt, text) else None

    def _keeps_rare_characters(self, vocabulary: Vocabulary, text: str) -> bool:
        """Whether `text` has all those of the MT, and any others are from the source."""
        in_source = Counter(vocabulary.strange(self.source))
        in_mt = Counter(vocabulary.strange(plain(self.mt)))
        in_text = Counter(vocabulary.strange(text))
        return in_mt <= in_text <= (in_mt | in_source)
