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
        source_lang = model.langs[0] if model.langs else None
        self._target_lang = model.langs[1] if model.langs else None
        self._source_negations = len(negations(self.source, source_lang))
        self._mt_negations = len(negations(self.mt, self._target_lang))
        self._source_words = Counter(words_of(self.source))
        self._mt_words = Counter(words_of(self.mt))
        self._given_words = {*self._source_words, *self._mt_words}

    def is_safe(self, text: str) -> bool:
        return (
            is_complete(self.source, self.mt, text)
            and self._keeps_rare_characters(text)
            and self._keeps_negations(text)
            and survives(self.source, self.mt, text)
        )

    def knows_the_words(self, text: str) -> bool:
        """Whether `text` changes only words that the training data can have taught the networks about."""
        words = Counter(words_of(text))
        return self._invents_no_word(words) and self._keeps_unknown_words(words) and self._keeps_terms(words)

    def _invents_no_word(self, words: Counter[str]) -> bool:
        known = self.model.known_words
        new = (word for word in words if word not in known.target and word not in self._given_words)
        return all(known.can_build(word, self._given_words) for word in new)

    def _keeps_unknown_words(self, words: Counter[str]) -> bool:
        """A source word that the engine has left untranslated is known if training had it in a source."""
        known = self.model.known_words
        changed = (word for word in self._mt_words if word not in words and word not in known.target)
        return all(word in self._source_words and word in known.source for word in changed)

    def _keeps_terms(self, words: Counter[str]) -> bool:
        """A term may only be added or dropped so that it occurs more nearly as often as its source word."""
        term_pairs = self.model.known_words.term_pairs
        for term in term_pairs.keys() & {*words, *self._mt_words}:
            in_source = max(self._source_words[partner] for partner in term_pairs[term])
            fewest, most = sorted((self._mt_words[term], in_source))
            if not fewest <= words[term] <= most:
                return False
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
