"""From patches to whole translations."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairseq_ape.memory.index.tokens import is_code
from fairseq_ape.repair.patches import Proposal, carried
from fairseq_ape.repair.query import Query, Words
from fairseq_ape.text.diff import Gap
from fairseq_ape.text.numbers import localize
from fairseq_ape.text.syntax import survives
from fairseq_ape.text.syntax_rules import TAG

# The predicted saving, in word edits, that a patch must pass.
MIN_SAVING = 0.1
MIN_CAUTIOUS_SAVING = 0.7
MIN_EAGER_SAVING = -0.3
_TAG = re.compile(TAG)


@dataclass(frozen=True)
class Draft:
    """A translation of the query: its neighbour of that `rank`, with some patches."""

    rank: int
    patches: list[Proposal]
    words: list[str]
    origins: list[str]  # For each word, the origin of its patch, or "" if it was stored so.
    open_gaps: list[Gap]  # Those that no patch answers. Taking old words out does not answer for new ones.
    saving: float = 0.0

    @classmethod
    def of(
        cls,
        query: Query,
        rank: int,
        patches: list[Proposal],
        saving: float = 0.0,
        settled: Iterable[int] = (),
    ) -> Draft:
        """The `settled` gaps need no patch: their new words translate as the old ones did."""
        match, answered = query.neighbours[rank], set(settled)
        words = list(match.target)
        origins = [""] * len(words)
        for patch in sorted(patches, key=lambda patch: (patch.start, patch.end, patch.first), reverse=True):
            words[patch.start : patch.end] = patch.words
            origins[patch.start : patch.end] = [patch.origin] * len(patch.words)
            answered.update(
                n
                for n in range(patch.first, patch.last + 1)
                if patch.origin != "deletion" or not match.gaps[n].new_size
            )
        open_gaps = [gap for number, gap in enumerate(match.gaps) if number not in answered]
        return cls(rank, patches, words, origins, open_gaps, saving)

    @property
    def open_words(self) -> int:
        return sum(max(gap.old_size, gap.new_size) for gap in self.open_gaps)


def fits(patch: Proposal, others: Iterable[Proposal]) -> bool:
    """Two patches may not touch one word. They share a gap only if one takes out and the other puts in."""
    for other in others:
        if patch.start < other.end and other.start < patch.end:
            return False
        if patch.first <= other.last and other.first <= patch.last:
            pairs = (patch, other), (other, patch)
            if not any(a.origin == "deletion" and (b.start == b.end or not b.words) for a, b in pairs):
                return False
    return True


def by_rule(query: Query) -> Draft:
    """The best match with its numbers, codes, placeholders and tags brought up to date, with no learning."""
    match = query.match
    patches: list[Proposal] = []
    for number, gap in enumerate(match.gaps):
        old = match.source[gap.old_start : gap.old_end]
        changes: list[tuple[int, Words]] = [
            (at, (word,)) for at, word in carried(query, match, gap) if is_code(old[0]) and is_code(word)
        ]
        if not gap.new_size and all(map(_TAG.fullmatch, old)):
            gone = [tag for tag in old if match.target.count(tag) == 1 and tag not in query.words]
            changes += [(match.target.index(tag), ()) for tag in gone]
        for at, words in changes:
            patch = Proposal(at, at + 1, words, number, number, "carried" if words else "deletion")
            if fits(patch, patches):
                patches.append(patch)
    return Draft.of(query, 0, patches, len(patches))


def rivals(query: Query, proposals: Sequence[list[Proposal]], savings: Sequence[np.ndarray]) -> list[Draft]:
    """The draft by rule, then the distinct drafts that each match's best patches make."""
    drafts = [by_rule(query)]
    for rank, (patches, saved) in enumerate(zip(proposals, savings, strict=True)):
        order = np.argsort(-saved, kind="stable")[: np.count_nonzero(saved > MIN_EAGER_SAVING)].tolist()
        ranked = [(patches[n], float(saved[n])) for n in order if patches[n].words or patches[n].end]
        settled = [patch.first for patch in patches if patch.origin == "settled"]
        variants = [
            _greedy(query, rank, ranked, least, settled)
            for least in (MIN_SAVING, MIN_CAUTIOUS_SAVING, MIN_EAGER_SAVING)
        ]
        for patch in variants[0].patches[:3]:
            variants.append(
                _greedy(query, rank, [pair for pair in ranked if pair[0] is not patch], MIN_SAVING, settled)
            )
        drafts += [
            draft for n, draft in enumerate(variants) if all(draft.words != d.words for d in variants[:n])
        ]
    # Another entry is no help if it leaves as much undone as the best match does.
    undone = max(drafts[0].open_words, 1)
    return keep_undamaged(query, [draft for draft in drafts if not draft.rank or draft.open_words < undone])


def with_local_numbers(query: Query, draft: Draft, langs: tuple[str, str] | None) -> Draft:
    """Give a copied amount the target language's marks, unless the match's translator copied one as it is."""
    match = query.neighbours[draft.rank]
    if not langs or any(word in match.target and localize(word, langs) != word for word in match.source):
        return draft
    words = [
        localize(word, langs) if origin and word in query.words else word
        for word, origin in zip(draft.words, draft.origins, strict=True)
    ]
    return replace(draft, words=words)


def keep_undamaged(query: Query, drafts: list[Draft]) -> list[Draft]:
    """The first draft, and those that do no damage to its numbers, placeholders and tags."""
    source, first = " ".join(query.words), " ".join(drafts[0].words)
    texts = [(draft, " ".join(draft.words)) for draft in drafts[1:]]
    return drafts[:1] + [draft for draft, text in texts if text and survives(source, first, text)]


def _greedy(
    query: Query, rank: int, ranked: list[tuple[Proposal, float]], least: float, settled: list[int]
) -> Draft:
    patches: list[Proposal] = []
    total = 0.0
    for patch, saving in ranked:
        if saving <= least:
            break
        if fits(patch, patches):
            patches.append(patch)
            total += saving
    return Draft.of(query, rank, patches, total, settled)
