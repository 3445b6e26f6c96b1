"""Language codes as files spell them: `en`, `EN-GB`, `es_ES`, `sr@latin`."""

import re
from collections.abc import Sequence
from functools import lru_cache

CODE = r"[A-Za-z]{2,3}(?:[-_@.][\w@.-]*)?"  # A pattern.


def subtags(code: str) -> list[str]:
    """The language, then its script, region or variant, in lower case. A locale's charset is left out."""
    return re.split("[-_@]", code.strip().lower().partition(".")[0])


def language_name(code: str) -> str:
    """The language's name in English, or else the code."""
    from babel import Locale

    return Locale("en").languages.get(subtags(code)[0], code)


def shortest_code(code: str) -> str:
    """`es` for `spa`."""
    from babel.core import get_global

    return get_global("language_aliases").get(code, code)


@lru_cache(maxsize=1024)
def same_language(one: str, other: str) -> bool:
    """`es` is the same as `es_ES` and as `es-MX`, but those two differ."""
    (language, *details), (other_language, *other_details) = subtags(one), subtags(other)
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
    return sorted(matching, key=lambda index: subtags(codes[index]) != subtags(want))
