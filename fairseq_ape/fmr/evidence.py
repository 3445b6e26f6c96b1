"""All that is counted in a memory. Entries can be hidden from the counts, to serve as honest examples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairseq_ape.fmr.concordance import Concordance, sort_suffixes
from fairseq_ape.fmr.corpus import Corpus
from fairseq_ape.fmr.lexicon import Lexicon
from fairseq_ape.fmr.tokens import is_prose
from fairseq_ape.fmr.vocabulary import BOUNDARY

FUNCTION_WORDS = 30


@dataclass(frozen=True)
class Evidence:
    corpus: Corpus
    sources: Concordance
    targets: Concordance
    lexicon: Lexicon

    @classmethod
    def gather(cls, corpus: Corpus) -> "Evidence":
        vocabulary = corpus.vocabulary
        texts = (vocabulary.folds[side.ids] for side in (corpus.source, corpus.target))
        sources, targets = (Concordance.of(text, sort_suffixes(text), len(vocabulary)) for text in texts)
        lexicon = Lexicon.count(corpus.source, corpus.target, vocabulary.stems, np.ones(len(corpus), bool))
        return cls(corpus, sources, targets, lexicon)

    def only(self, visible: np.ndarray) -> "Evidence":
        """The evidence of the marked entries alone. The others can still be matched."""
        corpus = self.corpus
        sources, targets = (
            Concordance.of(old.text, old.suffixes[side.spread(visible)[old.suffixes]], len(corpus.vocabulary))
            for old, side in ((self.sources, corpus.source), (self.targets, corpus.target))
        )
        lexicon = Lexicon.count(corpus.source, corpus.target, corpus.vocabulary.stems, visible)
        return Evidence(corpus, sources, targets, lexicon)

    @cached_property
    def function_words(self) -> np.ndarray:
        """Marks the commonest short target words: articles and prepositions, which come and go at a seam."""
        vocabulary, counts = self.corpus.vocabulary, np.diff(self.targets.first)
        common = np.argsort(-counts, kind="stable")[: 2 * FUNCTION_WORDS].tolist()
        short = [n for n in common if counts[n] and is_prose(word := vocabulary.words[n]) and len(word) <= 4]
        return np.isin(vocabulary.folds, short[:FUNCTION_WORDS])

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
