"""A system's scores, and how they compare with a baseline's, such as the raw MT's."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from fairseq_ape.errors import InputError
from fairseq_ape.metrics.bleu import BLEU
from fairseq_ape.metrics.bootstrap import RESAMPLES, SEED, UNITS, interval, p_value, resample
from fairseq_ape.metrics.metric import EDITS, LENGTH
from fairseq_ape.metrics.ter import BY_TYPE, EDIT_TYPES, TER
from fairseq_ape.metrics.tokenizers import choose_tokenizer, tokenize
from fairseq_ape.metrics.wer import WER
from fairseq_ape.metrics.words import SegmentTooLong, Words

METRICS = {metric.name: metric for metric in (TER, BLEU, WER)}


@dataclass(slots=True)
class ScoredSegment:
    """A segment to score. `source` and `number`, its place in the input, are only shown.

    It is not frozen, which would slow large files.
    """

    hypothesis: str
    references: Sequence[str]
    baseline: str | None = None
    source: str | None = None
    number: int = 0


@dataclass(frozen=True)
class Settings:
    """The tokeniser for TER and WER, the one for BLEU, and whether case counts."""

    tokenizer: str = "none"
    bleu_tokenizer: str = "none"
    case_sensitive: bool = True

    @classmethod
    def suited_to(
        cls, references: Sequence[str], tokenizer: str | None = None, case_sensitive: bool = True
    ) -> Settings:
        """Settings for these references. Raw text gets the usual: TER between whitespace, BLEU after 13a."""
        chosen = tokenizer or choose_tokenizer(references)
        return cls(tokenizer or ("none" if chosen == "13a" else chosen), chosen, case_sensitive)

    def tokenizer_for(self, metric: str) -> str:
        return self.bleu_tokenizer if metric == "bleu" else self.tokenizer

    def prepare(self, texts: Sequence[str], metric: str) -> Sequence[str]:
        """The texts as `metric` reads them: tokenised, and in NFC, so that an accent has one form."""
        texts = [normalize("NFC", text if self.case_sensitive else text.lower()) for text in texts]
        return tokenize(texts, self.tokenizer_for(metric))


@dataclass(frozen=True)
class Scores:
    """By metric: the score and its 95% confidence interval. By type: TER's edits."""

    scores: dict[str, float]
    intervals: dict[str, tuple[float, float]]
    edits: dict[str, int]


@dataclass(frozen=True)
class Changes:
    """Segments by their TER against the baseline's. `reworded` counts the unchanged whose text differs."""

    better: int
    worse: int
    unchanged: int
    reworded: int
    p_values: dict[str, float]

    @property
    def precision(self) -> float | None:
        """Improved segments among those whose TER changed (section 4.2 of the APE paper)."""
        return 100 * self.better / (self.better + self.worse) if self.better + self.worse else None


@dataclass(frozen=True)
class Comparison:
    segments: int
    reference_words: float
    references: int
    settings: Settings
    system: Scores
    baseline: Scores | None = None
    changes: Changes | None = None

    @property
    def signature(self) -> str:
        case = "mixed" if self.settings.case_sensitive else "lc"
        tokenizers = "|".join(f"{name}-tok:{self.settings.tokenizer_for(name)}" for name in METRICS)
        return (
            f"nrefs:{self.references}|case:{case}|norm:nfc|{tokenizers}|smooth:exp|bs:{RESAMPLES}|seed:{SEED}"
        )

    def to_json(self) -> dict:
        def describe(side: Scores) -> dict:
            return side.scores | {"intervals": side.intervals, "edits": side.edits}

        result = describe(self.system)
        if self.baseline and self.changes:
            result |= {
                "mt": describe(self.baseline),
                "precision": self.changes.precision,
                **vars(self.changes),
            }
        return result | {
            "segments": self.segments,
            "reference_words": self.reference_words,
            "signature": self.signature,
        }


def compare(
    segments: Iterable[ScoredSegment], tokenizer: str | None = None, case_sensitive: bool = True
) -> Comparison:
    """Score a stream in constant memory. Without a `tokenizer`, the first references decide."""
    stream = iter(segments)
    chunk = list(itertools.islice(stream, UNITS))
    if not chunk:
        raise InputError("there are no segments to score")
    settings = Settings.suited_to([segment.references[0] for segment in chunk], tokenizer, case_sensitive)
    paired = chunk[0].baseline is not None
    references = len(chunk[0].references)
    units: dict[str, np.ndarray] = {}  # By metric: (systems, units, statistics).
    count = better = worse = reworded = 0
    while chunk:
        try:
            tables = _statistics(chunk, settings, paired)
        except SegmentTooLong as error:
            raise SegmentTooLong(count + error.index) from None
        for name, table in tables.items():
            units.setdefault(name, np.zeros_like(table))[:, : len(chunk)] += table
        if paired:
            saved = tables["ter"][1, :, EDITS] - tables["ter"][0, :, EDITS]
            differs = np.array([segment.hypothesis != segment.baseline for segment in chunk])
            better += int((saved > 0).sum())
            worse += int((saved < 0).sum())
            reworded += int((differs & (saved == 0)).sum())
        count += len(chunk)
        chunk = list(itertools.islice(stream, UNITS))

    scores = {name: METRICS[name].score(table.sum(1)) for name, table in units.items()}
    samples = {
        name: METRICS[name].score(sums)
        for name, sums in zip(units, resample(list(units.values())), strict=True)
    }
    sides = [
        Scores(
            {name: float(scores[name][side]) for name in METRICS},
            {name: interval(samples[name][side]) for name in METRICS},
            dict(zip(EDIT_TYPES, map(int, units["ter"][side, :, BY_TYPE].sum(0)), strict=True)),
        )
        for side in range(1 + paired)
    ]
    common = count, float(units["ter"][0, :, LENGTH].sum()), references, settings
    if not paired:
        return Comparison(*common, sides[0])
    p_values = {name: p_value(scores[name], samples[name]) for name in METRICS}
    changes = Changes(better, worse, count - better - worse, reworded, p_values)
    return Comparison(*common, sides[0], sides[1], changes)


def _statistics(chunk: Sequence[ScoredSegment], settings: Settings, paired: bool) -> dict[str, np.ndarray]:
    systems = [[segment.hypothesis for segment in chunk]]
    if paired:
        systems.append([segment.baseline or "" for segment in chunk])
    references = [[segment.references[i] for segment in chunk] for i in range(len(chunk[0].references))]
    words: dict[str, list[Words]] = {}
    tables = {}
    for name, metric in METRICS.items():
        tokenizer = settings.tokenizer_for(name)
        if tokenizer not in words:
            words[tokenizer] = [Words.of(settings.prepare(texts, name)) for texts in systems + references]
        outputs, targets = words[tokenizer][: len(systems)], words[tokenizer][len(systems) :]
        tables[name] = np.stack([metric.count(output, *targets) for output in outputs])
    return tables
