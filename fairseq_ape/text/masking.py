"""Take syntax out of a source before it is translated, and put it back into the translation."""

import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count

from fairseq_ape.text.accelerators import (
    Accelerator,
    add_accelerator,
    find_accelerator,
    strip_from_translation,
)
from fairseq_ape.text.scanner import Protected, pair_up, scan

_TOKEN = re.compile(r"</?g\d{1,9}>|<x\d{1,9}/>")


@dataclass(frozen=True, slots=True)
class Tokenised:
    """A text with tokens in place of some spans, and the span behind each token."""

    text: str
    originals: Mapping[str, str]

    def restore(self, translation: str) -> str:
        """Put the spans back in place of their tokens."""
        if not self.originals:
            return translation
        return _TOKEN.sub(lambda token: self.originals.get(token[0], token[0]), translation)

    def apply(self, translation: str, dialect: str | None = None) -> str:
        """Give the same spans the same tokens in an existing translation."""
        if not self.originals:
            return translation
        waiting: dict[str, deque[str]] = defaultdict(deque)
        for token, original in self.originals.items():
            waiting[original].append(token)
        spans = scan(translation, dialect)
        return _replace(
            translation, ((span, waiting[span.text].popleft()) for span in spans if waiting[span.text])
        )


@dataclass(frozen=True, slots=True)
class Mask:
    """A source as the memory, the engine and the model all get it, and the way back."""

    tokenised: Tokenised
    accelerator: Accelerator | None
    dialect: str | None

    @classmethod
    def of(cls, source: str, dialect: str | None = None) -> "Mask":
        text = unicodedata.normalize("NFC", source)
        accelerator = find_accelerator(text, dialect)
        if accelerator:
            text = text[: accelerator.start] + text[accelerator.end :]
        hidden = []
        if dialect:
            known = {(span.start, span.end) for span in scan(text)}
            hidden = [span for span in scan(text, dialect) if (span.start, span.end) not in known]
        return cls(_tokenise(text, hidden, taken=_TOKEN.findall(text)), accelerator, dialect)

    @property
    def text(self) -> str:
        return self.tokenised.text

    def apply(self, translation: str) -> str:
        """Mask an existing translation of the source."""
        text = unicodedata.normalize("NFC", translation)
        if self.accelerator:
            text = strip_from_translation(text, self.accelerator)
        return self.tokenised.apply(text, self.dialect)

    def restore(self, translation: str, like: str | None = None) -> str:
        """Unmask a draft. The accelerator goes where it is in `like`, if that word is still there."""
        if self.accelerator:
            translation = add_accelerator(translation, self.accelerator, like)
        return self.tokenised.restore(translation)


def to_tokens(text: str) -> Tokenised:
    """The text for an engine: `<g1>` and `</g1>` for a pair of tags, `<x2/>` for any other protected span."""
    return _tokenise(text, scan(text))


def plain_pair(source: str, target: str) -> tuple[str, str]:
    """A stored entry as the index and repair see it: in NFC, and without accelerators."""
    source = unicodedata.normalize("NFC", source)
    target = unicodedata.normalize("NFC", target)
    accelerator = find_accelerator(source)
    if accelerator is None:
        return source, target
    return source[: accelerator.start] + source[accelerator.end :], strip_from_translation(
        target, accelerator
    )


def _tokenise(text: str, spans: list[Protected], taken: Iterable[str] = ()) -> Tokenised:
    """Replace `spans` with tokens, whose numbers differ from those of the tokens `taken`."""
    used = {int(token.strip("</gx>")) for token in taken}
    numbers = (number for number in count(1) if number not in used)
    pairs = pair_up(spans)
    tokens = [""] * len(spans)
    for position in range(len(spans)):
        if position in pairs:
            number = next(numbers)
            tokens[position], tokens[pairs[position]] = f"<g{number}>", f"</g{number}>"
        elif not tokens[position]:
            tokens[position] = f"<x{next(numbers)}/>"
    originals = {token: span.text for token, span in zip(tokens, spans, strict=True)}
    return Tokenised(_replace(text, zip(spans, tokens, strict=True)), originals)


def _replace(text: str, replacements: Iterable[tuple[Protected, str]]) -> str:
    parts = []
    position = 0
    for span, replacement in replacements:
        parts += text[position : span.start], replacement
        position = span.end
    return "".join(parts) + text[position:]
