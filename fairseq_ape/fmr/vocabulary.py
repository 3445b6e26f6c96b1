"""One numbering for the words of both languages, their folded forms and their stems."""

from collections.abc import Iterable

import numpy as np

from fairseq_ape.fmr.tokens import MARKUP_CLASS, NUMBER_CLASS, fold, stem

BOUNDARY, UNKNOWN, NUMBER, MARKUP = range(4)
_RESERVED = [" boundary", " unknown", NUMBER_CLASS, MARKUP_CLASS]


class Vocabulary:
    """`folds` and `stems` map the id of a word to the ids of those forms."""

    def __init__(
        self, words: list[str] | None = None, folds: np.ndarray | None = None, stems: np.ndarray | None = None
    ) -> None:
        self.words = words or list(_RESERVED)
        self.folds = np.arange(len(_RESERVED), dtype=np.int32) if folds is None else folds
        self.stems = self.folds if stems is None else stems
        self._ids = dict(zip(self.words, range(len(self.words)), strict=True))

    def __len__(self) -> int:
        return len(self.words)

    def id(self, word: str) -> int:
        return self._ids.get(word, UNKNOWN)

    def ids(self, words: Iterable[str]) -> np.ndarray:
        find = self._ids.get
        return np.array([find(word, UNKNOWN) for word in words], np.int32)

    def intern(self, word: str) -> int:
        """The word's id, new if need be. Call `complete` after the last one."""
        number = self._ids.setdefault(word, len(self.words))
        if number == len(self.words):
            self.words.append(word)
        return number

    def complete(self) -> None:
        """Give the new words their forms, which may be new words in their turn."""
        folds: list[int] = []
        stems: list[int] = []
        while (number := len(self.folds) + len(folds)) < len(self.words):
            word = self.words[number]
            folds.append(self.intern(fold(word)))
            stems.append(self.intern(stem(word)))
        self.folds = np.append(self.folds, np.array(folds, np.int32))
        self.stems = np.append(self.stems, np.array(stems, np.int32))
