"""Learning from confirmations: `python -m benchmarks.replay DATA [--plot FILE]`.

Each set is replayed in order from an empty memory. A segment is translated with its MT, and then its
post-edit is confirmed. Only sources that have not come up before are scored.
"""

import argparse
import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from fairseq_ape import Translator
from fairseq_ape.formats.lines import read_parallel
from fairseq_ape.memory.memory import Memory
from fairseq_ape.metrics.ter import TER
from fairseq_ape.pipeline.result import Translation

SETS = {  # The languages, the files' prefixes in order, and the suffixes of source, MT and post-edit.
    "ape/maia-en-fr": (("en", "fr"), ("train", "dev"), ("src", "mt", "pe")),
    "tm/software-en-de": (("en", "de"), ("memory",), ("en", "mt", "de")),
}
POINTS = 10  # On a curve.


def read_triplets(data: Path, name: str) -> Iterator[tuple[str, ...]]:
    _, prefixes, sides = SETS[name]
    files = ([data / name / f"{prefix}.{side}" for side in sides] for prefix in prefixes)
    return chain.from_iterable(read_parallel(*paths) for paths in files)


def replay(
    triplets: Iterable[tuple[str, ...]], langs: tuple[str, str]
) -> Iterator[tuple[Translation, str, str]]:
    """For each new source the draft, the MT and the post-edit."""
    seen = set()
    with tempfile.TemporaryDirectory() as folder:
        translator = Translator(Memory.create(Path(folder, "memory"), langs))
        for source, mt, post_edit in triplets:
            if source not in seen:
                [draft] = translator.translate([source], [mt])
                yield draft, mt, post_edit
            seen.add(source)
            translator.confirm(source, post_edit, mt)


def plot(results: dict[str, tuple[np.ndarray, np.ndarray]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.4), layout="constrained")
    for axes, (name, tables) in zip(
        figure.subplots(1, len(results), squeeze=False)[0], results.items(), strict=True
    ):
        for label, colour, table in zip(("Raw MT", "Drafts"), ("grey", "tab:blue"), tables, strict=True):
            parts = np.array_split(table, POINTS)
            ends = np.cumsum([len(part) for part in parts])
            axes.plot(ends, [TER.score(part.sum(0)) for part in parts], "o-", color=colour, label=label)
        axes.set(title=name, xlabel="New sources confirmed", ylabel="TER of each tenth", xlim=0, ylim=0)
        axes.legend(loc="lower left")
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.replay", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds ape/ and tm/")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the learning curves")
    args = parser.parse_args()

    print("| Set | New sources | Raw MT | Drafts | Change | Better | Worse |\n|---|---|---|---|---|---|---|")
    results = {}
    for name, (langs, _, _) in SETS.items():
        drafts, mts, post_edits = zip(*replay(read_triplets(args.data, name), langs), strict=True)
        raw = TER.statistics(mts, post_edits)
        ours = TER.statistics([draft.text for draft in drafts], post_edits)
        results[name] = raw, ours
        before, after = TER.score(raw.sum(0)), TER.score(ours.sum(0))
        saved = TER.score(raw) - TER.score(ours)
        scores = f"{before:.2f} | {after:.2f} | {after / before - 1:+.1%}"
        print(f"| {name} | {len(raw):,} | {scores} | {sum(saved > 0):,} | {sum(saved < 0):,} |", flush=True)
    if args.plot:
        plot(results, args.plot)


if __name__ == "__main__":
    main()
