"""The choice among repairs for a memory that is too new or too small to have a selector."""

import numpy as np

from fairseq_ape.repair.audit import Auditor
from fairseq_ape.repair.candidates import Draft, by_rule, keep_undamaged
from fairseq_ape.repair.mending import cost, mend
from fairseq_ape.repair.selector.case import Case
from fairseq_ape.repair.selector.patch_features import patch_features
from fairseq_ape.repair.selector.table import Table

# A patch's expected saving, as a weighted sum of its features.
WEIGHTS = {
    "chance_in_context": 0.5,
    "chance": 0.3,
    "whole_span": 0.3,
    "carried": 0.5,
    "change.coverage": 0.8,
    "change.log_probability": 0.04,
    "change.ending_log_probability": 0.04,
    "removed_kept": -0.3,
    "removed_stale": 0.3,
}


def choose_untrained(case: Case, auditor: Auditor) -> Draft:
    """Start from the repair by rule, and add only patches that the evidence bears out."""
    query = case.query
    ruled = by_rule(query)
    if not auditor.faults(ruled):
        return ruled
    starts = [ruled, *(Draft.of(query, rank, []) for rank in range(1, len(case.matches)))]
    mended = [
        mend(case, auditor, start, _savings(features))
        for start, features in zip(starts, patch_features(case), strict=True)
    ]
    # Another entry is a help only if it leaves nothing open.
    drafts = keep_undamaged(
        query, [ruled, *(each for each in mended if not (each.rank and auditor.faults(each)))]
    )
    return min(drafts, key=lambda draft: cost(auditor.faults(draft)))


def _savings(features: Table) -> np.ndarray:
    return features.select(tuple(WEIGHTS)).rows @ np.array(list(WEIGHTS.values()))
