"""What a query's translation is expected to hold, and how well some target words meet that."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit

from fairseq_ape.fmr.concordance import Concordance, narrow
from fairseq_ape.fmr.evidence import Evidence
from fairseq_ape.fmr.phrases import Phrase, Window
from fairseq_ape.fmr.query import Query
from fairseq_ape.fmr.tokens import fold, is_capitalised, is_literal, stem
from fairseq_ape.fmr.vocabulary import BOUNDARY, MARKUP

ORDER = 5
SUPPORT = ("phrase", "longest_phrase", "neighbours", "nearest_neighbour", "engine")
_WORD = (*SUPPORT, "direct", "inverse", "fertility", "in_query", "capital", "rarity", "stray_literal")
PROFILE = (
    "words",
    *(f"{name}_sum" for name in _WORD),
    *(f"{name}_bigram_sum" for name in SUPPORT),
    "surplus",
    "log_probability",
    "unseen_2grams",
    "unseen_3grams",
    "unseen_4grams",
    "unigram_log_probability",
    "coverage",
    "missing_literals",
    "least_support",
    "least_bigram_support",
    "least_log_probability",
)
_WORDS, _SUPPORTS, _SIZE = len(_WORD), len(SUPPORT), len(PROFILE)


class Expectation(NamedTuple):
    """Tables over the few target words in play for one query, numbered from 1. The boundary is 0."""

    folded: np.ndarray
    word_features: np.ndarray
    bigrams: np.ndarray  # first << 32 | second, sorted
    bigram_support: np.ndarray
    translates: np.ndarray  # (target words, query words): how likely the one is to translate the other
    literals: np.ndarray  # For each query word, whether it is a number, code or placeholder.


def expect(
    evidence: Evidence, query: Query, phrases: dict[Window, list[Phrase]], words: Iterable[str]
) -> tuple[Expectation, dict[str, int]]:
    """The tables for some target words, and the words' numbers."""
    names = ["", *dict.fromkeys(words)]
    numbers = {word: number for number, word in enumerate(names)}
    support = _support(query, phrases)
    vocabulary, lexicon = evidence.corpus.vocabulary, evidence.lexicon
    folded = np.append(np.int32(BOUNDARY), vocabulary.ids(map(fold, names[1:])))
    stems = np.append(np.int32(BOUNDARY), vocabulary.ids(map(stem, names[1:])))
    query_stems = vocabulary.ids(map(stem, query.words)).astype(np.int64)

    counts = lexicon.look_up(query_stems << 32 | stems[:, None])
    counts[stems <= MARKUP] = 0  # One number or placeholder does not translate another.
    direct = counts / (lexicon.source_totals[query_stems] + 0.5)
    inverse = counts / (lexicon.target_totals[stems, None] + 0.5)
    same = _spellings(names)[:, None] == _spellings(query.words)
    literals = np.array([is_literal(word) for word in query.words])
    unknown = lexicon.source_totals[query_stems] == 0
    translates = np.where(same & (literals | unknown), 1, np.sqrt(direct * inverse))

    nothing = [0.0] * len(SUPPORT)
    features = np.column_stack(
        [
            [support.get((word.lower(),), nothing) for word in names],
            direct.max(axis=1),
            inverse.max(axis=1),
            np.maximum(direct > 0.1, same).sum(axis=1),
            same.any(axis=1),
            [is_capitalised(word) for word in names],
            1 / np.log(np.e + evidence.targets.first[folded + 1] - evidence.targets.first[folded]),
            (folded <= MARKUP) & (folded > 1) & ~same.any(axis=1),
        ]
    )
    forms: dict[str, list[int]] = {}
    for word, number in numbers.items():
        forms.setdefault(word.lower(), []).append(number)
    pairs = {-1: nothing}
    for gram, values in support.items():
        if len(gram) == 2:
            pairs.update(
                (a << 32 | b, values) for a in forms.get(gram[0], ()) for b in forms.get(gram[1], ())
            )
    bigrams = sorted(pairs)
    bigram_support = np.array([pairs[key] for key in bigrams])
    tables = features, np.array(bigrams), bigram_support, translates.astype(np.float32), literals
    return Expectation(folded, *tables), numbers


def _spellings(words: Sequence[str]) -> np.ndarray:
    """Equal numbers for equal words. Codes count as equal if their digits are: 2,5 and 2.5."""
    forms = (
        "".join(filter(str.isdigit, word)) if fold(word) == " number" else word.lower() for word in words
    )
    return np.array([hash(form) for form in forms])


