"""The sentences of a segment. Models correct them better, and sooner, one at a time."""

import math

import regex

MAX_CHARACTERS = 20_000  # A longer segment is not searched.
DRIFT = 4.0  # A sentence of n characters may be this many times √n off its share of the segment.
MAX_LOSS = 40  # Characters by which an edit may shorten the MT.

# Longer abbreviations, and those in lower case, that often stand before a capital.
_ABBREVIATIONS = (
    "approx|bspw|bzw|ca|cf|eg|evtl|excl|ggf|ie|incl|inkl|resp|sog|usw|vgl|viz|vs|zzgl|aprox|ej|etc"
    "|Capt|Corp|Dept|Figs|Prof|Sept|Srta|Mlle"
)

# Cutting takes only sure boundaries. Counting takes any, to guard the segments that stay whole.
_END = regex.compile(r"[.!?…؟।](?=[^\w.!?…]*(?:$|(?<=\W)[\p{Lu}\p{Lo}]))|[。！？]")
_START = regex.compile(
    r"""(?=[\p{Ps}\p{Pi}"'¿¡]{0,3}[\p{Lu}\p{Lo}])
    (?<=(?:
        (?:(?<!\b(?:\w|\d+|\p{Lu}\p{Ll}{1,2}|\L<abbreviations>))\.  # Not after an initial, ordinal or title.
        |[!?…؟।])[\p{Pe}\p{Pi}\p{Pf}"']{0,3}[^\S\u00a0\u202f]
        |[。！？][\p{Pe}\p{Pf}]{0,3}
    )\s*)""",
    regex.VERBOSE,
    abbreviations=_ABBREVIATIONS.split("|"),
)
_MAY_HOLD_START = regex.compile(r"[.!?…؟।]\W{0,3}\s|[。！？]")


def sentence_starts(text: str) -> list[int]:
    """Where the second and each later sentence starts."""
    return [found.start() for found in _START.finditer(text)] if _MAY_HOLD_START.search(text) else []


def sentences(*sides: str) -> list[tuple[str, ...]]:
    """Cut a source and its translations alike, losing no character. If they disagree, they stay whole."""
    if max(map(len, sides)) <= MAX_CHARACTERS:
        source, *others = cut = list(map(_START.split, sides))
        if len(source) > 1 and all(_agree(source, other) for other in others):
            return list(zip(*cut, strict=True))
    return [sides]


def is_complete(source: str, mt: str, text: str) -> bool:
    """A model that has learnt from single sentences drops some of several, and scores the result highly."""
    wanted, had, has = (len(_END.findall(each)) for each in (source, mt, text))
    return has >= min(wanted, had) and len(text) >= len(mt) - MAX_LOSS


def _agree(first: list[str], second: list[str]) -> bool:
    """A false boundary and a missed one leave the counts equal, but not the lengths."""
    if len(first) != len(second):
        return False
    ratio = sum(map(len, second)) / sum(map(len, first))
    lengths = ((ratio * len(one), len(other)) for one, other in zip(first, second, strict=True))
    return all(abs(due - found) <= DRIFT * math.sqrt(max(due, found)) for due, found in lengths)
