"""Languages as people write them in the names of columns, sheets and folders."""

import re
from functools import cache
from pathlib import Path

from fairseq_ape.text.languages import CODE, same_language, subtags

BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")

_MOSTLY_WORDS = ("id", "mt", "no")  # They are Indonesian, Maltese and Norwegian only where those are wanted.


def language_called(name: str, wanted: tuple[str, ...] = ()) -> str | None:
    """The code for `es_MX`, `Spanish (Mexico)` or, if it is `wanted`, `Español`. None for other words."""
    name = name.strip()
    if _is_locale(name, wanted):
        return name
    languages, details = _codes_by_name(tuple(subtags(code)[0] for code in wanted))
    language = languages.get(BRACKETS.sub("", name).strip().casefold())
    if not language:
        return None
    words = [word.strip() for bracket in BRACKETS.findall(name) for word in bracket.split(",")]
    if codes := [word for word in words if _is_locale(word, wanted) and same_language(word, language)]:
        return codes[0]
    return "-".join((language, *(details[word.casefold()] for word in words if word.casefold() in details)))


def other_language_in_path(path: Path, wanted: tuple[str, str]) -> str | None:
    """The language that a path in a locale tree names, unless it names the wanted target too."""
    codes = [
        code for name in (*path.parent.parts, *path.name.split(".")[:-1]) if (code := _ending(name, wanted))
    ]
    pair = [subtags(lang)[0] for lang in wanted]  # `en-es` looks like the English of Spain.
    if any(same_language(code, wanted[1]) or subtags(code) == pair for code in codes):
        return None
    return codes[-1] if codes else None


def _ending(name: str, wanted: tuple[str, ...]) -> str | None:
    """The code at the end of a name such as `fr` or `app_fr_CA`.

    Codes of three letters count only where they are wanted, since `bin`, `doi` and `new` are such codes.
    """
    for gap in re.finditer("^|[-_]", name):
        ending = name[gap.end() :]
        is_usual = len(subtags(ending)[0]) == 2 or any(same_language(ending, code) for code in wanted)
        if is_usual and _is_locale(ending, wanted):
            return ending
    return None


def _is_locale(code: str, wanted: tuple[str, ...]) -> bool:
    """Whether `code` is a language with at most a script and a region, unlike `en_comment`."""
    if not re.fullmatch(CODE, code) or "." in code:
        return False
    language, *rest = subtags(code)
    languages, details = _codes_by_name(())
    is_wanted = any(subtags(each)[0] == language for each in wanted)
    is_known = language in languages.values() and bool(rest or language not in _MOSTLY_WORDS)
    return (is_wanted or is_known) and all(detail in details for detail in rest)


@cache
def _codes_by_name(spoken: tuple[str, ...]) -> tuple[dict[str, str], dict[str, str]]:
    """The codes of languages, and of regions and scripts, by their names in English and in `spoken`."""
    from babel import Locale, localedata

    languages = {}
    details = {}
    for locale in (Locale.parse(code) for code in (*spoken, "en") if localedata.exists(code)):
        for code, name in locale.languages.items():
            languages[name.casefold()] = code
        for code, name in (*locale.territories.items(), *locale.scripts.items()):
            details[name.casefold()] = details[code.casefold()] = code
    return languages, details
