"""The report: one HTML page that needs no other file and makes no request."""

import base64
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from unicodedata import normalize

import jinja2
import numpy as np

from fairseq_ape.formats.output import open_output
from fairseq_ape.metrics.comparison import METRICS, Comparison, ScoredSegment, compare
from fairseq_ape.metrics.metric import EDITS, LENGTH
from fairseq_ape.metrics.ter import TER
from fairseq_ape.report.table import Labels, verdict
from fairseq_ape.text.diff import word_diff

CORRECTIONS = 12


@dataclass(frozen=True)
class Correction:
    """A replacement, the segments that have it, and how many of those came out better and worse."""

    old: str
    new: str
    segments: list[int]
    better: int
    worse: int


def write_report(
    path: str | Path,
    segments: Sequence[ScoredSegment],
    comparison: Comparison | None = None,
    labels: Labels | None = None,
    apart: Sequence[ScoredSegment] = (),
) -> None:
    """For repairs, give each unrepaired match as the baseline, and `Labels("Repaired", "Match")`.

    The segments that are `apart` are listed, and not scored.
    """
    comparison, labels = comparison or compare(segments), labels or Labels()
    paired = comparison.baseline is not None
    after = _ter(segments, [segment.hypothesis for segment in segments], comparison)
    before = _ter(segments, [segment.baseline or "" for segment in segments], comparison) if paired else after
    rows = [
        {
            "line": segment.number or number,
            "source": segment.source and normalize("NFC", segment.source),
            "made": _diff(segment.baseline or "", segment.hypothesis) if paired else None,
            "left": _diff(segment.hypothesis, segment.references[0]),
            "before": old[EDITS],
            "after": new[EDITS],
            "words": new[LENGTH],
        }
        for number, (segment, old, new) in enumerate(
            zip(segments, before.tolist(), after.tolist(), strict=True), 1
        )
    ]
    corrections = _corrections(
        [row["made" if paired else "left"] for row in rows], (before - after)[:, EDITS]
    )

    files = resources.files(__package__)
    template, style, script = (
        files.joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    page = environment.from_string(template).render(
        comparison=comparison,
        metrics=METRICS,
        labels=labels,
        verdict=verdict(comparison, labels),
        apart=apart,
        corrections=corrections,
        data={"labels": vars(labels), "rows": rows, "corrections": [entry.segments for entry in corrections]},
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with open_output(path) as stream:
        stream.write(page.encode(errors="replace"))


def _diff(before: str, after: str) -> list[str | tuple[str, str]]:
    """How an accent was saved is no correction, as it is none for the scores."""
    return word_diff(normalize("NFC", before), normalize("NFC", after))


def _ter(segments: Sequence[ScoredSegment], texts: Sequence[str], comparison: Comparison) -> np.ndarray:
    references = zip(*(segment.references for segment in segments), strict=True)
    return TER.statistics(*(comparison.settings.prepare(side, "ter") for side in (texts, *references)))


def _corrections(diffs: Sequence[list], saved: np.ndarray) -> list[Correction]:
    places: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, diff in enumerate(diffs):
        for change in dict.fromkeys(
            (part[0].strip(), part[1].strip()) for part in diff if isinstance(part, tuple)
        ):
            if any(change):
                places[change].append(row)
    frequent = sorted(places.items(), key=lambda item: -len(item[1]))[:CORRECTIONS]
    return [
        Correction(*change, rows, int((saved[rows] > 0).sum()), int((saved[rows] < 0).sum()))
        for change, rows in frequent
    ]
