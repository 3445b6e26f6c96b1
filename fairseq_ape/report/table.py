"""Scores as plain text."""

from dataclasses import dataclass

from fairseq_ape.metrics.comparison import Comparison, Scores

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Labels:
    """`apart` describes the segments that are not scored."""

    system: str = "Output"
    baseline: str = "Raw MT"
    apart: str = ""


def verdict(comparison: Comparison, labels: Labels) -> str:
    """The result in a sentence, by TER."""
    ter = comparison.system.scores["ter"]
    needs = f"{labels.system}: {ter:.1f} edits are needed for every 100 words"
    if not (comparison.baseline and comparison.changes):
        return f"{needs}, which saves {max(100 - ter, 0):.0f}% of writing them all."
    before = comparison.baseline.scores["ter"]
    needs += f", against {before:.1f} for the {labels.baseline[0].lower()}{labels.baseline[1:]}."
    if comparison.changes.p_values["ter"] >= SIGNIFICANCE:
        return f"No sure difference. {needs}"
    return f"{'Better' if ter < before else 'Worse'}. {needs}"


def format_table(comparison: Comparison, labels: Labels, apart: int = 0) -> str:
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
    if apart:
        notes.append(f"Not scored: {apart} segments {labels.apart}")
    lines = [f"{label:<9}" + "".join(f" {cell:>7}" for cell in cells) for label, *cells in rows]
    return "\n".join([*lines, "", verdict(comparison, labels), *notes, f"Signature: {comparison.signature}"])