def _support(query: Query, phrases: dict[Window, list[Phrase]]) -> dict[tuple[str, ...], list[float]]:
    """How strongly each source of evidence expects each word and bigram."""
    support: dict[tuple[str, ...], list[float]] = {}

    def grams(words: Iterable[str]) -> set[tuple[str, ...]]:
        lower = [word.lower() for word in words]
        return {*zip(lower), *pairwise(lower)}

    def row(gram: tuple[str, ...]) -> list[float]:
        return support.get(gram) or support.setdefault(gram, [0.0] * len(SUPPORT))

    for (start, end), options in phrases.items():
        longest = (start - 1, end) not in phrases and (start, end + 1) not in phrases
        chances: dict[tuple[str, ...], float] = {}
        for phrase in options:
            for gram in () if phrase.loose else grams(phrase.words):
                chances[gram] = chances.get(gram, 0) + phrase.chance
        for gram, chance in chances.items():
            values = row(gram)
            values[0] = max(values[0], chance)
            values[1] = max(values[1], chance * longest)
    weights = [(neighbour.score / 100) ** 4 for neighbour in query.neighbours]
    for neighbour, weight in zip(query.neighbours, weights, strict=True):
        valid = [
            " " if stale else word for word, stale in zip(neighbour.target, neighbour.stale, strict=True)
        ]
        for gram in grams(["", *valid, ""]):
            values = row(gram)
            values[2] += weight / sum(weights)
            values[3] = values[3] or neighbour.score / 100
    for source, translations in query.translations.items():
        if " ".join(source) in " ".join(query.words):
            for gram in grams(translations[0]):
                row(gram)[4] = max(row(gram)[4], 1 if len(source) == len(query.words) else 0.5)
    return support


@njit(cache=True, nogil=True)
def profile_patches(
    expected: Expectation, index: Concordance, target: np.ndarray, spans: np.ndarray, fills: np.ndarray
) -> np.ndarray:
    """For each (start, end, fill start, fill end), the PROFILE of the target with that fill in that span."""
    profiles = np.zeros((len(spans), _SIZE), np.float32)
    sentence = np.zeros(len(target) + len(fills) + 2, np.int64)
    covered = np.empty(len(expected.literals), np.float32)
    for row in range(len(spans)):
        start, end, low, high = spans[row]
        size = 1
        for part in (target[:start], fills[low:high], target[end:]):
            for word in part:
                sentence[size] = word
                size += 1
        sentence[size] = BOUNDARY
        profile = profiles[row]
        profile[0], profile[-3], profile[-2] = high - low, 2, 2
        _add_support(expected, sentence[: size + 1], start + 1, start + 1 + high - low, profile)
        _add_fluency(expected.folded, index, sentence[: size + 1], start + 1, start + 1 + high - low, profile)
        covered[:] = 0
        translates = expected.translates
        for word in sentence[1:size]:
            for j in range(len(covered)):
                covered[j] = max(covered[j], translates[word, j])
        for j in range(len(covered)):
            profile[-5] += np.sqrt(covered[j])
            profile[-4] += expected.literals[j] and covered[j] < 1
    return profiles


@njit(cache=True, inline="always")
def _add_support(
    expected: Expectation, sentence: np.ndarray, start: int, end: int, profile: np.ndarray
) -> None:
    features, bigrams, bigram_support = expected.word_features, expected.bigrams, expected.bigram_support
    for at in range(start, end + 1):
        word = sentence[at]
        if at < end:
            for column in range(_WORDS):
                profile[1 + column] += features[word, column]
            profile[-3] = min(profile[-3], max(features[word, 0], features[word, 5], features[word, 8]))
            copies = 0
            for other in sentence:
                copies += other == word
            profile[1 + _WORDS + _SUPPORTS] += max(0, copies - features[word, 7]) / copies
        key = sentence[at - 1] << 32 | word
        found = min(np.searchsorted(bigrams, key), len(bigrams) - 1)
        found = found if bigrams[found] == key else 0
        for column in range(_SUPPORTS):
            profile[1 + _WORDS + column] += bigram_support[found, column]
        profile[-2] = min(profile[-2], max(bigram_support[found, 0], bigram_support[found, 3]))


@njit(cache=True, inline="always")
def _add_fluency(
    folded: np.ndarray, index: Concordance, sentence: np.ndarray, start: int, end: int, profile: np.ndarray
) -> None:
    """A language model with Dirichlet smoothing, over the words whose history touches the span."""
    low, high = np.zeros(ORDER + 1, np.int64), np.zeros(ORDER + 1, np.int64)  # By the n-gram's length.
    for at in range(max(0, start - ORDER + 1), min(len(sentence), end + ORDER - 1)):
        word = folded[sentence[at]]
        alone = probability = (index.first[word + 1] - index.first[word] + 0.5) / (len(index.suffixes) + 1)
        previous_low, previous_high = narrow(index, 0, 0, 0, word)
        for n in range(1, ORDER):
            history = high[n] - low[n]
            extended_low, extended_high = narrow(index, low[n], high[n], n, word)
            low[n], high[n], previous_low, previous_high = (
                previous_low,
                previous_high,
                extended_low,
                extended_high,
            )
            strength = 2 + np.sqrt(history)
            probability = (extended_high - extended_low + strength * probability) / (history + strength)
            if n < 4 and start <= at < end + n and at >= n:
                profile[-10 + n] += extended_low == extended_high
        if at >= start:
            profile[-10] += np.log(probability)
            profile[-6] += np.log(alone)
            if at <= end:
                profile[-1] = min(profile[-1], np.log(probability))
