"""A model reads text in the form that it has learnt from. Its edits go back into the input's own form."""

import itertools
from dataclasses import dataclass

import regex

from fairseq_ape.nn.vocabulary import Vocabulary
from fairseq_ape.text.punctuation import QUOTES, attach, detach, is_tokenised
from fairseq_ape.text.spacing import plain, respace

_NO_BREAK_SPACES = "\u00a0\u202f"
_QUOTE = regex.compile(f"[{QUOTES}]")
_STOP_INSIDE = regex.compile(rf"([.,])([{QUOTES}])(?!\w)")
_STOP_OUTSIDE = regex.compile(rf"[{QUOTES}][.,]")


@dataclass(frozen=True)
class TextForm:
    """Whether a model's text was tokenised. Its vocabulary shows which spaces and quotes it knows."""

    tokenised: bool
    vocabulary: Vocabulary

    def read(self, source: str, *translations: str) -> list[str]:
        """A source and its translations, the MT first, as the model is to see them."""
        was_tokenised = is_tokenised(source, translations[0])
        return [self._read(text, was_tokenised) for text in (source, *translations)]

    def write(self, edited: str, source: str, mt: str) -> str:
        """The model's edit of what it read for `source` and `mt`, in the spacing and quotes of `mt`."""
        was_tokenised = is_tokenised(source, mt)
        unedited = convert(self._read(mt, was_tokenised), self.tokenised, was_tokenised)
        edited = convert(edited, self.tokenised, was_tokenised)
        if self.tokenised and not was_tokenised and _STOP_OUTSIDE.search(mt) and not _STOP_INSIDE.search(mt):
            # Moses's scripts move a stop into the quotes, and a model takes that for a correction.
            edited = _STOP_INSIDE.sub(r"\2\1", edited)
        text = respace(edited, unedited, mt)
        if self._has_strange_quotes(mt):
            own_quotes = itertools.cycle(_QUOTE.findall(mt))
            text = _QUOTE.sub(lambda _: next(own_quotes), text)
        return text

    def _read(self, text: str, was_tokenised: bool) -> str:
        for space in self.vocabulary.strange(_NO_BREAK_SPACES):
            text = text.replace(space, " ")
        if self._has_strange_quotes(text):
            text = _QUOTE.sub('"', text)
        return convert(plain(text), was_tokenised, self.tokenised)

    def _has_strange_quotes(self, text: str) -> bool:
        """Whether `text` has pairs of typographic quotation marks, and the model knows only straight ones."""
        quotes = "".join(_QUOTE.findall(text))
        strange = self.vocabulary.strange
        return len(quotes) % 2 == 0 and bool(strange(quotes)) and not strange('"')


def convert(text: str, was_tokenised: bool, tokenised: bool) -> str:
    if was_tokenised == tokenised:
        return text
    return detach(text) if tokenised else attach(text)
