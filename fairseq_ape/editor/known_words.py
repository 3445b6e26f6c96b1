"""The words that a model has seen in training, and the words that can be built from them."""

from collections import Counter
from collections.abc import Container, Iterable
from functools import cached_property

import regex

from fairseq_ape.text.scripts import SPACED_WORD, UNSPACED

MIN_STEM = 3  # Letters.
MAX_ENDING = 3
MIN_ENDING_WORDS = 10  # An ending counts if this many words are known both with and without it.

_WORD = regex.compile(f"{SPACED_WORD}|{UNSPACED.pattern}")


def words_of(text: str) -> list[str]:
    """In lower case. In a script without spaces, each character is one. Numbers and codes are none."""
    return [word for word in _WORD.findall(text.lower()) if not any(map(str.isdigit, word))]


class KnownWords:
    def __init__(self, texts: Iterable[str]) -> None:
        self.words = frozenset(words_of(" ".join(texts)))

    def __contains__(self, word: str) -> bool:
        return word in self.words

    def can_build(self, word: str, given: Iterable[str]) -> bool:
        """Whether `word` is a form or a compound of known words, or of those `given` beside them."""
        given_stems = self._stems_of(given)
        ends = {0}  # Where a part of the word can end.
        for start in range(len(word)):
            if start in ends:
                for end in range(start + MIN_STEM, len(word) + 1):
                    if word[start:end] in self._stems or word[start:end] in given_stems:
                        ends.update(end + len(each) for each in self._endings if word.startswith(each, end))
        return len(word) in ends

    @cached_property
    def _endings(self) -> list[str]:
        """Those that the language adds to words, and the empty one."""
        counts = Counter(
            word[-size:]
            for word in self.words
            for size in range(1, MAX_ENDING + 1)
            if len(word) - size >= MIN_STEM and word[:-size] in self.words
        )
        return ["", *(ending for ending, count in counts.items() if count >= MIN_ENDING_WORDS)]

    @cached_property
    def _stems(self) -> Container[str]:
        return self._stems_of(self.words)

    def _stems_of(self, words: Iterable[str]) -> set[str]:
        endings = set(self._endings)
        return {
            word[: len(word) - size]
            for word in words
            for size in range(MAX_ENDING + 1)
            if word[len(word) - size :] in endings
        }
