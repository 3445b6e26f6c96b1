"""Whether a translation keeps its source's tags, placeholders, code and addresses in working order."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from html.entities import html5

from fairseq_ape.text import icu
from fairseq_ape.text.arguments import UNNUMBERED_DIALECTS, argument_keys, is_numbered, takes_turn
from fairseq_ape.text.brackets import is_quote, pair_brackets
from fairseq_ape.text.findings import Finding, Span
from fairseq_ape.text.numbers import unmatched_numbers
from fairseq_ape.text.scanner import Protected, blank, pair_up, scan

MAX_QUOTED = 60  # Characters of a span that a message shows.

_VOID_TAGS = ("br", "hr", "img", "input")
_PROSE_ATTRIBUTE = re.compile(r"""\s(?:alt|title|placeholder|aria-label)=(?:"[^"]*"|'[^']*')""")
_CODE_MARKS = re.compile(r"^(?:(?::[\w-]+){1,2}:)?`+[~!]?|`+_*$|^%<|%>$")
_PROSE_ROLE = re.compile(r":(?:abbr|dfn|guilabel|menuselection):`")
_SPACE_BESIDE_SIGN = re.compile(r" (?=[][(){}=+*,:<>|])|(?<=[][(){}=+*,:<>|]) ")
_LETTER = re.compile(r"[^\W\d_]")

_Keyed = list[tuple[str, Protected]]  # Spans, each with the form in which it is compared.


@dataclass(frozen=True, slots=True)
class _Scanned:
    text: str
    spans: list[Protected]
    prose: str  # The text with its spans blanked out.

    def of_kind(self, *kinds: str) -> list[Protected]:
        return [span for span in self.spans if span.kind in kinds]


def syntax_findings(source: str, translation: str, dialect: str | None = None) -> list[Finding]:
    """Each way in which the translation damages the source's syntax."""
    wanted, has = _scanned(source, dialect), _scanned(translation, dialect)
    findings: list[Finding] = []
    if wanted.spans or has.spans:
        findings += _markup_findings(wanted, has, dialect)
        findings += _literal_findings(wanted, has)
        findings += _empty_pair_findings(wanted, has)
    findings += _bracket_findings(wanted, has)
    return findings


def same_markup(source: str, translation: str, dialect: str | None = None) -> bool:
    """Whether a translation has the source's tags and placeholders and no others, in an order that works."""
    return not any(_markup_findings(_scanned(source, dialect), _scanned(translation, dialect), dialect))


def survives(source: str, before: str, after: str) -> bool:
    """Whether editing the translation `before` into `after` does no damage to protected spans or numbers.

    What `before` took over from the source is still there, though a number may take its local form.
    No tag, placeholder or line break is invented or doubled, tags still nest, and printf's arguments keep
    their order.
    """
    wanted, had, has = _inventory(source), _inventory(before), _inventory(after)
    keeps_spans = had == has or (
        (wanted.markup & had.markup) <= has.markup <= (wanted.markup | had.markup)
        and (wanted.literals & had.literals) <= has.literals
        and (has.nested or not had.nested)
        and (has.arguments == had.arguments or _is_subsequence(has.arguments, wanted.arguments))
    )
    return keeps_spans and _lost_numbers(source, after) <= _lost_numbers(source, before)


def nests(tags: Iterable[str]) -> bool:
    """Whether the tags that have a partner are well nested. `<br>` or a lone `</b>` does not count."""
    return _nests([Protected("tag", tag, 0, len(tag)) for tag in tags])


def has_words(text: str, dialect: str | None = None) -> bool:
    """Whether there is anything to translate: a letter outside the protected spans."""
    return _LETTER.search(_scanned(text, dialect).prose) is not None


@lru_cache(maxsize=256)  # A sentence's source and MT come back with each of its candidates.
def _scanned(text: str, dialect: str | None) -> _Scanned:
    spans = scan(text, dialect)
    return _Scanned(text, spans, blank(text, spans, "\0"))


def _markup_findings(wanted: _Scanned, has: _Scanned, dialect: str | None) -> Iterator[Finding]:
    if fault := icu.find_fault(wanted.text, has.text):
        yield Finding("syntax", fault, _places(wanted.of_kind("icu")), _places(has.of_kind("icu")))
        return
    yield from _placeholder_findings(wanted, has, dialect)
    # A lone <file> is a word to translate.
    names = {*_VOID_TAGS, *(span.name for span in wanted.spans + has.spans if span.closes)}
    # Languages differ in their numbers of plural branches.
    counted = not wanted.of_kind("icu")
    yield from _compare("tag", _tags(wanted, names), _tags(has, names), counted)
    if _nests(wanted.of_kind("tag")) and not _nests(tags := has.of_kind("tag")):
        yield Finding("syntax", "The tags overlap, or close before they open.", (), _places(tags))


def _placeholder_findings(wanted: _Scanned, has: _Scanned, dialect: str | None) -> Iterator[Finding]:
    old, new = wanted.of_kind("placeholder"), has.of_kind("placeholder")
    old_texts, new_texts = [span.text for span in old], [span.text for span in new]
    if old_texts == new_texts:
        return
    old_keys, new_keys = list(argument_keys(old_texts)), list(argument_keys(new_texts))
    if {*old_keys, ""} == {*new_keys, ""}:
        mixes_styles = any(takes_turn(text) for text in new_texts if text.startswith("%"))
        if any(map(is_numbered, new_texts)) and (mixes_styles or dialect in UNNUMBERED_DIALECTS):
            message = "The program cannot read the numbers of these placeholders."
            yield Finding("syntax", message, _places(old), _places(new))
    elif Counter(old_texts) == Counter(new_texts):
        message = "The placeholders are filled in turn, so they must keep the source's order."
        yield Finding("syntax", message, _places(old), _places(new))
    else:
        sides = zip((old, new), (old_keys, new_keys), strict=True)
        old_keyed, new_keyed = (
            [(span.text, span) for key, span in zip(keys, spans, strict=True) if key] for spans, keys in sides
        )
        yield from _compare("placeholder", old_keyed, new_keyed)


