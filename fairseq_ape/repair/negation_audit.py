"""Whether a draft's negations have changed just as its source's have."""

from collections.abc import Iterable
from itertools import takewhile

from fairseq_ape.memory.index.tokens import fold, is_prose
from fairseq_ape.repair.answers import Answers
from fairseq_ape.repair.concordance import SOURCE, TARGET
from fairseq_ape.repair.evidence import Evidence
from fairseq_ape.repair.roles import CONTENT
from fairseq_ape.text.negation import CORRELATIVES

MIN_CERTAINLY_NEGATED_SHARE = 0.7
MIN_POSSIBLY_NEGATED_SHARE = 0.2
SCOPE = 3  # The source words on each side of a negation whose translations show where it belongs.
SCOPE_SLACK = 2  # Target words.
CLAUSE_MARKS = frozenset(".,:;?!()")

Places = list[list[int]]  # For each source word, the positions of its translation.


def keeps_polarity(answers: Answers) -> bool:
    source, target, polarity = answers.source, answers.target, answers.evidence.polarity
    has_changed = any(polarity.negates(word, SOURCE) for word, _ in source.words())
    if not polarity.is_countable:
        return not has_changed
    if _is_garbled(answers):
        return False
    stored_balance = polarity.balance(source.old, target.stored)
    change = polarity.balance(source.new, target.words) - stored_balance
    if change not in _explained_changes(answers, max(stored_balance, 0)):
        return False
    if polarity.side_lacking_negation(source.new, target.words) is not None:
        return not has_changed and polarity.side_lacking_negation(source.old, target.stored) is not None
    negating = polarity.find((source.new, target.words), SOURCE)
    return not has_changed or all(_is_negated(answers, position) for position in negating)


def _is_garbled(answers: Answers) -> bool:
    """Whether a new negation is doubled or in the source's language, or half of a pair is left."""
    target, negates = answers.target, answers.evidence.polarity.negates
    for at in target.added:
        word = target.words[at]
        is_foreign = word.islower() and negates(word, SOURCE) and not negates(word, TARGET)
        is_doubled = negates(word, TARGET) and target.forms[max(at - 1, 0) : at + 2].count(fold(word)) > 1
        if is_foreign or is_doubled:
            return True
    removed = {fold(target.stored[j]) for j in target.removed}.difference(target.forms)
    return any(CORRELATIVES.get(form) in target.forms for form in removed)


def beside(
    evidence: Evidence, source: list[str], target: list[str], places: Places, position: int
) -> set[int]:
    """Where a new negation may go: at its neighbours' translations, or at the small words around them."""
    anchors: set[int] = set()
    for side in (range(position - 1, -1, -1), range(position + 1, len(source))):
        clause = takewhile(lambda other: source[other] not in CLAUSE_MARKS, side)
        anchors.update(next((places[other] for other in clause if places[other]), ()))
    found = set(anchors)
    for anchor in anchors:
        for side in (range(anchor - 1, -1, -1), range(anchor + 1, len(target))):
            found.update(takewhile(lambda at: _is_small_word(evidence, target[at]), side))
    return found


def _is_small_word(evidence: Evidence, word: str) -> bool:
    return is_prose(word) and evidence.roles.of_target(word) != CONTENT


def scope(places: Places, words: list[str], position: int) -> range:
    """Where a source's negation may stand in the target, given the `places` of its words there."""
    around = range(max(position - SCOPE, 0), min(position + SCOPE + 1, len(words)))
    anchors = [at for other in around if is_prose(words[other]) for at in places[other]]
    return range(max(min(anchors) - SCOPE_SLACK, 0), max(anchors) + SCOPE_SLACK + 1) if anchors else range(0)


def _is_negated(answers: Answers, position: int) -> bool:
    polarity, words = answers.evidence.polarity, answers.target.words
    source, places = answers.source.new, answers.places
    if _is_new(answers, position):
        near = beside(answers.evidence, source, words, places, position) | set(places[position])
        near_words = [words[at] for at in near]
    else:
        near_words = [words[at] for at in scope(places, source, position) if at < len(words)] or words
    return any(polarity.negates(word, TARGET) or polarity.may_hide(word, TARGET) for word in near_words)


def _is_new(answers: Answers, position: int) -> bool:
    """Whether a negation is fresh, and takes the place of no other, open or hidden."""
    source, polarity = answers.source, answers.evidence.polarity
    olds = (source.old[i] for i in source.gone)
    return position in source.fresh and not any(
        polarity.negates(word, SOURCE) or polarity.may_hide(word, SOURCE) for word in olds
    )


def _explained_changes(answers: Answers, stored_surplus: int) -> range:
    """By how much the target's surplus of negations may change, through words that hide one.

    "Invalid" as "no válido" adds one, and "not valid" as "inválido" takes one away.
    """
    source, target, evidence = answers.source, answers.target, answers.evidence
    may_hide = evidence.polarity.may_hide
    hiding = [i for i, word in enumerate(source.old) if may_hide(word, SOURCE)]
    olds = [i for i in hiding if i in source.gone or not target.kept.keys() >= set(source.translation_of(i))]
    news = [position for position in source.fresh if may_hide(source.new[position], SOURCE)]
    news += [source.kept[i] for i in olds if i in source.kept]

    old_places = [source.translation_of(i) for i in olds]
    old_needs = [
        _needs(evidence, source.old[i], (target.stored[j] for j in source.translation_of(i))) for i in olds
    ]
    new_needs = [
        _needs(evidence, source.new[p], (target.words[at] for at in answers.places[p])) for p in news
    ]
    unclaimed = stored_surplus - (len(hiding) - len(olds))
    fewest_freed = min(max(sum(low for low, _ in old_needs), unclaimed), stored_surplus, len(olds))
    most_freed = max(min(sum(high for _, high in old_needs), stored_surplus), fewest_freed)

    removed = set(target.removed).difference(*old_places)
    added = set(target.added).difference(*(answers.places[position] for position in news))
    revealed = sum(may_hide(target.stored[j], TARGET) for j in removed)
    hidden = sum(may_hide(target.words[at], TARGET) for at in added)
    low = sum(low for low, _ in new_needs) - most_freed - hidden
    high = sum(high for _, high in new_needs) - fewest_freed + revealed
    return range(low, high + 1)


def _needs(evidence: Evidence, word: str, translation: Iterable[str]) -> tuple[int, int]:
    """The fewest and the most negations that this translation of a word needs beside it."""
    forms = set(map(fold, translation))
    for rendering in evidence.usage(word).renderings:
        if forms.issuperset(rendering.words):
            share = rendering.negated_share
            return int(share >= MIN_CERTAINLY_NEGATED_SHARE), int(share >= MIN_POSSIBLY_NEGATED_SHARE)
    return 0, int(not any(evidence.polarity.may_hide(form, TARGET) for form in forms))
