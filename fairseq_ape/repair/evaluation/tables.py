"""An evaluation's results, for people and for programs."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple

from fairseq_ape.repair.evaluation.experiment import Results


def as_json(results: Results) -> str:
    return json.dumps(asdict(results), indent=2)


def as_markdown(results: Results) -> str:
    levels = [f"{threshold:g}%" for threshold in results.thresholds]
    parts = [
        f"{results.segments} segments, of which {_cell(results.matches)} have a match at {_cell(levels)}.",
        _table(
            ("Engine", "Choice", f"Match WER, {_cell(levels)}", "Full WER", "Changed", "Better", "Worse"),
            map(astuple, results.rows),
        ),
    ]
    if results.engines:
        heads: Sequence[str] = ("Engine", "Own WER", "Own BLEU", "Repaired", "Candidates: mean", "SD", "Most")
        parts.append(_table(heads, map(astuple, results.engines)))
    if results.duels:
        heads = (
            "Engines",
            "Both repair",
            "Only one",
            "Wins",
            "Ties",
            "Unrepaired WER",
            "Oracle",
            "Pessimistic",
        )
        parts.append(_table(heads, map(astuple, results.duels)))
    return "\n\n".join(parts)


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "\n".join(f"| {' | '.join(map(_cell, line))} |" for line in lines)


def _cell(value: object) -> str:
    if isinstance(value, list | tuple):
        return " / ".join(map(_cell, value))
    if isinstance(value, float):
        return f"{value:.1f}"
    return "" if value is None else str(value).replace("|", r"\|")
