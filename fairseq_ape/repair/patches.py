"""Candidate patches for one match: a span of its target, and words to put there."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fairseq_ape.memory.index.phrase_table import SHAPES, Phrase, Window
from fairseq_ape.memory.index.tokens import carry_over, is_literal, is_prose, spelling
from fairseq_ape.repair.mismatches import Neighbour
from fairseq_ape.repair.query import MAX_GAPS, Query, Words, windows
from fairseq_ape.text.diff import Gap

# What speaks for a patch. Each is the greatest value that any proposal of it gave, but `votes` is a sum.
CLAIMS = (
    "votes",
    "chance",
    "chance_in_context",
    "loose_chance",
    "count",
    "same_case",
    "left_context",
    "right_context",
    "window",
    "composed",
    "reordered",
    "engine",
    "engine_in_context",
    "engine_located",
    "copied",
    "carried",
    "aligned_span",
    "whole_span",
)
_AT = {name: column for column, name in enumerate(CLAIMS)}
MAX_FILL = 24
MIN_SETTLED_CHANCE = 0.3  # The chance at which the stored words count as a translation of the new ones too.
Claims = list[tuple[int, float]]


@dataclass(slots=True)
class Proposal:
    """Put `words` in place of the target's `start:end`, to mend the gaps `first` to `last`."""

    start: int
    end: int
    words: Words
    first: int
    last: int
    origin: str


class Fills:
    """For each window of one query, the words that may translate it, and where they come from."""

    def __init__(self, query: Query, phrases: dict[Window, list[Phrase]]) -> None:
        self._query, self._phrases = query, phrases
        self._known: dict[tuple[int, int, bool], list[tuple[Words, str, Claims]]] = {}
        self._best: dict[Window, tuple[float, Words]] = {}

    def of(self, start: int, end: int, in_context: bool) -> list[tuple[Words, str, Claims]]:
        if (start, end, in_context) not in self._known:
            self._known[start, end, in_context] = list(self._find(start, end, in_context))
        return self._known[start, end, in_context]

    def _find(self, start: int, end: int, in_context: bool) -> Iterator[tuple[Words, str, Claims]]:
        words = tuple(self._query.words[start:end])
        if not words:
            yield (), "deletion", []
            return
        if not in_context and (len(words) <= 2 or not any(map(is_prose, words))):
            yield words, "carried", _claims(copied=1)
        for phrase in self._phrases.get((start, end), ()):
            if not (in_context and phrase.loose):
                kind = "loose_chance" if phrase.loose else "chance_in_context" if in_context else "chance"
                claims = _claims(count=phrase.count, same_case=phrase.same_case / phrase.count)
                yield (
                    phrase.words,
                    "memory" if phrase.words else "deletion",
                    [(_AT[kind], phrase.chance), *claims],
                )
        for rank, translation in enumerate(self._query.translations.get(words, ())):
            yield (
                translation,
                "engine",
                [(_AT["engine_in_context" if in_context else "engine"], 1 / (1 + rank))],
            )
        if not in_context and 1 < len(words) <= MAX_FILL:
            chance, composed = self._compose(start, end)
            yield composed, "memory", _claims(composed=chance ** (1 / len(words)))
            for cut in range(start + 1, end) if len(words) <= 4 else ():
                yield from self._swaps(start, cut, end)

    def _swaps(self, start: int, cut: int, end: int) -> Iterator[tuple[Words, str, Claims]]:
        """Two phrases in the other order, alone or joined by the word that often leads the second."""
        (left_chance, left), (right_chance, right) = self._compose(start, cut), self._compose(cut, end)
        yield right + left, "memory", _claims(reordered=left_chance * right_chance)
        if joined := next((phrase for phrase in self._phrases.get((start, cut), ()) if phrase.loose), None):
            yield right + joined.words, "memory", _claims(reordered=joined.chance * right_chance)

    def _compose(self, start: int, end: int) -> tuple[float, Words]:
        """The likeliest translation phrase by phrase, left to right. An unknown word stays as it is."""
        if start == end:
            return 1.0, ()
        if (start, end) not in self._best:
            word = (self._query.words[start],)
            options = [(0.05, self._query.translations.get(word, [word])[0], start + 1)]
            for cut in range(start + 1, end + 1):
                for phrase in self._phrases.get((start, cut), ())[:1]:
                    options.append((0.7 * phrase.chance, phrase.words, cut))
            rests = [self._compose(cut, end) for _, _, cut in options]
            self._best[start, end] = max(
                (chance * rest[0], words + rest[1])
                for (chance, words, _), rest in zip(options, rests, strict=True)
            )
        return self._best[start, end]


