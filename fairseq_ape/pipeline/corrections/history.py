"""What translators have changed in the MT and what they have kept, as evidence for the same changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import log1p
from statistics import fmean
from typing import NamedTuple

import regex

from fairseq_ape.pipeline.corrections.changes import EDGE, Change, Words, changes_between, joined

MAX_PHRASE = 9  # Words that a change replaces, with a word of context on each side.
MIN_MADE = 0.4  # A change is forgotten when its count has faded below this.
PHRASE_FADING = 0.85  # What is left of a phrase's record each time that it comes up again.
WORD_FADING = 0.7  # The same for a word. It fades fast, since each translator has habits of their own.
USUALLY_KEPT = 0.7  # What is assumed of a word that has not come up.
USUALLY_ADDED = 0.3
MAX_NGRAM = 3
NEVER = -5000  # When an n-gram that no post-edit has was last written.

_CUE = regex.compile(r"\b\w{4}")  # The start of a source word.


class Evidence(NamedTuple):
    """On one change in one sentence. Each figure is near 0 where it says nothing."""

    bias: float
    share: float  # Of the times that the phrase came up, how often it was changed so.
    repeated_share: float  # The same without the first time, which proves nothing.
    age: float  # Of the last such change.
    cues: float  # How much the source has of what all sources with this change had.
    old_length: float
    new_length: float
    mean_kept: float  # How often the words that go were kept lately.
    least_kept: float
    added: float  # How often the words that come were added lately.
    freshness: float  # By how much the new n-grams were written more lately than the old.


@dataclass(slots=True)
class _Tally:
    """Of one change of a phrase. `cues` are those that all of its sources had."""

    cues: frozenset[str]
    made: float = 0.0
    last_made: int = 0


@dataclass(slots=True)
class _Record:
    """How often a phrase of the MT has come up since it was first changed, and what became of it."""

    seen: float = 0.0
    tallies: dict[Change, _Tally] = field(default_factory=dict)


class History:
    """Time is counted in post-edits."""

    def __init__(self) -> None:
        self._now = 0
        self._records: dict[Words, _Record] = {}
        self._kept: dict[str, float] = {}
        self._added: dict[str, float] = {}
        self._last_written: dict[Words, int] = {}

    def add(self, source: str, mt: Words, post_edit: Words) -> None:
        self._now += 1
        changes = changes_between(mt, post_edit)
        self._count_phrases(_cues(source), mt, dict.fromkeys([*changes, *joined(mt, changes)]))
        offered, written = set(mt), set(post_edit)
        for word in offered:
            self._kept[word] = _faded(self._kept.get(word, USUALLY_KEPT), word in written)
        for word in written:
            self._added[word] = _faded(self._added.get(word, USUALLY_ADDED), word not in offered)
        self._last_written.update(dict.fromkeys(_ngrams(post_edit), self._now))

    def propose(self, source: str, mt: Words) -> dict[Change, Evidence]:
        """A change holds only for a source that has one of its cues: a word of the MT can have two senses."""
        cues = _cues(source)
        support: dict[Change, list[tuple[_Record, _Tally]]] = defaultdict(list)
        for position, record in self._occurrences(mt):
            for (start, end, new), tally in record.tallies.items():
                if tally.cues & cues or not tally.cues:
                    support[Change(position + start, position + end, new)].append((record, tally))
        return {change: self._evidence(cues, mt, change, found) for change, found in support.items()}

    def _count_phrases(self, cues: frozenset[str], mt: Words, changes: Iterable[Change]) -> None:
        made = [each for change in changes for each in _in_contexts(mt, change)]
        for phrase, _ in made:
            self._records.setdefault(phrase, _Record())
        for _, record in self._occurrences(mt):
            record.seen = PHRASE_FADING * record.seen + 1
            for change, tally in list(record.tallies.items()):
                tally.made *= PHRASE_FADING
                if tally.made < MIN_MADE:
                    del record.tallies[change]
        for phrase, change in made:
            tally = self._records[phrase].tallies.setdefault(change, _Tally(cues))
            tally.made += 1
            tally.last_made = self._now
            tally.cues &= cues

    def _evidence(
        self, cues: frozenset[str], mt: Words, change: Change, found: Sequence[tuple[_Record, _Tally]]
    ) -> Evidence:
        old = mt[change.start : change.end]
        kept = [self._kept.get(word, USUALLY_KEPT) for word in set(old) - set(change.new)] or [0.5]
        added = [self._added.get(word, USUALLY_ADDED) for word in set(change.new) - set(old)]
        return Evidence(
            bias=1.0,
            share=max(tally.made / (record.seen + 1) for record, tally in found),
            repeated_share=max(max(tally.made - 1, 0) / (record.seen + 1) for record, tally in found),
            age=self._age(max(tally.last_made for _, tally in found)) - 1,
            cues=max(len(tally.cues & cues) / len(tally.cues) if tally.cues else 0.5 for _, tally in found),
            old_length=log1p(len(old)) - 1,
            new_length=log1p(len(change.new)) - 1,
            mean_kept=fmean(kept) - 0.5,
            least_kept=min(kept) - 0.5,
            added=fmean(added or [USUALLY_ADDED]) - USUALLY_ADDED,
            freshness=self._freshness(mt, change),
        )

    def _freshness(self, mt: Words, change: Change) -> float:
        left = mt[: change.start][1 - MAX_NGRAM :]
        right = mt[change.end :][: MAX_NGRAM - 1]
        before = set(_ngrams(left + mt[change.start : change.end] + right))
        after = set(_ngrams(left + change.new + right))
        if before <= after or after <= before:
            return 0.0
        return self._mean_age(before - after) - self._mean_age(after - before)

    def _mean_age(self, ngrams: Iterable[Words]) -> float:
        return fmean(self._age(self._last_written.get(ngram, NEVER)) for ngram in ngrams)

    def _age(self, time: int) -> float:
        """0 for now, 1 for about 20 post-edits ago, and 2 for about 400."""
        return log1p(self._now - time) / 3

    def _occurrences(self, words: Words) -> Iterator[tuple[int, _Record]]:
        for start in range(len(words)):
            for end in range(start + 1, min(start + MAX_PHRASE, len(words)) + 1):
                if record := self._records.get(words[start:end]):
                    yield start, record


def _in_contexts(words: Words, change: Change) -> Iterator[tuple[Words, Change]]:
    """The changed phrase, with and without each neighbour, and the change within it."""
    for left, right in ((0, 0), (0, 1), (1, 0), (1, 1)):
        phrase = words[change.start - left : change.end + right]
        if 0 < len(phrase) <= MAX_PHRASE and phrase != (EDGE,):
            yield phrase, Change(left, len(phrase) - right, change.new)


def _faded(mean: float, happened: bool) -> float:
    return WORD_FADING * mean + (1 - WORD_FADING) * happened


def _ngrams(words: Words) -> Iterator[Words]:
    for size in range(1, MAX_NGRAM + 1):
        yield from (words[start : start + size] for start in range(len(words) - size + 1))


def _cues(source: str) -> frozenset[str]:
    return frozenset(_CUE.findall(source.lower()))
