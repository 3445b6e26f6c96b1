"""The numbers that the selector sees of each patch, and of each rival translation."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from rapidfuzz.distance import Levenshtein

from fairseq_ape.fmr.comparison import Comparison
from fairseq_ape.fmr.evidence import Evidence
from fairseq_ape.fmr.expectation import PROFILE, Expectation, expect, profile_patches
from fairseq_ape.fmr.phrases import mine
from fairseq_ape.fmr.proposals import Fills, Proposal, propose
from fairseq_ape.fmr.query import REPAIRED, Query, Words
from fairseq_ape.fmr.tokens import fold, is_capitalised, is_literal

_COMPARED = [
    PROFILE.index(name) for name in ("log_probability", "phrase_sum", "phrase_bigram_sum", "coverage")
]


@dataclass(frozen=True)
class Draft:
    """A translation of the query: one of its neighbours with some patches."""

    rank: int
    patches: list[Proposal]
    words: list[str]
    saving: float = 0.0


class Case:
    """One query's candidate patches, for each neighbour that is repaired, and their features."""

    def __init__(self, evidence: Evidence, query: Query) -> None:
        corpus = evidence.corpus
        self.query, self._index = query, evidence.targets
        self.matches = query.neighbours[:REPAIRED]
        folded = corpus.vocabulary.ids(map(fold, query.words))
        phrases = mine(corpus, evidence.sources, evidence.function_words, query.words, folded)
        fills = Fills(query, phrases)
        self.proposals = []
        for match in self.matches:
            function_words = evidence.function_words[corpus.target.ids[corpus.target.span(match.entry)]]
            self.proposals.append(propose(query, match, fills, function_words.tolist()))
        texts = [match.target for match in self.matches] + [p.words for ps in self.proposals for p in ps]
        words = [word for text in texts for word in text]
        self._expected: Expectation
        self._expected, self._numbers = expect(evidence, query, phrases, words + query.words)

    def patch_features(self) -> list[np.ndarray]:
        """For each match, a row for each proposal."""
        return [self._patch_features(rank) for rank in range(len(self.matches))]

    def _patch_features(self, rank: int) -> np.ndarray:
        match, proposals, words = self.matches[rank], self.proposals[rank], self.query.words
        start, end, first, last = np.array([(p.start, p.end, p.first, p.last) for p in proposals]).T
        after = self._profile(match.target, [(p.start, p.end, p.words) for p in proposals])
        spans, which = np.unique(start << 16 | end, return_inverse=True)
        edges = [(span >> 16, span & 0xFFFF) for span in spans.tolist()]
        before = self._profile(match.target, [(a, b, tuple(match.target[a:b])) for a, b in edges])[which]
        change = after - before
        claims = np.array([p.claims for p in proposals], np.float32)

        gaps = np.array([(g.old_start, g.old_end, g.new_start, g.new_end) for g in match.gaps])
        old, new = (gaps[first, 0], gaps[last, 1]), (gaps[first, 2], gaps[last, 3])
        old_size, new_size = old[1] - old[0], new[1] - new[0]
        kept, stale = (_within(flags, start, end) for flags in (match.kept, match.stale))
        stale_of_gap = _within([len(links) for links in match.links], *old)
        idle = (start == end) & (after[:, 0] == 0)
        # A patch is judged against the others for the same gap.
        contest = np.column_stack([change[:, _COMPARED], claims[:, :3], claims[:, :3] * idle[:, None]])
        best = np.full((len(gaps), contest.shape[1]), -np.inf, np.float32)
        np.maximum.at(best, first, contest)
        best = best[first]
        padded = np.array([True, *match.kept, True])
        columns = [
            old_size,
            new_size,
            last - first,
            change[:, 0] - (new_size - old_size),
            after[:, 0] - new_size,
            before[:, 0] - old_size,
            kept,
            stale,
            before[:, 0] - kept - stale,
            stale_of_gap - stale,
            padded[start],
            padded[end + 1],
            start,
            len(match.target) - end,
            new[0],
            len(words) - new[1],
            _within([is_literal(word) for word in words], *new),
            _within([is_capitalised(word) for word in words], *new),
            _within([word in match.source for word in words], *new),
            _within([word in words for word in match.source], *old),
            _within([not links for links in match.links], *old),
            _within(self._expected.translates.max(axis=0).tolist(), *new) / np.maximum(new_size, 1),
        ]
        whole = [
            rank,
            match.score,
            len(gaps),
            len(match.target) / len(match.source),
            bool(self.query.translations),
        ]
        constant = np.broadcast_to(whole, (len(proposals), len(whole)))
        means = [profile[:, 1:8] / np.maximum(profile[:, :1], 1) for profile in (after, before)]
        parts = [
            claims,
            change[:, :-3],
            after[:, [0, -10, -9, -8, -3, -2, -1]],
            before[:, [0, -9, -3, -2, -1]],
        ]
        return np.column_stack(
            [*parts, *means, (contest - best)[:, :-3], best[:, -6:], *columns, constant]
        ).astype(np.float32)

    def draft_features(self, drafts: Sequence[Draft]) -> np.ndarray:
        """A row for each draft. The first draft is the one to beat."""
        profiles = self._profile([], [(0, 0, tuple(draft.words)) for draft in drafts])
        distances = np.array([[Levenshtein.distance(a.words, b.words) for b in drafts] for a in drafts])
        own = np.array([self._describe(draft) for draft in drafts])
        scores, mended = own[:, 1], own[:, 2]
        counts = np.bincount([draft.rank for draft in drafts[1:]] or [0], minlength=len(self.matches))
        shares = np.array([0] + [1 / counts[draft.rank] for draft in drafts[1:]])
        columns = [distances[0], distances[min(1, len(drafts) - 1)]]
        for weights in ((scores / 100) ** 4 * shares, np.exp(mended - mended.max()) * shares):
            disagreement = distances @ weights / (weights.sum() + 1e-9)
            columns += [disagreement, disagreement - disagreement[0], disagreement - disagreement.min()]
        for other in (
            [n.target for n in self.query.neighbours[1:2]],
            self.query.translations.get(tuple(self.query.words), []),
        ):
            apart = np.array(
                [Levenshtein.distance(draft.words, other[0]) if other else 0 for draft in drafts]
            )
            columns.append(apart - apart[0])
        size = len(self.query.words)
        rival = min(1, len(drafts) - 1)
        columns += [np.full(len(drafts), size), profiles[:, 0] / size]
        return np.column_stack(
            [
                own,
                own - own[0],
                own - own[rival],
                profiles - profiles[0],
                profiles - profiles[rival],
                profiles[:, 1:] / size,
                *columns,
            ]
        ).astype(np.float32)

    def _describe(self, draft: Draft) -> list[float]:
        match = self.matches[draft.rank]
        open_gaps = [match.gaps[number] for number in unmended(match, draft.patches)]
        removed = {position for patch in draft.patches for position in range(patch.start, patch.end)}
        return [
            draft.rank,
            match.score,
            draft.saving - sum(max(gap.old_size, gap.new_size) for gap in match.gaps),
            draft.saving,
            len(draft.patches),
            len(open_gaps),
            sum(gap.new_size for gap in open_gaps),
            sum(gap.old_size for gap in open_gaps),
            sum(stale and position not in removed for position, stale in enumerate(match.stale)),
            sum(len(patch.words) for patch in draft.patches if patch.origin != "carried"),
            sum(not links for links in match.links),
        ]

    def _profile(self, target: list[str], patches: list[tuple[int, int, Words]]) -> np.ndarray:
        numbers = self._numbers
        ends = list(accumulate(len(words) for _, _, words in patches))
        spans = np.array(
            [(a, b, end - len(words), end) for (a, b, words), end in zip(patches, ends, strict=True)]
        )
        fills = np.array([numbers.get(word, 0) for _, _, words in patches for word in words], np.int64)
        ids = np.array([numbers[word] for word in target], np.int64)
        return profile_patches(self._expected, self._index, ids, spans, fills)


def unmended(match: Comparison, patches: Sequence[Proposal]) -> list[int]:
    """The gaps that no patch answers. Taking old words out does not answer for new ones."""
    answered = {
        number
        for patch in patches
        for number in range(patch.first, patch.last + 1)
        if patch.origin != "deletion" or not match.gaps[number].new_size
    }
    return [number for number in range(len(match.gaps)) if number not in answered]


def _within(values: Sequence[float], start: np.ndarray, end: np.ndarray) -> np.ndarray:
    sums = np.cumsum([0, *values])
    return sums[end] - sums[start]
