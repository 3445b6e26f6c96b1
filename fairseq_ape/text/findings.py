"""What a check says of a translation."""

from dataclasses import dataclass

Span = tuple[int, int]  # The start and the end, in characters.

ADVICE = ("conflict", "length")  # Kinds that speak of neither meaning nor syntax.


@dataclass(frozen=True, slots=True)
class Finding:
    """A warning for the translator: its kind, a whole sentence, and the places that it is about."""

    kind: str
    message: str
    source_spans: tuple[Span, ...] = ()
    target_spans: tuple[Span, ...] = ()

    @property
    def is_failure(self) -> bool:
        """Whether the draft must not be used without being read."""
        return self.kind not in ADVICE
