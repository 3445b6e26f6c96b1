"""Which words negate: by a list for each language, and by what a memory's translators have done with them."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import is_prose
from fairseq_ape.repair.concordance import SOURCE, TARGET, Concordance
from fairseq_ape.text.negation import count_negations, has_negation_list, may_hide_negation, negations

LISTED_WORDS = 1500  # When whole entries are counted, only this many of the commonest words can negate.
LEARNABLE_WORDS = 120  # A negation that no list has is among this many of the commonest words.
MIN_NEGATED_ENTRIES = 15  # To learn a negation from.
MIN_AGREEMENT = 0.75  # Of the entries that negate on one side, those that have the learnt word on the other.
MIN_TELLING_COUNT = 10  # A rarer word is judged by its looks too.
MIN_HIDING_SHARE = 0.1
MIN_UNEXPECTED_HIDING_SHARE = 0.4  # For a word that does not look negative, and may only keep such company.


class Polarity:
    """A language with no list learns its commonest negation from the other language's list."""

    def __init__(self, statistics: Statistics | None, langs: tuple[str, str] | None) -> None:
        self._concordance = statistics and Concordance(statistics)
        self._langs = langs or (None, None)
        self.negates = lru_cache(maxsize=50_000)(self._negates)
        self.may_hide = lru_cache(maxsize=50_000)(self._may_hide)

    @cached_property
    def is_countable(self) -> bool:
        """Whether both languages negate with known words of their own, and not with an affix."""
        return all(self._has_list(side) or self._learnt(side) for side in (SOURCE, TARGET))

    def count(self, words: Sequence[str], side: int) -> int:
        return count_negations([word for word in words if self.negates(word, side)])

    @cached_property
    def marks(self) -> np.ndarray:
        """For each side, which of the memory's folded words negate."""
        assert self._concordance
        words = self._concordance.vocabulary.words
        marks = np.zeros((2, len(words)), bool)
        for side in (SOURCE, TARGET):
            for number in self._concordance.commonest(side, LISTED_WORDS):
                marks[side, number] = bool(negations(words[number], self._langs[side]))
        for side, other in ((SOURCE, TARGET), (TARGET, SOURCE)):
            if not self._has_list(side) and not marks[side].any():
                marks[side, self._partners(side, np.flatnonzero(marks[other]))] = True
        return marks

    def _negates(self, word: str, side: int) -> bool:
        if not is_prose(word):
            return False
        if negations(word, self._langs[side]):
            return True
        return bool(self._concordance and self.marks[side, self._concordance.id(word)])

    def _may_hide(self, word: str, side: int) -> bool:
        """Whether the other language may need a negation to translate the word, as it does for "invalid"."""
        if not is_prose(word) or self.negates(word, side):
            return False
        count = self._concordance.count(word, side) if self._concordance else 0
        if may_hide_negation(word, self._langs[side]):
            return count < MIN_TELLING_COUNT or self.hiding_share(word, side) >= MIN_HIDING_SHARE
        return count > 0 and self.hiding_share(word, side) >= MIN_UNEXPECTED_HIDING_SHARE

    def hiding_share(self, word: str, side: int) -> float:
        """Of the entries that have the word, those whose other side has more negations."""
        assert self._concordance
        entries = self._concordance.entries(word, side)
        own = self._concordance.count_marked(entries, side, self.marks[side])
        other = self._concordance.count_marked(entries, 1 - side, self.marks[1 - side])
        return np.count_nonzero(other > own) / (len(entries) + 1)

    def _partners(self, side: int, others: np.ndarray) -> list[int]:
        """The word that stands in nearly all the entries whose other side negates, and in few others."""
        assert self._concordance
        concordance = self._concordance
        words = concordance.vocabulary.words
        negated = [concordance.entries(words[number], 1 - side) for number in others]
        entries = max(negated, key=len, default=np.zeros(0, int))
        if len(entries) < MIN_NEGATED_ENTRIES:
            return []
        is_other = np.isin(np.arange(len(words)), others)
        for number in concordance.commonest(side, LEARNABLE_WORDS):
            is_word = np.arange(len(words)) == number
            found = np.mean(concordance.count_marked(entries, side, is_word) > 0)
            if found >= MIN_AGREEMENT:
                own = concordance.entries(words[number], side)
                if np.mean(concordance.count_marked(own, 1 - side, is_other) > 0) >= 1 / 2:
                    return [number]
        return []

    def _learnt(self, side: int) -> bool:
        return bool(self._concordance and self.marks[side].any())

    def _has_list(self, side: int) -> bool:
        lang = self._langs[side]
        return lang is not None and has_negation_list(lang)
