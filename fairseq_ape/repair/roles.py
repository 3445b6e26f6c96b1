"""What part each word plays in a memory's translations: whether it negates, means something or only joins."""

from functools import cached_property, lru_cache

import numpy as np

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.suffix_array import SuffixArray
from fairseq_ape.memory.index.tokens import fold, is_prose
from fairseq_ape.memory.index.word_ids import BOUNDARY, MARKUP
from fairseq_ape.text.negation import has_negation_list, negations

# Translators put in fillers as their grammar needs, mostly with no source word.
FILLER, FUNCTION, CONTENT, NEGATION = range(4)
SOURCE, TARGET = range(2)

COMMON_WORDS = 120  # Only these can be fillers or function words.
LISTED_WORDS = 1500  # Only these are looked up in the lists of negations when whole entries are counted.
MIN_COMMON_COUNT = 30
MAX_FUNCTION_WORD_LENGTH = 4
MIN_FILLER_UNLINKED_SHARE = 0.45
MIN_FUNCTION_UNLINKED_SHARE = 0.15


class Roles:
    """A language with no list of negations learns its commonest one from the other language's list."""

    def __init__(self, statistics: Statistics, langs: tuple[str, str] | None) -> None:
        self._statistics = statistics
        self._langs = langs or (None, None)
        self.of_target = lru_cache(maxsize=50_000)(self._find_target_role)
        self.negates = lru_cache(maxsize=50_000)(self._find_negation)

    def is_common_source(self, word: str) -> bool:
        return self._id(word) in self._common_sources

    @cached_property
    def knows_negations(self) -> bool:
        """Whether words of negation are known on both sides, so that they can be counted."""
        return all(self._has_list(side) or self.negation_ids[side].any() for side in (SOURCE, TARGET))

    @cached_property
    def negation_ids(self) -> tuple[np.ndarray, np.ndarray]:
        """Marks the folded words that negate, in the sources and in the targets."""
        vocabulary = self._statistics.corpus.vocabulary
        marks = np.zeros((2, len(vocabulary)), bool)
        for side, index in enumerate((self._statistics.sources, self._statistics.targets)):
            for number in _commonest(index, LISTED_WORDS, min_count=1):
                marks[side, number] = bool(negations(vocabulary.words[number], self._langs[side]))
        for side, index in enumerate((self._statistics.sources, self._statistics.targets)):
            common = _commonest(index, COMMON_WORDS)
            if len(common) and marks[1 - side].any() and not self._has_list(side):
                own = vocabulary.stems[common].astype(np.int64)[:, None]
                other = vocabulary.stems[np.flatnonzero(marks[1 - side])].astype(np.int64)
                pairs = own << 32 | other if side == SOURCE else other << 32 | own
                links = self._statistics.lexicon.look_up(pairs).sum(axis=1)
                marks[side, common[links.argmax()]] = links.max() >= MIN_COMMON_COUNT / 2
        return marks[SOURCE], marks[TARGET]

    @cached_property
    def target_ids(self) -> np.ndarray:
        """The role of each folded target word."""
        vocabulary, lexicon = self._statistics.corpus.vocabulary, self._statistics.lexicon
        roles = np.full(len(vocabulary), CONTENT, np.int8)
        roles[: MARKUP + 1] = FUNCTION
        common = _commonest(self._statistics.targets, COMMON_WORDS)
        stems = vocabulary.stems[common].astype(np.int64)
        unlinked_shares = lexicon.look_up(BOUNDARY << 32 | stems) / lexicon.target_totals[stems].clip(1)
        for number, unlinked_share in zip(common, unlinked_shares, strict=True):
            word = vocabulary.words[number]
            if not is_prose(word):
                roles[number] = FUNCTION
            elif unlinked_share >= MIN_FILLER_UNLINKED_SHARE:
                roles[number] = FILLER
            elif unlinked_share >= MIN_FUNCTION_UNLINKED_SHARE and len(word) <= MAX_FUNCTION_WORD_LENGTH:
                roles[number] = FUNCTION
        roles[self.negation_ids[TARGET]] = NEGATION
        return roles

    @cached_property
    def _common_sources(self) -> set[int]:
        return set(_commonest(self._statistics.sources, COMMON_WORDS).tolist())

    def _find_target_role(self, word: str) -> int:
        if self.negates(word, TARGET):
            return NEGATION
        if not is_prose(word):
            return FUNCTION
        number = self._id(word)
        return int(self.target_ids[number]) if number > MARKUP else CONTENT

    def _find_negation(self, word: str, side: int) -> bool:
        is_listed = is_prose(word) and bool(negations(word, self._langs[side]))
        return is_listed or bool(self.negation_ids[side][self._id(word)])

    def _has_list(self, side: int) -> bool:
        lang = self._langs[side]
        return lang is not None and has_negation_list(lang)

    def _id(self, word: str) -> int:
        return self._statistics.corpus.vocabulary.id(fold(word))


def _commonest(index: SuffixArray, size: int, min_count: int = MIN_COMMON_COUNT) -> np.ndarray:
    counts = np.diff(index.first)
    counts[: MARKUP + 1] = 0
    common = np.flatnonzero(counts >= min_count)
    return common[np.argsort(-counts[common], kind="stable")[:size]]
