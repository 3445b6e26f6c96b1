"""Print a table like the FBK paper's: `python table.py PREFIX OUTPUT...` scores against PREFIX.pe and .mt."""

import sys
from pathlib import Path

from fairseq_ape.formats.lines import read_parallel
from fairseq_ape.metrics.comparison import ScoredSegment, compare

prefix, *outputs = sys.argv[1:]
print("| System | TER | BLEU | Precision |\n|---|---|---|---|")
for name, path in [("MT_Baseline", f"{prefix}.mt"), *((Path(path).stem, path) for path in outputs)]:
    rows = read_parallel(path, f"{prefix}.pe", f"{prefix}.mt")
    result = compare(ScoredSegment(hypothesis, (reference,), mt) for hypothesis, reference, mt in rows)
    scores, precision = result.system.scores, result.changes.precision
    share = "" if precision is None else f"{precision:.2f}"
    print(f"| {name} | {scores['ter']:.2f} | {scores['bleu']:.2f} | {share} |")
