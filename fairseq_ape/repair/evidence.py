"""How the memory's translators have rendered each source word."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numba import njit

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.suffix_array import SuffixArray
from fairseq_ape.memory.index.text import Text
from fairseq_ape.memory.index.tokens import fold
from fairseq_ape.memory.index.word_ids import BOUNDARY
from fairseq_ape.repair.query import Words
from fairseq_ape.repair.roles import CONTENT, FILLER, NEGATION, SOURCE, Roles

SAMPLE = 100  # Occurrences read of each source word.
MAX_RENDERING_WORDS = 4
MAX_ATTACHMENT_DISTANCE = 3
MIN_RENDERING_SHARE = 0.02
MAX_RARE_COUNT = 6  # Of a word this rare, one occurrence is evidence.
MIN_NEGATED_SHARE = 0.1
MAX_OPTIONAL_CONTENT_SHARE = 0.4


@dataclass(frozen=True, slots=True)
class Rendering:
    """Folded words that translate a source word together, in no order."""

    words: Words
    share: float
    is_negated: bool  # Whether they need a negation beside them, as "válido" does to translate "invalid".


@dataclass(frozen=True, slots=True)
class Usage:
    count: int
    renderings: list[Rendering]  # The commonest first.
    shares: dict[str, float]  # For each target word, the share of occurrences that have it.
    is_optional: bool  # As an article is: it has no translation of its own.
    may_negate: bool  # Whether its translation often has a negation that the source lacks.


class Evidence:
    """Counts are made when first asked for, and kept. Threads may share one."""

    def __init__(self, statistics: Statistics, langs: tuple[str, str] | None = None) -> None:
        self.statistics = statistics
        self.langs = langs
        self.roles = Roles(statistics, langs)
        self._usage = lru_cache(maxsize=50_000)(self._count_usage)

    def usage(self, word: str) -> Usage:
        return self._usage(fold(word))

    def _count_usage(self, word: str) -> Usage:
        counts, negated = self._count_renderings(word)
        total = counts.total()
        least = 1 if total <= MAX_RARE_COUNT else max(2, MIN_RENDERING_SHARE * total)
        renderings = [
            Rendering(words, count / total, is_negated=2 * negated[words] > count)
            for words, count in counts.most_common()
            if words and count >= least and not _is_fragment(words, counts)
        ]
        word_counts: Counter[str] = Counter()
        for words, count in counts.items():
            for form in words:
                word_counts[form] += count
        shares = {form: count / total for form, count in word_counts.items() if count >= least}
        may_negate = negated.total() >= max(least, MIN_NEGATED_SHARE * total)
        return Usage(total, renderings, shares, self._is_optional(word, counts, shares), may_negate)

    def _count_renderings(self, word: str) -> tuple[Counter[Words], Counter[Words]]:
        """How often each stands for the word, and how often in a target that negates where the source does not."""
        corpus = self.statistics.corpus
        vocabulary = corpus.vocabulary
        positions = _sample(self.statistics.sources, vocabulary.id(word))
        roles, source_negations = self.roles.target_ids, self.roles.negation_ids[SOURCE]
        rows = _renderings(positions, corpus.source, corpus.target, vocabulary.folds, roles, source_negations)
        counts: Counter[Words] = Counter()
        negated: Counter[Words] = Counter()
        for (is_negated, *numbers), count in Counter(map(tuple, rows.tolist())).items():
            words = tuple(vocabulary.words[number] for number in numbers if number != BOUNDARY)
            counts[words] += count
            negated[words] += count * is_negated
        return counts, negated

    def _is_optional(self, word: str, counts: Counter[Words], shares: dict[str, float]) -> bool:
        if not self.roles.is_common_source(word) or self.roles.negates(word, SOURCE):
            return False
        role = self.roles.of_target
        if any(share >= 0.5 and role(form) not in (FILLER, NEGATION) for form, share in shares.items()):
            return False
        with_content = sum(count for words, count in counts.items() if CONTENT in map(role, words))
        return with_content <= MAX_OPTIONAL_CONTENT_SHARE * counts.total()


def _sample(index: SuffixArray, word: int) -> np.ndarray:
    """Where a folded word stands in the sources, at evenly spread places."""
    occurrences = index.suffixes[index.first[word] : index.first[word + 1]]
    size = min(len(occurrences), SAMPLE)
    return occurrences[np.arange(size) * len(occurrences) // max(size, 1)]


def _is_fragment(words: Words, counts: Counter[Words]) -> bool:
    """Whether a rendering is a slip of the aligner: a part of a much commoner one."""
    least = 3 * counts[words]
    return any(count >= least and set(words) < set(other) for other, count in counts.items())


@njit(cache=True)
def attach(links: np.ndarray, roles: np.ndarray, at: int) -> int:
    """The nearest linked content word, which an unlinked one is taken to belong to, or -1."""
    for distance in range(1, MAX_ATTACHMENT_DISTANCE + 1):
        for other in (at + distance, at - distance):
            if 0 <= other < len(links) and links[other] >= 0 and roles[other] == CONTENT:
                return other
    return -1


@njit(cache=True, nogil=True)
def _renderings(
    positions: np.ndarray,
    source: Text,
    target: Text,
    folds: np.ndarray,
    roles: np.ndarray,
    source_negations: np.ndarray,
) -> np.ndarray:
    """For each occurrence: whether only the target negates, and its content words or else its linked word."""
    rows = np.full((len(positions), 1 + MAX_RENDERING_WORDS), BOUNDARY, np.int32)
    for row, position in enumerate(positions):
        entry = np.searchsorted(source.starts, position, side="right") - 1
        first, last = source.starts[entry], source.starts[entry + 1] - 1
        span = slice(target.starts[entry], target.starts[entry + 1] - 1)
        words, links = folds[target.ids[span]], target.links[span].copy()
        for at in range(first, last):
            if source.links[at] >= 0 and (links[source.links[at]] < 0 or at == position):
                links[source.links[at]] = at - first
        word_roles = roles[words]
        rows[row, 0] = (word_roles == NEGATION).any() and not source_negations[
            folds[source.ids[first:last]]
        ].any()
        rendering, size = rows[row, 1:], 0
        for at in np.flatnonzero(word_roles == CONTENT):
            head = at if links[at] >= 0 else attach(links, word_roles, at)
            if head >= 0 and links[head] == position - first and size < MAX_RENDERING_WORDS:
                rendering[size] = words[at]
                size += 1
        if not size and source.links[position] >= 0:
            rendering[0] = words[source.links[position]]
        rendering.sort()
    return rows
