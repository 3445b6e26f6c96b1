"""Whether a draft's new words are put together as translators have put them together.

Word by word, "file descriptor" comes out as "fichero de descriptor" as easily as the right way round.
"""

from collections.abc import Iterator
from itertools import pairwise

from fairseq_ape.memory.index.tokens import is_prose
from fairseq_ape.repair.answers import Answers
from fairseq_ape.repair.concordance import SOURCE, TARGET
from fairseq_ape.repair.patches import occurrences
from fairseq_ape.repair.query import Query, Words

NAME_QUOTES = frozenset("`'\"‘’“”")


def doubtful_wordings(answers: Answers, query: Query) -> Iterator[tuple[int, range]]:
    """The gap of each, and its positions in the draft."""
    yield from _new_neighbours(answers, query)
    yield from _bereft_neighbours(answers)
    yield from _new_negations(answers)
    yield from _translated_names(answers)


def _new_neighbours(answers: Answers, query: Query) -> Iterator[tuple[int, range]]:
    """Two words meet for the first time. One that takes another's place also takes its role in the text."""
    source, places, words = answers.source, answers.places, answers.target.words
    for left, right in pairwise(range(len(source.new))):
        gaps = [source.fresh[position] for position in (left, right) if position in source.fresh]
        pair = tuple(source.new[left : right + 1])
        if not (gaps and places[left] and places[right] and all(answers.is_content(word) for word in pair)):
            continue
        if len(gaps) == 1 and _takes_old_place(answers, gaps[0]):
            continue
        span = range(min(places[left] + places[right]), max(places[left] + places[right]) + 1)
        wording = tuple(words[span.start : span.stop])
        if wording != pair and not _is_attested(answers, query, wording):
            yield gaps[0], span


def _bereft_neighbours(answers: Answers) -> Iterator[tuple[int, range]]:
    """A word is removed that may have stood for its neighbour too, as "término" does for "search term"."""
    source, target = answers.source, answers.target
    for i, gap in source.gone.items():
        is_removed = not target.kept.keys() >= set(source.translation_of(i))
        if is_removed and answers.is_content(source.old[i]) and not _is_one_for_one(answers, gap):
            neighbours = [source.old[k] for k in (i - 1, i + 1) if k in source.kept]
            if any(answers.is_content(word) and not answers.is_translated(word) for word in neighbours):
                yield gap, range(0)


def _new_negations(answers: Answers) -> Iterator[tuple[int, range]]:
    """A negation is put in where translators have written it beside neither of its neighbours."""
    source, words, evidence = answers.source, answers.target.words, answers.evidence
    negates = evidence.polarity.negates
    gaps = [gap for position, gap in source.fresh.items() if negates(source.new[position], SOURCE)]
    for at in answers.target.added if gaps else ():
        pairs = [pair for pair in pairwise(words[max(at - 1, 0) : at + 2]) if all(map(is_prose, pair))]
        if negates(words[at], TARGET) and not any(map(evidence.has_target_phrase, pairs)):
            yield gaps[0], range(at, at + 1)


def _translated_names(answers: Answers) -> Iterator[tuple[int, range]]:
    """A word alone in quotes, or before a first colon, may be a keyword or the name of a command."""
    words = answers.source.new
    for position, gap in answers.source.fresh.items():
        word, places = words[position], answers.places[position]
        before, after = words[position - 1 : position], words[position + 1 : position + 2]
        is_set_apart = NAME_QUOTES.issuperset(before + after) if before else after == [":"]
        is_translated = places and is_prose(word) and word.islower() and word not in answers.target.words
        if (
            after
            and is_set_apart
            and is_translated
            and not answers.evidence.has_source_phrase([word, *after])
        ):
            yield gap, range(min(places), max(places) + 1)


def _takes_old_place(answers: Answers, gap: int) -> bool:
    source = answers.source
    olds = [i for i in source.gone_in(gap) if answers.is_meaningful(source.old[i])]
    slots = [answers.target.slot_of(j) for i in olds for j in source.translation_of(i)]
    places = [at for position in source.fresh_in(gap) for at in answers.places[position]]
    return any(slot.start - 1 <= at <= slot.stop for slot in slots for at in places)


def _is_one_for_one(answers: Answers, gap: int) -> bool:
    source = answers.source
    olds = sum(answers.is_meaningful(source.old[i]) for i in source.gone_in(gap))
    news = sum(answers.is_meaningful(source.new[position]) for position in source.fresh_in(gap))
    return olds == news == 1


def _is_attested(answers: Answers, query: Query, wording: Words) -> bool:
    if answers.evidence.has_target_phrase(wording):
        return True
    return any(
        occurrences(wording, list(each)) for options in query.translations.values() for each in options
    )
