"""Put a source's pairs of tags and quotes around the translation of the words that they wrap.

Repair changes words one place at a time, so it cannot keep the two halves of a new pair together. The source
is repaired without its pairs instead, and the memory's word alignment says where each one goes.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import is_literal, locate, spelling, stem
from fairseq_ape.pipeline.result import Translation
from fairseq_ape.pipeline.rewriting import rewrite, with_repair
from fairseq_ape.text.brackets import is_quote, pair_brackets
from fairseq_ape.text.findings import Span
from fairseq_ape.text.scanner import blank, pair_up, scan
from fairseq_ape.text.scripts import UNSPACED
from fairseq_ape.text.syntax import syntax_findings

MAX_PAIRS = 20
MAX_SCORE = 99.0
OUTSIDE_WEIGHT = 0.5  # What a word loses by a link out of a pair. Articles have many false ones.
EDGE_COST = 0.02  # What a word must gain to be taken into a pair.
DIAGONAL_TENSION = 4.0  # How strongly a word prefers a partner at the same place in its sentence.
GUESSED_LINK = 0.01  # The strength of a link to a source word that nothing in the translation explains.
UNLINKED = 0.03  # The strength with which a target word belongs to no source word.

Repairing = Callable[[Sequence[str]], dict[str, Translation]]


class Pair(NamedTuple):
    """`start` and `end` enclose what the pair wraps, in the text without any pair."""

    opener: str
    closer: str
    start: int
    end: int


@dataclass(frozen=True)
class Unwrapped:
    """A source without its pairs. Those are listed in the order in which they open."""

    text: str
    pairs: list[Pair]

    @classmethod
    def of(cls, source: str) -> Unwrapped:
        halves = _halves(source)
        if len(halves) > MAX_PAIRS:
            return cls(source, [])
        marks = sorted(mark for both in halves for mark in both)

        def shifted(position: int) -> int:
            return position - sum(end - start for start, end in marks if end <= position)

        text = source
        for start, end in reversed(marks):
            text = text[:start] + text[end:]
        pairs = [
            Pair(source[slice(*opener)], source[slice(*closer)], shifted(opener[1]), shifted(closer[0]))
            for opener, closer in halves
        ]
        return cls(text, pairs)

    def wrap(self, statistics: Statistics, translation: str) -> str | None:
        """A translation of the text with the pairs in place, or None if nothing in it belongs inside one."""
        source_spans, target_spans = locate(self.text), locate(translation)
        if not (source_spans and target_spans):
            return None
        links = _link_probabilities(
            statistics,
            [self.text[start:end] for start, end in source_spans],
            [translation[start:end] for start, end in target_spans],
        )
        insertions = []
        for order, pair in enumerate(self.pairs):
            is_inside = np.array([pair.start <= start and end <= pair.end for start, end in source_spans])
            gains = links @ np.where(is_inside, 1, -OUTSIDE_WEIGHT) - EDGE_COST
            run = (0, len(target_spans) - 1) if is_inside.all() else _best_run(gains)
            if run is None:
                return None
            # At one place, closers go before openers, and an outer pair goes around an inner one.
            insertions.append((target_spans[run[0]][0], 1, order, pair.opener))
            insertions.append((target_spans[run[1]][1], 0, -order, pair.closer))
        for position, _, _, mark in sorted(insertions, reverse=True):
            translation = translation[:position] + mark + translation[position:]
        return translation


def repair_with_pairs(
    repair: Repairing, statistics: Statistics, sources: Sequence[str]
) -> dict[str, Translation]:
    """The drafts of `repair`. The source of a doubtful one is also tried without its pairs."""
    drafts = repair(sources)
    doubtful = (source for source in sources if _is_doubtful(drafts.get(source)))
    unwrapped = {source: bare for source in doubtful if (bare := Unwrapped.of(source)).pairs}
    bare_drafts = repair([bare.text for bare in unwrapped.values()]) if unwrapped else {}
    for source, bare in unwrapped.items():
        bare_draft = bare_drafts.get(bare.text)
        if bare_draft and (text := bare.wrap(statistics, bare_draft.text)):
            wrapped = _as_draft_of(source, text, bare_draft)
            if source not in drafts or _is_better(wrapped, drafts[source]):
                drafts[source] = wrapped
    return drafts


def _is_doubtful(draft: Translation | None) -> bool:
    return draft is None or bool(draft.failures) or _has_unplaced_pairs(draft)


def _is_better(wrapped: Translation, draft: Translation) -> bool:
    if wrapped.failures == draft.failures:
        return _has_unplaced_pairs(draft)
    return len(wrapped.failures) < len(draft.failures)


def _has_unplaced_pairs(draft: Translation) -> bool:
    """Whether a repair has tags that no translator placed, or lacks quotes that are new in its source."""
    source = draft.source
    stored = draft.match.source if draft.match else ""
    spans = scan(source)
    elements = (source[spans[first].start : spans[last].end] for first, last in pair_up(spans).items())
    if any(element not in stored for element in elements):
        return True
    return len(_halves(source)) > max(len(_halves(stored)), len(_halves(draft.text)))


def _as_draft_of(source: str, text: str, bare_draft: Translation) -> Translation:
    """A match that differs in its tags is not exact. As in CAT tools, that costs it one point."""
    draft = rewrite(bare_draft, source, text)
    assert draft.match and draft.repair
    confidence = min(draft.repair.confidence, MAX_SCORE / 100)
    match = replace(draft.match, score=min(draft.match.score, MAX_SCORE))
    others = (warning for warning in draft.warnings if warning.kind != "syntax")
    warnings = (*syntax_findings(source, text), *others)
    repair = replace(draft.repair, confidence=confidence)
    return with_repair(replace(draft, match=match, confidence=confidence, warnings=warnings), repair)


def _halves(source: str) -> list[tuple[Span, Span]]:
    """Where each pair opens and closes. One that starts or ends inside a word is left out."""
    spans = scan(source)
    tags = ((spans[first], spans[last]) for first, last in pair_up(spans).items())
    halves = [((opener.start, opener.end), (closer.start, closer.end)) for opener, closer in tags]
    brackets = pair_brackets(blank(source, spans, "\0")).pairs
    halves += [((start, start + 1), (end - 1, end)) for start, end in brackets if is_quote(source[start])]
    return sorted(
        (opener, closer)
        for opener, closer in halves
        if not _splits_word(source, opener) and not _splits_word(source, closer)
    )


def _splits_word(text: str, mark: Span) -> bool:
    start, end = mark
    around = text[max(start - 1, 0) : start] + text[end : end + 1]
    return len(around) == 2 and around.isalnum() and not UNSPACED.search(around)


def _link_probabilities(statistics: Statistics, source: list[str], target: list[str]) -> np.ndarray:
    """For each target word, the probability that it translates each source word. A row adds up to under 1."""
    counts, source_totals, target_totals = statistics.link_counts([*map(stem, source)], [*map(stem, target)])
    strengths = counts / np.sqrt(np.maximum(np.outer(target_totals, source_totals), 1))
    strengths[:, [is_literal(word) for word in source]] = 0  # The lexicon pools all numbers, and all tags.
    strengths[np.equal.outer([*map(spelling, target)], [*map(spelling, source)])] = 1
    strengths += GUESSED_LINK * (1 - strengths.max(axis=0))

    strengths *= (strengths / strengths.max(axis=0)) ** 2  # A source word's best partner counts most.

    source_places, target_places = ((np.arange(len(words)) + 0.5) / len(words) for words in (source, target))
    strengths *= np.exp(-DIAGONAL_TENSION * np.abs(np.subtract.outer(target_places, source_places)))
    return strengths / (strengths.sum(axis=1, keepdims=True) + UNLINKED)


def _best_run(gains: np.ndarray) -> tuple[int, int] | None:
    """The first and the last of the neighbouring words whose gains add up to most, if that is above zero."""
    totals = np.concatenate([[0], np.cumsum(gains)])
    best_sums = totals - np.minimum.accumulate(totals)
    end = int(best_sums.argmax())
    return (int(totals[:end].argmin()), end - 1) if end else None
