"""The paper's method (its section 3): patches that come from a black-box engine alone."""

from collections.abc import Iterator

from fairseq_ape.repair.candidates import Draft, fits
from fairseq_ape.repair.patches import Proposal, occurrences, trim
from fairseq_ape.repair.query import Query, windows

MAX_COMBINATIONS = 1000


def operators(query: Query) -> list[Proposal]:
    """For each anchored pair of sub-segments whose old translation is in the target, the swap for the new.

    Those with the most context come first.
    """
    found: dict[tuple, Proposal] = {}
    for _, patch in sorted(_swaps(query), key=lambda swap: -swap[0]):
        found.setdefault((patch.start, patch.end, patch.words, patch.first, patch.last), patch)
    return list(found.values())


def combinations(query: Query) -> list[Draft]:
    """The distinct repaired targets that sets of compatible patches make, up to a limit."""
    sets: list[list[Proposal]] = [[]]
    for patch in operators(query):
        more = [[*patches, patch] for patches in sets if fits(patch, patches)]
        sets += more[: MAX_COMBINATIONS - len(sets)]
    drafts: dict[tuple[str, ...], Draft] = {}
    for patches in sets:
        draft = Draft.of(query, 0, patches)
        drafts.setdefault(tuple(draft.words), draft)
    return list(drafts.values())[1:]


def without_reference(query: Query, start: Draft) -> Draft:
    """The paper leaves the choice open. This one adds every patch that fits, the best anchored first."""
    patches = list(start.patches)
    for patch in operators(query):
        if fits(patch, patches):
            patches.append(patch)
    return Draft.of(query, 0, patches)


def for_gaps(query: Query, draft: Draft, gaps: set[int]) -> Draft:
    """The draft, with the engine's patches in place of its own for some gaps of the best match."""
    patches: list[Proposal] = []
    for patch in operators(query) if draft.rank == 0 else ():
        if gaps.issuperset(range(patch.first, patch.last + 1)) and fits(patch, patches):
            patches.append(patch)
    if not patches:
        return draft
    replaced = {gap for patch in patches for gap in range(patch.first, patch.last + 1)}
    own = [patch for patch in draft.patches if patch.first not in replaced and fits(patch, patches)]
    return Draft.of(query, 0, patches + own)


def _swaps(query: Query) -> Iterator[tuple[int, Proposal]]:
    match = query.match
    for first, last, left, right, window in windows(match):
        olds = query.translations.get(tuple(match.source[window.old_start : window.old_end]), [])
        news = query.translations.get(tuple(query.words[window.new_start : window.new_end]), [])
        for old in olds if left + right else ():
            for position in occurrences(old, match.target)[:3]:
                for new in filter(None, news):
                    start, end, words = trim(match.target, position, position + len(old), new)
                    if words or start < end:
                        yield left + right, Proposal(start, end, words, first, last, "engine")
