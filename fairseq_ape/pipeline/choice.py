"""The choice among a segment's candidates."""

from collections.abc import Iterable

from fairseq_ape.pipeline.result import Translation

# MT of unknown quality is taken to be as good as today's best, so that only a sure repair displaces it.
ASSUMED_CONFIDENCE = 0.9
# Both confidences are estimates, and the user is no worse off with the MT. So a repair must lead by this.
MT_MARGIN = 0.1


def choose(candidates: Iterable[Translation]) -> Translation:
    """Of those that pass the checks, the one that needs the fewest edits. The earlier wins a tie."""
    return max(candidates, key=_merit)


def is_unbeatable(candidate: Translation, confidence: float | None) -> bool:
    """Whether MT of this confidence would lose to the candidate, and so need not be made."""
    best_mt = Translation(candidate.source, origin="engine", confidence=confidence, mt="")
    return choose([candidate, best_mt]) is candidate


def _merit(candidate: Translation) -> tuple[bool, bool, bool, bool, float]:
    """If all fail, the user keeps the MT that they brought, or else gets a draft that their file can hold."""
    failures = candidate.failures
    return (
        candidate.origin != "none",
        not failures,
        bool(failures) and candidate.mt_is_given,
        "syntax" not in failures,
        _expected_share(candidate),
    )


def _expected_share(candidate: Translation) -> float:
    if candidate.confidence is None:
        return ASSUMED_CONFIDENCE
    return candidate.confidence + MT_MARGIN * (candidate.mt is not None)
