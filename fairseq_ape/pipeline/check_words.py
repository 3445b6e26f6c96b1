"""Words that nothing on the other side translates, as far as a memory's lexicon can tell.

Translators leave out and add words, and find new translations. So a word counts by how seldom that has
happened to it, and a longer segment must show more.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import fold, is_code, is_prose, stem
from fairseq_ape.memory.index.word_ids import MARKUP
from fairseq_ape.repair.concordance import CACHED_WORDS, SOURCE, TARGET, kept_with
from fairseq_ape.repair.polarity import Polarity

MIN_TRANSLATION_SHARE = 0.003  # Of a word's links. Less is a slip of the aligner.
MAX_CONTENT_UNLINKED_SHARE = 0.3
PRIOR_LINKS = 1  # To new translations, which makes a rare word's links count for little.
MIN_PART = 4  # Letters of a compound's part.
MIN_SURPRISE = 2.0  # In nats, as are the next two. A word that surprises less is not counted.
MIN_EVIDENCE = 3.5
EVIDENCE_PER_WORD = 0.25
WORDS_PER_COMPOUND = 2

_NO_WORD = ""


@dataclass(frozen=True, slots=True)
class _Profile:
    """`surprise` is how unlikely, in nats, it is that a good translation has none of the `translations`."""

    translations: frozenset[str]
    surprise: float
    is_content: bool


class _Links:
    """The lexicon of one part of a memory, by the stems of either side."""

    def __init__(self, part: Statistics) -> None:
        self._vocabulary = part.corpus.vocabulary
        lexicon = part.lexicon
        sources, targets = lexicon.pairs >> 32, lexicon.pairs & 0xFFFFFFFF
        order = np.argsort(targets, kind="stable")
        self._sides = (
            (sources, targets, lexicon.counts),
            (targets[order], sources[order], lexicon.counts[order]),
        )

    def of(self, word: str, side: int) -> Counter[str]:
        links: Counter[str] = Counter()
        if (number := self._vocabulary.id(word)) > MARKUP:
            own, others, counts = self._sides[side]
            span = slice(*np.searchsorted(own, (number, number + 1)))
            for other, count in zip(others[span].tolist(), counts[span].tolist(), strict=True):
                links[self._vocabulary.words[other] if other > MARKUP else _NO_WORD] += count
        return links


class WordCheck:
    def __init__(self, statistics: Statistics, polarity: Polarity) -> None:
        self._parts = [kept_with(part, _Links) for part in statistics.parts]
        self._polarity = polarity
        self._profile = lru_cache(CACHED_WORDS)(self._read_profile)

    def __call__(self, source: Sequence[str], target: Sequence[str]) -> tuple[list[int], list[int]]:
        """The positions of the source's words that are left out, and of the target's that have no source."""
        omitted = self._unanswered(source, SOURCE, target)
        added = self._unanswered(target, TARGET, source)
        least = MIN_EVIDENCE + EVIDENCE_PER_WORD * len(source)
        return _telling(omitted, len(added), least), _telling(added, len(omitted), least)

    def _unanswered(self, words: Sequence[str], side: int, others: Sequence[str]) -> dict[int, float]:
        """The surprise of each content word that has no translation among the others."""
        other_stems = {stem(other) for other in others}
        expected = other_stems.union(*(self._profile(other, 1 - side).translations for other in other_stems))
        tails = " ".join(_tail(other) for other in others)
        found = {}
        for position, word in enumerate(words):
            if not is_prose(word) or is_code(word) or self._polarity.negates(word, side):
                continue
            profile = self._profile(stem(word), side)
            if not profile.is_content or stem(word) in expected or profile.translations & other_stems:
                continue
            is_in_compound = any(
                len(part) >= MIN_PART and part in tails for part in (stem(word), *profile.translations)
            )
            is_compound = (tail := _tail(word)) and any(
                len(part) >= MIN_PART and part in tail for part in expected
            )
            if not (is_in_compound or is_compound):
                found[position] = profile.surprise
        return found

    def _read_profile(self, word: str, side: int) -> _Profile:
        links: Counter[str] = Counter()
        translations: set[str] = set()
        for part in self._parts:  # One confirmation is enough to make a translation known.
            own = part.of(word, side)
            least = MIN_TRANSLATION_SHARE * own.total()
            translations.update(other for other, count in own.items() if count >= least and other != _NO_WORD)
            links.update(own)
        total = links.total() + PRIOR_LINKS
        # An auxiliary verb is often linked to the negation beside it.
        unlinked = sum(
            count
            for other, count in links.items()
            if other == _NO_WORD or self._polarity.negates(other, 1 - side)
        )
        novel = sum(count for other, count in links.items() if count <= 1 and other != _NO_WORD) + PRIOR_LINKS
        surprise = -math.log((unlinked + novel) / total)
        is_content = unlinked <= MAX_CONTENT_UNLINKED_SHARE * total
        return _Profile(frozenset(translations), surprise if surprise >= MIN_SURPRISE else 0, is_content)


def _telling(surprises: dict[int, float], spare_words: int, least: float) -> list[int]:
    """The surprising words, if they show enough. A spare word on the other side may be a new translation."""
    unexplained = sorted(surprises.values(), reverse=True)[WORDS_PER_COMPOUND * spare_words :]
    return [at for at, surprise in surprises.items() if surprise] if sum(unexplained) >= least else []


def _tail(word: str) -> str:
    """Where a compound's later parts are. A prefix, which may turn the sense round, is too short for one."""
    form = fold(word)
    if "-" in form:
        return form
    return form[MIN_PART:] if len(form) >= 2 * MIN_PART else ""