def _tags(scanned: _Scanned, names: set[str]) -> _Keyed:
    return [
        (_PROSE_ATTRIBUTE.sub("", span.text).replace(" />", "/>"), span)
        for span in scanned.of_kind("tag")
        if span.name in names or span.text.endswith("/>")
    ]


def _literal_findings(wanted: _Scanned, has: _Scanned) -> Iterator[Finding]:
    """Code may gain or lose its marks, and an entity for a mere character may give way to that character."""
    texts = {span.text for span in has.spans}
    tight = _tighten(has.text)
    for span in wanted.of_kind("code", "link"):
        if span.text not in texts and _tighten(_essence(span.text)) not in tight:
            yield _missing("code", span)
    old = [(span.text, span) for span in wanted.of_kind("address")]
    new = [(span.text, span) for span in has.of_kind("address") if not _gains_scheme(span.text, wanted.prose)]
    yield from _compare("address", old, new, counted=False)
    for span in wanted.of_kind("entity"):
        if span.text not in texts and span.text[1] != "#" and span.text[1:] not in html5:
            yield _missing("entity", span)


def _gains_scheme(address: str, prose: str) -> bool:
    """Whether an address stands in the source's prose without its `https://`."""
    _, _, rest = address.partition("://")
    return bool(rest) and rest in prose


def _essence(code: str) -> str:
    """What must stay of code. Of a reST role around prose, that is only its name."""
    role = _PROSE_ROLE.match(code)
    return role[0] if role else _CODE_MARKS.sub("", code)


def _tighten(code: str) -> str:
    """Code means the same without the spaces around its operators and brackets."""
    return _SPACE_BESIDE_SIGN.sub("", code)


def _compare(noun: str, old: _Keyed, new: _Keyed, counted: bool = True) -> Iterator[Finding]:
    for span in _surplus(old, new, counted):
        yield _missing(noun, span)
    for span in _surplus(new, old, counted):
        message = f"The translation has an extra {noun}: {_shorten(span.text)}"
        yield Finding("syntax", message, (), _places([span]))


def _surplus(keyed: _Keyed, others: _Keyed, counted: bool) -> Iterator[Protected]:
    """The spans that have no equal among `others`. If `counted`, each of those serves only once."""
    available = Counter(key for key, _ in others)
    for key, span in keyed:
        if not available[key]:
            yield span
        elif counted:
            available[key] -= 1


def _missing(noun: str, span: Protected) -> Finding:
    return Finding("syntax", f"The translation lacks this {noun}: {_shorten(span.text)}", _places([span]))


def _empty_pair_findings(wanted: _Scanned, has: _Scanned) -> Iterator[Finding]:
    for opening, closing in _empty_pairs(has):
        if not _empty_pairs(wanted):
            message = f"Nothing stands between {_shorten(opening.text)} and {_shorten(closing.text)}."
            yield Finding("syntax", message, (), ((opening.start, closing.end),))


def _empty_pairs(scanned: _Scanned) -> list[tuple[Protected, Protected]]:
    spans = scanned.spans
    neighbours = ((spans[first], spans[last]) for first, last in pair_up(spans).items() if last == first + 1)
    return [pair for pair in neighbours if not scanned.text[pair[0].end : pair[1].start].strip()]


def _bracket_findings(wanted: _Scanned, has: _Scanned) -> Iterator[Finding]:
    lone = pair_brackets(has.prose).lone
    if lone and not pair_brackets(wanted.prose).lone:
        for position in lone:
            mark = has.text[position]
            message = f"The {'quotation mark' if is_quote(mark) else 'bracket'} {mark} has no partner."
            yield Finding("syntax", message, (), ((position, position + 1),))


def _nests(spans: list[Protected]) -> bool:
    named = [(span.name, span.closes) for span in spans if span.name and not span.text.endswith("/>")]
    present = set(named)
    stack: list[str] = []
    for name, closes in named:
        if (name, not closes) not in present:
            continue
        if not closes:
            stack.append(name)
        elif not stack or stack.pop() != name:
            return False
    return not stack


@dataclass(frozen=True, slots=True)
class _Inventory:
    markup: Counter[str]
    literals: Counter[str]
    arguments: tuple[str, ...]
    nested: bool


@lru_cache(maxsize=256)
def _inventory(text: str) -> _Inventory:
    scanned = _scanned(text, None)
    markup = [span.text for span in scanned.of_kind("tag", "link", "placeholder", "mark", "icu")]
    return _Inventory(
        Counter(markup + ["\n"] * text.count("\n")),
        Counter(span.text for span in scanned.of_kind("code", "address", "entity")),
        tuple(filter(takes_turn, markup)),
        _nests(scanned.spans),
    )


@lru_cache(maxsize=256)
def _lost_numbers(source: str, translation: str) -> Counter[frozenset[str]]:
    lost, _ = unmatched_numbers(_scanned(source, None).prose, _scanned(translation, None).prose)
    return Counter(number.values for number in lost)


def _is_subsequence(part: Iterable[str], whole: Iterable[str]) -> bool:
    rest = iter(whole)
    return all(item in rest for item in part)


def _places(spans: Iterable[Protected]) -> tuple[Span, ...]:
    return tuple((span.start, span.end) for span in spans)


def _shorten(text: str) -> str:
    return text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED]}…"
