"""What has changed between a match's source and the query, and between its target and a draft."""

from collections.abc import Iterable, Sequence

from fairseq_ape.memory.index.tokens import NUMBER_CLASS, fold, is_code
from fairseq_ape.repair.evidence import Evidence
from fairseq_ape.repair.mismatches import Neighbour
from fairseq_ape.repair.ownership import find_owners
from fairseq_ape.text.diff import shared_words


class SourceChanges:
    """`gone` and `fresh` give the gap of each word that only the old, or only the new source has.

    `kept` gives the new position of each other old word. A change of case alone is no change.
    """

    def __init__(self, evidence: Evidence, match: Neighbour, words: list[str]) -> None:
        self.match = match
        self.old = match.source
        self.new = words
        self.owners = find_owners(evidence, match)
        self.gone: dict[int, int] = {}
        self.fresh: dict[int, int] = {}
        for number, gap in enumerate(match.gaps):
            olds, news = range(gap.old_start, gap.old_end), range(gap.new_start, gap.new_end)
            self.gone |= dict.fromkeys(olds, number)
            self.fresh |= dict.fromkeys(news, number)
            for i, position in shared_words(_caseless(self.old, olds), _caseless(words, news)):
                del self.gone[olds[i]], self.fresh[news[position]]
        same_olds = (i for i in range(len(self.old)) if i not in self.gone)
        same_news = (position for position in range(len(words)) if position not in self.fresh)
        self.kept = dict(zip(same_olds, same_news, strict=True))

    def words(self) -> list[tuple[str, int]]:
        """The fresh words and then those that are gone, each with its gap."""
        fresh = [(self.new[position], gap) for position, gap in self.fresh.items()]
        return fresh + [(self.old[i], gap) for i, gap in self.gone.items()]

    def gone_in(self, gap: int) -> list[int]:
        return [i for i, number in self.gone.items() if number == gap]

    def fresh_in(self, gap: int) -> list[int]:
        return [position for position, number in self.fresh.items() if number == gap]

    def replacement(self, i: int) -> tuple[str, ...] | None:
        """The fresh words in an old word's gap, or None if it is kept."""
        return (
            tuple(self.new[position] for position in self.fresh_in(self.gone[i])) if i in self.gone else None
        )

    def translation_of(self, i: int) -> list[int]:
        return [j for j, owners in enumerate(self.owners) if i in owners]


class TargetChanges:
    """`kept` gives the draft's position of each stored word that stays. `forms` are the draft's, folded."""

    def __init__(self, stored: list[str], words: list[str]) -> None:
        self.stored = stored
        self.words = words
        self.forms = [fold(word) for word in words]
        shared = shared_words(list(map(_compared, stored)), list(map(_compared, words)))
        self.kept = {j: at for j, at in shared if stored[j].lower() == words[at].lower()}
        staying = set(self.kept.values())
        self.added = [at for at in range(len(words)) if at not in staying]
        self.removed = [j for j in range(len(stored)) if j not in self.kept]

    def slot_of(self, j: int) -> range:
        """Where a stored word stands in the draft, or else the added words in its place."""
        if j in self.kept:
            return range(self.kept[j], self.kept[j] + 1)
        start = max((at + 1 for other, at in self.kept.items() if other < j), default=0)
        return range(
            start, min((at for other, at in self.kept.items() if other > j), default=len(self.words))
        )


def _compared(word: str) -> str:
    """Numbers that trade places have changed, not moved."""
    return NUMBER_CLASS if fold(word) == NUMBER_CLASS else word.lower()


def _caseless(words: Sequence[str], positions: Iterable[int]) -> list[str]:
    """In code, such as getName, case counts."""
    return [
        word if is_code(word) and not word.isupper() else word.lower()
        for word in map(words.__getitem__, positions)
    ]
