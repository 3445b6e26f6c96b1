"""From patches to whole translations."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from fairseq_ape.fmr.comparison import Comparison
from fairseq_ape.fmr.features import Case, Draft
from fairseq_ape.fmr.proposals import Proposal, carried
from fairseq_ape.fmr.query import Query
from fairseq_ape.fmr.tokens import is_code
from fairseq_ape.formats.protected import TAG, survives

BOLD, CAUTIOUS, RECKLESS = 0.1, 0.7, -0.3  # The predicted saving, in word edits, that a patch must pass.
_TAG = re.compile(TAG)


def apply(target: list[str], patches: Iterable[Proposal]) -> list[str]:
    words = list(target)
    for patch in sorted(patches, key=lambda patch: (patch.start, patch.end, patch.first), reverse=True):
        words[patch.start : patch.end] = patch.words
    return words


def compatible(a: Proposal, b: Proposal) -> bool:
    """Two patches may not touch one word. They share a gap only if one takes out and the other puts in."""
    if a.start < b.end and b.start < a.end:
        return False
    if a.last < b.first or b.last < a.first:
        return True
    return any(x.origin == "deletion" and (y.start == y.end or not y.words) for x, y in ((a, b), (b, a)))


def by_rule(query: Query) -> Draft:
    """The best match with its numbers, codes and placeholders brought up to date, which needs no learning."""
    match, patches = query.match, []
    for number, gap in enumerate(match.gaps):
        for position, word in carried(query, match, gap):
            patch = Proposal(position, position + 1, (word,), number, number, "carried")
            codes = is_code(match.source[gap.old_start]) and is_code(word)
            if codes and all(compatible(patch, other) for other in patches):
                patches.append(patch)
        old = match.source[gap.old_start : gap.old_end]
        for tag in old if not gap.new_size and all(map(_TAG.fullmatch, old)) else ():
            if match.target.count(tag) == 1 and tag not in query.words:
                position = match.target.index(tag)
                patches.append(Proposal(position, position + 1, (), number, number, "deletion"))
    return Draft(0, patches, apply(match.target, patches), len(patches))


def rivals(case: Case, savings: Sequence[np.ndarray]) -> list[Draft]:
    """The draft by rule, then the distinct drafts that each match's best patches make."""
    drafts = [by_rule(case.query)]
    for rank, (match, proposals) in enumerate(zip(case.matches, case.proposals, strict=True)):
        order = np.argsort(-savings[rank], kind="stable").tolist()
        ranked = [(proposals[n], float(savings[rank][n])) for n in order if savings[rank][n] > RECKLESS]
        ranked = [(patch, saving) for patch, saving in ranked if patch.words or patch.start < patch.end]
        main = _greedy(rank, match, ranked, BOLD)
        variants = [main, _greedy(rank, match, ranked, CAUTIOUS), _greedy(rank, match, ranked, RECKLESS)]
        for patch in main.patches[:3]:
            variants.append(_greedy(rank, match, [pair for pair in ranked if pair[0] is not patch], BOLD))
        drafts += [
            draft for n, draft in enumerate(variants) if all(draft.words != d.words for d in variants[:n])
        ]
    return harmless(case.query, drafts)


def harmless(query: Query, drafts: list[Draft]) -> list[Draft]:
    """The first draft, and those that do no damage to its numbers, placeholders and tags."""
    source, first = " ".join(query.words), " ".join(drafts[0].words)
    texts = [(draft, " ".join(draft.words)) for draft in drafts[1:]]
    return drafts[:1] + [draft for draft, text in texts if text and survives(source, first, text)]


def _greedy(rank: int, match: Comparison, ranked: list[tuple[Proposal, float]], least: float) -> Draft:
    patches: list[Proposal] = []
    total = 0.0
    for patch, saving in ranked:
        if saving <= least:
            break
        if all(compatible(patch, other) for other in patches):
            patches.append(patch)
            total += saving
    return Draft(rank, patches, apply(match.target, patches), total)
