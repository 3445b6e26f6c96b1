"""What a query's translation is expected to hold, and how well some target words meet that."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import (
    ending,
    fold,
    has_access_key,
    is_capitalised,
    is_literal,
    spelling,
    stem,
)
from fairseq_ape.memory.index.word_ids import BOUNDARY, MARKUP, NUMBER
from fairseq_ape.repair.query import Edit, Query, Words
from fairseq_ape.repair.selector.ngram_votes import SUPPORT
from fairseq_ape.repair.selector.span_features import PROFILE, Lookups, profile_patches
from fairseq_ape.repair.selector.table import Table

_BRACKETS = dict.fromkeys(("(", "[", "«", "%<"), 1) | dict.fromkeys((")", "]", "»", "%>"), -1)
_NONE = [0.0] * len(SUPPORT)


class Expectation:
    """Knows the few target `words` that are in play for one query, which it numbers from 1."""

    def __init__(
        self, statistics: Statistics, query: Query, support: dict[Words, list[float]], words: Iterable[str]
    ) -> None:
        names = ["", *dict.fromkeys(words)]
        self._numbers = {word: number for number, word in enumerate(names)}
        self._suffix_arrays = statistics.targets, statistics.endings
        vocabulary = statistics.corpus.vocabulary
        folds, stems, ends = zip(*map(_forms, names[1:]), strict=True)
        folded, endings = (np.append(np.int32(BOUNDARY), vocabulary.ids(forms)) for forms in (folds, ends))
        counts, source_totals, target_totals = statistics.link_counts(
            list(map(stem, query.words)), ["", *stems]
        )
        counts[np.isin(folded, (BOUNDARY, NUMBER, MARKUP))] = 0  # No number or tag translates another.
        direct = counts / (source_totals + 0.5)
        inverse = counts / (target_totals[:, None] + 0.5)

        same = _same_spelling(names, query.words)
        literals = np.array([is_literal(word) for word in query.words])
        as_is = same & (literals | (source_totals == 0))
        translates = np.where(as_is, 1, np.sqrt(direct * inverse)).astype(np.float32)
        self.known = translates.max(axis=0)  # How well each of the query's words can be translated at best.
        first = statistics.targets.first
        word_features = np.column_stack(
            [
                [support.get((word.lower(),), _NONE) for word in names],
                direct.max(axis=1),
                inverse.max(axis=1),
                np.maximum(direct > 0.1, same).sum(axis=1),
                same.any(axis=1),
                1 / np.log(np.e + first[folded + 1] - first[folded]),
                (folded >= NUMBER) & (folded <= MARKUP) & ~same.any(axis=1),
                [word in query.words for word in names],
                [(0, 0, 0), *map(_looks, names[1:])],
            ]
        )
        self._lookups = Lookups(folded, endings, word_features, *self._bigrams(support), translates, literals)

    def profile(self, target: Sequence[str], patches: Sequence[Edit]) -> Table:
        """For each (start, end, words), the PROFILE of those words in that place of the target."""
        numbers = self._numbers
        ends = accumulate(len(words) for _, _, words in patches)
        spans = [(a, b, end - len(words), end) for (a, b, words), end in zip(patches, ends, strict=True)]
        fills = np.array([numbers[word] for _, _, words in patches for word in words], np.int64)
        ids = np.array([numbers[word] for word in target], np.int64)
        return Table(
            PROFILE, profile_patches(self._lookups, *self._suffix_arrays, ids, np.array(spans), fills)
        )

    def before_and_after(self, target: Sequence[str], patches: Sequence[Edit]) -> tuple[Table, Table]:
        """For each patch, the profile of the words that it replaces, and that of its own."""
        spans: dict[tuple[int, int], int] = {}
        which = [spans.setdefault(patch[:2], len(spans)) for patch in patches]
        profiles = self.profile(target, [*patches, *((a, b, tuple(target[a:b])) for a, b in spans)])
        return profiles.take(len(patches) + np.array(which)), profiles.take(np.arange(len(patches)))

    def _bigrams(self, support: dict[Words, list[float]]) -> tuple[np.ndarray, np.ndarray]:
        forms: dict[str, list[int]] = {}
        for word, number in self._numbers.items():
            forms.setdefault(word.lower(), []).append(number)
        pairs = {-1: _NONE}
        for gram, values in support.items():
            if len(gram) == 2 and gram[0] in forms and gram[1] in forms:
                for first in forms[gram[0]]:
                    for second in forms[gram[1]]:
                        pairs[first << 32 | second] = values
        keys = sorted(pairs)
        return np.array(keys), np.array([pairs[key] for key in keys])


@lru_cache(maxsize=100_000)
def _forms(word: str) -> tuple[str, str, str]:
    return fold(word), stem(word), ending(word)


@lru_cache(maxsize=100_000)
def _looks(word: str) -> tuple[int, int, int]:
    return is_capitalised(word), has_access_key(word), _BRACKETS.get(word, 0)


def _same_spelling(rows: Sequence[str], columns: Sequence[str]) -> np.ndarray:
    numbers: dict[str, int] = {}
    left, right = (
        [numbers.setdefault(spelling(word), len(numbers)) for word in side] for side in (rows, columns)
    )
    return np.equal.outer(left, right)
