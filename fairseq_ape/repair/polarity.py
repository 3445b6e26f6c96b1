"""Which words negate: by a list for each language, and by what a memory's translators have done with them."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import fold, is_prose
from fairseq_ape.repair.concordance import CACHED_WORDS, SOURCE, TARGET, Concordance
from fairseq_ape.text.negation import (
    count_announcements,
    count_negations,
    has_negation_list,
    may_hide_negation,
    negations,
)

LISTED_WORDS = 1500  # When whole entries are counted, only this many of the commonest words can negate.
LEARNABLE_WORDS = 120  # A negation that no list has is among this many of the commonest words.
MIN_NEGATED_ENTRIES = 15  # To learn a negation from.
MIN_LEARNT_RECALL = 0.85  # Of the entries that negate on the other side, those that have the learnt word.
MIN_LEARNT_PRECISION = 0.6
MIN_TELLING_COUNT = 10  # A rarer word is judged by its looks.
MIN_HIDING_SHARE = 0.1
MIN_UNEXPECTED_HIDING_SHARE = 0.4  # For a word that does not look negative.


class Polarity:
    """A language with no list learns its commonest negation from the other language's list."""

    def __init__(self, statistics: Statistics | None, langs: tuple[str, str] | None) -> None:
        self._concordance = Concordance(statistics) if statistics else None
        self._langs = langs or (None, None)
        self.negates = lru_cache(CACHED_WORDS)(self._negates)
        self.may_hide = lru_cache(CACHED_WORDS)(self._may_hide)

    @cached_property
    def is_countable(self) -> bool:
        """Whether both languages negate with known words of their own, and not with an affix."""
        return all(self._has_list(side) or self._common[side] for side in (SOURCE, TARGET))

    def common_negations(self, side: int) -> list[str]:
        """Those of the memory, the commonest first."""
        return self._common[side]

    def find(self, sides: Sequence[Sequence[str]], side: int) -> list[int]:
        """The positions of one side's negations. A keyword that is carried over, such as NOT, is none."""
        other = 1 - side
        return [
            position
            for position, word in enumerate(_with_clitics(sides[side]))
            if self.negates(word, side) and (word not in sides[other] or self.negates(word, other))
        ]

    def balance(self, source: Sequence[str], target: Sequence[str]) -> int:
        """How many more times the target negates than the source, in words of their own."""
        sides = source, target
        in_source, in_target = (
            max(
                count_negations([sides[side][at] for at in self.find(sides, side)]),
                count_announcements(sides[side], self._langs[side]),
            )
            for side in (SOURCE, TARGET)
        )
        return in_target - in_source

    def side_lacking_negation(self, source: Sequence[str], target: Sequence[str]) -> int | None:
        """The side that has nothing, open or hidden, for a negation of the other."""
        balance = self.balance(source, target)
        if not (balance and self.is_countable):
            return None
        sides = source, target
        side = SOURCE if balance > 0 else TARGET
        negating = [sides[side][at] for at in self.find(sides, side)]
        echoes = len(negating) - count_negations(negating)
        hidden = sum(self.may_hide(word, side) for word in sides[side])
        return side if echoes + hidden < abs(balance) else None

    def marks(self, concordance: Concordance) -> np.ndarray:
        """For each side, which of a concordance's words negate."""
        marks = np.zeros((2, len(concordance.vocabulary)), bool)
        for side in (SOURCE, TARGET):
            for number in concordance.commonest(side, LISTED_WORDS):
                marks[side, number] = self.negates(concordance.vocabulary.words[number], side)
        return marks

    def _negates(self, word: str, side: int) -> bool:
        if not is_prose(word):
            return False
        if self._has_list(side):
            return bool(negations(word, self._langs[side]))
        return fold(word) in self._common[side]

    def _may_hide(self, word: str, side: int) -> bool:
        """Whether the other language may need a negation to translate the word, as it does for "invalid"."""
        if not is_prose(word) or self.negates(word, side):
            return False
        looks_negative = may_hide_negation(word, self._langs[side])
        if self._concordance is None:
            return looks_negative
        if not looks_negative:  # It may only keep company with a word that does.
            return self._share_negated(word, side, self._suspects[side]) >= MIN_UNEXPECTED_HIDING_SHARE
        is_rare = self._concordance.count(word, side) < MIN_TELLING_COUNT
        return is_rare or self._share_negated(word, side, self._marks[side]) >= MIN_HIDING_SHARE

    def _share_negated(self, word: str, side: int, explaining: np.ndarray) -> float:
        """Of the word's entries, those with more negations opposite than `explaining` words on its side."""
        assert self._concordance
        entries = self._concordance.entries(word, side)
        own = self._concordance.count_marked(entries, side, explaining)
        other = self._concordance.count_marked(entries, 1 - side, self._marks[1 - side])
        return int(np.count_nonzero(other > own)) / (len(entries) + 1)

    @cached_property
    def _suspects(self) -> np.ndarray:
        """For each side, the negations, and the common words that both look negative and are."""
        assert self._concordance
        marks = self._marks.copy()
        for side, lang in enumerate(self._langs):
            for number in self._concordance.commonest(side, LISTED_WORDS):
                word = self._concordance.vocabulary.words[number]
                marks[side, number] |= may_hide_negation(word, lang) and self.may_hide(word, side)
        return marks

    @cached_property
    def _marks(self) -> np.ndarray:
        assert self._concordance
        return self.marks(self._concordance)

    @cached_property
    def _common(self) -> list[list[str]]:
        if self._concordance is None:
            return [[], []]
        listed = [_listed(self._concordance, side, lang) for side, lang in enumerate(self._langs)]
        return [
            listed[side]
            or ([] if self._has_list(side) else _learn(self._concordance, side, listed[1 - side]))
            for side in (SOURCE, TARGET)
        ]

    def _has_list(self, side: int) -> bool:
        lang = self._langs[side]
        return lang is not None and has_negation_list(lang)


def _with_clitics(words: Sequence[str]) -> Sequence[str]:
    """Tokenised English has "isn 't", which is three words. The first stands for all of them."""
    if "t" not in words:
        return words
    return [f"{word}'t" if [*words[at + 1 : at + 3]] == ["'", "t"] else word for at, word in enumerate(words)]


def _listed(concordance: Concordance, side: int, lang: str | None) -> list[str]:
    words = (concordance.vocabulary.words[number] for number in concordance.commonest(side, LISTED_WORDS))
    return [word for word in words if negations(word, lang)]


def _learn(concordance: Concordance, side: int, others: list[str]) -> list[str]:
    """The word that stands in nearly all the entries whose other side negates, and in few others."""
    negated = concordance.entries(others[0], 1 - side) if others else np.zeros(0, int)
    if len(negated) < MIN_NEGATED_ENTRIES:
        return []

    def share(entries: np.ndarray, side: int, words: list[str]) -> float:
        return sum(not set(words).isdisjoint(concordance.words(entry, side)) for entry in entries) / len(
            entries
        )

    common = (concordance.vocabulary.words[number] for number in concordance.commonest(side, LEARNABLE_WORDS))
    precisions = {
        word: share(concordance.entries(word, side), 1 - side, others)
        for word in common
        if share(negated, side, [word]) >= MIN_LEARNT_RECALL
    }
    best = sorted(precisions, key=precisions.__getitem__)[-1:]
    return [word for word in best if precisions[word] >= MIN_LEARNT_PRECISION]
