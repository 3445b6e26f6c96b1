"""What a hypothesis must not do to the MT. Tuning sees only those that pass, as editing does."""

from collections import Counter

from fairseq_ape.editor.encoded_segment import EncodedSegment
from fairseq_ape.editor.known_words import words_of
from fairseq_ape.editor.model_folder import Model
from fairseq_ape.text.negation import negations
from fairseq_ape.text.sentences import is_complete
from fairseq_ape.text.syntax import survives


class Guard:
    """For the hypotheses of one segment."""

    def __init__(self, model: Model, segment: EncodedSegment) -> None:
        self.model = model
        self.source = segment.source
        self.mt = segment.mt
        source_lang, self._target_lang = model.langs or (None, None)
        self._source_negations = len(negations(self.source, source_lang))
        self._mt_negations = len(negations(self.mt, self._target_lang))
        self._mt_words = set(words_of(self.mt))
        self._given_words = self._mt_words.union(words_of(self.source))

    def is_safe(self, text: str) -> bool:
        return (
            is_complete(self.source, self.mt, text)
            and self._keeps_rare_characters(text)
            and self._keeps_negations(text)
            and survives(self.source, self.mt, text)
        )

    def knows_the_words(self, text: str) -> bool:
        """Whether `text` changes only words that the training data can have taught the networks about."""
        words = set(words_of(text))
        known = self.model.known_words.target
        new = [word for word in words - self._given_words if word not in known]
        lost = [word for word in self._mt_words - words if word not in known]
        return self._new_ok(new) and self._lost_ok(lost, words)

    def _new_ok(self, new):
        return all(self.model.known_words.can_build(word, self._given_words) for word in new)

    def _lost_ok(self, lost, words):
        return True

    def _keeps_rare_characters(self, text: str) -> bool:
        """Whether `text` has all those of the MT, and any others are from the source."""
        strange = self.model.vocabulary.strange
        in_source, in_mt, in_text = (Counter(strange(side)) for side in (self.source, self.mt, text))
        return in_mt <= in_text <= (in_mt | in_source)

    def _keeps_negations(self, text: str) -> bool:
        """The number of negations may only move toward the source's.

        The last one always stays, since a source can negate with a word that no list has, such as "avoid".
        """
        fewest = min(self._mt_negations, max(self._source_negations, 1))
        most = max(self._mt_negations, self._source_negations)
        return fewest <= len(negations(text, self._target_lang)) <= most
