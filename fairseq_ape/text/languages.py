"""Language codes as files spell them: `en`, `EN-GB`, `es_ES`, `sr@latin`."""

import re
from collections.abc import Sequence
from functools import lru_cache


@lru_cache(maxsize=1024)
def same_language(one: str, other: str) -> bool:
    """`es` is the same as `es_ES` and as `es-MX`, but those two differ."""
    (language, *details), (other_language, *other_details) = _subtags(one), _subtags(other)
    return language == other_language and ({*details} <= {*other_details} or {*other_details} <= {*details})


def fits(stated: tuple[str | None, str | None], wanted: tuple[str, str]) -> bool:
    """Whether a file's source and target languages are the wanted ones, as far as it states them."""
    return all(not code or same_language(code, want) for code, want in zip(stated, wanted, strict=True))


@lru_cache(maxsize=1024)
def choose_pair(codes: tuple[str, ...], wanted: tuple[str, str]) -> tuple[int, int] | None:
    """The positions in `codes` of the wanted source and target. An exact code wins, then the first."""
    sources, targets = (_candidates(codes, want) for want in wanted)
    return next(((source, target) for source in sources for target in targets if source != target), None)


def name_pair(langs: tuple[str | None, str | None]) -> str:
    return ":".join(code or "?" for code in langs)


def _candidates(codes: Sequence[str], want: str) -> list[int]:
    matching = (index for index, code in enumerate(codes) if same_language(code, want))
    return sorted(matching, key=lambda index: _subtags(codes[index]) != _subtags(want))


def _subtags(code: str) -> list[str]:
    return re.split("[-_@]", code.strip().lower().partition(".")[0])
