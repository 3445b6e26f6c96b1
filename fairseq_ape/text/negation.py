"""Words of negation, from a short list for each language. A memory's alignment knows more of them."""

from collections.abc import Sequence
from functools import cache

import regex

from fairseq_ape.text.findings import Span
from fairseq_ape.text.languages import shortest_code, subtags

# Patterns for whole words. French "ne" is left out: it only announces the word that negates.
_NEGATIONS = {
    "ca": r"no|mai|cap|ni|sense|tampoc|ningú",
    "cs": r"ne|není|nejsou|nelze|nikdy|nic|žádn\w+|bez|ani",
    "da": r"ikke|aldrig|ingen|intet|uden|hverken",
    "de": r"nicht|nichts|nie|niemals|niemand\w{0,2}|nirgend\w+|kein\w*|ohne|weder|nein",
    "en": r"not|no|non|never|none|nothing|nobody|nowhere|neither|nor|without|cannot|\w+n['’]t|n['’]t"
    r"|(?:do|does|did|ca|wo|is|are|was|has|have|could|would|should)nt",
    "es": r"no|nunca|jamás|nada|nadie|ning[uú]n\w{0,2}|ni|sin|tampoco",
    "fi": r"ei|eivät|en|et|emme|ette|älä|älkää|ilman|eikä",
    "fr": r"pas|non|jamais|rien|aucune?s?|ni|sans|nulle?|guère",
    "it": r"non|no|mai|niente|nulla|nessun\w?|né|senza",
    "nb": r"ikke|aldri|ingen|intet|ingenting|uten|verken",
    "nl": r"niet|niets|geen|nooit|niemand|nergens|zonder|noch|nee",
    "pl": r"nie|nigdy|nic|nikt|żad(?:en|n\w+)|bez|ani",
    "pt": r"não|nunca|jamais|nada|ninguém|nenhum\w{0,2}|nem|sem",
    "ro": r"nu|niciodată|nimic|nimeni|nici\w{0,4}|fără",
    "ru": r"не|нет|ни|нельзя|никогда|ничего|никто|никак\w*|без",
    "sv": r"inte|ej|aldrig|ingen|inget|inga|ingenting|utan|varken",
    "uk": r"не|ні|немає|ніколи|нічого|ніхто|жод\w+|без",
}
# With no language given: the words that are no common word of another meaning in any language above.
_ANY_LANGUAGE = (
    r"not|no|non|never|nothing|without|cannot|\w+n['’]t|nicht|nichts|nie|niemals|kein\w*|ohne|nunca|jamás"
    r"|ning[uú]n\w{0,2}|pas|jamais|aucune?s?|sans|nessun\w?|senza|não|nenhum\w{0,2}|niet|geen|nooit|zonder"
    r"|ikke|inte|aldrig|fără|není|nelze|не|нет|нельзя|никогда|немає|без"
)
# After another negation these only echo it: "no hay ningún error" negates once.
_ECHO = regex.compile(
    r"nor|never|none|nothing|nobody|nowhere|nichts|nie\w+|nirgend\w+|nooit|niets|noch|ni|né|nem|ani|nunca|jamás"
    r"|jamais|nada|nadie|ning\w+|nenhum\w*|tampoco?|cap|mai|rien|aucun\w*|niente|nulla|nessun\w*|nic\w*|nik\w+"
    r"|nigdy|nim\w+|[żž][aá]d\w+|н[иі]\w*|жод\w+",
    regex.IGNORECASE,
)


def negations(text: str, lang: str | None) -> list[Span]:
    """Where a text has a word of negation. A language without a list has none."""
    pattern = _negation_pattern(lang)
    return [found.span() for found in pattern.finditer(text)] if pattern else []


def count_negations(words: Sequence[str]) -> int:
    """How often a text negates, given its words of negation in order."""
    return sum(not (position and _ECHO.fullmatch(word)) for position, word in enumerate(words))


def has_negation_list(lang: str) -> bool:
    return _negation_pattern(lang) is not None


@cache
def _negation_pattern(lang: str | None) -> regex.Pattern | None:
    words = _ANY_LANGUAGE if lang is None else _NEGATIONS.get(shortest_code(subtags(lang)[0]))
    return regex.compile(rf"(?<![\w/\\-])(?:{words})(?![\w/\\-])", regex.IGNORECASE) if words else None
