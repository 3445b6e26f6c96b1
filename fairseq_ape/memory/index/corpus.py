"""A memory's entries as word ids, aligned and indexed."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from fairseq_ape.memory.index.aligner import align
from fairseq_ape.memory.index.fuzzy_search import MatchIndex
from fairseq_ape.memory.index.lexicon import Lexicon
from fairseq_ape.memory.index.text import Text
from fairseq_ape.memory.index.tokens import MAX_WORDS, is_prose, locate, tokenize, with_initial
from fairseq_ape.memory.index.word_ids import BOUNDARY, UNKNOWN, WordIds


@dataclass(frozen=True)
class Corpus:
    """The first word of each target is held in the case that it would have inside a sentence."""

    vocabulary: WordIds
    source: Text
    target: Text
    glued: np.ndarray  # For each target word, whether no space stands before it.
    inner_counts: np.ndarray  # For each word, how often it stands in a target after the first word.
    index: MatchIndex

    @classmethod
    def empty(cls) -> Corpus:
        vocabulary, text = WordIds(), Text.empty()
        counts = np.zeros(len(vocabulary), np.int32)
        return cls(vocabulary, text, text, np.zeros(1, bool), counts, MatchIndex.build(text, len(vocabulary)))

    def __len__(self) -> int:
        return len(self.source.starts) - 1

    def words(self, side: Text, entry: int) -> list[str]:
        words = self.vocabulary.words
        return [words[number] for number in side.ids[side.span(entry)].tolist()]

    def search(
        self, words: list[str], threshold: float, k: int = 1, skip_identical: bool = False
    ) -> list[tuple[int, float]]:
        """The numbers and scores of the k entries nearest to a source."""
        return self.index.search(self.source, self.vocabulary.ids(words), threshold, k, skip_identical)

    def inner_case(self, word: str) -> str:
        return _inner_case(word, self.inner_count)

    def inner_count(self, word: str) -> int:
        return _count(word, self.vocabulary, self.inner_counts)

    def extended(
        self,
        pairs: Iterable[tuple[str, str]],
        visible: np.ndarray | None = None,
        earlier: Sequence[tuple[Corpus, Lexicon]] = (),
    ) -> Corpus:
        """This corpus and more entries, of which only the new are aligned.

        An entry that is not `visible` can be matched, but nothing is learnt from it.
        The `earlier` parts of the same memory lend what they have learnt.
        """
        vocabulary = WordIds(self.vocabulary.words, self.vocabulary.forms)
        source_ids, target_ids, glued, initials = _encode(pairs, vocabulary)
        source, target = self.source.extended(source_ids), self.target.extended(target_ids)
        new = np.arange(len(source.lengths)) >= len(self)
        visible = np.ones(len(new), bool) if visible is None else visible

        initials += len(self.target.ids)
        inner = target.spread(new & visible)
        inner[initials] = False
        counts = np.bincount(target.ids[inner], minlength=len(vocabulary)).astype(np.int32)
        counts[: len(self.inner_counts)] += self.inner_counts

        def inner_count(word: str) -> int:
            return _count(word, vocabulary, counts) + sum(part.inner_count(word) for part, _ in earlier)

        distinct, which = np.unique(target.ids[initials], return_inverse=True)
        recased = [_inner_case(vocabulary.words[number], inner_count) for number in distinct]
        target.ids[initials] = np.array(list(map(vocabulary.intern, recased)), np.int32)[which]
        vocabulary.complete()

        lexicons = [(part.vocabulary, lexicon) for part, lexicon in earlier]
        align(source, target, vocabulary, new, visible, lexicons)
        counts = np.pad(counts, (0, len(vocabulary) - len(counts)))
        index = MatchIndex.build(source, len(vocabulary))
        return Corpus(vocabulary, source, target, np.append(self.glued, glued), counts, index)


def first_prose(words: list[str]) -> int | None:
    """The position of the word that takes a sentence's capital."""
    return next((position for position, word in enumerate(words) if is_prose(word)), None)


def _count(word: str, vocabulary: WordIds, counts: np.ndarray) -> int:
    number = vocabulary.id(word)
    return 0 if number == UNKNOWN else int(counts[number])


def _inner_case(word: str, inner_count: Callable[[str], int]) -> str:
    """A capital stays on acronyms, and on words that mostly have one inside a sentence."""
    lower = with_initial(word, upper=False)
    if lower == word or lower != word.lower():
        return word
    return word if inner_count(word) > inner_count(lower) else lower


def _encode(pairs: Iterable[tuple[str, str]], vocabulary: WordIds) -> tuple[np.ndarray, ...]:
    sources, targets, glued, initials = array("i"), array("i"), array("b"), array("i")
    for source, target in pairs:
        spans = locate(target)
        source_words, target_words = tokenize(source), [target[start:end] for start, end in spans]
        if max(len(source_words), len(spans)) <= MAX_WORDS:  # A longer entry is found only word for word.
            if (first := first_prose(target_words)) is not None:
                initials.append(len(targets) + first)
            sources.extend(map(vocabulary.intern, source_words))
            targets.extend(map(vocabulary.intern, target_words))
            glued.extend([start > 0 and not target[start - 1].isspace() for start, _ in spans])
        sources.append(BOUNDARY)
        targets.append(BOUNDARY)
        glued.append(False)
    return (
        np.array(sources, np.int32),
        np.array(targets, np.int32),
        np.array(glued, bool),
        np.array(initials, int),
    )
