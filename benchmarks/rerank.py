"""Features, MIRA and the scaling of `rerank`, on 50-best lists for en-de-smt dev.

No network is needed: each hypothesis is the MT with a few corrections that the training set also has.
"""

import math
import random
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.measure import Row, best_time, run_command
from fairseq_ape.formats.lines import write_lines
from fairseq_ape.formats.nbest import Hypothesis, format_moses
from fairseq_ape.formats.triplets import Triplet, read_triplets
from fairseq_ape.rerank.candidates import Candidates
from fairseq_ape.rerank.features import EditFeatures, LanguageModel, OperationModel
from fairseq_ape.rerank.tuning import Tuner
from fairseq_ape.text.diff import word_diff

RERANK = [sys.executable, "-m", "fairseq_ape.rerank"]


def make_lists(train: Sequence[Triplet], mts: Sequence[str], size: int = 50) -> list[list[Hypothesis]]:
    seen = Counter(word for triplet in train for word in triplet.mt.split())
    corrections: dict[str, Counter] = defaultdict(Counter)
    for triplet in train:
        for part in word_diff(triplet.mt, triplet.pe):
            if isinstance(part, tuple):
                corrections[part[0].strip()][part[1].strip()] += 1
    rng, lists = random.Random(0), []
    for words in map(str.split, mts):
        options = [
            (i, new, (count + 0.1) / (seen[word] + 2))
            for i, word in enumerate(words)
            for new, count in [*corrections[word].most_common(3), ("", 0)]
        ]
        entries = []
        for _ in range(size):
            edits = {
                i: (new, p)
                for i, new, p in rng.choices(options, [p for *_, p in options], k=rng.randint(1, 3))
            }
            text = " ".join(
                filter(None, (edits[i][0] if i in edits else word for i, word in enumerate(words)))
            )
            score = sum(math.log(p) for _, p in edits.values())
            entries.append(Hypothesis(text, {"model0": score}, score))
        lists.append(sorted(entries, key=lambda entry: -entry.score))
    return lists


def measure(data: Path) -> Iterator[Row]:
    train, dev = (list(read_triplets(data / "ape/en-de-smt" / name)) for name in ("train", "dev"))
    mts, references = [triplet.mt for triplet in dev], [triplet.pe for triplet in dev]
    lists = make_lists(train, mts)
    train_mts, post_edits = [triplet.mt for triplet in train], [triplet.pe for triplet in train]

    def estimate() -> list:
        return [LanguageModel.estimate(post_edits), OperationModel.estimate(train_mts, post_edits)]

    set_b = estimate()
    yield Row(f"Estimating both n-gram models, {len(train):,} segments", f"{best_time(estimate, 1):.2f} s")
    for name, features in {"A (limit: 3 s)": [EditFeatures()], "B": set_b}.items():
        seconds = best_time(partial(Candidates.of, lists, mts, features), 2)
        yield Row(f"Features of 50,000 hypotheses, set {name}", f"{seconds:.2f} s")
    candidates = Candidates.of(lists, mts, [EditFeatures(), *set_b])
    for metric in ("ter", "bleu"):
        seconds = best_time(lambda metric=metric: Tuner(candidates, references, metric).tune(), 2)
        yield Row(f"MIRA toward {metric.upper()}, 1,000 50-best lists (limit: 5 s)", f"{seconds:.2f} s")

    with tempfile.TemporaryDirectory() as scratch:
        nbest, mt, ref, weights = (Path(scratch) / name for name in ("nbest", "mt", "ref", "weights"))
        for times in (1, 10):
            write_lines(
                nbest,
                (format_moses(i, entry) for i, entries in enumerate(lists * times) for entry in entries),
            )
            write_lines(mt, mts * times)
            write_lines(ref, references * times)
            for command, *options in (["tune", "--ref", ref, "-o", weights], ["apply", "--weights", weights]):
                usage = run_command(*RERANK, command, nbest, "--mt", mt, *options)
                work = f"`rerank {command}`, {len(lists) * times:,} 50-best lists"
                yield Row(work, f"{usage.seconds:.1f} s, {usage.megabytes:.0f} MB")
