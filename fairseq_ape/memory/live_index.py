"""Keep a memory's statistics up with its entries, at a cost that follows the new entries and not the old.

New entries form small parts beside the large one. A part takes in the later ones once they reach a share
of its size, as in a log-structured merge tree.
"""

from collections.abc import Iterator, Sequence

from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.store import Store
from fairseq_ape.progress import Progress
from fairseq_ape.text.masking import plain_pair

SIZE_RATIO = 8  # Each part is at least so many times as large as the next.
MIN_PART = 32  # Entries in any part but the last.
MAX_REALIGNED = 20_000  # A part up to this size is aligned afresh each time that it doubles.


class IndexedTexts:
    """The entries as the index holds them: plain, but for the first `raw`, which format 1 indexed."""

    def __init__(self, store: Store, raw: int = 0) -> None:
        self._store = store
        self.raw = raw

    def __getitem__(self, entry: int) -> tuple[str, str]:
        return next(self.pairs(entry, entry + 1))

    def pairs(self, start: int, end: int) -> Iterator[tuple[str, str]]:
        for entry, pair in enumerate(self._store.pairs(start, end), start):
            yield pair if entry < self.raw else plain_pair(*pair)


def catch_up(statistics: Statistics, texts: IndexedTexts, total: int) -> Statistics:
    """The statistics of the first `total` entries."""
    parts = list(statistics.parts)
    start = statistics.size
    if start == total:
        return statistics
    corpus = Corpus.empty()
    while parts and takes_in(len(parts[-1].corpus), total - start):
        corpus = parts.pop().corpus
        start -= len(corpus)
    grown = grow(corpus, texts, start, total, parts)
    return statistics.with_recent([*parts[1:], grown]) if parts else grown


def takes_in(size: int, later: int) -> bool:
    """Whether a part of this size takes in so many later entries."""
    return size < max(SIZE_RATIO * later, MIN_PART)


def grow(
    corpus: Corpus, texts: IndexedTexts, start: int, end: int, earlier: Sequence[Statistics] = ()
) -> Statistics:
    """One part for the entries from `start` to `end`, of which `corpus` holds the first."""
    has_doubled = len(corpus).bit_length() < (end - start).bit_length()
    if has_doubled and len(corpus) <= MAX_REALIGNED:
        corpus = Corpus.empty()
    first = start + len(corpus)
    with Progress("Indexing", end - first) as progress:
        pairs = progress.track(texts.pairs(first, end))
        corpus = corpus.extended(pairs, earlier=[(part.corpus, part.lexicon) for part in earlier])
    return Statistics.gather(corpus)
