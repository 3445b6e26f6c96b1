"""Numbers by their values, in any local format and any script of digits."""

import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import regex

from fairseq_ape.text.findings import Span
from fairseq_ape.text.languages import shortest_code, subtags

if TYPE_CHECKING:
    from babel import Locale

SIGN = r"(?<![^\s(\[=:<>≤≥«“„\"'])(?<!\d\s)[-−–]"  # Not the dash of a range or of a compound.
SPACED_NUMBER = r"\d{1,3}(?:[ \u00a0\u202f\u2009'’]\d{3}(?!\d)){1,6}"  # 10 000
_NUMBER = regex.compile(rf"(?P<sign>{SIGN})?(?:{SPACED_NUMBER}|\d+)(?:[.,٫٬]\d+)*")
_DIGITS = regex.compile(r"\d+")
_SEPARATOR = regex.compile(r"(?<=\d)\D(?=\d)")
_GROUP = regex.compile(r"\d[.,]\d{3}(?!\d)")
_DECIMAL_MARKS = ".,٫"
_OTHER_MARK = {".": ",", ",": "."}
_SPELT_OUT = (*range(21), *range(30, 101, 10), 1000)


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


def is_number(word: str) -> bool:
    return bool(_NUMBER.fullmatch(word))


def in_format_of(number: str, old_source: str, old_target: str) -> str:
    """Write a number as a translator wrote another: if 1,500.50 became 1.500,50, 2,750 becomes 2.750."""
    before, after = _SEPARATOR.findall(old_source), _SEPARATOR.findall(old_target)
    if len(before) == len(after):
        marks = dict(zip(before, after, strict=True))
    else:  # The groups were run together, or made.
        marks = {before[0]: ""} if len(before) > len(after) else {}
    for mark, other in _OTHER_MARK.items():
        if marks.get(mark, mark) not in (mark, ""):  # The decimal mark and the group mark trade places.
            marks.setdefault(other, mark)
    return in_digits_of(old_target, _with_marks(number, marks))


def localize(number: str, langs: tuple[str, str]) -> str:
    """A number such as 2,750 with the target language's marks, since its readers would misread it."""
    if not (is_number(number) and _GROUP.search(number)):
        return number
    source, target = map(_local_marks, langs)
    if not (source and target):
        return number
    return _with_marks(number, dict(zip(source, target, strict=True)))


@cache
def number_words(lang: str) -> dict[str, str]:
    """The values of a language's words for small and round numbers, in all their forms, from CLDR."""
    from unicode_rbnf import RbnfEngine

    language = shortest_code(subtags(lang)[0])
    if language not in RbnfEngine.get_supported_languages():
        return {}
    engine = RbnfEngine.for_language(language)
    rules = [name for name in engine.rulesets if name.startswith(("spellout-cardinal", "spellout-ordinal"))]
    return {
        word.lower().replace("\u00ad", ""): str(value)
        for value in _SPELT_OUT
        for word in engine.format_number(value, ruleset_names=rules).text_by_ruleset.values()
    }


@cache
def month_numbers(lang: str) -> dict[str, str]:
    """The number of each month's name, long and short."""
    locale = _locale(lang)
    forms = [locale.months["format"][width] for width in ("wide", "abbreviated")] if locale else []
    return {name.lower().rstrip("."): str(number) for names in forms for number, name in names.items()}


def _local_marks(lang: str) -> tuple[str, str] | None:
    """A language's decimal mark and group mark."""
    from babel.numbers import get_decimal_symbol, get_group_symbol

    locale = _locale(lang)
    return (get_decimal_symbol(locale), get_group_symbol(locale)) if locale else None


@cache
def _locale(lang: str) -> Locale | None:
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse("_".join(subtags(lang)))
    except UnknownLocaleError, ValueError:
        return None


def _with_marks(number: str, marks: dict[str, str]) -> str:
    """Replace the marks between the digits of an amount. Those of a version or a date stay."""
    if not _amounts(_DIGITS.findall(ascii_digits(number)), _SEPARATOR.findall(number)):
        return number
    return _SEPARATOR.sub(lambda found: marks.get(found[0], found[0]), number)


@lru_cache(maxsize=4096)
def _read(number: str) -> tuple[frozenset[str], tuple[str, ...]]:
    sign = "" if number[0].isdecimal() else "-"
    runs = _DIGITS.findall(ascii_digits(number))
    as_version = ".".join(map(_plain, runs))  # Or as a date.
    values = _amounts(runs, _SEPARATOR.findall(number)) or {as_version}
    return frozenset(sign + value for value in values), tuple(map(_plain, runs))


def _amounts(runs: list[str], marks: list[str]) -> set[str]:
    """The readings of some runs of digits as a whole number, and as one with a fraction."""
    values = {_plain("".join(runs))} if _is_grouped(runs, marks) else set()
    has_fraction = marks and marks[-1] in _DECIMAL_MARKS and marks[-1] not in marks[:-1]
    if has_fraction and _is_grouped(runs[:-1], marks[:-1]):
        values.add(f"{_plain(''.join(runs[:-1]))}.{runs[-1]}".rstrip("0").rstrip("."))
    return values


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
