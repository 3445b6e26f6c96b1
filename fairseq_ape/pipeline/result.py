"""What goes into the pipeline, and what comes out."""

from dataclasses import asdict, dataclass
from typing import Literal

from fairseq_ape.repair.result import Match, Repair
from fairseq_ape.text.findings import Finding

Origin = Literal["source", "memory", "corrections", "model", "engine", "none"]


@dataclass(frozen=True, slots=True)
class Request:
    """A source to translate, with what else is known of it.

    `mt` is machine translation that the user already has. `context` and `plural` choose among a memory's
    targets. `dialect` names the syntax of its placeholders, as a PO format flag does.
    """

    source: str
    mt: str | None = None
    context: str | None = None
    plural: int | None = None
    dialect: str | None = None


@dataclass(frozen=True, slots=True)
class Translation:
    """A draft. With the origin "none" there is no text.

    `confidence` is the share of its words that is expected to need no edit, or None if nothing is known.
    `match` is the memory's best entry, whether or not the text was made from it.
    """

    source: str
    text: str = ""
    origin: Origin = "none"
    confidence: float | None = None
    warnings: tuple[Finding, ...] = ()
    match: Match | None = None
    repair: Repair | None = None  # How the text was made from the match.
    mt: str | None = None  # The raw MT that the text was made from.
    mt_is_given: bool = False  # Whether the user brought that MT.
    gain: float = 0.0  # By how much the model prefers the text to the MT.
    too_long: bool = False  # For the model to read.

    @property
    def failures(self) -> set[str]:
        """The kinds of the checks of meaning and syntax that it fails."""
        return {warning.kind for warning in self.warnings if warning.is_failure}

    @property
    def safe_text(self) -> str:
        """The text for an output that cannot show warnings. Only the user's own MT is never withheld."""
        return self.text if self.mt_is_given or not self.failures else ""

    def to_repair(self) -> Repair:
        return self.repair or Repair(self.source, self.text, warnings=self.warnings)

    def to_json(self) -> dict:
        return {
            "source": self.source,
            "text": self.text,
            "origin": self.origin,
            "confidence": self.confidence,
            "warnings": [asdict(warning) for warning in self.warnings],
            "match": self.match and asdict(self.match),
            "mt": self.mt,
        }
