"""Which of a source's targets wins: the same plural form, the same context, a true translation, the newest.

Claims are given in the order in which they were added.
"""

from collections.abc import Callable, Sequence

from fairseq_ape.memory.records import Claim

NANOSECONDS = 10**9  # In a second.


def decide(
    source: str, claims: Sequence[Claim], context: str | None = None, plural: int | None = None
) -> tuple[Claim, list[Claim]]:
    """The winner, and a claim for each other target that is in conflict with it, the newest first."""
    in_form = _fitting(claims, plural, lambda claim: claim.plural)
    in_context = _fitting(in_form, context, lambda claim: claim.context)
    translations = [claim for claim in in_context if not _is_copy(source, claim)] or in_context
    winner = _newest(translations)

    rivals = [claim for claim in translations if is_as_new(claim, winner)]
    if winner.context is not None:
        by_context: dict[str | None, list[Claim]] = {}
        for claim in translations:
            by_context.setdefault(claim.context, []).append(claim)
        rivals += [_newest(each) for name, each in by_context.items() if name is not None]
    latest = _newest([claim for claim in in_form if claim.context in (None, winner.context)])
    if latest.added > winner.added:  # It lost only as a copy, or for its lack of a context.
        rivals.append(latest)
    distinct = {claim.target: claim for claim in sorted(rivals, key=lambda claim: claim.added)}
    return winner, [claim for target, claim in reversed(distinct.items()) if target != winner.target]


def is_as_new(claim: Claim, other: Claim) -> bool:
    """Whether both came in one build, and no date sets them apart."""
    return claim.added == other.added and (None in (claim.date, other.date) or claim.date == other.date)


def _fitting(claims: Sequence[Claim], wanted: object, label: Callable[[Claim], object]) -> list[Claim]:
    """The claims with the wanted label. Failing that, a file's claim with no label stands for its others."""
    if wanted is not None and (same := [claim for claim in claims if label(claim) == wanted]):
        return same
    files = {(claim.added, claim.origin) for claim in claims if label(claim) is None}
    return [claim for claim in claims if label(claim) is None or (claim.added, claim.origin) not in files]


def _is_copy(source: str, claim: Claim) -> bool:
    return claim.target.strip() == source.strip()


def _newest(claims: Sequence[Claim]) -> Claim:
    """The one added last, unless the dates show it to be older."""
    newest = claims[0]
    for claim in claims[1:]:
        if not _is_older(claim, newest):
            newest = claim
    return newest


def _is_older(claim: Claim, earlier: Claim) -> bool:
    """A date in the future does not shield an entry from later corrections."""
    if claim.date is None or earlier.date is None:
        return False
    if claim.added == earlier.added:
        return claim.date < earlier.date
    return claim.date < min(earlier.date, earlier.added // NANOSECONDS)
