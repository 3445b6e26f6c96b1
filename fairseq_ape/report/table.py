"""Scores as plain text."""

from dataclasses import dataclass

from fairseq_ape.metrics.comparison import Comparison, Scores


@dataclass(frozen=True)
class Labels:
    system: str = "Output"
    baseline: str = "Raw MT"


def format_table(comparison: Comparison, labels: Labels) -> str:
    def row(label: str, side: Scores) -> list[str]:
        return [label, *(f"{score:.2f}" for score in side.scores.values()), *map(str, side.edits.values())]

    system, baseline, changes = comparison.system, comparison.baseline, comparison.changes
    rows = [["", *map(str.upper, system.scores), "Ins", "Del", "Sub", "Shift"]]
    if baseline:
        rows.append(row(labels.baseline, baseline))
    rows.append(row(labels.system, system))
    notes = []
    if baseline and changes:
        rows.append(
            ["Change", *(f"{score - baseline.scores[name]:+.2f}" for name, score in system.scores.items())]
        )
        rows.append(["p-value", *(f"{p:.3f}" for p in changes.p_values.values())])
        precision = (
            "none, as no segment's TER changed" if changes.precision is None else f"{changes.precision:.2f}%"
        )
        notes = [
            f"Segments: {changes.better} better, {changes.worse} worse, {changes.unchanged} unchanged in TER"
            f" ({changes.reworded} of those reworded)",
            f"Precision: {precision}",
        ]
    lines = [f"{label:<9}" + "".join(f" {cell:>7}" for cell in cells) for label, *cells in rows]
    return "\n".join([*lines, "", *notes, f"Signature: {comparison.signature}"])
