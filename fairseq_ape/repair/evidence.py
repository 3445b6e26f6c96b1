"""How the memory's translators have rendered each source word, and how far that can be trusted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import fold, is_prose
from fairseq_ape.repair.concordance import CACHED_WORDS, SOURCE, TARGET, kept_with
from fairseq_ape.repair.query import Words
from fairseq_ape.repair.renderings import Renderings
from fairseq_ape.repair.roles import CONTENT, FILLER, Roles
from fairseq_ape.text.numbers import number_words

MIN_RENDERING_SHARE = 0.02
MIN_SURE_SHARE = 0.1
MIN_DOMINANT_SHARE = 0.5
MAX_OPTIONAL_CONTENT_SHARE = 0.4
FRAGMENT_RATIO = 3
MAX_RARE_COUNT = 6  # Of a word this rare, one occurrence is evidence.
MAX_DOUBTED_COUNT = 30  # The links of a word this rare are held against the company that it keeps.
MIN_CLAIMING_OVERLAP = 0.8

Places = frozenset[tuple[int, int]]  # A part of the memory, and an entry of it.


@dataclass(frozen=True, slots=True)
class Rendering:
    """Folded words that translate a source word together, in no order."""

    words: Words
    share: float
    negated_share: float  # How often they have a negation beside them, as "válido" has for "invalid".


@dataclass(frozen=True, slots=True)
class Usage:
    count: int
    renderings: list[Rendering]  # The commonest first.
    shares: dict[str, float]  # For each target word, the share of occurrences that have it.
    is_optional: bool  # As an article is: it has no translation of its own.
    twins: frozenset[str]  # Words of the very same entries. Nothing shows which translation is whose.
    disputed: dict[
        str, str
    ]  # Target words that the aligner gave it, each with the word that has a better claim.

    def is_sure_of(self, word: str) -> bool:
        return self.shares.get(fold(word), 0) >= MIN_SURE_SHARE


class Evidence:
    """Counts are made when first asked for, and kept. Threads may share one."""

    def __init__(self, statistics: Statistics, langs: tuple[str, str] | None) -> None:
        self.langs = langs
        self.roles = kept_with(statistics, Roles, langs)
        self.polarity = self.roles.polarity
        self._parts = [kept_with(part, Renderings, self.roles) for part in statistics.parts]
        self.usage = lru_cache(CACHED_WORDS)(self._find_usage)
        self._places = lru_cache(CACHED_WORDS)(self._find_places)

    @classmethod
    def of(cls, statistics: Statistics, langs: tuple[str, str] | None) -> "Evidence":
        """The same one until the memory changes."""
        derived = statistics.parts[-1].derived
        if (cls, langs) not in derived:
            derived[cls, langs] = cls(statistics, langs)
        return derived[cls, langs]

    def has_target_phrase(self, words: Sequence[str]) -> bool:
        return any(part.concordance.has_phrase(words, TARGET) for part in self._parts)

    def spelt_value(self, word: str, side: int) -> str | None:
        """The number that a word such as "three" stands for."""
        return number_words(self.langs[side]).get(word.lower()) if self.langs else None

    def _find_usage(self, word: str) -> Usage:
        if word != fold(word) and is_prose(word):
            return self.usage(fold(word))
        counts: Counter[Words] = Counter()
        negated: Counter[Words] = Counter()
        for part in self._parts:
            counts.update(part.tally(fold(word)).counts)
            negated.update(part.tally(fold(word)).negated)
        total = counts.total()
        word_counts: Counter[str] = Counter()
        for words, count in counts.items():
            word_counts.update(dict.fromkeys(words, count))

        least = 1 if total <= MAX_RARE_COUNT else max(2, MIN_RENDERING_SHARE * total)
        shares = {form: count / total for form, count in word_counts.items() if count >= least}
        is_doubted = is_prose(word) and 0 < total <= MAX_DOUBTED_COUNT
        disputed = {
            form: rival for form in shares if is_doubted and (rival := self._better_claim(word, form))
        }
        shares = {form: share for form, share in shares.items() if form not in disputed}
        renderings = [
            Rendering(words, count / total, negated[words] / count)
            for words, count in counts.most_common()
            if words
            and count >= least
            and disputed.keys().isdisjoint(words)
            and not _is_fragment(words, counts)
        ]
        twins = self._twins(word) if is_doubted else frozenset()
        return Usage(total, renderings, shares, self._is_optional(word, counts, shares), twins, disputed)

    def _is_optional(self, word: str, counts: Counter[Words], shares: dict[str, float]) -> bool:
        is_negation = self.polarity.negates(word, SOURCE)  # "Cannot" has a translation beyond its "not".
        if not (is_negation or (is_prose(word) and self.roles.is_common_source(word))):
            return False
        role = self.roles.of_target
        dominant = (form for form, share in shares.items() if share >= MIN_DOMINANT_SHARE)
        if is_negation:
            return CONTENT not in map(role, dominant)
        if any(role(form) != FILLER for form in dominant):
            return False
        with_content = sum(count for words, count in counts.items() if CONTENT in map(role, words))
        return with_content <= MAX_OPTIONAL_CONTENT_SHARE * counts.total()

    def _twins(self, word: str) -> frozenset[str]:
        places = self._places(word, SOURCE)
        return frozenset(
            other for other in self._company(word, places) if self._places(other, SOURCE) == places
        )

    def _better_claim(self, word: str, form: str) -> str | None:
        """A source word whose entries are much the same as the target word's, and more so than this one's."""
        places = self._places(form, TARGET)

        def overlap(other: str) -> float:
            others = self._places(other, SOURCE)
            return 2 * len(others & places) / (len(others) + len(places))

        best = max([word, *self._company(word, places & self._places(word, SOURCE))], key=overlap)
        return best if best != word and overlap(best) >= MIN_CLAIMING_OVERLAP else None

    def _company(self, word: str, places: Places) -> list[str]:
        """The other source words of the first of some entries."""
        if not places:
            return []
        part, entry = min(places)
        words = self._parts[part].concordance.words(entry, SOURCE)
        return [other for other in dict.fromkeys(words) if other != word and other[0].isalpha()]

    def _find_places(self, word: str, side: int) -> Places:
        return frozenset(
            (number, entry)
            for number, part in enumerate(self._parts)
            for entry in part.concordance.entries(word, side).tolist()
        )


def _is_fragment(words: Words, counts: Counter[Words]) -> bool:
    """Whether a rendering is a slip of the aligner: a part of a much commoner one."""
    least = FRAGMENT_RATIO * counts[words]
    return any(count >= least and set(words) < set(other) for other, count in counts.items())
