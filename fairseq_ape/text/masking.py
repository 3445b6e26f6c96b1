"""Take syntax out of a source before it is translated, and put it back into the translation."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from unicodedata import normalize

from fairseq_ape.text.accelerators import (
    Accelerator,
    add_accelerator,
    find_accelerator,
    strip_from_translation,
)
from fairseq_ape.text.arguments import takes_turn, with_position
from fairseq_ape.text.scanner import Protected, pair_up, replace_spans, scan, scan_with_names

TOKEN = re.compile(r"</?g\d{1,9}>|<x\d{1,9}/>")
_LONE_APOSTROPHE = re.compile(r"(?<!')'(?!')")


@dataclass(frozen=True, slots=True)
class Tokenised:
    """A text with tokens in place of some spans, and the span behind each token, in the text's order."""

    text: str
    originals: Mapping[str, str]

    def restore(self, translation: str) -> str:
        """Put the spans back. Placeholders that are filled in turn get numbers if they changed places."""
        if not self.originals:
            return translation
        originals = dict(self.originals)
        in_turn = {token: span for token, span in originals.items() if takes_turn(span)}
        moved = [token for token in TOKEN.findall(translation) if token in in_turn]
        takes_width = any("*" in span for span in in_turn.values())  # As %.*s, which takes two arguments.
        if moved != list(in_turn) and sorted(moved) == sorted(in_turn) and not takes_width:
            for position, (token, span) in enumerate(in_turn.items()):
                originals[token] = with_position(span, position)
        return TOKEN.sub(lambda token: originals.get(token[0], token[0]), translation)

    def apply(self, translation: str, dialect: str | None = None) -> str:
        """Give the same spans the same tokens in an existing translation."""
        if not self.originals:
            return translation
        waiting: dict[str, deque[str]] = defaultdict(deque)
        for token, original in self.originals.items():
            waiting[original].append(token)
        spans = scan_with_names(translation, dialect)
        tokens = ((span, waiting[span.text].popleft()) for span in spans if waiting[span.text])
        return replace_spans(translation, tokens)


@dataclass(frozen=True, slots=True)
class Mask:
    """A source as the memory, the engine and the model all get it, and the way back.

    Its text is in NFC and has no accelerator. Spans that only the dialect reveals are tokens,
    so that nobody else needs the dialect.
    """

    tokenised: Tokenised
    accelerator: Accelerator | None
    dialect: str | None

    @classmethod
    def of(cls, source: str, dialect: str | None = None) -> Mask:
        text = _unescape(normalize("NFC", source), dialect)
        accelerator = find_accelerator(text, dialect)
        if accelerator:
            text = accelerator.remove_from(text)
        hidden = _revealed_by(dialect, text) if dialect else []
        return cls(_tokenise(text, hidden, taken=TOKEN.findall(text)), accelerator, dialect)

    @property
    def text(self) -> str:
        return self.tokenised.text

    def apply(self, translation: str) -> str:
        """Mask an existing translation of the source."""
        text = self.tokenised.apply(_unescape(normalize("NFC", translation), self.dialect), self.dialect)
        return strip_from_translation(text, self.text, self.accelerator)

    def restore(self, translation: str, like: str | None = None) -> str:
        """Unmask a draft. The accelerator goes where it is in `like`, if that word is still there."""
        if self.accelerator:
            like = like and normalize("NFC", like)
            translation = add_accelerator(translation, self.text, self.accelerator, like)
        else:
            translation = strip_from_translation(translation, self.text, None)
        if self.dialect == "java":
            translation = _LONE_APOSTROPHE.sub("''", translation)
        return self.tokenised.restore(translation)


def to_tokens(text: str) -> Tokenised:
    """The text for an engine: `<g1>` and `</g1>` for a pair of tags, `<x2/>` for other syntax or a name."""
    return _tokenise(text, scan_with_names(text))


def plain_pair(source: str, target: str) -> tuple[str, str]:
    """A stored entry as the index and repair see it: in NFC, and without accelerators."""
    source = normalize("NFC", source)
    accelerator = find_accelerator(source)
    if accelerator:
        source = accelerator.remove_from(source)
    return source, strip_from_translation(normalize("NFC", target), source, accelerator)


def _unescape(text: str, dialect: str | None) -> str:
    """Java's MessageFormat doubles each apostrophe, as a lone one would hide the placeholders after it."""
    return text.replace("''", "'") if dialect == "java" else text


def _revealed_by(dialect: str, text: str) -> list[Protected]:
    """The spans that a scan without the dialect would miss or cut."""
    known = {(span.start, span.end) for span in scan(text)}
    spans = [span for span in scan(text, dialect) if span.text != "'"]
    revealed = {span for span in spans if (span.start, span.end) not in known}
    # Only tokens show a change of places, so placeholders that are filled in turn go all or none.
    hides_arguments = any(takes_turn(span.text) for span in revealed)
    return [span for span in spans if span in revealed or (hides_arguments and takes_turn(span.text))]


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
    return Tokenised(replace_spans(text, zip(spans, tokens, strict=True)), originals)
