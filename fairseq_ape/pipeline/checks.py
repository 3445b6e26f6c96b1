"""The one set of checks, for a translation of any origin."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import locate
from fairseq_ape.pipeline.check_words import WordCheck
from fairseq_ape.repair.concordance import SOURCE, TARGET, kept_with
from fairseq_ape.repair.polarity import Polarity
from fairseq_ape.repair.result import Repair
from fairseq_ape.text.findings import Finding, Span
from fairseq_ape.text.numbers import Number, number_words, unmatched_numbers
from fairseq_ape.text.scanner import blank, scan
from fairseq_ape.text.scripts import UNSPACED
from fairseq_ape.text.syntax import syntax_findings

MAX_LENGTH_RATIO = 2.5
LENGTH_SLACK = 12  # Characters added to both lengths, since short texts vary most.
UNSPACED_WEIGHT = 2  # The letters that one character of a script without spaces is worth.


@dataclass(frozen=True, slots=True)
class _Side:
    """A source or a translation, with its tags, placeholders and code blanked out."""

    prose: str
    spans: list[Span]
    words: list[str]

    @classmethod
    def of(cls, text: str) -> "_Side":
        prose = blank(text, scan(text), "\0")
        spans = [(start, end) for start, end in locate(prose) if prose[start] != "\0"]
        return cls(prose, spans, [prose[start:end] for start, end in spans])

    def places(self, positions: Iterable[int]) -> tuple[Span, ...]:
        return tuple(self.spans[position] for position in positions)

    def quote(self, spans: Iterable[Span]) -> str:
        return ", ".join(dict.fromkeys(f'"{self.prose[start:end]}"' for start, end in spans))


@dataclass(frozen=True)
class Checks:
    """With a memory's `statistics`, the words of the two sides are held against each other too."""

    langs: tuple[str, str] | None = None
    statistics: Statistics | None = None

    def __call__(self, source: str, text: str, repair: Repair | None = None) -> list[Finding]:
        """`repair` is how the text was made, if from a near match."""
        sides = _Side.of(source), _Side.of(text)
        findings = [*syntax_findings(source, text), *self._numbers(*sides), *self._negations(*sides)]
        findings += repair.warnings if repair else self._words(*sides)
        return [*findings, *_length(*sides)]

    @cached_property
    def _polarity(self) -> Polarity:
        return (
            kept_with(self.statistics, Polarity, self.langs)
            if self.statistics
            else Polarity(None, self.langs)
        )

    @cached_property
    def _word_check(self) -> WordCheck | None:
        return self.statistics and WordCheck(self.statistics)

    def _numbers(self, source: _Side, target: _Side) -> Iterator[Finding]:
        lost, invented = unmatched_numbers(source.prose, target.prose)
        lost_spans = tuple(number.span for number in lost if not self._spells_out(target, TARGET, number))
        new_spans = tuple(number.span for number in invented if not self._spells_out(source, SOURCE, number))
        if lost_spans and new_spans:
            message = f"The translation has {target.quote(new_spans)} where the source has {source.quote(lost_spans)}."
        elif lost_spans:
            message = f"The translation lacks the number {source.quote(lost_spans)}."
        elif new_spans:
            message = f"The number {target.quote(new_spans)} is not in the source."
        else:
            return
        yield Finding("number", message, lost_spans, new_spans)

    def _spells_out(self, text: _Side, side: int, number: Number) -> bool:
        values = number_words(self.langs[side]) if self.langs else {}
        return any(
            values.get(part) in number.values for word in text.words for part in word.lower().split("-")
        )

    def _negations(self, source: _Side, target: _Side) -> Iterator[Finding]:
        polarity = self._polarity
        poorer = polarity.side_lacking_negation(source.words, target.words)
        if poorer is None:
            return
        words = source.words, target.words
        in_source = source.places(polarity.find(words, SOURCE))
        in_target = target.places(polarity.find(words, TARGET))
        if poorer == TARGET:
            message = (
                f"The translation seems to have lost a negation: the source has {source.quote(in_source)}."
            )
        else:
            message = (
                f"The translation seems to have a negation that the source lacks: {target.quote(in_target)}."
            )
        yield Finding("polarity", message, in_source, in_target)

    def _words(self, source: _Side, target: _Side) -> Iterator[Finding]:
        if self._word_check is None:
            return
        omitted, added = self._word_check(source.words, target.words)
        if spans := source.places(omitted):
            yield Finding(
                "omission", f"Nothing in the translation seems to stand for {source.quote(spans)}.", spans
            )
        if spans := target.places(added):
            yield Finding(
                "addition", f"Nothing in the source seems to call for {target.quote(spans)}.", (), spans
            )


def _length(source: _Side, target: _Side) -> Iterator[Finding]:
    wanted, has = (LENGTH_SLACK + _size(side.words) for side in (source, target))
    if abs(math.log(has / wanted)) > math.log(MAX_LENGTH_RATIO):
        yield Finding(
            "length", f"The translation is much {'longer' if has > wanted else 'shorter'} than the source."
        )


def _size(words: list[str]) -> int:
    return sum(UNSPACED_WEIGHT if UNSPACED.match(word) else len(word) for word in words)
