"""The one scanner of program syntax: tags, placeholders, code, addresses and ICU keywords."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from fairseq_ape.text import icu
from fairseq_ape.text.syntax_rules import DIALECTS, NAMES, RULES, START, Rule

_MAY_HOLD_SYNTAX = re.compile(r"[<%{$@&`#\[]|:[\w/]|~[as]\b|www\.")
_TAG_NAME = re.compile(r"[<{\[]/?([\w:.^-]+)")
_NAME = re.compile("|".join(NAMES))
_SEALED = re.compile(r"""<xliff:g\b|\stranslate\s*=\s*["']?no\b|\bnotranslate\b""", re.IGNORECASE)


class Protected(NamedTuple):
    """A span that must reach the translation as it is. `kind` is that of its rule, "icu" or "name"."""

    kind: str
    text: str
    start: int
    end: int

    @property
    def name(self) -> str:
        """What the two halves of a pair share. It is empty for a span that can have no partner."""
        if self.kind == "link":
            return "`"
        name = _TAG_NAME.match(self.text) if self.kind == "tag" else None
        return name[1].lower() if name else ""

    @property
    def closes(self) -> bool:
        if self.kind == "link":
            return self.text.startswith("<")
        return self.text.startswith(("</", "[/")) or self.text.endswith("}")


def scan(text: str, dialect: str | None = None) -> list[Protected]:
    """The protected spans, in order. `dialect` is a PO format flag without "-format"."""
    dialect = dialect if dialect in DIALECTS else None
    if dialect is None and not _MAY_HOLD_SYNTAX.search(text):
        return []
    spans: list[Protected] = []
    position = 0
    for start, end in sorted(span for argument in icu.arguments(text) for span in argument.skeleton):
        spans += _match_rules(text, position, start, dialect)
        spans.append(Protected("icu", text[start:end], start, end))
        position = end
    spans += _match_rules(text, position, len(text), dialect)
    return _seal(text, spans) if _SEALED.search(text) else spans


def scan_with_names(text: str, dialect: str | None = None) -> list[Protected]:
    """The protected spans, and also the identifiers, paths and options between them."""
    spans = scan(text, dialect)
    names = (Protected("name", found[0], *found.span()) for found in _NAME.finditer(blank(text, spans, "\0")))
    return sorted([*spans, *names], key=attrgetter("start"))


def pair_up(spans: Sequence[Protected]) -> dict[int, int]:
    """For the position of each opening tag in `spans`, that of its closing tag, if it has one."""
    pairs = {}
    unclosed: dict[str, list[int]] = defaultdict(list)
    for position, span in enumerate(spans):
        name = span.name
        if not name or span.text.endswith("/>"):
            continue
        if not span.closes:
            unclosed[name].append(position)
        elif unclosed[name]:
            pairs[unclosed[name].pop()] = position
    return pairs


def blank(text: str, spans: Iterable[Protected], filler: str = " ") -> str:
    """The text with `filler` for each character of the spans, so that all else keeps its place."""
    return replace_spans(text, ((span, filler * len(span.text)) for span in spans))


def replace_spans(text: str, replacements: Iterable[tuple[Protected, str]]) -> str:
    """The text with other text in place of each span. The spans are in order."""
    parts: list[str] = []
    position = 0
    for span, replacement in replacements:
        parts += text[position : span.start], replacement
        position = span.end
    return "".join(parts) + text[position:]


def _match_rules(text: str, start: int, end: int, dialect: str | None) -> Iterator[Protected]:
    pattern, kinds = _compile(dialect)
    for found in pattern.finditer(text, start, end):
        yield Protected(kinds[found.lastindex or 0], found[0], *found.span())


@cache
def _compile(dialect: str | None) -> tuple[re.Pattern[str], list[str]]:
    """One pattern with a group for each rule, and the kind of each group."""
    rules = RULES if dialect is None else (Rule("placeholder", DIALECTS[dialect]), *RULES)
    groups = "|".join(f"({rule.pattern})" for rule in rules)
    pattern = re.compile(f"{START}(?:{groups})")
    return pattern, ["", *(rule.kind for rule in rules)]


def _seal(text: str, spans: list[Protected]) -> list[Protected]:
    """Make one span of code of each element that says that it is not to be translated."""
    pairs = pair_up(spans)
    sealed: list[Protected] = []
    for position, span in enumerate(spans):
        if sealed and span.start < sealed[-1].end:
            continue
        if position in pairs and _SEALED.search(span.text):
            end = spans[pairs[position]].end
            span = Protected("code", text[span.start : end], span.start, end)
        sealed.append(span)
    return sealed
