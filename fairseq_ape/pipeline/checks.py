"""The one set of checks, for a translation of any origin."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import locate
from fairseq_ape.pipeline.check_numbers import wrong_numbers
from fairseq_ape.pipeline.check_words import WordCheck
from fairseq_ape.repair.concordance import SOURCE, TARGET, kept_with
from fairseq_ape.repair.polarity import Polarity
from fairseq_ape.repair.result import Repair
from fairseq_ape.text.findings import Finding, Span
from fairseq_ape.text.negation import has_negation_list, negations
from fairseq_ape.text.scanner import blank, scan
from fairseq_ape.text.scripts import UNSPACED
from fairseq_ape.text.syntax import syntax_findings

MAX_LENGTH_RATIO = 2.5
LENGTH_SLACK = 12  # Letters added to both lengths, since short texts vary most.
UNSPACED_WEIGHT = 2  # The letters that one character of a script without spaces is worth.
MAX_LANGUAGES = 3  # That are tried for a text whose language nobody has stated.
MAX_LANGUAGE_DOUBT = 5.0  # In nats, behind the likeliest.

Langs = tuple[str, str]


@dataclass(frozen=True, slots=True)
class _Side:
    """A source or a translation, with its tags, placeholders and code blanked out."""

    prose: str
    spans: list[Span]
    words: list[str]

    @classmethod
    def of(cls, text: str) -> _Side:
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

    langs: Langs | None = None
    statistics: Statistics | None = None

    def __call__(self, source: str, text: str, repair: Repair | None = None) -> list[Finding]:
        """`repair` is how the text was made, if from a near match.

        Its words have been audited against the match's, which tells far more than the lexicon alone.
        """
        sides = _Side.of(source), _Side.of(text)
        findings = [
            *syntax_findings(source, text),
            self._numbers(*sides),
            self._negations(*sides),
            *(repair.warnings if repair else self._words(*sides)),
            _length(*sides),
        ]
        return [finding for finding in findings if finding]

    @cached_property
    def _polarity(self) -> Polarity:
        return kept_with(self.statistics, Polarity, self.langs) if self.statistics else _by_lists(self.langs)

    @cached_property
    def _word_check(self) -> WordCheck | None:
        return WordCheck(self.statistics, self._polarity) if self.statistics else None

    def _numbers(self, source: _Side, target: _Side) -> Finding | None:
        finding = _number_finding(source, target, self.langs)
        if finding is None or self.langs:
            return finding
        return _in_every_likely_language(source, target, _number_finding)

    def _negations(self, source: _Side, target: _Side) -> Finding | None:
        if self.langs or self.statistics:
            return _negation_finding(source, target, self._polarity)
        if bool(negations(source.prose, None)) == bool(negations(target.prose, None)):
            return None
        return _in_every_likely_language(
            source, target, lambda source, target, langs: _negation_finding(source, target, _by_lists(langs))
        )

    def _words(self, source: _Side, target: _Side) -> list[Finding]:
        if self._word_check is None:
            return []
        omitted, added = self._word_check(source.words, target.words)
        findings = []
        if spans := source.places(omitted):
            message = f"Nothing in the translation seems to stand for {source.quote(spans)}."
            findings.append(Finding("omission", message, spans))
        if spans := target.places(added):
            message = f"Nothing in the source seems to call for {target.quote(spans)}."
            findings.append(Finding("addition", message, (), spans))
        return findings


def _number_finding(source: _Side, target: _Side, langs: Langs | None) -> Finding | None:
    lost, invented = wrong_numbers(source.prose, target.prose, langs or (None, None))
    if lost and invented:
        message = f"The translation has {target.quote(invented)} where the source has {source.quote(lost)}."
    elif lost:
        message = f"The translation lacks the number {source.quote(lost)}."
    elif invented:
        message = f"The translation has a number that the source lacks: {target.quote(invented)}."
    else:
        return None
    return Finding("number", message, tuple(lost), tuple(invented))


def _negation_finding(source: _Side, target: _Side, polarity: Polarity) -> Finding | None:
    words = source.words, target.words
    lacking = polarity.side_lacking_negation(*words)
    if lacking is None:
        return None
    in_source = source.places(polarity.find(words, SOURCE))
    in_target = target.places(polarity.find(words, TARGET))
    if lacking == TARGET:
        message = f"The translation seems to have lost a negation: the source has {source.quote(in_source)}."
    else:
        message = (
            f"The translation seems to have a negation that the source lacks: {target.quote(in_target)}."
        )
    return Finding("polarity", message, in_source, in_target)


def _length(source: _Side, target: _Side) -> Finding | None:
    wanted, has = (LENGTH_SLACK + _size(side.words) for side in (source, target))
    if abs(math.log(has / wanted)) <= math.log(MAX_LENGTH_RATIO):
        return None
    message = f"The translation is much {'longer' if has > wanted else 'shorter'} than the source."
    return Finding("length", message, ((0, len(source.prose)),), ((0, len(target.prose)),))


def _size(words: list[str]) -> int:
    return sum(UNSPACED_WEIGHT if UNSPACED.match(word) else len(word) for word in words)


def _in_every_likely_language(
    source: _Side, target: _Side, check: Callable[[_Side, _Side, Langs], Finding | None]
) -> Finding | None:
    """The check's finding, if it has one whichever languages the two sides may be in."""
    pairs = product(_likely_languages(source), _likely_languages(target))
    findings = [check(source, target, langs) for langs in pairs]
    return findings[0] if all(findings) else None


def _likely_languages(side: _Side) -> list[str]:
    """A short text is easily taken for a rare language, so those with a list of negations go first."""
    from fairseq_ape.editor.identification import language_scores

    scores = language_scores(side.words)
    likeliest = next(iter(scores))
    near = (lang for lang, score in scores.items() if score >= scores[likeliest] - MAX_LANGUAGE_DOUBT)
    return list(filter(has_negation_list, near))[:MAX_LANGUAGES] or [likeliest]


@cache
def _by_lists(langs: Langs | None) -> Polarity:
    return Polarity(None, langs)
