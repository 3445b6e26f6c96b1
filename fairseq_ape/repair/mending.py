"""Mend the faults that the audit finds in a draft, with the patches that were next best."""

from collections.abc import Iterator, Sequence

import numpy as np

from fairseq_ape.repair.audit import Auditor, Fault
from fairseq_ape.repair.candidates import Draft, fits
from fairseq_ape.repair.patches import Proposal
from fairseq_ape.repair.remedies import carry_overs, flips
from fairseq_ape.repair.selector.case import Case

MAX_MENDED_GAPS = 4
MAX_TRIALS = 10  # Of the proposals for one gap.
MIN_MENDING_SAVING = -1.0
REMEDY_SAVING = 1.0  # In word edits, for a patch that the selector has not rated.

# What an unanswered gap costs, by its gravest fault, in the units of the selector's ranking.
GAP_COSTS = {"lost": 100.0, "polarity": 10.0, "literal": 2.0, "wording": 0.5}
OTHER_GAP_COST = 1.0


def cost(faults: Sequence[Fault]) -> float:
    gaps: dict[int, float] = {}
    for fault in faults:
        gaps[fault.gap] = max(gaps.get(fault.gap, 0), GAP_COSTS.get(fault.kind, OTHER_GAP_COST))
    return sum(gaps.values())


def mend(case: Case, auditor: Auditor, draft: Draft, savings: np.ndarray) -> Draft:
    """For each gap with a fault in turn, take the best patch that lowers the cost.

    `savings` rate the case's proposals for the draft's match.
    """
    rated = list(zip(case.proposals[draft.rank], savings.tolist(), strict=True))
    saving_of = {id(patch): saving for patch, saving in rated}
    for gap in list(dict.fromkeys(fault.gap for fault in auditor.faults(draft)))[:MAX_MENDED_GAPS]:
        for option in _options(case, auditor, draft.rank, gap, rated):
            for patches in _combinations(draft.patches, option):
                saving = sum(saving_of.get(id(patch), REMEDY_SAVING) for patch in patches)
                trial = Draft.of(case.query, draft.rank, patches, saving)
                if cost(auditor.faults(trial)) < cost(auditor.faults(draft)):
                    draft = trial
            if all(fault.gap != gap for fault in auditor.faults(draft)):
                break
    return draft


def _combinations(patches: list[Proposal], option: Proposal) -> Iterator[list[Proposal]]:
    """The option in place of the patches for its gaps, and then beside those that it fits."""
    fitting = [patch for patch in patches if patch is not option and fits(patch, [option])]
    elsewhere = [patch for patch in fitting if patch.last < option.first or option.last < patch.first]
    own = [option] if option.words or option.end else []
    yield elsewhere + own
    if len(fitting) > len(elsewhere):
        yield fitting + own


def _options(
    case: Case, auditor: Auditor, rank: int, gap: int, rated: list[tuple[Proposal, float]]
) -> Iterator[Proposal]:
    """The surest first: what is carried over, what promises a saving, a bare negation, and the rest."""
    own = [pair for pair in rated if pair[1] > MIN_MENDING_SAVING and pair[0].first <= gap <= pair[0].last]
    best = sorted(own, key=lambda pair: -pair[1])[:MAX_TRIALS]
    yield from carry_overs(auditor.evidence, auditor.changes(rank), gap)
    yield from (patch for patch, saving in best if saving > 0)
    yield from flips(case, auditor.evidence, auditor.changes(rank), gap)
    yield from (patch for patch, saving in best if saving <= 0)
