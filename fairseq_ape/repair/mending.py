"""Mend the faults that the audit finds in a draft, with the patches that were next best."""

from collections.abc import Iterator, Sequence

import numpy as np

from fairseq_ape.repair.audit import Auditor
from fairseq_ape.repair.candidates import Draft, fits
from fairseq_ape.repair.patches import Proposal

MAX_ROUNDS = 3
MAX_TRIALS = 10  # Patches tried for one gap in one round.
MIN_MENDING_SAVING = -1.0


def mend(auditor: Auditor, draft: Draft, proposals: Sequence[Proposal], savings: np.ndarray) -> Draft:
    """Swap one patch at a time, as long as that leaves fewer faults."""
    order = np.argsort(-savings, kind="stable")[: np.count_nonzero(savings > MIN_MENDING_SAVING)].tolist()
    ranked = {id(proposals[n]): (proposals[n], float(savings[n])) for n in order}
    for _ in range(MAX_ROUNDS):
        faults = auditor.faults(draft)
        gaps = list(dict.fromkeys(fault.gap for fault in faults))[:MAX_ROUNDS]
        trials = (trial for gap in gaps for trial in _trials(auditor, draft, gap, ranked))
        better = next((trial for trial in trials if len(auditor.faults(trial)) < len(faults)), None)
        if better is None:
            break
        draft = better
    return draft


def _trials(
    auditor: Auditor, draft: Draft, gap: int, ranked: dict[int, tuple[Proposal, float]]
) -> Iterator[Draft]:
    options = [patch for patch, _ in ranked.values() if patch.first <= gap <= patch.last]
    for patch in options[:MAX_TRIALS]:
        patches = [other for other in draft.patches if other is not patch and fits(other, [patch])]
        patches += [patch] if patch.words or patch.end else []
        saving = sum(ranked[id(each)][1] for each in patches if id(each) in ranked)
        yield Draft.of(auditor.query, draft.rank, patches, saving)
