"""What part each word plays in a memory's translations: whether it negates, means something or only joins."""

from functools import lru_cache

import numpy as np

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import fold, is_prose
from fairseq_ape.memory.index.word_ids import BOUNDARY
from fairseq_ape.repair.concordance import CACHED_WORDS, SOURCE, TARGET, Concordance, kept_with
from fairseq_ape.repair.polarity import Polarity

# Translators put in fillers as their grammar needs, mostly with no source word.
FILLER, FUNCTION, CONTENT, NEGATION = range(4)

COMMON_WORDS = 120  # Only these can be fillers or function words.
MIN_COMMON_COUNT = 30
MAX_FUNCTION_WORD_LENGTH = 4
MIN_FILLER_UNLINKED_SHARE = 0.45
MIN_FUNCTION_UNLINKED_SHARE = 0.15


class Roles:
    """They are read from the memory's large part. In a tiny memory, every word counts as content."""

    def __init__(self, statistics: Statistics, langs: tuple[str, str] | None) -> None:
        self.polarity = kept_with(statistics, Polarity, langs)
        concordance = Concordance(statistics)
        words = concordance.vocabulary.words
        common = concordance.commonest(SOURCE, COMMON_WORDS, MIN_COMMON_COUNT)
        self._common_sources = {words[number] for number in common}
        self._small_words = _small_words(statistics, concordance)
        self.of_target = lru_cache(CACHED_WORDS)(self._find_target_role)

    def is_common_source(self, word: str) -> bool:
        return fold(word) in self._common_sources

    def marks(self, concordance: Concordance) -> np.ndarray:
        """The role of each of a concordance's words in its targets."""
        vocabulary = concordance.vocabulary
        is_prose_word = np.array([word[0].isalpha() for word in vocabulary.words])
        roles = np.where(is_prose_word, CONTENT, FUNCTION).astype(np.int8)
        roles[vocabulary.ids(self._small_words)] = list(self._small_words.values())
        if self.polarity.is_countable:
            roles[self.polarity.marks(concordance)[TARGET]] = NEGATION
        return roles

    def _find_target_role(self, word: str) -> int:
        if self.polarity.is_countable and self.polarity.negates(word, TARGET):
            return NEGATION
        return self._small_words.get(fold(word), CONTENT) if is_prose(word) else FUNCTION


def _small_words(statistics: Statistics, concordance: Concordance) -> dict[str, int]:
    """The fillers and function words of the targets: common words that often have no link."""
    vocabulary, lexicon = concordance.vocabulary, statistics.lexicon
    common = concordance.commonest(TARGET, COMMON_WORDS, MIN_COMMON_COUNT)
    stems = vocabulary.stems[common].astype(np.int64)
    unlinked_shares = lexicon.look_up(BOUNDARY << 32 | stems) / lexicon.target_totals[stems].clip(1)
    roles = {}
    for number, unlinked_share in zip(common, unlinked_shares, strict=True):
        word = vocabulary.words[number]
        if is_prose(word) and unlinked_share >= MIN_FILLER_UNLINKED_SHARE:
            roles[word] = FILLER
        elif unlinked_share >= MIN_FUNCTION_UNLINKED_SHARE and len(word) <= MAX_FUNCTION_WORD_LENGTH:
            roles[word] = FUNCTION
    return roles
