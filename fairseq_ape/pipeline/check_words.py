"""Words that nothing on the other side translates, as far as a memory's lexicon can tell."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import fold, is_code, is_prose, stem
from fairseq_ape.memory.index.word_ids import BOUNDARY, MARKUP
from fairseq_ape.repair.concordance import SOURCE, TARGET

MIN_LINKS = 20  # Of a word whose translations are taken to be known.
MIN_SHARE = 0.003  # Of its links, for a translation to be more than a slip of the aligner.
MAX_SURPRISE = 0.03  # The share of a dependable word's links that go to no word, or to a new one.
MAX_RIVAL_SURPRISE = 0.01
MIN_CONTENT_LINKED = 0.7
MIN_PART = 4  # Letters of a stem that is looked for inside a compound.


@dataclass(frozen=True, slots=True)
class _Profile:
    translations: frozenset[str]  # Stems.
    surprise: float
    is_content: bool


class WordCheck:
    def __init__(self, statistics: Statistics) -> None:
        self._statistics = statistics
        self._profile = lru_cache(maxsize=50_000)(self._read_profile)

    def __call__(self, source: list[str], target: list[str]) -> tuple[list[int], list[int]]:
        """The positions of the source's words that are left out, and of the target's that have no source."""
        open_source = self._unanswered(source, SOURCE, target)
        open_target = self._unanswered(target, TARGET, source)
        surprises = [
            [self._profile(stem(words[at]), side).surprise for at in positions]
            for side, words, positions in ((SOURCE, source, open_source), (TARGET, target, open_target))
        ]
        if open_source and open_target:
            limit = MAX_RIVAL_SURPRISE if max(map(max, surprises)) <= MAX_RIVAL_SURPRISE else -1
        else:
            limit = MAX_SURPRISE
        omitted, added = (
            [at for at, surprise in zip(positions, each, strict=True) if surprise <= limit]
            for positions, each in zip((open_source, open_target), surprises, strict=True)
        )
        return omitted, added

    def _unanswered(self, words: list[str], side: int, others: list[str]) -> list[int]:
        stems = {stem(other) for other in others}
        text = " ".join(map(fold, others))
        answered = {each for other in stems for each in self._profile(other, 1 - side).translations}
        found = []
        for position, word in enumerate(words):
            if not is_prose(word) or is_code(word):
                continue
            profile = self._profile(stem(word), side)
            if (
                not profile.is_content
                or stem(word) in text
                or profile.translations & stems
                or stem(word) in answered
            ):
                continue
            if any(len(part) >= MIN_PART and part in text for part in profile.translations):
                continue
            if any(len(part) >= MIN_PART and part in fold(word) for part in answered | stems):
                continue
            found.append(position)
        return found

    def _read_profile(self, word: str, side: int) -> _Profile:
        vocabulary = self._statistics.corpus.vocabulary
        number = vocabulary.id(word)
        own, others, counts = self._links[side]
        low, high = np.searchsorted(own, (number, number + 1))
        others, counts = others[low:high], counts[low:high]
        total = counts.sum()
        if number <= MARKUP or not total:
            return _Profile(frozenset(), 1, True)
        is_word = others > MARKUP
        unlinked = counts[others == BOUNDARY].sum() / total
        novel = (counts[is_word & (counts <= 1)].sum() + 1) / total
        translations = frozenset(vocabulary.words[n] for n in others[is_word & (counts >= MIN_SHARE * total)])
        return _Profile(
            translations,
            unlinked + novel if total >= MIN_LINKS else 1,
            1 - unlinked >= MIN_CONTENT_LINKED or total < MIN_LINKS,
        )

    @cached_property
    def _links(self) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        lexicon = self._statistics.lexicon
        sources, targets = lexicon.pairs >> 32, lexicon.pairs & 0xFFFFFFFF
        order = np.argsort(targets, kind="stable")
        return [(sources, targets, lexicon.counts), (targets[order], sources[order], lexicon.counts[order])]
