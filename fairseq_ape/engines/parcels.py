"""The ways to get a text through an engine with its tags, placeholders and code unharmed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import regex

from fairseq_ape.text.arguments import takes_turn
from fairseq_ape.text.masking import TOKEN, Tokenised, to_tokens
from fairseq_ape.text.scripts import SPACED_WORD
from fairseq_ape.text.syntax import same_markup

_TAG = re.compile(r"</?g\d+>")
_ENCLOSED = re.compile(r"(<g(\d+)>)(.*)(</g\2>)")
_SPACED_WORD = regex.compile(SPACED_WORD)
_WORD = re.compile(r"\w")


@dataclass(frozen=True)
class Parcel:
    """A text, cut into parts for an engine. `layout` is a part, what follows it, the next part, and so on."""

    source: str
    layout: list[str]

    def parts(self) -> list[str]:
        return [part.strip() for part in self.layout[::2] if self._is_sent(part)]

    def unpack(self, translations: Sequence[str]) -> str | None:
        """The text's translation from those of its parts, or None if a protected span is damaged."""
        rest = iter(translations)
        layout = self.layout.copy()
        layout[::2] = [
            part.replace(part.strip(), next(rest), 1) if self._is_sent(part) else part for part in layout[::2]
        ]
        return self._finish("".join(layout))

    def _is_sent(self, part: str) -> bool:
        return bool(part.strip())

    def _finish(self, translation: str) -> str | None:
        return translation


class _RawParcel(Parcel):
    def _finish(self, translation: str) -> str | None:
        spans = set(to_tokens(self.source).originals.values())
        keeps_spans = all(span in translation for span in spans)
        return translation if not spans or (keeps_spans and same_markup(self.source, translation)) else None


@dataclass(frozen=True)
class _MaskedParcel(Parcel):
    masked: Tokenised
    show_tokens: Callable[[str], str] = str

    def _is_sent(self, part: str) -> bool:
        """What is only tokens and punctuation needs no engine, and a neural one would invent words for it."""
        return _has_words(part)

    def _finish(self, translation: str) -> str | None:
        translation = self.show_tokens(translation)
        if sorted(TOKEN.findall(translation)) != sorted(self.masked.originals):
            return None
        translation = self.masked.restore(translation)
        return translation if not self.masked.originals or same_markup(self.source, translation) else None


Packing = Callable[[str], Parcel]
Masking = Callable[[str], Tokenised]


def as_given(text: str) -> Parcel:
    """Raw lines, whose translations are taken as they come."""
    return Parcel(text, re.split("(\n)", text))


def as_raw(text: str) -> Parcel:
    """Raw lines, in the hope that the engine leaves their spans alone."""
    return _RawParcel(text, re.split("(\n)", text))


def as_tokens(text: str) -> Parcel:
    """Lines with well-formed tokens, for an engine that knows XML."""
    masked = to_tokens(text)
    return _MaskedParcel(text, _cut_lines(masked.text), masked)


def as_words(text: str, mask: Masking = to_tokens, brackets: bool = False) -> Parcel:
    """Lines with a word such as `X1` for each run of tokens. Engines take it for a name, and copy it."""
    masked = mask(text)
    layout = _cut_lines(masked.text)
    tags = _TAG.findall("".join(layout[::2]))
    stand_ins = _StandIns(masked.text, bracketed=tags if brackets and len(tags) == 2 else [])
    layout[::2] = [stand_ins.hide(part) if _has_words(part) else part for part in layout[::2]]
    return _MaskedParcel(text, layout, masked, stand_ins.show)


def as_brackets(text: str, mask: Masking = to_tokens) -> Parcel:
    """As words, but with `[ ]` for a text's only pair of tags, which disturb the sentence less than names."""
    return as_words(text, mask, brackets=True)


def as_raw_if_safe(text: str) -> Parcel:
    """Raw lines, unless two placeholders are spelt alike and filled in turn. Their swap would go unseen."""
    in_turn = list(filter(takes_turn, to_tokens(text).originals.values()))
    return as_raw(text) if len(set(in_turn)) == len(in_turn) else as_brackets(text)


def as_pieces(text: str, mask: Masking = to_tokens) -> Parcel:
    """The stretches between tokens, each by itself. That reads worst, but cannot lose a span."""
    masked = mask(text)
    layout = re.split(f"(\n|{TOKEN.pattern})", masked.text)
    return _MaskedParcel(text, layout, masked)


WITHOUT_MARKUP = (as_brackets, as_words, as_pieces)  # For an engine that knows only plain text, best first.


def _has_words(part: str) -> bool:
    return bool(_WORD.search(TOKEN.sub("", part)))


def _cut_lines(text: str) -> list[str]:
    """A layout that leaves out line breaks, and tags that enclose a whole line or reach into another."""
    layout: list[str] = []
    for line in text.split("\n"):
        tags = set(_TAG.findall(line))
        outer = {tag for tag in tags if _partner(tag) not in tags}
        inner = line.strip()
        while enclosing := _ENCLOSED.fullmatch(inner):
            opening, _, inner, closing = enclosing.groups()
            outer |= {opening, closing}
        layout += re.split(f"({'|'.join(outer)})", line) if outer else [line]
        layout.append("\n")
    return layout[:-1]


def _partner(tag: str) -> str:
    return tag.replace("/", "") if "/" in tag else tag.replace("<", "</")


class _StandIns:
    """A stand-in is set off by spaces where it would run into a word. They go again on the way back."""

    _RUN = re.compile(f"(?:{TOKEN.pattern})+")
    _STAND_IN = re.compile(r"( ?)(?<![A-Za-z\d])(X\d+)(?!\d)( ?)", re.IGNORECASE)

    def __init__(self, text: str, bracketed: list[str]) -> None:
        has_brackets = "[" in text or "]" in text
        self._brackets = {} if has_brackets else dict(zip(bracketed, "[]", strict=False))
        taken = {found[2].upper() for found in self._STAND_IN.finditer(TOKEN.sub(" ", text))}
        self._names = (name for number in count(1) if (name := f"X{number}") not in taken)
        self._runs: dict[str, tuple[str, str, str]] = {}

    def hide(self, line: str) -> str:
        for tag, bracket in self._brackets.items():
            line = line.replace(tag, bracket)
        return self._RUN.sub(self._hide, line)

    def show(self, translation: str) -> str:
        for tag, bracket in self._brackets.items():
            translation = translation.replace(bracket, tag)
        return self._STAND_IN.sub(self._show, translation)

    def _hide(self, run: re.Match[str]) -> str:
        before = run.string[max(run.start() - 1, 0) : run.start()]
        after = run.string[run.end() : run.end() + 1]
        left = " " if _SPACED_WORD.match(before) else ""
        right = " " if _SPACED_WORD.match(after) else ""
        name = next(self._names)
        self._runs[name] = left, run[0], right
        return left + name + right

    def _show(self, found: re.Match[str]) -> str:
        if found[2].upper() not in self._runs:
            return found[0]
        left, run, right = self._runs[found[2].upper()]
        return ("" if left else found[1]) + run + ("" if right else found[3])
