"""How strongly each source of evidence expects a word or a bigram in a query's translation."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from fairseq_ape.memory.index.phrase_table import Phrase, Window
from fairseq_ape.repair.query import Query, Words

SUPPORT = ("phrase", "longest_phrase", "neighbours", "nearest_neighbour", "engine")
PHRASE, LONGEST_PHRASE, NEIGHBOURS, NEAREST_NEIGHBOUR, ENGINE = range(len(SUPPORT))


def gather_support(query: Query, phrases: dict[Window, list[Phrase]]) -> dict[Words, list[float]]:
    """The keys are in lower case, with "" for either end of the segment."""
    support: dict[Words, list[float]] = defaultdict(lambda: [0.0] * len(SUPPORT))
    for (start, end), options in phrases.items():
        longest = (start - 1, end) not in phrases and (start, end + 1) not in phrases
        chances: dict[Words, float] = defaultdict(float)
        for phrase in options:
            for gram in () if phrase.loose else _grams(phrase.words):
                chances[gram] += phrase.chance
        for gram, chance in chances.items():
            values = support[gram]
            values[PHRASE] = max(values[PHRASE], chance)
            values[LONGEST_PHRASE] = max(values[LONGEST_PHRASE], chance * longest)

    weights = [(neighbour.score / 100) ** 4 for neighbour in query.neighbours]
    for neighbour, weight in zip(query.neighbours, weights, strict=True):
        valid = [
            " " if stale else word for word, stale in zip(neighbour.target, neighbour.stale, strict=True)
        ]
        share = weight / sum(weights)
        for gram in _grams(["", *valid, ""]):
            values = support[gram]
            values[NEIGHBOURS] += share
            values[NEAREST_NEIGHBOUR] = values[NEAREST_NEIGHBOUR] or neighbour.score / 100

    text = f" {' '.join(query.words)} "
    for source, translations in query.translations.items():
        for gram in _grams(translations[0]) if f" {' '.join(source)} " in text else ():
            support[gram][ENGINE] = max(support[gram][ENGINE], 1 if len(source) == len(query.words) else 0.5)
    return dict(support)


def _grams(words: Iterable[str]) -> set[Words]:
    lower = [word.lower() for word in words]
    return {*zip(lower, strict=True), *pairwise(lower)}
