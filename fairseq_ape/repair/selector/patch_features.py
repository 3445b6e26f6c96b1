"""The numbers that the selector sees of each patch."""

from collections.abc import Sequence

import numpy as np

from fairseq_ape.memory.index.tokens import has_access_key, is_capitalised, is_literal
from fairseq_ape.repair.selector.case import Case
from fairseq_ape.repair.selector.expectation import Expectation
from fairseq_ape.repair.selector.span_features import COMPARED
from fairseq_ape.repair.selector.table import Table

_EXTREMES = ("words", "unseen_2grams", "worst", "ending_worst", "least_support", "least_bigram_support")
_AVERAGED = ("phrase", "longest_phrase", "neighbours", "nearest_neighbour", "engine", "direct", "inverse")
_CONTESTED = ("votes", "chance", "chance_in_context")


def patch_features(case: Case) -> list[Table]:
    """For each match, a row for each proposal."""
    words = [word for match in case.matches for word in match.target]
    words += [word for proposals in case.proposals for patch in proposals for word in patch.words]
    expected = case.expect(words)
    return [_features(case, rank, expected) for rank in range(len(case.matches))]


def _features(case: Case, rank: int, expected: Expectation) -> Table:
    match = case.matches[rank]
    edits = [(patch.start, patch.end, patch.words) for patch in case.proposals[rank]]
    before, after = expected.before_and_after(match.target, edits)
    change = after.minus(before.rows)
    return Table.beside(
        case.claims[rank],
        change.named("change"),
        _against_rivals(case, rank, change, is_idle=before["words"] + after["words"] == 0),
        after.select(_EXTREMES).named("after"),
        before.select(_EXTREMES).named("before"),
        _per_word(after).named("mean_after"),
        _per_word(before).named("mean_before"),
        _placement(case, rank, expected, added=after["words"], removed=before["words"]),
    )


def _per_word(profiles: Table) -> Table:
    return profiles.select(_AVERAGED).divided_by(np.maximum(profiles["words"], 1)[:, None])


def _against_rivals(case: Case, rank: int, change: Table, is_idle: np.ndarray) -> Table:
    """A patch is judged against the others for the same gap, and against leaving the target alone."""
    gap_numbers = np.array([patch.first for patch in case.proposals[rank]])

    def best_of_gap(table: Table) -> Table:
        best = np.full((len(case.matches[rank].gaps), len(table.names)), -np.inf, np.float32)
        np.maximum.at(best, gap_numbers, table.rows)
        return Table(table.names, best[gap_numbers])

    claims = case.claims[rank].select(_CONTESTED)
    contest = Table.beside(change.select(COMPARED), claims)
    best = best_of_gap(contest)
    idle_claims = Table(_CONTESTED, claims.rows * is_idle[:, None])
    return Table.beside(
        contest.minus(best.rows).named("behind_best"),
        best.select(_CONTESTED).named("best"),
        best_of_gap(idle_claims).named("idle"),
    )


def _placement(case: Case, rank: int, expected: Expectation, added: np.ndarray, removed: np.ndarray) -> Table:
    """What a patch covers in the stored target and in the two sources."""
    words = case.query.words
    match = case.matches[rank]
    start, end, first, last = np.array([(p.start, p.end, p.first, p.last) for p in case.proposals[rank]]).T
    gaps = np.array([(gap.old_start, gap.new_start, gap.old_end, gap.new_end) for gap in match.gaps])
    old_start, new_start = gaps[first, :2].T
    old_end, new_end = gaps[last, 2:].T
    old_size = old_end - old_start
    new_size = new_end - new_start

    of_old = [
        (len(links), not links, word in words) for word, links in zip(match.source, match.links, strict=True)
    ]
    old_links, old_unlinked, old_moved = _sums(of_old, old_start, old_end)
    of_new = [
        (is_literal(word), is_capitalised(word), has_access_key(word), word in match.source) for word in words
    ]
    new_literals, new_capitals, new_access_keys, new_moved = _sums(of_new, new_start, new_end)
    [new_known] = _sums(expected.known[:, None], new_start, new_end)
    kept, stale = _sums(np.column_stack([match.kept, match.stale]), start, end)
    is_anchor = np.array([True, *match.kept, True])
    return Table.of(
        old_size=old_size,
        new_size=new_size,
        further_gaps=last - first,
        added_over_new=added - new_size,
        removed_over_old=removed - old_size,
        growth_over_source=added - removed - new_size + old_size,
        removed_kept=kept,
        removed_stale=stale,
        removed_unlinked=removed - kept - stale,
        stale_left=old_links - stale,
        left_anchor=is_anchor[start],
        right_anchor=is_anchor[end + 1],
        target_before=start,
        target_after=len(match.target) - end,
        source_before=new_start,
        source_after=len(words) - new_end,
        old_unlinked=old_unlinked,
        old_moved=old_moved,
        new_literals=new_literals,
        new_capitals=new_capitals,
        new_access_keys=new_access_keys,
        new_moved=new_moved,
        new_known=new_known / np.maximum(new_size, 1),
        rank=rank,
        score=match.score,
        gaps=len(gaps),
        length_ratio=len(match.target) / len(match.source),
        has_engine=bool(case.query.translations),
    )


def _sums(values: Sequence | np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """For each column of `values`, its sum over each span of rows."""
    totals = np.cumsum(np.asarray(values, float), axis=0)
    totals = np.vstack([np.zeros(totals.shape[1]), totals])
    return (totals[end] - totals[start]).T
