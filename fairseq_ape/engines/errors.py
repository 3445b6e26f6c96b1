"""How engines fail."""

from fairseq_ape.errors import InputError


class EngineError(InputError):
    """An engine died, hung or gave an answer that does not fit the question."""


class TooLarge(EngineError):
    """An engine refused a batch for its size. It may accept the halves."""


class Throttled(TooLarge):
    """A batch was more than a limit by the minute allowed just then."""


def timed_out(seconds: float) -> EngineError:
    return EngineError(f"no answer within {seconds:g} seconds (see --engine-timeout)")
