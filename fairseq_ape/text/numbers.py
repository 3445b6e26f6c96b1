"""Numbers by their values, in any local format and any script of digits."""

import unicodedata
from dataclasses import dataclass
from functools import lru_cache

import regex

from fairseq_ape.text.findings import Span

_SIGN = r"(?<![^\s(\[=:<>≤≥«“„\"'])(?<!\d\s)[-−–]"  # Not the dash of a range or of a compound.
_GROUPED = r"\d{1,3}(?:[ \u00a0\u202f\u2009'’]\d{3}(?!\d))+"
_NUMBER = regex.compile(rf"(?P<sign>{_SIGN})?(?:{_GROUPED}|\d+)(?:[.,٫٬]\d+)*")
_DIGITS = regex.compile(r"\d+")
_SEPARATOR = regex.compile(r"(?<=\d)\D(?=\d)")
_DECIMAL_MARKS = ".,٫"


@dataclass(frozen=True, slots=True)
class Number:
    """`values` are its readings in one spelling: 1,500 is "1500" or "1.5". `parts` are its runs of digits."""

    span: Span
    values: frozenset[str]
    parts: tuple[str, ...]


def find_numbers(text: str) -> list[Number]:
    """Every number written in digits, also inside a word. Blank out placeholders such as %1 first."""
    if not _DIGITS.search(text):
        return []
    return [Number(found.span(), *_read(found[0])) for found in _NUMBER.finditer(text)]


def unmatched_numbers(source: str, text: str) -> tuple[list[Number], list[Number]]:
    """The numbers of the source that the text lacks, and those of the text that the source lacks."""
    lost, invented = [], find_numbers(text)
    for number in find_numbers(source):
        twin = next((other for other in invented if other.values & number.values), None)
        if twin:
            invented.remove(twin)
        else:
            lost.append(number)
    lost, invented = _without_split(lost, invented)
    invented, lost = _without_split(invented, lost)
    return lost, invented


def ascii_digits(text: str) -> str:
    """The text with the digits of any script as 0 to 9."""
    return text if text.isascii() else in_digits_of("0", text)


def in_digits_of(example: str, text: str) -> str:
    """The text with its digits in the script of the example's first digit."""
    if not (found := _DIGITS.search(example)):
        return text
    zero = ord(found[0][0]) - unicodedata.decimal(found[0][0])
    return "".join(chr(zero + unicodedata.decimal(char)) if char.isdecimal() else char for char in text)


@lru_cache(maxsize=4096)
def _read(number: str) -> tuple[frozenset[str], tuple[str, ...]]:
    sign = "" if number[0].isdecimal() else "-"
    runs = _DIGITS.findall(ascii_digits(number))
    marks = _SEPARATOR.findall(number)
    values = set()
    if _is_grouped(runs, marks):
        values.add(_plain("".join(runs)))
    if marks and marks[-1] in _DECIMAL_MARKS and marks[-1] not in marks[:-1]:
        if _is_grouped(runs[:-1], marks[:-1]):
            values.add(f"{_plain(''.join(runs[:-1]))}.{runs[-1]}".rstrip("0").rstrip("."))
    values = values or {".".join(map(_plain, runs))}  # A version, a date or a list.
    return frozenset(sign + value for value in values), tuple(map(_plain, runs))


def _is_grouped(runs: list[str], marks: list[str]) -> bool:
    """Whether runs of digits make one whole number, in groups of three or in India's groups of two."""
    if len(runs) == 1:
        return True
    first, *middle, last = runs
    has_groups = len(first) <= 3 and len(last) == 3 and all(len(run) in (2, 3) for run in middle)
    return has_groups and len(set(marks)) == 1 and first != "0"


def _plain(digits: str) -> str:
    return digits.lstrip("0") or "0"


def _without_split(wholes: list[Number], pieces: list[Number]) -> tuple[list[Number], list[Number]]:
    """Drop each number that the other side has in pieces, as 10.30 is in 10:30, and drop those pieces."""
    left = []
    for whole in wholes:
        rest = list(pieces)
        for part in whole.parts:
            piece = next((other for other in rest if part in other.values), None)
            if not piece:
                left.append(whole)
                break
            rest.remove(piece)
        else:
            if len(whole.parts) == 1:  # They differ in their signs.
                left.append(whole)
            else:
                pieces = rest
    return left, pieces
