"""The words that a model has seen in training, and the words that can be built from them."""

import json
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import regex

from fairseq_ape.editor.term_pairs import learn_term_pairs
from fairseq_ape.formats.triplets import Triplet
from fairseq_ape.text.scanner import blank, scan
from fairseq_ape.text.scripts import SPACED_WORD, UNSPACED

USUAL_SEGMENTS = 0.995  # The share of the training segments that count as usual.
MIN_STEM = 3  # Letters.
MAX_ENDING = 3
MIN_ENDING_WORDS = 10  # An ending counts if this many words are known both with and without it.

_WORD = regex.compile(f"{SPACED_WORD}|{UNSPACED.pattern}")


def words_of(text: str) -> list[str]:
    """In lower case. In a script without spaces, each character is one. Numbers and syntax are none."""
    prose = blank(text, scan(text))
    return [word for word in _WORD.findall(prose.lower()) if not any(map(str.isdigit, word))]


def translated_words(source: str, translation: str) -> tuple[list[str], list[str]]:
    """The words of each side, less those on both, such as names."""
    return _unshared(words_of(source), words_of(translation))


def _unshared(source_words: Sequence[str], target_words: Sequence[str]) -> tuple[list[str], list[str]]:
    shared = set(source_words) & set(target_words)
    return (
        [word for word in source_words if word not in shared],
        [word for word in target_words if word not in shared],
    )


@dataclass(frozen=True)
class KnownWords:
    """`max_unknown_share` is how much of a usual training segment was new, given all the others.

    `term_pairs` has the source words with which a target word nearly always goes.
    """

    source: frozenset[str] = frozenset()
    target: frozenset[str] = frozenset()
    max_unknown_share: float = 1.0
    term_pairs: dict[str, list[str]] = field(default_factory=dict)

    def learn(self, triplets: Sequence[Triplet]) -> KnownWords:
        """These words and those of the triplets, with the term pairs of the triplets."""
        segments = [tuple(map(words_of, (each.src, each.mt, each.pe))) for each in dict.fromkeys(triplets)]
        translated = [_unshared(source, mt) for source, mt, _ in segments]
        source_counts: Counter[str] = Counter()
        target_counts: Counter[str] = Counter()
        for (source, _, post_edit), (_, mt) in zip(segments, translated, strict=True):
            source_counts.update(set(source))
            target_counts.update({*mt, *post_edit})
        repeated = KnownWords(self.source | _repeated(source_counts), self.target | _repeated(target_counts))
        shares = [repeated._unknown_share(source, mt) for source, mt in translated]
        return KnownWords(
            self.source.union(source_counts),
            self.target.union(target_counts),
            float(np.quantile(shares, USUAL_SEGMENTS)),
            learn_term_pairs((source, post_edit) for source, _, post_edit in segments),
        )

    @classmethod
    def load(cls, path: Path) -> KnownWords:
        stored = json.loads(path.read_bytes())
        return cls(**stored | {side: frozenset(stored[side]) for side in ("source", "target")})

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), default=sorted), encoding="utf-8")

    def is_usual(self, source: str, mt: str) -> bool:
        """Whether a segment has no more unknown words than the training segments had."""
        return self._unknown_share(*translated_words(source, mt)) <= self.max_unknown_share

    def can_build(self, word: str, given: Iterable[str]) -> bool:
        """Whether `word` is a form or a compound of known target words, or of those `given` beside them."""
        given_stems = self._stems_of(given)
        ends = {0}  # Where a part of the word can end.
        for start in range(len(word)):
            if start in ends:
                for end in range(start + MIN_STEM, len(word) + 1):
                    if word[start:end] in self._stems or word[start:end] in given_stems:
                        ends.update(end + len(each) for each in self._endings if word.startswith(each, end))
        return len(word) in ends

    def _unknown_share(self, source_words: Sequence[str], mt_words: Sequence[str]) -> float:
        unknown = sum(word not in self.source for word in source_words)
        unknown += sum(word not in self.target for word in mt_words)
        return unknown / max(1, len(source_words) + len(mt_words))

    @cached_property
    def _endings(self) -> list[str]:
        """Those that the language adds to words, and the empty one."""
        counts = Counter(
            word[-size:]
            for word in self.target
            for size in range(1, MAX_ENDING + 1)
            if len(word) - size >= MIN_STEM and word[:-size] in self.target
        )
        return ["", *(ending for ending, count in counts.items() if count >= MIN_ENDING_WORDS)]

    @cached_property
    def _stems(self) -> Container[str]:
        return self._stems_of(self.target)

    def _stems_of(self, words: Iterable[str]) -> set[str]:
        endings = set(self._endings)
        return {
            word[: len(word) - size]
            for word in words
            for size in range(MAX_ENDING + 1)
            if word[len(word) - size :] in endings
        }


def _repeated(counts: Counter[str]) -> frozenset[str]:
    return frozenset(word for word, count in counts.items() if count > 1)
