"""Corrections that translators make to the MT again and again, and the record of whether they still do."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import regex

from fairseq_ape.text.diff import Gap, differences
from fairseq_ape.text.scripts import SPACED_WORD

MAX_WORDS = 9  # In the phrase that a correction replaces, with its context.
MAX_CONTEXT = 2  # Unchanged words on each side.
MAX_SEGMENT_WORDS = 300
MIN_MADE = 1.5  # More than once, after fading.
MIN_SHARE = 0.5  # Of the times that the phrase came up.
FADING = 0.9  # What is left of a phrase's record each time that it comes up again.
STEM = 4  # Letters.

Words = tuple[str, ...]

_WORD = regex.compile(rf"\s*(?:{SPACED_WORD}|\S)")  # With the space before it, which is corrected too.
_CUE = regex.compile(rf"\b\w{{{STEM}}}")
_EDGE = "\0"  # The start and the end of a segment.


@dataclass(slots=True)
class _Correction:
    """The words `start:end` of a phrase become `new`. `cues` are the stems that all of its sources had."""

    start: int
    end: int
    new: Words
    cues: set[str]
    made: float = 0.0


@dataclass(slots=True)
class _Record:
    """How often a phrase of the MT has come up since it was first corrected, and what became of it."""

    seen: float = 0.0
    corrections: list[_Correction] = field(default_factory=list)


class Corrections:
    """Threads may share one."""

    def __init__(self) -> None:
        self._records: dict[Words, _Record] = {}
        self._latest: dict[str, str] = {}  # Each source's post-edit, so that a repeat counts once.
        self._lock = threading.Lock()

    def learn(self, source: str, mt: str, post_edit: str) -> None:
        old, new = _words(mt), _words(post_edit)
        if self._latest.get(source) == post_edit or len(old) > MAX_SEGMENT_WORDS:
            return
        with self._lock:
            self._latest[source] = post_edit
            made = [
                (phrase, _Correction(start, end, words, _cues(source)))
                for phrase, start, end, words in _extract(old, new)
            ]
            for phrase, _ in made:
                self._records.setdefault(phrase, _Record())
            for _, record in self._occurrences(old):
                record.seen = FADING * record.seen + 1
                for correction in record.corrections:
                    correction.made *= FADING
            for phrase, correction in made:
                _count(self._records[phrase], correction)

    def apply(self, source: str, mt: str) -> str:
        """The MT with each correction whose record shows that it helps. The surest go first."""
        if not self._records or len(words := _words(mt)) > MAX_SEGMENT_WORDS:
            return mt
        with self._lock:
            trusted = sorted(self._trusted(words, _cues(source)), reverse=True)
        chosen: list[tuple[int, int, Words]] = []
        for _, start, end, new in trusted:
            if all(end < other_start or other_end < start for other_start, other_end, _ in chosen):
                chosen.append((start, end, new))
        if not chosen:
            return mt
        for start, end, new in sorted(chosen, reverse=True):
            words = words[:start] + new + words[end:]
        return mt.replace(mt.strip(), "".join(words[1:-1]).strip(), 1)

    def _trusted(self, words: Words, cues: set[str]) -> Iterator[tuple[float, int, int, Words]]:
        """A correction holds only for a source that has one of its cues: an MT word can have two senses."""
        for position, record in self._occurrences(words):
            for correction in record.corrections:
                share = correction.made / (record.seen + 1)
                is_cued = not correction.cues or correction.cues & cues
                if correction.made >= MIN_MADE and share > MIN_SHARE and is_cued:
                    yield share, position + correction.start, position + correction.end, correction.new

    def _occurrences(self, words: Words) -> Iterator[tuple[int, _Record]]:
        for start in range(len(words)):
            for end in range(start + 1, min(start + MAX_WORDS, len(words)) + 1):
                if record := self._records.get(words[start:end]):
                    yield start, record


def _count(record: _Record, made: _Correction) -> None:
    for known in record.corrections:
        if (known.start, known.end, known.new) == (made.start, made.end, made.new):
            break
    else:
        known = made
        record.corrections.append(made)
    known.made += 1
    known.cues &= made.cues
    record.corrections = [correction for correction in record.corrections if correction.made > 1 - FADING]


def _extract(old: Words, new: Words) -> Iterator[tuple[Words, int, int, Words]]:
    """Each change in each amount of context: the phrase, the changed span in it, and the new words."""
    for gap in _joined(differences(old, new)):
        for left in range(min(MAX_CONTEXT, gap.old_start) + 1):
            for right in range(min(MAX_CONTEXT, len(old) - gap.old_end) + 1):
                phrase = old[gap.old_start - left : gap.old_end + right]
                if 0 < len(phrase) <= MAX_WORDS and phrase != (_EDGE,):
                    yield phrase, left, left + gap.old_size, new[gap.new_start : gap.new_end]


def _joined(gaps: Sequence[Gap]) -> list[Gap]:
    """Changes one word apart are one correction, as they often agree with each other."""
    joined: list[Gap] = []
    for gap in gaps:
        if joined and gap.old_start - joined[-1].old_end <= 1:
            first = joined.pop()
            gap = Gap(first.old_start, gap.old_end, first.new_start, gap.new_end)
        joined.append(gap)
    return joined


def _words(text: str) -> Words:
    return (_EDGE, *_WORD.findall(f" {text.strip()}"), _EDGE)


def _cues(source: str) -> set[str]:
    return set(_CUE.findall(source.lower()))
