"""One language's side of a memory, as one array of word ids."""

from typing import NamedTuple

import numpy as np

from fairseq_ape.memory.index.word_ids import BOUNDARY


class Text(NamedTuple):
    """Entry `e` is `ids[starts[e] : starts[e + 1] - 1]`. A boundary stands before and after each entry."""

    ids: np.ndarray
    starts: np.ndarray
    links: np.ndarray  # For each word, the index in the entry's other side of its translation, or -1.

    @classmethod
    def empty(cls) -> Text:
        return cls(np.array([BOUNDARY], np.int32), np.array([1], np.int32), np.array([-1], np.int16))

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts) - 1

    def span(self, entry: int) -> slice:
        return slice(int(self.starts[entry]), int(self.starts[entry + 1]) - 1)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """One value an entry, repeated for its words and the boundary before them."""
        return np.append(np.repeat(values, np.diff(self.starts)), np.zeros(1, values.dtype))

    def extended(self, ids: np.ndarray) -> Text:
        """This text and more entries, each of which ends in a boundary. They have no links yet."""
        starts = (np.flatnonzero(ids == BOUNDARY) + len(self.ids) + 1).astype(np.int32)
        unlinked = np.full(len(ids), -1, np.int16)
        return Text(np.append(self.ids, ids), np.append(self.starts, starts), np.append(self.links, unlinked))
