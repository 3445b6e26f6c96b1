"""The numbers that the selector sees of each patch, and of each rival translation."""

from collections.abc import Iterable, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import has_access_key, is_capitalised, is_literal
from fairseq_ape.repair.candidates import Draft
from fairseq_ape.repair.patches import Fills, Proposal, propose
from fairseq_ape.repair.query import REPAIRED, Query
from fairseq_ape.repair.selector.expectation import Expectation
from fairseq_ape.repair.selector.ngram_votes import gather_support
from fairseq_ape.repair.selector.span_features import PROFILE


def columns(*names: str) -> list[int]:
    return [PROFILE.index(name) for name in names]


_COMPARED = columns("log_probability", "ending_log_probability", "phrase", "phrase_bigrams", "coverage")
_EXTREMES = columns(
    "words", "unseen_2grams", "worst", "ending_worst", "least_support", "least_bigram_support"
)
_AVERAGED = columns(
    "phrase", "longest_phrase", "neighbours", "nearest_neighbour", "engine", "direct", "inverse"
)


class Case:
    """One query's candidate patches, for each neighbour that is repaired, and their features."""

    def __init__(self, statistics: Statistics, query: Query) -> None:
        corpus = statistics.corpus
        self.statistics, self.query, self.matches = statistics, query, query.neighbours[:REPAIRED]
        phrases = statistics.phrases(query.words)
        fills = Fills(query, phrases)
        self.proposals: list[list[Proposal]] = []
        self._claims = []
        for match in self.matches:
            function_words = statistics.is_function_word[corpus.target.ids[corpus.target.span(match.entry)]]
            proposals, claims = propose(query, match, fills, function_words.tolist())
            self.proposals.append(proposals)
            self._claims.append(claims)
        self._support = gather_support(query, phrases)

    def expect(self, words: Iterable[str]) -> Expectation:
        return Expectation(self.statistics, self.query, self._support, words)

    def patch_features(self) -> list[np.ndarray]:
        """For each match, a row for each proposal."""
        texts = [match.target for match in self.matches] + [p.words for each in self.proposals for p in each]
        expected = self.expect(word for text in texts for word in text)
        return [self._patch_features(rank, expected) for rank in range(len(self.matches))]

    def _patch_features(self, rank: int, expected: Expectation) -> np.ndarray:
        words, match, proposals, claims = (
            self.query.words,
            self.matches[rank],
            self.proposals[rank],
            self._claims[rank],
        )
        start, end, first, last = np.array([(p.start, p.end, p.first, p.last) for p in proposals]).T
        before, after = expected.before_and_after(
            match.target, [(p.start, p.end, p.words) for p in proposals]
        )
        change, added, removed = after - before, after[:, 0], before[:, 0]

        # A patch is judged against the others for the same gap, and against leaving the target alone.
        idle = (added + removed == 0)[:, None]
        contest = np.column_stack([change[:, _COMPARED], claims[:, :3], claims[:, :3] * idle])
        best = np.full((len(match.gaps), contest.shape[1]), -np.inf, np.float32)
        np.maximum.at(best, first, contest)
        best = best[first]

        gaps = np.array([(g.old_start, g.old_end, g.new_start, g.new_end) for g in match.gaps])
        old, new = (gaps[first, 0], gaps[last, 1]), (gaps[first, 2], gaps[last, 3])
        old_size, new_size = old[1] - old[0], new[1] - new[0]
        of_old = [
            (len(links), not links, word in words)
            for word, links in zip(match.source, match.links, strict=True)
        ]
        of_new = [(is_literal(w), is_capitalised(w), has_access_key(w), w in match.source) for w in words]
        in_old, in_new = _within(of_old, *old), _within(np.column_stack([of_new, expected.known]), *new)
        kept, stale = _within(np.column_stack([match.kept, match.stale]), start, end).T
        anchors = np.array([True, *match.kept, True])
        whole = [
            rank,
            match.score,
            len(gaps),
            len(match.target) / len(match.source),
            bool(self.query.translations),
        ]
        return np.column_stack(
            [
                *(claims, change, (contest - best)[:, :-3], best[:, -6:]),
                *(profile[:, _EXTREMES] for profile in (after, before)),
                *(profile[:, _AVERAGED] / np.maximum(profile[:, :1], 1) for profile in (after, before)),
                *(old_size, new_size, last - first, added - new_size, removed - old_size),
                added - removed - new_size + old_size,
                *(
                    kept,
                    stale,
                    removed - kept - stale,
                    in_old[:, 0] - stale,
                    anchors[start],
                    anchors[end + 1],
                ),
                *(start, len(match.target) - end, new[0], len(words) - new[1]),
                *(in_old[:, 1:], in_new[:, :-1], in_new[:, -1] / np.maximum(new_size, 1)),
                np.broadcast_to(whole, (len(proposals), len(whole))),
            ]
        ).astype(np.float32)

    def draft_features(self, drafts: Sequence[Draft]) -> np.ndarray:
        """A row for each draft. The first is the one by rule, and the second the best match's own."""
        expected = self.expect(word for draft in drafts for word in draft.words)
        profiles = expected.profile([], [(0, 0, tuple(draft.words)) for draft in drafts])
        own = np.array([self._describe(draft) for draft in drafts])
        size, second = len(self.query.words), min(1, len(drafts) - 1)
        parts = [own, own - own[0], own - own[second], profiles - profiles[0], profiles - profiles[second]]
        parts += [profiles / size, np.full(len(drafts), size)]
        parts += [profiles[:, _COMPARED] - profiles[:, _COMPARED].max(axis=0), own[:, 2] - own[:, 2].max()]

        # Consensus: the mean distance to the others, with each match's drafts sharing one vote.
        distances = np.array([[Levenshtein.distance(a.words, b.words) for b in drafts] for a in drafts])
        ranks = [draft.rank for draft in drafts[1:]]
        shares = np.array([1e-6] + [1 / ranks.count(rank) for rank in ranks])
        for trust in ((own[:, 1] / 100) ** 4, np.exp(own[:, 2] - own[:, 2].max())):
            apart = distances @ (trust * shares) / (trust @ shares)
            parts += [apart, apart - apart[0], apart - apart.min()]
        parts += [distances[0], distances[second]]
        engine = self.query.translations.get(tuple(self.query.words), [None])[0]
        for other in (self.query.neighbours[:2][-1].target, engine):
            apart = np.array([Levenshtein.distance(draft.words, other) if other else 0 for draft in drafts])
            parts.append(apart - apart[0])
        return np.column_stack(parts).astype(np.float32)

    def _describe(self, draft: Draft) -> list[float]:
        match = self.matches[draft.rank]
        removed = {position for patch in draft.patches for position in range(patch.start, patch.end)}
        return [
            draft.rank,
            match.score,
            draft.saving - sum(max(gap.old_size, gap.new_size) for gap in match.gaps),
            draft.saving,
            len(draft.patches),
            len(draft.open_gaps),
            sum(gap.new_size for gap in draft.open_gaps),
            sum(gap.old_size for gap in draft.open_gaps),
            sum(stale and position not in removed for position, stale in enumerate(match.stale)),
            sum(len(patch.words) for patch in draft.patches if patch.origin != "carried"),
            sum(not links for links in match.links),
        ]


def _within(values: Sequence | np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """For each span, the sums of the rows in it."""
    sums = np.cumsum(np.asarray(values, float), axis=0)
    sums = np.vstack([np.zeros(sums.shape[1]), sums])
    return sums[end] - sums[start]
