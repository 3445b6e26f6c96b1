"""Count the target words that stand for a source word, in one part of a memory."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numba import njit

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.text import Text
from fairseq_ape.memory.index.word_ids import BOUNDARY
from fairseq_ape.repair.concordance import CACHED_WORDS, SOURCE, TARGET, Concordance
from fairseq_ape.repair.query import Words
from fairseq_ape.repair.roles import CONTENT, NEGATION, Roles

MAX_RENDERING_WORDS = 4
MAX_ATTACHMENT_DISTANCE = 3


@dataclass(frozen=True, slots=True)
class Tally:
    """How often each set of target words stands for a word, and how often only the target negates then."""

    counts: Counter[Words]
    negated: Counter[Words]


class Renderings:
    def __init__(self, part: Statistics, roles: Roles) -> None:
        self.concordance = Concordance(part)
        self._polarity = roles.polarity
        self._roles = roles.marks(self.concordance)
        self._plain_negation = self.concordance.id(next(iter(roles.polarity.common_negations(SOURCE)), " "))
        self._negations = roles.polarity.marks(self.concordance)
        self.tally = lru_cache(CACHED_WORDS)(self._count)

    def _count(self, word: str) -> Tally:
        """Entries whose target hides the source's negation are left out: "inválido" is not "valid"."""
        concordance = self.concordance
        positions, entries = concordance.positions(word, SOURCE), concordance.entries(word, SOURCE)
        balances = concordance.count_marked(entries, TARGET, self._negations[TARGET])
        balances -= concordance.count_marked(entries, SOURCE, self._negations[SOURCE])
        folds = concordance.vocabulary.folds
        rows = _renderings(positions, entries, *concordance.texts, folds, self._roles, self._plain_negation)
        tally = Tally(Counter(), Counter())
        for (balance, *numbers), count in Counter(
            zip(balances.tolist(), *rows.T.tolist(), strict=True)
        ).items():
            words = tuple(sorted(concordance.vocabulary.words[n] for n in numbers if n != BOUNDARY))
            if balance >= 0 or not any(self._polarity.may_hide(each, TARGET) for each in words):
                tally.counts[words] += count
                tally.negated[words] += count * (balance > 0)
        return tally


@njit(cache=True)
def attach(links: np.ndarray, roles: np.ndarray, at: int) -> int:
    """The nearest linked content word, which an unlinked one is taken to belong to, or -1."""
    for distance in range(1, MAX_ATTACHMENT_DISTANCE + 1):
        for other in (at + distance, at - distance):
            if 0 <= other < len(links) and links[other] >= 0 and roles[other] == CONTENT:
                return other
    return -1


@njit(cache=True)
def uncross(links: np.ndarray, roles: np.ndarray, negates: np.ndarray) -> None:
    """Give a content word that is linked to a negation to the negation's neighbour, if that has none.

    In "could not" and "no pudo" the aligner tends to link the words in their order.
    """
    is_content = roles == CONTENT
    for at in np.flatnonzero(is_content & (links >= 0)):
        if negates[links[at]]:
            for other in (links[at] - 1, links[at] + 1):
                if 0 <= other < len(negates) and not (is_content & (links == other)).any():
                    links[at] = other
                    break


@njit(cache=True, nogil=True)
def _renderings(
    positions: np.ndarray,
    entries: np.ndarray,
    source: Text,
    target: Text,
    folds: np.ndarray,
    roles: np.ndarray,
    negation: int,
) -> np.ndarray:
    """For each occurrence, the content words that translate it, or else its linked word."""
    rows = np.full((len(positions), MAX_RENDERING_WORDS), BOUNDARY, np.int32)
    for row, position in enumerate(positions):
        entry = entries[row]
        first, last = source.starts[entry], source.starts[entry + 1] - 1
        span = slice(target.starts[entry], target.starts[entry + 1] - 1)
        words, links = folds[target.ids[span]], target.links[span].copy()
        for at in range(first, last):
            if source.links[at] >= 0 and (links[source.links[at]] < 0 or at == position):
                links[source.links[at]] = at - first
        word_roles = roles[words]
        uncross(links, word_roles, folds[source.ids[first:last]] == negation)
        size = 0
        for j in np.flatnonzero(word_roles == CONTENT):
            head = j if links[j] >= 0 else attach(links, word_roles, int(j))
            if head >= 0 and links[head] == position - first and size < MAX_RENDERING_WORDS:
                rows[row, size] = words[j]
                size += 1
        linked = source.links[position]
        if not size and linked >= 0 and word_roles[linked] != NEGATION and links[linked] == position - first:
            rows[row, 0] = words[linked]
    return rows
