"""Patches for what the memory's phrases seldom mend: a negation, a spelt number, a name."""

from collections.abc import Iterator

import numpy as np

from fairseq_ape.memory.index.tokens import is_code, is_prose
from fairseq_ape.repair.changes import SourceChanges
from fairseq_ape.repair.concordance import SOURCE, TARGET
from fairseq_ape.repair.evidence import Evidence
from fairseq_ape.repair.negation_audit import beside, scope
from fairseq_ape.repair.patches import Proposal, occurrences
from fairseq_ape.repair.selector.case import Case
from fairseq_ape.text.numbers import is_number

MAX_PLACES = 4


def carry_overs(evidence: Evidence, source: SourceChanges, gap: int) -> list[Proposal]:
    return [*_numbers(evidence, source, gap), *_names(source, gap)]


def flips(case: Case, evidence: Evidence, source: SourceChanges, gap: int) -> list[Proposal]:
    """Ways to put in the negation that a gap gains, or to take out the one that it loses. The best first."""
    negates = evidence.polarity.negates
    fresh = [position for position in source.fresh_in(gap) if negates(source.new[position], SOURCE)]
    gone = [i for i in source.gone_in(gap) if negates(source.old[i], SOURCE)]
    if len(fresh) > len(gone):
        return _insertions(case, evidence, source, gap, fresh[0])
    return _deletions(evidence, source, gap, gone[0]) if len(gone) > len(fresh) else []


def _insertions(
    case: Case, evidence: Evidence, source: SourceChanges, gap: int, position: int
) -> list[Proposal]:
    """The commonest negation, in the places near its neighbours where the target reads best with it."""
    target = source.match.target
    places: list[list[int]] = [[] for _ in source.new]
    for i, new_position in source.kept.items():
        places[new_position] = source.translation_of(i)
    near = beside(evidence, source.new, target, places, position)
    words = tuple(evidence.polarity.common_negations(TARGET)[:1])
    first = int(target[:1] in (["¿"], ["¡"]))
    edits = [(j, j, words) for j in sorted(near | {j + 1 for j in near}) if j >= first]
    if not (words and edits):
        return []
    before, after = case.expect([*target, *words]).before_and_after(target, edits)
    change = after.minus(before.rows)
    fluency = change["log_probability"] + change["ending_log_probability"]
    best = [edits[number] for number in np.argsort(-fluency, kind="stable")[:MAX_PLACES]]
    return [Proposal(start, end, words, gap, gap, "memory") for start, end, _ in best]


def _deletions(evidence: Evidence, source: SourceChanges, gap: int, i: int) -> list[Proposal]:
    """Each negation near the old one's neighbours."""
    target = source.match.target
    near = scope([source.translation_of(k) for k in range(len(source.old))], source.old, i) or range(
        len(target)
    )
    found = [j for j, word in enumerate(target) if j in near and evidence.polarity.negates(word, TARGET)]
    found.sort(key=lambda j: j not in source.match.links[i])
    return [Proposal(j, j + 1, (), gap, gap, "deletion") for j in found]


def _names(source: SourceChanges, gap: int) -> Iterator[Proposal]:
    """Where code takes the place of a word that the translator copied, the code, whatever the links say."""
    olds, news = source.gone_in(gap), source.fresh_in(gap)
    if len(olds) == len(news) == 1 and is_code(source.new[news[0]]):
        for j in occurrences((source.old[olds[0]],), source.match.target):
            yield Proposal(j, j + 1, (source.new[news[0]],), gap, gap, "carried")


def _numbers(evidence: Evidence, source: SourceChanges, gap: int) -> Iterator[Proposal]:
    """Where one number takes another's place and either is spelt out, the new one in digits."""

    def value(word: str) -> str | None:
        return word if is_number(word) else evidence.spelt_value(word, SOURCE)

    olds = [i for i in source.gone_in(gap) if value(source.old[i])]
    news = [source.new[position] for position in source.fresh_in(gap) if value(source.new[position])]
    if len(olds) == len(news) == 1 and (is_prose(source.old[olds[0]]) or is_prose(news[0])):
        for j in source.translation_of(olds[0]):
            word = source.match.target[j]
            if is_number(word) or evidence.spelt_value(word, TARGET):
                yield Proposal(j, j + 1, (value(news[0]) or "",), gap, gap, "carried")
