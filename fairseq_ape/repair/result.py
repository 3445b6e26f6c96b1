"""What a repair hands back."""

from dataclasses import asdict, dataclass

from fairseq_ape.text.findings import Finding


@dataclass(frozen=True, slots=True)
class Match:
    """An entry of the memory, and its source's fuzzy-match score from 0 to 100."""

    source: str
    target: str
    score: float


@dataclass(frozen=True, slots=True)
class Patch:
    """The characters `start:end` of the match's target, `old`, became `new`.

    `origin` is carried (over from the source), memory (a phrase), match (another entry), engine,
    agreement (a touch-up at a seam), deletion, or form (capitals and outer spaces).
    """

    start: int
    end: int
    old: str
    new: str
    origin: str


@dataclass(frozen=True, slots=True)
class Mismatch:
    """Words of a stored source, and the query's words in their place. Either may be empty."""

    old: str
    new: str


@dataclass(frozen=True, slots=True)
class Repair:
    """With no `match`, `text` is the engine's translation, or empty if there is no engine.

    `confidence` is the share of the words that is expected to need no edit, and 0 with no match.
    """

    source: str
    text: str
    match: Match | None = None
    patches: tuple[Patch, ...] = ()
    unrepaired: tuple[Mismatch, ...] = ()
    confidence: float = 0.0
    candidates: tuple[str, ...] = ()  # Every repaired target, under the paper's method.
    warnings: tuple[Finding, ...] = ()  # From the pipeline's checks.

    def to_json(self) -> dict:
        fields = {
            name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()
        }
        return {name: value for name, value in fields.items() if name != "candidates" or value}
