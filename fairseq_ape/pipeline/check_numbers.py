"""Numbers that a translation has lost or made up, whatever their format, and also if they are spelt out."""

import re
from collections.abc import Sequence

from fairseq_ape.text.findings import Span
from fairseq_ape.text.numbers import Number, find_numbers, month_numbers, number_words, unmatched_numbers
from fairseq_ape.text.scripts import UNSPACED

MIN_SPELT_START = 5  # Letters of a number word that a longer word may start with, as "Drittanbieter" does.
UNSPOKEN = {"0", "1"}  # They may stand for "none", "a" or "once".

_WORD = re.compile(r"[^\W\d_]+")
_TWELVE_HOURS = re.compile(r"\d\s?[ap]\.?\s?m\b|o['’]clock", re.IGNORECASE)


def wrong_numbers(source: str, text: str, langs: Sequence[str | None]) -> tuple[list[Span], list[Span]]:
    """Where the source has a number that the text lacks, and where the text has one that the source lacks."""
    lost, invented = unmatched_numbers(source, text)
    if not (lost or invented):
        return [], []
    if _TWELVE_HOURS.search(source) or _TWELVE_HOURS.search(text):
        lost, invented = _without_hours(lost, invented), _without_hours(invented, lost)
    lost = [number for number in lost if not _is_spelt_out(number, text, langs[1])]
    invented = [number for number in invented if not _is_spelt_out(number, source, langs[0])]
    if not invented:  # A number that stands twice may be said once.
        lost = _without(lost, _values(text))
    elif not lost:
        invented = _without(invented, _values(source) | UNSPOKEN)
    return [number.span for number in lost], [number.span for number in invented]


def _is_spelt_out(number: Number, text: str, lang: str | None) -> bool:
    if lang is None:
        return False
    spellings = [word for word, value in number_words(lang).items() if value in number.values]
    spellings += [name for name, value in month_numbers(lang).items() if value in number.values]
    lower = text.lower()
    words = _WORD.findall(lower)
    starts = tuple(word[:MIN_SPELT_START] for word in spellings if len(word) >= MIN_SPELT_START)
    is_unspaced = any(UNSPACED.match(word) and word in lower for word in spellings)
    return is_unspaced or any(word in spellings or word.startswith(starts) for word in words)


def _without_hours(numbers: list[Number], others: list[Number]) -> list[Number]:
    """Drop the hours that the other side has on the other clock, and the minutes of a full hour."""
    hours = {
        str(int(other.parts[0]) + shift)
        for other in others
        if len(other.parts[0]) <= 2
        for shift in (-12, 0, 12)
    }
    return [number for number in numbers if not (len(number.parts) <= 2 and number.parts[0] in {*hours, "0"})]


def _without(numbers: list[Number], values: set[str]) -> list[Number]:
    return [number for number in numbers if not number.values & values]


def _values(text: str) -> set[str]:
    return {value for number in find_numbers(text) for value in number.values}
