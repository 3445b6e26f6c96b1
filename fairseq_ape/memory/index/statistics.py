"""All that is counted in a memory. Entries can be hidden from the counts, to serve as honest examples."""

import copy
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

import numpy as np

from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.lexicon import Lexicon, PooledLexicon
from fairseq_ape.memory.index.phrase_table import Phrase, Window, mine, pool
from fairseq_ape.memory.index.suffix_array import SuffixArray, sort_suffixes
from fairseq_ape.memory.index.tokens import fold, is_prose
from fairseq_ape.memory.index.word_ids import BOUNDARY

FUNCTION_WORDS = 30
INFLECTIONS = 5


@dataclass(eq=False)
class Statistics:
    """The fields are of the memory's large part. Each `recent` part has a vocabulary of its own.

    Entries are numbered through the parts in order. Others may keep what they count of a part in `derived`.
    """

    corpus: Corpus
    lexicon: Lexicon
    sources: SuffixArray
    targets: SuffixArray
    endings: SuffixArray  # Of the targets.
    _: KW_ONLY
    recent: tuple[Statistics, ...] = ()
    derived: dict = field(default_factory=dict)

    @classmethod
    def gather(cls, corpus: Corpus) -> Statistics:
        vocabulary = corpus.vocabulary
        lexicon = Lexicon.of(corpus.source, corpus.target, vocabulary.stems, np.ones(len(corpus), bool))
        return cls(
            corpus,
            lexicon,
            *(SuffixArray.of(text, sort_suffixes(text), len(vocabulary)) for text in texts(corpus)),
        )

    def with_recent(self, recent: Sequence[Statistics]) -> Statistics:
        """The same large part, with all that is cached of it, and other recent ones."""
        statistics = copy.copy(self)
        statistics.recent = tuple(recent)
        return statistics

    @property
    def parts(self) -> tuple[Statistics, ...]:
        return self, *self.recent

    @property
    def size(self) -> int:
        return sum(len(part.corpus) for part in self.parts)

    def find(self, entry: int) -> tuple[Corpus, int]:
        """The corpus that holds an entry, and its number there."""
        for part in self.parts:
            if entry < len(part.corpus):
                return part.corpus, entry
            entry -= len(part.corpus)
        raise IndexError(entry)

    def search(
        self, words: list[str], threshold: float, k: int = 1, old_words: list[str] | None = None
    ) -> list[tuple[int, float]]:
        """The numbers and scores of the k entries nearest to a source. Ties go to the later entry.

        A large part of format 1 is asked for the `old_words`, into which that format cut the source.
        """
        found = []
        start = 0
        for part in self.parts:
            corpus = part.corpus
            query = corpus.vocabulary.ids(old_words if old_words and part is self else words)
            nearest = corpus.index.search(corpus.source, query, threshold, k, latest=True)
            found += [(score, start + entry) for entry, score in nearest]
            start += len(corpus)
        return [(entry, score) for score, entry in sorted(found, reverse=True)[:k]]

    def link_counts(
        self, source_stems: Sequence[str], target_stems: Sequence[str]
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The links of each (target stem, source stem), and the totals of the source and the target stems."""
        lexicons = [(part.corpus.vocabulary, part.lexicon) for part in self.parts]
        lexicon = PooledLexicon(lexicons, [*source_stems, *target_stems])
        sources = np.arange(len(source_stems))
        targets = np.arange(len(target_stems)) + len(source_stems)
        counts = lexicon.look_up(sources, targets[:, None])
        return counts, lexicon.source_totals[sources], lexicon.target_totals[targets]

    @property
    def suffix_arrays(self) -> tuple[SuffixArray, ...]:
        return self.sources, self.targets, self.endings

    def only(self, visible: np.ndarray) -> Statistics:
        """The evidence of the marked entries alone. The others can still be matched."""
        corpus = self.corpus
        suffix_arrays = (
            SuffixArray.of(old.text, old.suffixes[side.spread(visible)[old.suffixes]], len(corpus.vocabulary))
            for old, side in zip(
                self.suffix_arrays, (corpus.source, corpus.target, corpus.target), strict=True
            )
        )
        lexicon = Lexicon.of(corpus.source, corpus.target, corpus.vocabulary.stems, visible)
        return Statistics(corpus, lexicon, *suffix_arrays)

    @cached_property
    def function_words(self) -> list[str]:
        """The commonest short target words: articles and prepositions, which come and go at a seam."""
        words, counts = self.corpus.vocabulary.words, np.diff(self.targets.first)
        common = np.argsort(-counts, kind="stable")[: 2 * FUNCTION_WORDS].tolist()
        return [words[n] for n in common if counts[n] and is_prose(words[n]) and len(words[n]) <= 4][
            :FUNCTION_WORDS
        ]

    @cached_property
    def is_function_word(self) -> np.ndarray:
        return np.isin(self.corpus.vocabulary.folds, self.corpus.vocabulary.ids(self.function_words))

    def phrases(self, words: list[str]) -> dict[Window, list[Phrase]]:
        """The translations of every window of a source that the memory holds."""
        folds = list(map(fold, words))
        return pool(
            mine(
                part.corpus,
                part.sources,
                self._function_words_in(part),
                words,
                part.corpus.vocabulary.ids(folds),
            )
            for part in self.parts
        )

    def _function_words_in(self, part: Statistics) -> np.ndarray:
        """A recent part is too small to show which they are."""
        if part is self:
            return self.is_function_word
        vocabulary = part.corpus.vocabulary
        marks = np.zeros(len(vocabulary), bool)
        marks[vocabulary.ids(self.function_words)] = True
        return marks[vocabulary.folds]

    def inflections(self, word: str) -> list[str]:
        """The commonest target words that differ from this one only in their last letters."""
        root = fold(word)[: max(3, len(word) - 2)]
        at = bisect_left(self._target_words, (root,))
        near = [
            (-count, form)
            for form, count in self._target_words[at : at + 60]
            if form.startswith(root) and len(form) <= len(word) + 2
        ]
        return [form for _, form in sorted(near)[:INFLECTIONS]]

    @cached_property
    def _target_words(self) -> list[tuple[str, int]]:
        words, counts = self.corpus.vocabulary.words, np.diff(self.targets.first).tolist()
        return sorted(
            (word, count) for word, count in zip(words, counts, strict=True) if count and word.isalpha()
        )

    @cached_property
    def hugs(self) -> tuple[np.ndarray, np.ndarray]:
        """Marks the target words that mostly have no space after them, and those with none before."""
        ids, glued, size = self.corpus.target.ids, self.corpus.glued, len(self.corpus.vocabulary)
        inner = (ids[:-1] != BOUNDARY) & (ids[1:] != BOUNDARY)
        after, before = (
            3 * np.bincount(side[glued[1:]], minlength=size) > 2 * np.bincount(side[inner], minlength=size)
            for side in (ids[:-1], ids[1:])
        )
        return after, before


def texts(corpus: Corpus) -> tuple[np.ndarray, ...]:
    """What the three suffix arrays index."""
    folds, endings = corpus.vocabulary.folds, corpus.vocabulary.endings
    return folds[corpus.source.ids], folds[corpus.target.ids], endings[corpus.target.ids]