def propose(
    query: Query, match: Neighbour, fills: Fills, function_words: list[bool]
) -> tuple[list[Proposal], np.ndarray]:
    """Every distinct patch, and a row of its CLAIMS. One that changes nothing is kept too."""
    found: dict[tuple, list[float]] = {}
    proposals = []
    target = match.target

    def offer(start: int, end: int, words: Words, first: int, last: int, origin: str, claims: Claims) -> None:
        key = *trim(target, start, end, words), first, last
        if (values := found.get(key)) is None:
            values = found[key] = [0.0] * len(CLAIMS)
            proposals.append(Proposal(*key, origin))
        values[0] += 1
        for column, value in claims:
            if value > values[column]:
                values[column] = value

    offer(0, 0, (), 0, 0, "deletion", [])
    for number, gap in enumerate(match.gaps[:MAX_GAPS]):
        for position, word in carried(query, match, gap):
            offer(position, position + 1, (word,), number, number, "carried", _claims(carried=1))
    for first, last, left, right, window in windows(match):
        in_context = left + right > 0
        options = fills.of(window.new_start, window.new_end, in_context)
        if not options:
            continue
        context = _claims(left_context=left, right_context=right, window=window.new_size)
        spans = _spans(match, window, function_words, varied=not in_context and first == last)
        for start, end, placement in spans:
            for words, origin, claims in options:
                offer(start, end, words, first, last, origin, claims + context + placement)
            if not in_context and first == last and window.new_size and start < end:
                offer(start, end, (), first, last, "deletion", placement)
        for old in query.translations.get(tuple(match.source[window.old_start : window.old_end]), ()):
            for start in occurrences(old, target)[:2]:  # The paper's way to find the span.
                for words, origin, claims in options:
                    located = claims + context + _claims(engine_located=len(old))
                    offer(start, start + len(old), words, first, last, origin, located)
    for number, gap in enumerate(match.gaps[:MAX_GAPS]):
        idle = found.get((0, 0, (), number, number))
        if (
            idle
            and gap.old_size
            and gap.new_size
            and max(idle[_AT["chance"]], idle[_AT["engine"]]) >= MIN_SETTLED_CHANCE
        ):
            proposals[list(found).index((0, 0, (), number, number))].origin = "settled"
    return proposals, np.array(list(found.values()), np.float32)


def trim(target: list[str], start: int, end: int, words: Words) -> tuple[int, int, Words]:
    """Cut a replacement down to the words that it changes."""
    low, high = 0, len(words)
    while start < end and low < high and target[start] == words[low]:
        start, low = start + 1, low + 1
    while start < end and low < high and target[end - 1] == words[high - 1]:
        end, high = end - 1, high - 1
    return (0, 0, ()) if start == end and low == high else (start, end, words[low:high])


def carried(query: Query, match: Neighbour, gap: Gap) -> Iterator[tuple[int, str]]:
    """Where one word replaces another that the translator carried over: its position, and the new form."""
    if gap.old_size == gap.new_size == 1:
        old, new = match.source[gap.old_start], query.words[gap.new_start]
        linked = match.links[gap.old_start]
        for form in (
            str,
            spelling,
        ):  # Where the counts agree, the nth copy in the source is the nth in the target.
            sources, targets = (
                [at for at, word in enumerate(side) if form(word) == form(old)]
                for side in (match.source, match.target)
            )
            if len(sources) == len(targets):
                linked = [at for at in linked if at in targets] or [targets[sources.index(gap.old_start)]]
                break
        for position in linked:
            word = match.target[position]
            if (word == old or is_literal(word)) and (result := carry_over(old, word, new)):
                yield position, result


def occurrences(phrase: Words, words: list[str]) -> list[int]:
    """Where a phrase stands, whatever its case."""
    wanted, lower = [word.lower() for word in phrase], [word.lower() for word in words]
    return [start for start in range(len(words)) if wanted and lower[start : start + len(wanted)] == wanted]


def _spans(
    match: Neighbour, window: Gap, function_words: list[bool], varied: bool
) -> list[tuple[int, int, Claims]]:
    """Where in the target a window's translation stands, or may go."""
    positions = match.project(window.old_start, window.old_end)
    runs: list[list[int]] = []
    for position in positions:
        between = range(runs[-1][1], position) if runs else ()
        if runs and all(function_words[j] or not (match.kept[j] or match.stale[j]) for j in between):
            runs[-1][1] = position + 1
        else:
            runs.append([position, position + 1])
    whole = [(start, end, _claims(aligned_span=1, whole_span=len(runs) == 1)) for start, end in runs[:3]]
    if not varied:
        return whole if len(runs) == 1 else []

    points = set()
    for side in (range(window.old_start - 1, -1, -1), range(window.old_end, len(match.source))):
        if neighbour := next((match.links[i] for i in side if match.links[i]), None):
            points |= {min(neighbour), max(neighbour) + 1}
    points |= {0} if window.old_start == 0 else set()
    points |= {len(match.target)} if window.old_end == len(match.source) else set()
    points -= {edge for run in runs for edge in run}
    spans = whole + [(point, point, []) for point in sorted(points)]

    def is_free(j: int) -> bool:
        return 0 <= j < len(match.target) and (function_words[j] or not match.kept[j])

    return spans + [
        (start - left, end + right, [])
        for start, end, _ in (whole or spans)
        for left, right in SHAPES[1:]
        if all(map(is_free, (*range(start - left, start), *range(end, end + right))))
    ]


def _claims(**values: float) -> Claims:
    return [(_AT[name], value) for name, value in values.items()]
