"""Raw text as words. Each tag, placeholder, span of code and outer punctuation mark is a word of its own."""

from functools import lru_cache

import regex

from fairseq_ape.text.numbers import SIGN, SPACED_NUMBER, ascii_digits, in_digits_of, in_format_of, is_number
from fairseq_ape.text.scripts import SPACED_WORD, UNSPACED
from fairseq_ape.text.syntax_rules import LITERAL, RULES, TAG

MAX_WORDS = 1000
# No word starts with a space.
NUMBER_CLASS = " number"
MARKUP_CLASS = " markup"

_WORD = regex.compile(
    "|".join(
        (
            r"[A-Za-z]+(?= |$)",  # The common case first, for speed.
            LITERAL,
            rf"(?:{SIGN})?{SPACED_NUMBER}(?:[.,]\d+)?\b",
            rf"(?:{SIGN}(?=\d)|[~&])?{SPACED_WORD}(?:(?:[-./'’~&]|(?<=\d)[,:٫٬](?=\d)){SPACED_WORD})*",
            UNSPACED.pattern,
            r"\S",
        )
    )
)
_FINE_WORD = regex.compile(
    "|".join(
        (
            r"[A-Za-z]+(?= |$)",
            *(rule.pattern for rule in RULES if rule.kind not in ("code", "link")),
            r"(?:[a-z]\.){1,4}(?= \S)",  # "e.g.", and the "a." of a list.
            r"(?<= )'s(?= |$)",  # A clitic that is already split off.
            rf"[~&]?{SPACED_WORD}(?:(?:[-./'’~&]|(?<=\d)[,:](?=\d)){SPACED_WORD})*",
            UNSPACED.pattern,
            r"\S",
        )
    )
)
_PIECE = regex.compile(r"\d+|[^\W\d_]+|.", regex.DOTALL)
_MARKUP = regex.compile(LITERAL)
_QUOTE_OR_TAG = regex.compile(rf"[\p{{Pi}}\p{{Pf}}\"'`„‚´]|%[<>]|{TAG}")
_ACCESS_KEYS = str.maketrans("", "", "_~&")


def tokenize(text: str) -> list[str]:
    return _WORD.findall(text)


def fine_words(text: str) -> list[str]:
    """Words that cut code and spaced numbers apart, as an index of format 1 and the paper's evaluation do."""
    return _FINE_WORD.findall(text)


def locate(text: str) -> list[tuple[int, int]]:
    """Where each word of `tokenize` starts and ends."""
    return [found.span() for found in _WORD.finditer(text)]


@lru_cache(maxsize=100_000)
def fold(word: str) -> str:
    """The form that phrases and n-grams are counted in: no case, no access key, all numbers alike."""
    if not word.isalpha() and _MARKUP.fullmatch(word):
        return MARKUP_CLASS
    if any(map(str.isdigit, word)):
        return NUMBER_CLASS
    return word.lower().translate(_ACCESS_KEYS) or word


def stem(word: str) -> str:
    """The form that words are aligned in. Cutting them short pools their inflections."""
    return fold(word) if is_literal(word) else fold(word)[:5]


def ending(word: str) -> str:
    """The form that agreement is judged in: a short word whole, and the last letters of a longer one."""
    form = fold(word)
    return form if len(form) <= 3 or is_literal(word) else f"-{form[-2:]}"


@lru_cache(maxsize=100_000)
def spelling(word: str) -> str:
    """The form that survives being carried over: no case, and of 2,5 or 2006/12/EC only the digits."""
    return ascii_digits("".join(filter(str.isdigit, word))) if fold(word) == NUMBER_CLASS else word.lower()


def letters(word: str) -> str:
    return "".join(filter(str.isalpha, word)).lower()


def is_literal(word: str) -> bool:
    """Whether a word is a number, code, tag or placeholder, which translators carry over."""
    return fold(word)[0] == " "


def is_code(word: str) -> bool:
    """Whether a word is a literal, or is spelt like no word of prose: HTTP, getName, read_only, a.out."""
    return is_literal(word) or word[1:] != word[1:].lower() or any(mark in word[1:-1] for mark in "_.")


def has_access_key(word: str) -> bool:
    """Whether a word marks a menu's shortcut, as in _Open, O&pen and ~Open."""
    return is_prose(word) and len(word) - len(fold(word)) == 1


@lru_cache(maxsize=10_000)
def is_quote_or_tag(word: str) -> bool:
    return bool(_QUOTE_OR_TAG.fullmatch(word))


def is_prose(word: str) -> bool:
    return fold(word)[0].isalpha()


def carry_over(old_source: str, old_target: str, new_source: str) -> str | None:
    """Do to a new word what the translator did to the old: 2006/12/EC is to 2006/12/CE as 2008/9/EC is to?"""
    if old_source == old_target:
        return new_source
    if old_source == new_source:
        return old_target
    are_numbers = all(map(is_number, (old_source, old_target, new_source)))
    if are_numbers and spelling(old_source) == spelling(old_target):
        return in_format_of(new_source, old_source, old_target)
    old, new, target = map(_PIECE.findall, (old_source, new_source, ascii_digits(old_target)))
    if len(old) != len(new) or MARKUP_CLASS in (fold(old_source), fold(new_source)):
        return None
    unused = list(zip(old, new, strict=True))
    for position, piece in enumerate(target):
        if pair := next((pair for pair in unused if pair[0] == piece), None):
            unused.remove(pair)
            target[position] = pair[1]
    if any(before != after for before, after in unused):
        return None
    return in_digits_of(old_target, "".join(target))


def with_initial(word: str, upper: bool) -> str:
    """The word with its first letter in upper or lower case."""
    at = next((position for position, letter in enumerate(word) if letter.isalpha()), 0)
    letter = word[at : at + 1]
    return word[:at] + (letter.upper() if upper else letter.lower()) + word[at + 1 :]


def without_access_key(word: str) -> str:
    return word.translate(_ACCESS_KEYS) if has_access_key(word) else word


def is_capitalised(word: str) -> bool:
    return word != with_initial(word, upper=False)
