"""A source to translate, with its nearest entries and all that is known of its phrases."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import Protocol

from fairseq_ape.engines import Engine
from fairseq_ape.errors import InputError
from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.tokens import MAX_WORDS, is_prose, locate, tokenize
from fairseq_ape.repair.mismatches import Neighbour, compare, retokenised
from fairseq_ape.text.diff import Gap

NEIGHBOURS = 10  # Entries whose targets are consulted.
REPAIRED = 4  # Of those, the entries that are repaired, each for a rival translation.
LOWEST_SCORE = 35.0
MAX_GAPS = 24  # Any later gaps of one match are mended by rule or not at all, which bounds the work.
MAX_ENGINE_WORDS = 12

Words = tuple[str, ...]
Edit = tuple[int, int, Words]  # The start and the end of some words, and the words to put there.
Search = Callable[[list[str], float, int], list[tuple[int, float]]]  # With the words, a threshold and k.


class Entries(Protocol):
    """The stored source and target of each entry."""

    def __getitem__(self, entry: int, /) -> tuple[str, str]: ...


@dataclass
class Query:
    text: str
    words: list[str]
    neighbours: list[Neighbour]  # The best match first.
    translations: dict[Words, list[Words]] = field(default_factory=dict)  # The engine's, best first.
    is_confirmed: bool = False  # Whether a translator has confirmed the best match in this tool.

    @classmethod
    def find(cls, corpus: Corpus, text: str, threshold: float, skip_identical: bool = False) -> Query | None:
        """None if no entry reaches the threshold."""
        words = tokenize(text)
        found = nearest(partial(corpus.search, skip_identical=skip_identical), words, threshold)
        return cls(text, words, [compare(corpus, words, *each) for each in found]) if found else None

    @property
    def match(self) -> Neighbour:
        return self.neighbours[0]

    def in_words_of(self, entries: Entries) -> Query:
        """The query with the entries that it repairs cut into words as it is itself."""
        repaired = [retokenised(each, self.words, entries[each.entry]) for each in self.neighbours[:REPAIRED]]
        return replace(self, neighbours=repaired + self.neighbours[REPAIRED:])

    def sub_segments(self, entries: Entries, anchored: bool) -> dict[Words, str]:
        """What the engine is asked: the query, each gap's new side, and the best match's old sides.

        The paper's method asks only for both sides of the best match's `anchored` windows.
        """
        asked = {tuple(self.words): self.text} if self.match.gaps and not anchored else {}
        old_text = entries[self.match.entry][0]
        new_spans, old_spans = locate(self.text), locate(old_text)
        for rank, neighbour in enumerate(self.neighbours[: 1 if anchored else REPAIRED]):
            for first, last, left, right, window in windows(neighbour):
                if not (left + right if anchored else first == last and max(left, right) <= (rank == 0)):
                    continue
                sides = [(self.text, self.words, new_spans, window.new_start, window.new_end)]
                if rank == 0 and len(old_spans) == len(neighbour.source):
                    sides.append((old_text, neighbour.source, old_spans, window.old_start, window.old_end))
                for text, words, spans, start, end in sides:
                    if 0 < end - start <= MAX_ENGINE_WORDS and (
                        anchored or any(map(is_prose, words[start:end]))
                    ):
                        asked.setdefault(tuple(words[start:end]), text[spans[start][0] : spans[end - 1][1]])
        return asked


def nearest(search: Search, words: list[str], threshold: float) -> list[tuple[int, float]]:
    """The entries to consult, with their scores, if the best of them reaches the threshold."""
    best = search(words, threshold, 1) if len(words) <= MAX_WORDS else []
    if best and best[0][1] < 100:
        return search(words, LOWEST_SCORE, NEIGHBOURS) or best
    return best


def consult(
    engine: Engine, corpus: Corpus, entries: Entries, queries: Sequence[Query], anchored: bool = False
) -> None:
    """Translate the queries' sub-segments, in one batch. They are parts of stored entries."""
    if not engine.may_read_memory:
        raise InputError(f"this would send text from the memory to {engine.name}. --share-memory allows that")
    asked = [query.sub_segments(entries, anchored) for query in queries]
    answers = iter(engine.hypotheses(text for texts in asked for text in texts.values()))
    for query, texts in zip(queries, asked, strict=True):
        for words in texts:
            query.translations[words] = [
                tuple(word if word in words[1:] else corpus.inner_case(word) for word in tokenize(answer))
                for answer in next(answers)
            ]


def windows(comparison: Neighbour) -> Iterator[tuple[int, int, int, int, Gap]]:
    """Each run of nearby gaps, with up to two matched words of context a side.

    Yields the first and last gap, the context's sizes and the whole window.
    """
    gaps = comparison.gaps[:MAX_GAPS]
    for first, head in enumerate(gaps):
        before = head.old_start - (gaps[first - 1].old_end if first else 0)
        for last, tail in enumerate(gaps[first : first + 3], first):
            if last > first and tail.old_start - gaps[last - 1].old_end > 2:
                break
            following = comparison.gaps[last + 1 : last + 2]
            after = (following[0].old_start if following else len(comparison.source)) - tail.old_end
            for left, right in product(range(min(before, 2) + 1), range(min(after, 2) + 1)):
                window = Gap(
                    head.old_start - left, tail.old_end + right, head.new_start - left, tail.new_end + right
                )
                yield first, last, left, right, window
