"""One numbering for the words of both languages, and for the forms that they are counted in."""

from collections.abc import Iterable
from itertools import repeat

import numpy as np

from fairseq_ape.memory.index.tokens import MARKUP_CLASS, NUMBER_CLASS, ending, fold, stem

BOUNDARY, UNKNOWN, NUMBER, MARKUP = range(4)
_RESERVED = [" boundary", " unknown", NUMBER_CLASS, MARKUP_CLASS]


class WordIds:
    """`folds`, `stems` and `endings` map the id of a word to the ids of those forms."""

    folds: np.ndarray
    stems: np.ndarray
    endings: np.ndarray

    def __init__(self, words: Iterable[str] = _RESERVED, forms: np.ndarray | None = None) -> None:
        self.words = list(words)
        self.forms = np.tile(np.arange(len(_RESERVED), dtype=np.int32), 3) if forms is None else forms
        self.folds, self.stems, self.endings = self.forms.reshape(3, -1)
        self._ids = dict(zip(self.words, range(len(self.words)), strict=True))

    def __len__(self) -> int:
        return len(self.words)

    def id(self, word: str) -> int:
        return self._ids.get(word, UNKNOWN)

    def ids(self, words: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self._ids.get, words, repeat(UNKNOWN)), np.int32)

    def intern(self, word: str) -> int:
        """The word's id, new if need be. Call `complete` after the last one."""
        number = self._ids.setdefault(word, len(self.words))
        if number == len(self.words):
            self.words.append(word)
        return number

    def complete(self) -> None:
        """Give the new words their forms, which may be new words in their turn."""
        forms: list[list[int]] = []
        while (number := len(self.folds) + len(forms)) < len(self.words):
            word = self.words[number]
            forms.append([self.intern(form(word)) for form in (fold, stem, ending)])
        self.forms = np.hstack(
            [self.forms.reshape(3, -1), np.array(forms, np.int32).reshape(-1, 3).T]
        ).ravel()
        self.folds, self.stems, self.endings = self.forms.reshape(3, -1)
