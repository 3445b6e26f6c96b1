"""Sources that differ only in form (Unicode, capitals, a last colon or ellipsis), and their targets' form."""

import re
from collections.abc import Callable
from functools import partial
from string import capwords
from unicodedata import normalize

from fairseq_ape.memory.index.corpus import Corpus, first_prose
from fairseq_ape.memory.index.tokens import is_capitalised, is_code, is_prose, locate, tokenize, with_initial
from fairseq_ape.text.languages import subtags
from fairseq_ape.text.scanner import scan

MIN_SHOUTED_LETTERS = 4  # Fewer capitals, as in US or IT, may be an acronym.
MIN_RECASED_LETTERS = 2  # A single letter is a symbol.
_ENDINGS = ("", ":", "...", "…")
_ENDING = re.compile(r"(?<=[^\s:.])\s?(?:[:：]|\.\.\.|…+)\Z")
_COLONS = {"fr": "\u00a0:", "ja": "：", "zh": "："}
_CAPITALISES_NOUNS = ("de", "lb")
_DOTTED_CAPITAL_I = ("tr", "az")


def variants(source: str) -> list[str]:
    """The other forms in which a source may be stored, the nearest first."""
    body, ending = _split(normalize("NFC", source))
    endings = [ending, *_ENDINGS] if any(map(is_prose, tokenize(body))) else [ending]
    forms = (cased + end for cased in _casings(body) for end in endings)
    spellings = (normalize(unicode_form, form) for form in forms for unicode_form in ("NFC", "NFD"))
    return [form for form in dict.fromkeys(spellings) if form != source]


def in_form_of(source: str, stored_source: str, target: str, corpus: Corpus, lang: str) -> str:
    """Do to a target what turns its stored source into `source`, one of whose variants that is."""
    language = subtags(lang)[0]
    body, ending = _split(normalize("NFC", source))
    stored_body, stored_ending = _split(normalize("NFC", stored_source))
    if ending != stored_ending:
        target = _split(target)[0] + (_COLONS.get(language, ":") if ending.endswith(":") else ending)
    if body == stored_body:
        return target
    if _is_shouted(body):
        dotted = language in _DOTTED_CAPITAL_I
        return _recase(target, lambda text: (text.replace("i", "İ") if dotted else text).upper())
    is_upper = _starts_upper(body)
    if is_upper == _starts_upper(stored_body):
        return target
    return _recase_first(target, lambda word: _with_case(word, is_upper, corpus, language))


def _split(text: str) -> tuple[str, str]:
    """The text before its last colon or ellipsis, and that ending."""
    ending = _ENDING.search(text)
    return (text[: ending.start()], ending[0]) if ending else (text, "")


def _casings(text: str) -> list[str]:
    """A text in capitals is no variant of another, since it does not show which words need theirs."""
    if _is_shouted(text):
        lower = _recase(text, str.lower)
    elif sum(map(str.isalpha, text)) >= MIN_RECASED_LETTERS:
        lower = _recase_words(text, lambda word: word if is_code(word) else word.lower())
    else:
        return [text]
    first_lower = _recase_first(text, partial(with_initial, upper=False))
    first_upper = _recase_first(text, partial(with_initial, upper=True))
    sentence = _recase_first(lower, partial(with_initial, upper=True))
    title = _recase_words(lower, lambda word: word if is_code(word) else capwords(word))
    return list(dict.fromkeys([text, first_lower, first_upper, sentence, title, lower]))


def _is_shouted(text: str) -> bool:
    has_enough_capitals = sum(map(str.isupper, text)) >= MIN_SHOUTED_LETTERS
    return has_enough_capitals and text == _recase(text, str.upper)


def _starts_upper(text: str) -> bool:
    return is_capitalised(next(filter(is_prose, tokenize(text)), ""))


def _with_case(word: str, is_upper: bool, corpus: Corpus, language: str) -> str:
    """A word keeps its capital if it has one inside the memory's sentences, or may be a German noun."""
    if is_upper:
        return with_initial(word, upper=True)
    inner = corpus.inner_case(word)
    return word if language in _CAPITALISES_NOUNS and not corpus.inner_count(inner) else inner


def _recase(text: str, change: Callable[[str], str]) -> str:
    """Change all but tags, placeholders and code."""
    pieces = []
    done = 0
    for span in scan(text):
        pieces += [change(text[done : span.start]), span.text]
        done = span.end
    return "".join(pieces) + change(text[done:])


def _recase_words(text: str, change: Callable[[str], str]) -> str:
    """Change each word of prose. One after a hyphen or a slash is an option or a path."""
    for start, end in reversed(locate(text)):
        if is_prose(text[start:end]) and text[start - 1 : start] not in ("-", "/"):
            text = text[:start] + change(text[start:end]) + text[end:]
    return text


def _recase_first(text: str, change: Callable[[str], str]) -> str:
    spans = locate(text)
    first = first_prose([text[start:end] for start, end in spans])
    if first is None:
        return text
    start, end = spans[first]
    if is_code(text[start:end]) or text[start - 1 : start] in ("-", "/"):
        return text
    return text[:start] + change(text[start:end]) + text[end:]
