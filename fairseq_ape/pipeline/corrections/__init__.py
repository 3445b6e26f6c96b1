"""Corrections that translators make to the MT again and again, made at once in new sentences."""

import threading

import numpy as np
from rapidfuzz.distance import Levenshtein

from fairseq_ape.pipeline.corrections.changes import Change, Words, changed, text_of, words_of
from fairseq_ape.pipeline.corrections.history import Evidence, History
from fairseq_ape.pipeline.corrections.logistic import OnlineLogistic
from fairseq_ape.text.diff import numbered

MAX_WORDS = 300  # In a segment that is learnt from or corrected.
MIN_LOG_ODDS = 0.2  # That a change helps.
MIN_SOURCES = 100  # Learnt from, before a change that was made only once can be trusted.
NEUTRAL_WEIGHT = 0.2  # A change that saves no edit counts as one that costs this many.

# Where the weights start. By these, a correction that was made twice and never left out is made again.
PRIOR = Evidence(
    bias=-2.2,
    share=0.7,
    repeated_share=2.5,
    age=-0.4,
    cues=0.5,
    old_length=1.6,
    new_length=-1.0,
    mean_kept=-0.5,
    least_kept=-1.2,
    added=1.2,
    freshness=0.8,
)
PRIOR_VARIANCE = 0.1


class Corrections:
    """The history proposes changes, and each post-edit shows which of them helped. Threads may share one."""

    def __init__(self) -> None:
        self._history = History()
        self._judge = OnlineLogistic(PRIOR, PRIOR_VARIANCE)
        self._sources: set[str] = set()
        self._lock = threading.Lock()

    def learn(self, source: str, mt: str, post_edit: str) -> None:
        old, new = words_of(mt), words_of(post_edit)
        if max(len(old), len(new)) > MAX_WORDS:
            return
        with self._lock:
            # A repeat is an exact match in real use, and would make each proposal look sure.
            if source not in self._sources and (proposals := self._history.propose(source, old)):
                needed = _edits(old, new)
                saved = np.array([needed - _edits(changed(old, [change]), new) for change in proposals])
                weights = np.maximum(abs(saved), NEUTRAL_WEIGHT)
                self._judge.update([*proposals.values()], saved > 0, weights)
            self._sources.add(source)
            self._history.add(source, old, new)

    def apply(self, source: str, mt: str) -> str:
        """The MT with each change that is likely to help. Of changes that touch, the likelier is made."""
        if not self._sources or len(words := words_of(mt)) > MAX_WORDS:
            return mt
        with self._lock:
            proposals = self._history.propose(source, words)
            ranked = [
                (self._judge.log_odds(evidence), change)
                for change, evidence in proposals.items()
                if evidence.repeated_share or len(self._sources) >= MIN_SOURCES
            ]
        chosen: list[Change] = []
        for log_odds, change in sorted(ranked, reverse=True):
            if log_odds > MIN_LOG_ODDS and not any(map(change.touches, chosen)):
                chosen.append(change)
        return mt.replace(mt.strip(), text_of(changed(words, chosen)), 1)


def _edits(words: Words, post_edit: Words) -> int:
    return Levenshtein.distance(*numbered(text_of(words).split(), text_of(post_edit).split()))
