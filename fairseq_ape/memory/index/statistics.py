"""All that is counted in a memory. Entries can be hidden from the counts, to serve as honest examples."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.lexicon import Lexicon
from fairseq_ape.memory.index.phrase_table import Phrase, Window, mine
from fairseq_ape.memory.index.suffix_array import SuffixArray, sort_suffixes
from fairseq_ape.memory.index.tokens import fold, is_code, is_prose
from fairseq_ape.memory.index.word_ids import BOUNDARY

FUNCTION_WORDS = 30
INFLECTIONS = 5


@dataclass(frozen=True)
class Statistics:
    corpus: Corpus
    lexicon: Lexicon
    sources: SuffixArray
    targets: SuffixArray
    endings: SuffixArray  # Of the targets.

    @classmethod
    def gather(cls, corpus: Corpus) -> "Statistics":
        vocabulary = corpus.vocabulary
        lexicon = Lexicon.of(corpus.source, corpus.target, vocabulary.stems, np.ones(len(corpus), bool))
        return cls(
            corpus,
            lexicon,
            *(SuffixArray.of(text, sort_suffixes(text), len(vocabulary)) for text in texts(corpus)),
        )

    @property
    def suffix_arrays(self) -> tuple[SuffixArray, ...]:
        return self.sources, self.targets, self.endings

    def only(self, visible: np.ndarray) -> "Statistics":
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
        folded = self.corpus.vocabulary.ids(map(fold, words))
        return mine(self.corpus, self.sources, self.is_function_word, words, folded)

    def is_unknown(self, word: str) -> bool:
        """Whether a source word needs translating, and the memory has never seen it."""
        number = self.corpus.vocabulary.id(fold(word))
        return (
            is_prose(word)
            and not is_code(word)
            and self.sources.first[number] == self.sources.first[number + 1]
        )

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
