"""Which source words each word of a stored target translates. The evidence corrects the aligner's slips."""

import numpy as np

from fairseq_ape.memory.index.tokens import fold, is_literal, letters, spelling
from fairseq_ape.repair.concordance import SOURCE, TARGET
from fairseq_ape.repair.evidence import Evidence
from fairseq_ape.repair.mismatches import Neighbour
from fairseq_ape.repair.renderings import attach
from fairseq_ape.repair.roles import CONTENT, FUNCTION, NEGATION

MIN_COMPOUND_PART = 4  # Letters.
MIN_USUAL_SHARE = 0.3
MIN_RELATIVE_SHARE = 1 / 3

Owners = list[set[int]]  # For each target word, its source positions.


def find_owners(evidence: Evidence, match: Neighbour) -> Owners:
    """Negations have no owner: the aligner often crosses them, so they are counted instead."""
    owners = _linked(evidence, match)
    _claim_copies(match, owners)
    _claim_spelt_numbers(evidence, match, owners)
    _claim_translations(evidence, match, owners)

    roles = np.array([evidence.roles.of_target(word) for word in match.target], np.int8)
    links = np.array([min(each, default=-1) for each in owners], np.int16)
    for j, role in enumerate(roles.tolist()):
        if role == NEGATION:
            owners[j] = set()
        elif role == CONTENT and not owners[j] and (head := attach(links, roles, j)) >= 0:
            owners[j] = set(owners[head])
    _settle_disputes(evidence, match, owners)
    _drop_weak_owners(evidence, match, owners)
    return owners


def is_part(part: str, word: str) -> bool:
    """Whether a word may be a compound with this part, and no mere inflection or prefix of it."""
    return len(part) >= MIN_COMPOUND_PART and len(word) >= len(part) + MIN_COMPOUND_PART and part in word


def _linked(evidence: Evidence, match: Neighbour) -> Owners:
    """The aligner's links, less a negation's stray ones."""
    owners: Owners = [set() for _ in match.target]
    for i, (word, positions) in enumerate(zip(match.source, match.links, strict=True)):
        for j in positions:
            is_its_own = match.target[j] == word or evidence.usage(word).is_sure_of(match.target[j])
            if is_its_own or not evidence.polarity.negates(word, SOURCE):
                owners[j].add(i)
    return owners


def _settle_disputes(evidence: Evidence, match: Neighbour, owners: Owners) -> None:
    """A disputed word goes to the source word with the better claim, if the entry has that."""
    for j, word in enumerate(match.target):
        rivals = {evidence.usage(match.source[i]).disputed.get(fold(word)) for i in owners[j]} - {None}
        if rivals:
            owners[j] = {i for i, other in enumerate(match.source) if fold(other) in rivals} or owners[j]


def _drop_weak_owners(evidence: Evidence, match: Neighbour, owners: Owners) -> None:
    """A source word's usual translation is not shared with a word that seldom has it."""
    for j, word in enumerate(match.target):
        shares = {i: evidence.usage(match.source[i]).shares.get(fold(word), 0) for i in owners[j]}
        best = max(shares.values(), default=0)
        if best >= MIN_USUAL_SHARE:
            owners[j] = {i for i, share in shares.items() if share >= best * MIN_RELATIVE_SHARE}


def _claim_copies(match: Neighbour, owners: Owners) -> None:
    """A number or placeholder belongs to its like in the source, and to no other word unless as in 8-bit."""
    whole: set[int] = set()
    spellings = [spelling(word) for word in match.source]
    for j, word in enumerate(match.target):
        if is_literal(word) and spelling(word) in spellings:
            likes = {i for i, other in enumerate(match.source) if other == word}
            likes = likes or {i for i, other in enumerate(spellings) if other == spelling(word)}
            owners[j] = owners[j] & likes or likes
            whole |= {i for i in likes if letters(word) or not letters(match.source[i])}
    for j, word in enumerate(match.target):
        if not is_literal(word):
            owners[j] -= whole


def _claim_spelt_numbers(evidence: Evidence, match: Neighbour, owners: Owners) -> None:
    for i, word in enumerate(match.source):
        if value := evidence.spelt_value(word, SOURCE):
            spelt = [
                j
                for j, other in enumerate(match.target)
                if value in (other, evidence.spelt_value(other, TARGET))
            ]
            if len(spelt) == 1:
                owners[spelt[0]] = {i}


def _claim_translations(evidence: Evidence, match: Neighbour, owners: Owners) -> None:
    """A word whose links look wrong takes its usual translation, alone or inside a compound."""
    usages = [evidence.usage(word) for word in match.source]
    sure = [
        {j for j in links if usage.is_sure_of(match.target[j])}
        for usage, links in zip(usages, match.links, strict=True)
    ]
    taken = set().union(*sure)
    roles = [evidence.roles.of_target(word) for word in match.target]
    content = [(j, fold(word)) for j, word in enumerate(match.target) if roles[j] == CONTENT]
    for j, word in enumerate(match.target):
        if roles[j] == FUNCTION and not owners[j]:
            owners[j] = {i for i, usage in enumerate(usages) if usage.is_sure_of(word) and not sure[i]}
    for i, usage in enumerate(usages):
        if usage.is_optional or is_literal(match.source[i]):
            continue
        usual = [form for form in usage.shares if usage.is_sure_of(form)]
        for j, form in content:
            if j not in taken and form in usual and not (sure[i] and owners[j]):
                owners[j] = {i}
            elif not sure[i] and any(is_part(part, form) for part in usual):
                owners[j].add(i)
