"""The paper's protocol for finding a test segment's match."""

from collections.abc import Iterator, Sequence

import numpy as np

from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.fuzzy_search import MatchIndex
from fairseq_ape.memory.index.text import Text
from fairseq_ape.memory.index.tokens import MAX_WORDS, fine_words, tokenize
from fairseq_ape.memory.index.word_ids import BOUNDARY, WordIds
from fairseq_ape.repair.mismatches import compare
from fairseq_ape.repair.query import LOWEST_SCORE, NEIGHBOURS, Query


def find_queries(
    corpus: Corpus, stored: Sequence[str], sources: Sequence[str], threshold: float
) -> Iterator[Query | None]:
    """A query for each source that has a match among the `stored` sources, which the corpus holds.

    An identical source is skipped, and of tied ones the first counts.
    """
    vocabulary = WordIds()
    ids = [number for source in stored for number in (*map(vocabulary.intern, _indexed(source)), BOUNDARY)]
    text = Text.empty().extended(np.array(ids, np.int32))
    index = MatchIndex.build(text, len(vocabulary))
    for source in sources:
        found = index.search(text, vocabulary.ids(_indexed(source)), threshold, skip_identical=True)
        yield _query(corpus, source, *found[0]) if found else None


def _indexed(source: str) -> list[str]:
    words = fine_words(source)
    return words if len(words) <= MAX_WORDS else []


def _query(corpus: Corpus, source: str, entry: int, score: float) -> Query:
    words = tokenize(source)
    nearest = corpus.search(words, LOWEST_SCORE, NEIGHBOURS, skip_identical=True)
    found = [(entry, score), *(other for other in nearest if other[0] != entry)][:NEIGHBOURS]
    return Query(source, words, [compare(corpus, words, *each) for each in found])
