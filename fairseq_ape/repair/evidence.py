"""How the memory's translators have rendered each source word, and how far that can be trusted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import fold, is_prose
from fairseq_ape.repair.concordance import CACHED_WORDS, SOURCE, TARGET, kept_with
from fairseq_ape.repair.query import Words
from fairseq_ape.repair.renderings import Renderings, Tally
from fairseq_ape.repair.roles import CONTENT, FILLER, Roles
from fairseq_ape.text.numbers import number_words

MIN_RENDERING_SHARE = 0.02
MIN_SURE_SHARE = 0.1
MIN_DOMINANT_SHARE = 0.5
MAX_OPTIONAL_CONTENT_SHARE = 0.4
FRAGMENT_RATIO = 3
MAX_RARE_COUNT = 6  # Of a word this rare, one occurrence is evidence.
MAX_DOUBTED_COUNT = 30  # The links of a word this rare are held against the company that it keeps.
MIN_TELLING_COUNT = 3  # Entries in which a word and its partner always meet.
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
    disputed: dict[str, str]  # Target words that the aligner gave it, each with its likelier source.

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
    def of(cls, statistics: Statistics, langs: tuple[str, str] | None) -> Evidence:
        """The same one until the memory changes."""
        derived = statistics.parts[-1].derived
        if (cls, langs) not in derived:
            derived[cls, langs] = cls(statistics, langs)
        return derived[cls, langs]

    def has_source_phrase(self, words: Sequence[str]) -> bool:
        return any(part.concordance.has_phrase(words, SOURCE) for part in self._parts)

    def has_target_phrase(self, words: Sequence[str]) -> bool:
        return any(part.concordance.has_phrase(words, TARGET) for part in self._parts)

    def spelt_value(self, word: str, side: int) -> str | None:
        """The number that a word such as "three" stands for."""
        return number_words(self.langs[side]).get(word.lower()) if self.langs else None

    def _find_usage(self, word: str) -> Usage:
        if word != fold(word) and is_prose(word):
            return self.usage(fold(word))
        places = self._places(word, SOURCE) if is_prose(word) else frozenset()
        is_doubted = 0 < len(places) <= MAX_DOUBTED_COUNT
        twins = self._twins(word) if is_doubted else frozenset()
        is_telling = is_doubted and not twins and len(places) >= MIN_TELLING_COUNT
        tally = self._tally(word, self._constant_partners(word) if is_telling else set())

        total = tally.counts.total()
        least = 1 if total <= MAX_RARE_COUNT else max(2, MIN_RENDERING_SHARE * total)
        forms = Counter(form for words in tally.counts.elements() for form in set(words))
        claims = {
            form: is_doubted and self._better_claim(word, form)
            for form, count in forms.items()
            if count >= least
        }
        disputed = {form: rival for form, rival in claims.items() if rival}
        shares = {form: forms[form] / total for form, rival in claims.items() if not rival}
        renderings = [
            Rendering(words, count / total, tally.negated[words] / count)
            for words, count in tally.counts.most_common()
            if count >= least
            and words
            and shares.keys() >= set(words)
            and not _is_fragment(words, tally.counts)
        ]
        return Usage(
            total, renderings, shares, self._is_optional(word, tally.counts, shares), twins, disputed
        )

    def _tally(self, word: str, partners: set[str]) -> Tally:
        """Of all parts together, with the `partners` in every rendering."""
        pooled = Tally(Counter(), Counter())
        for tally in (part.tally(fold(word)) for part in self._parts):
            for words, count in tally.counts.items():
                completed = tuple(sorted(partners.union(words)))
                pooled.counts[completed] += count
                pooled.negated[completed] += tally.negated[words]
        return pooled

    def _constant_partners(self, word: str) -> set[str]:
        """Content words that stand in the targets of just this word's entries, whatever the aligner says."""
        places = self._places(word, SOURCE)
        partners = (form for form in self._words_at(places, TARGET) if self._places(form, TARGET) == places)
        return {form for form in partners if self.roles.of_target(form) == CONTENT}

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
        company = (other for other in self._words_at(places, SOURCE) if other != word)
        return frozenset(other for other in company if self._places(other, SOURCE) == places)

    def _better_claim(self, word: str, form: str) -> str | None:
        """A source word whose entries are much the same as the target word's, and more so than this one's."""
        places = self._places(form, TARGET)

        def overlap(other: str) -> float:
            others = self._places(other, SOURCE)
            return 2 * len(others & places) / (len(others) + len(places))

        best = max([word, *self._words_at(places & self._places(word, SOURCE), SOURCE)], key=overlap)
        return best if best != word and overlap(best) >= MIN_CLAIMING_OVERLAP else None

    def _words_at(self, places: Places, side: int) -> list[str]:
        """The words of the first of some entries, without its numbers and marks."""
        if not places:
            return []
        part, entry = min(places)
        return [
            word
            for word in dict.fromkeys(self._parts[part].concordance.words(entry, side))
            if word[0].isalpha()
        ]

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
