"""The numbers that the selector sees of each rival translation."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from fairseq_ape.repair.candidates import Draft
from fairseq_ape.repair.selector.case import Case
from fairseq_ape.repair.selector.span_features import COMPARED
from fairseq_ape.repair.selector.table import Table


def draft_features(case: Case, drafts: Sequence[Draft]) -> Table:
    """A row for each draft. The first is the one by rule, and the second the best match's own."""
    expected = case.expect(word for draft in drafts for word in draft.words)
    profiles = expected.profile([], [(0, 0, tuple(draft.words)) for draft in drafts])
    compared = profiles.select(COMPARED)
    descriptions = [_describe(case, draft) for draft in drafts]
    own = Table(tuple(descriptions[0]), np.array([list(each.values()) for each in descriptions]))
    second = min(1, len(drafts) - 1)
    size = len(case.query.words)
    return Table.beside(
        own,
        own.minus(own.rows[0]).named("over_rule"),
        own.minus(own.rows[second]).named("over_second"),
        profiles.minus(profiles.rows[0]).named("over_rule"),
        profiles.minus(profiles.rows[second]).named("over_second"),
        profiles.divided_by(size).named("per_word"),
        Table.of(query_size=np.full(len(drafts), size)),
        compared.minus(compared.rows.max(axis=0)).named("behind_best"),
        Table.of(net_saving=own["net_saving"] - own["net_saving"].max()).named("behind_best"),
        _distances(case, drafts, own, second),
    )


def _describe(case: Case, draft: Draft) -> dict[str, float]:
    match = case.matches[draft.rank]
    removed = {position for patch in draft.patches for position in range(patch.start, patch.end)}
    return {
        "rank": draft.rank,
        "score": match.score,
        "net_saving": draft.saving - sum(max(gap.old_size, gap.new_size) for gap in match.gaps),
        "saving": draft.saving,
        "patches": len(draft.patches),
        "open_gaps": len(draft.open_gaps),
        "open_new_words": sum(gap.new_size for gap in draft.open_gaps),
        "open_old_words": sum(gap.old_size for gap in draft.open_gaps),
        "stale_left": sum(stale and position not in removed for position, stale in enumerate(match.stale)),
        "translated_words": sum(len(patch.words) for patch in draft.patches if patch.origin != "carried"),
        "unlinked_words": sum(not links for links in match.links),
    }


def _distances(case: Case, drafts: Sequence[Draft], own: Table, second: int) -> Table:
    """How far each draft is from the other drafts, from the next neighbour and from the engine's output."""
    distances = np.array([[Levenshtein.distance(a.words, b.words) for b in drafts] for a in drafts])
    ranks = [draft.rank for draft in drafts[1:]]
    votes = np.array([1e-6] + [1 / ranks.count(rank) for rank in ranks])  # A match's drafts share one.

    def from_consensus(trust: np.ndarray) -> Table:
        mean = distances @ (trust * votes) / (trust @ votes)
        return Table.of(mean=mean, over_rule=mean - mean[0], over_least=mean - mean.min())

    def further_than_rule(other: Sequence[str]) -> np.ndarray:
        apart = np.array([Levenshtein.distance(draft.words, other) if other else 0 for draft in drafts])
        return apart - apart[0]

    query = case.query
    return Table.beside(
        from_consensus((own["score"] / 100) ** 4).named("by_score"),
        from_consensus(np.exp(own["net_saving"] - own["net_saving"].max())).named("by_saving"),
        Table.of(
            from_rule=distances[0],
            from_second=distances[second],
            from_next_neighbour=further_than_rule(query.neighbours[:2][-1].target),
            from_engine=further_than_rule(query.translations.get(tuple(query.words), [()])[0]),
        ),
    )
