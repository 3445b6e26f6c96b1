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
    "en": r"not|no|non|never|none|nothing|nobody|nowhere|neither|nor|without|cannot|\w*n ?['’]t"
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
# Words that may negate by their sense or by an affix, and so may translate a negation: "inválido", "fails".
_ROMANCE = r"i[nm]\w{4,}|i(?:ll?|rr)\w{4,}|d[eéi]s\w{4,}|an[oóô]\w{4,}|ignor\w+|[eé]vit\w+|err(?:[oó]|eu)\w+|"
_NORDIC = (
    r"[ou]\w{4,}|\w+(?:l[øö]s|fri)\w?|mis\w+|\w*(?:fejl|feil|fel)\w*|mangl\w+|sakna\w+|kun|bar[ae]|endast"
)
_SLAVIC = r"[nн][ieеі]\w{2,}|bez\w+|бе[зс]\w+|"
_HIDDEN = {
    "ca": _ROMANCE + r"fal[lt]\w+|man[cq]\w+|només|excepte|tret|gens|res",
    "cs": _SLAVIC + r"chyb\w+|selh\w+|jen|pouze|kromě|zak[aá]\w+",
    "da": _NORDIC,
    "de": r"un(?!ter|ser)\w{3,}|in(?:ak|kom|kon|kor|ex|off)\w+|ille\w+|de(?:ak|s\w{3})\w+"
    r"|\w+(?:los|frei)\w{0,2}"
    r"|\w*fehl\w*|miss\w+|nicht\w+|nur|erst|außer\w*|ausge(?:nom|schl)\w+|kaum|leer\w*|falsch\w*|ignor\w+"
    r"|ver(?:hinder|m[ei]{2}d|b[io]e?t|weiger)\w+|\w*scheiter\w+|(?:an)?statt|anstelle|egal",
    "en": r"un(?!der|i[coqtv])\w{3,}|i[mn]\w{2,}(?:ble|id|ct|te|nt|ive|er|ed|it|al|ure|ly|cy|ty)"
    r"|i(?:ll|rr)\w{4,}"
    r"|dis(?!k|play|t[ar])\w{3,}|non\w+|mis\w{3,}|mal\w{4,}|\w*less|fail\w*|lack\w*|avoid\w*|prevent\w*"
    r"|ignor\w+|refus\w+|den(?:y|ie[ds])|forbid\w*|omit\w*|absen\w+|deprecated|bad|wrong|bogus|empty|only|until"
    r"|yet|except|otherwise|else|instead|rather|out|outside|off|free|stop\w*|hardly|too|nope",
    "es": _ROMANCE + r"fal[lt]\w+|carec\w+|ausen\w+|s[oó]lo|solamente|salvo|excepto|menos|fuera|prohib\w+"
    r"|contrario|lugar|vez|vac[ií]\w+|omit\w+|apenas",
    "fi": r"epä\w+|\w+t[oö](?:n|nta|ntä|m\w+)|\w+m[aä]tt[aä]|\w+ei|virhe\w*|puut\w+|vain|paitsi",
    "fr": _ROMANCE + r"ne|n['’]\w+|[ée]ch[eo]\w+|manq\w+|absen\w+|seul\w*|uniquement|sauf|sinon|hors|mal\w*",
    "it": _ROMANCE
    + r"s[cfv]\w{4,}|fall\w+|manca\w*|assen\w+|priv[aeio]|solo|tranne|meno|altrimenti|alcun\w?",
    "nb": _NORDIC,
    "nl": r"on(?!der|ze)\w{3,}|in(?:ac|co)\w+|\w+lo(?:os|ze)|mis\w+|ontbre\w+|\w*fout\w*"
    r"|alleen|tenzij|behalve",
    "pl": _SLAVIC + r"brak\w*|bł[ąę]d\w*|tylko|oprócz|dopiero",
    "pt": _ROMANCE + r"fal[ht]\w+|ausen\w+|só|apenas|somente|exceto|menos|fora|senão|contrário",
    "ro": _ROMANCE + r"ne\w{4,}|n-\w+|eșu\w+|lips\w+|doar|numai|decât|excep\w+",
    "ru": _SLAVIC + r"ошиб\w+|сбой|отсутств\w+|запре\w+|только|кроме|иначе",
    "sv": _NORDIC,
    "uk": _SLAVIC + r"помил\w+|відсутн\w+|заборон\w+|бракує|лише|тільки|крім|інакше",
}
# Words for "neither", each with its "nor" where that is no negation by itself.
CORRELATIVES = {"weder": "noch", "hverken": "eller", "varken": "eller", "verken": "eller"}
# With no language given: the words that are no common word of another meaning in any language above.
_ANY_LANGUAGE = (
    r"not|no|non|never|nothing|without|cannot|\w*n ?['’]t|nicht|nichts|nie|niemals|kein\w*|ohne|nunca|jamás"
    r"|ning[uú]n\w{0,2}|pas|jamais|aucune?s?|sans|nessun\w?|senza|não|nenhum\w{0,2}|niet|geen|nooit|zonder"
    r"|ikke|inte|aldrig|fără|není|nelze|не|нет|нельзя|никогда|немає|без"
)
_FRENCH_NE = regex.compile(r"ne$|n['’](?!importe|hésit)", regex.IGNORECASE)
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


def may_hide_negation(word: str, lang: str | None) -> bool:
    """Whether a word looks as if it might negate by itself, as "invalid" and "non-empty" do."""
    pattern = _hidden_pattern(lang)
    parts = word.split("-")
    has_negating_part = len(parts) > 1 and any(negations(part, lang) for part in parts)
    return has_negating_part or bool(pattern and any(map(pattern.fullmatch, (word, *parts))))


def count_negations(words: Sequence[str]) -> int:
    """How often a text negates, given its words of negation in order."""
    return sum(not (position and _ECHO.fullmatch(word)) for position, word in enumerate(words))


def count_announcements(words: Sequence[str], lang: str | None) -> int:
    """How often a text has French "ne", which still negates when its "pas" is taken away."""
    is_french = lang is not None and _language(lang) == "fr"
    return sum(map(bool, map(_FRENCH_NE.match, words))) if is_french else 0


def has_negation_list(lang: str) -> bool:
    return _negation_pattern(lang) is not None


@cache
def _negation_pattern(lang: str | None) -> regex.Pattern | None:
    words = _ANY_LANGUAGE if lang is None else _NEGATIONS.get(_language(lang))
    return regex.compile(rf"(?<![\w/\\-])(?:{words})(?![\w/\\-])", regex.IGNORECASE) if words else None


@cache
def _hidden_pattern(lang: str | None) -> regex.Pattern | None:
    words = lang and _HIDDEN.get(_language(lang))
    return regex.compile(words, regex.IGNORECASE) if words else None


@cache
def _language(lang: str) -> str:
    return shortest_code(subtags(lang)[0])
