"""Which quotes and brackets of a text pair up."""

import re
from collections import defaultdict
from typing import NamedTuple

from fairseq_ape.text.findings import Span

_OPENERS = dict(zip(")]）」』】》", "([（「『【《", strict=True))
_DOUBLE_QUOTES = '"“”„«»'  # Languages disagree on which of them open.
_SINGLE_QUOTES = "'‘’‚`‹›"
_MARK = re.compile(
    rf"[{re.escape(''.join([*_OPENERS, *_OPENERS.values()]))}{_DOUBLE_QUOTES}]"
    rf"|(?<!\w)[{_SINGLE_QUOTES}]|[{_SINGLE_QUOTES}](?!\w)"  # Not the apostrophe inside a word.
)


class Brackets(NamedTuple):
    """Each pair is the span from its opening mark to its closing one. `lone` marks have no partner."""

    pairs: list[Span]
    lone: list[int]


def is_quote(character: str) -> bool:
    return character in _DOUBLE_QUOTES or character in _SINGLE_QUOTES


def pair_brackets(text: str) -> Brackets:
    """Pair the quotes and brackets of a text whose protected spans are blanked out."""
    pairs: list[Span] = []
    lone: list[int] = []
    unclosed: dict[str, list[int]] = defaultdict(list)
    for found in _MARK.finditer(text):
        mark, position = found[0], found.start()
        waiting = unclosed[family(mark)]
        if waiting and (mark in _OPENERS or is_quote(mark)):
            pairs.append((waiting.pop(), position + 1))
        elif mark in _OPENERS:
            lone.append(position)
        elif not _ends_word(text, position):
            waiting.append(position)
    lone += (position for waiting in unclosed.values() for position in waiting)
    return Brackets(sorted(pairs), sorted(lone))


def family(mark: str) -> str:
    """What the marks that can pair with each other share."""
    if is_quote(mark):
        return '"' if mark in _DOUBLE_QUOTES else "'"
    opener = _OPENERS.get(mark, mark)
    return "(" if opener == "（" else opener


def _ends_word(text: str, position: int) -> bool:
    """Whether a mark that closes nothing is an apostrophe, as in "the users' files"."""
    return text[position] in "'’" and text[position - 1 : position].isalpha()
