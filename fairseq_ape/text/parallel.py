"""Noticing that two files of segments do not belong together line by line."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from fairseq_ape.errors import InputError

SHIFTS = (1, -1, 2, -2, 3, -3)

# Evidence is counted in nats, roughly: the log of how much likelier one pairing is than another.
LENGTH_VARIANCE = 3.4  # Of the difference in length, for each character (after Gale and Church 1993).
MAX_LENGTH_EVIDENCE = 3.0
ANCHOR_EVIDENCE = 3.0
MAX_LINE_EVIDENCE = 4.0  # A few odd lines prove nothing.
MIN_SHIFT_EVIDENCE = 16.0

# What tends to be spelt alike in any two languages: numbers, some marks, and how a name or loan word starts.
_ANCHOR = regex.compile(r"\d+|[%<{(:?!]|(?<!\p{L})\p{L}{4}")


@dataclass(frozen=True, slots=True)
class _Line:
    length: float
    anchors: frozenset[str]


def refuse_shifted(pairs: Sequence[tuple[str, str]], name: str = "") -> None:
    """Raise `InputError` if, for a stretch of lines, each source's translation stands on a nearby line.

    One lost or added line does that, and the files' lengths do not show it when another evens them out.
    """
    if not pairs:
        return
    sources, translations = zip(*pairs, strict=True)
    # Some languages need far fewer characters than others.
    length_ratio = (1 + sum(map(len, translations))) / (1 + sum(map(len, sources)))
    source_lines = _describe(sources, length_ratio)
    translation_lines = _describe(translations)
    own_fit = np.array(list(map(_fit, source_lines, translation_lines, strict=False)))
    stretches = []
    for shift in SHIFTS:
        first = max(0, -shift)
        shifted_fit = np.array(
            list(map(_fit, source_lines[first:], translation_lines[first + shift :], strict=False))
        )
        advantage = shifted_fit - own_fit[first : first + len(shifted_fit)]
        evidence, start = _best_stretch(advantage.clip(-MAX_LINE_EVIDENCE, MAX_LINE_EVIDENCE))
        stretches.append((evidence, first + start + 1, shift))
    evidence, line, shift = max(stretches)
    if evidence >= MIN_SHIFT_EVIDENCE + math.log(len(pairs)):  # Long files offer chance more stretches.
        place = f"{name}: " if name else ""
        raise InputError(
            f"{place}the lines are shifted from about line {line}: the translation of that line stands on "
            f"line {line + shift}. Look for a lost or an added line there"
        )


def _describe(texts: Sequence[str], scale: float = 1.0) -> list[_Line]:
    return [_Line(scale * len(text), frozenset(_ANCHOR.findall(text.lower()))) for text in texts]


def _fit(source: _Line, translation: _Line) -> float:
    """How much the two look like a text and its translation."""
    variance = LENGTH_VARIANCE * (1 + (source.length + translation.length) / 2)
    length_misfit = min(MAX_LENGTH_EVIDENCE, (source.length - translation.length) ** 2 / (2 * variance))
    return ANCHOR_EVIDENCE * len(source.anchors & translation.anchors) - length_misfit


def _best_stretch(values: np.ndarray) -> tuple[float, int]:
    """The highest sum of consecutive values, and where they start."""
    totals = np.cumsum([0, *values])
    end = (totals - np.minimum.accumulate(totals)).argmax()
    start = end - totals[end::-1].argmin()
    return float(totals[end] - totals[start]), int(start)
