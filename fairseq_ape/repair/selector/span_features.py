"""The compiled loop that measures some words in their place: support, fluency and coverage of the query."""

from typing import NamedTuple

import numpy as np
from numba import njit

from fairseq_ape.memory.index.suffix_array import SuffixArray, narrow
from fairseq_ape.memory.index.word_ids import BOUNDARY
from fairseq_ape.repair.selector.ngram_votes import NEAREST_NEIGHBOUR, PHRASE, SUPPORT

ORDER = 5
_WORD = (
    *SUPPORT,
    *("direct", "inverse", "fertility", "in_query", "rarity", "stray_literal", "verbatim"),
    *("capital", "access_key", "bracket"),
)
_FLUENCY = (
    "log_probability",
    "unigram_log_probability",
    "unseen_2grams",
    "unseen_3grams",
    "unseen_4grams",
    "worst",
)
PROFILE = (
    "words",
    *_WORD,
    *(f"{name}_bigrams" for name in SUPPORT),
    *_FLUENCY,
    *(f"ending_{name}" for name in _FLUENCY),
    *("surplus", "coverage", "missing_literals", "open_brackets", "least_support", "least_bigram_support"),
)
COMPARED = (
    "log_probability",
    "ending_log_probability",
    "phrase",
    "phrase_bigrams",
    "coverage",
)  # Among rivals.
_SIZE = len(PROFILE)
_WORD_COLUMNS = len(_WORD)
_SUPPORTS = len(SUPPORT)
_DIRECT, _FERTILITY, _IN_QUERY, _BRACKET = map(_WORD.index, ("direct", "fertility", "in_query", "bracket"))
_BIGRAMS, _WORD_MODEL, _ENDING_MODEL = map(
    PROFILE.index, ("phrase_bigrams", _FLUENCY[0], "ending_log_probability")
)
_SURPLUS, _COVERAGE, _MISSING, _OPEN, _LEAST, _LEAST_BIGRAM = range(PROFILE.index("surplus"), _SIZE)


class Lookups(NamedTuple):
    """By the numbers that one query gives to its target words. The boundary is 0."""

    folded: np.ndarray
    endings: np.ndarray
    word_features: np.ndarray
    bigrams: np.ndarray  # first << 32 | second, sorted, after one that has no support
    bigram_support: np.ndarray
    translates: np.ndarray  # (target words, query words): how likely the one is to translate the other
    literals: np.ndarray  # For each query word, whether it is a number, code or placeholder.


@njit(cache=True, nogil=True)
def profile_patches(
    lookups: Lookups,
    words: SuffixArray,
    endings: SuffixArray,
    target: np.ndarray,
    spans: np.ndarray,
    fills: np.ndarray,
) -> np.ndarray:
    """For each (start, end, fill start, fill end), the PROFILE of the target with that fill in that span."""
    profiles = np.zeros((len(spans), _SIZE), np.float32)
    room = np.zeros(len(target) + len(fills) + 2, np.int64)
    for row in range(len(spans)):
        start, end, low, high = spans[row]
        size = 1
        for part in (target[:start], fills[low:high], target[end:]):
            for word in part:
                room[size] = word
                size += 1
        room[size] = BOUNDARY
        sentence, profile, start, end = room[: size + 1], profiles[row], start + 1, start + 1 + high - low
        profile[0] = high - low
        _add_support(lookups, sentence, start, end, profile)
        _add_fluency(lookups.folded, words, sentence, start, end, profile[_WORD_MODEL:])
        _add_fluency(lookups.endings, endings, sentence, start, end, profile[_ENDING_MODEL:])
        _add_coverage(lookups, sentence, profile)
    return profiles


@njit(cache=True)
def _add_support(lookups: Lookups, sentence: np.ndarray, start: int, end: int, profile: np.ndarray) -> None:
    features, bigrams, support = lookups.word_features, lookups.bigrams, lookups.bigram_support
    profile[_LEAST] = profile[_LEAST_BIGRAM] = 2
    for word in sentence[start:end]:
        for column in range(_WORD_COLUMNS):
            profile[1 + column] += features[word, column]
        expected = max(features[word, PHRASE], features[word, _DIRECT], features[word, _IN_QUERY])
        profile[_LEAST] = min(profile[_LEAST], expected)
        copies = 0
        for other in sentence:
            copies += other == word
        profile[_SURPLUS] += max(0, copies - features[word, _FERTILITY]) / copies
    for at in range(start, end + 1):
        key = sentence[at - 1] << 32 | sentence[at]
        found = min(np.searchsorted(bigrams, key), len(bigrams) - 1)
        found = found if bigrams[found] == key else 0
        for column in range(_SUPPORTS):
            profile[_BIGRAMS + column] += support[found, column]
        expected = max(support[found, PHRASE], support[found, NEAREST_NEIGHBOUR])
        profile[_LEAST_BIGRAM] = min(profile[_LEAST_BIGRAM], expected)


@njit(cache=True)
def _add_fluency(
    forms: np.ndarray, index: SuffixArray, sentence: np.ndarray, start: int, end: int, fluency: np.ndarray
) -> None:
    """A language model with Dirichlet smoothing, over the words whose history touches the span."""
    # Of the n-grams that end at the last word.
    low, high = np.zeros(ORDER, np.int64), np.zeros(ORDER, np.int64)
    for at in range(max(0, start - ORDER + 1), min(len(sentence), end + ORDER - 1)):
        word = forms[sentence[at]]
        shorter_low, shorter_high = narrow(index, 0, 0, 0, word)
        alone = probability = (shorter_high - shorter_low + 0.5) / (len(index.suffixes) + 1)
        for n in range(1, ORDER):
            history = high[n] - low[n]
            longer_low, longer_high = narrow(index, low[n], high[n], n, word)
            low[n], high[n], shorter_low, shorter_high = shorter_low, shorter_high, longer_low, longer_high
            strength = 2 + np.sqrt(history)
            probability = (longer_high - longer_low + strength * probability) / (history + strength)
            if n < 4 and max(start, n) <= at < end + n:
                fluency[1 + n] += longer_low == longer_high
        if at >= start:
            fluency[0] += np.log(probability)
            fluency[1] += np.log(alone)
            if at <= end:
                fluency[5] = min(fluency[5], np.log(probability / alone))


@njit(cache=True)
def _add_coverage(lookups: Lookups, sentence: np.ndarray, profile: np.ndarray) -> None:
    translates, features = lookups.translates, lookups.word_features
    covered, depth = np.zeros(translates.shape[1], np.float32), 0.0
    for word in sentence:
        depth += features[word, _BRACKET]
        for j in range(len(covered)):
            covered[j] = max(covered[j], translates[word, j])
    profile[_OPEN] = abs(depth)
    for j in range(len(covered)):
        profile[_COVERAGE] += np.sqrt(covered[j])
        profile[_MISSING] += lookups.literals[j] and covered[j] < 1
