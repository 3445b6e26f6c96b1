"""Print the speed table: `python -m benchmarks DATA [NAME ...]`."""

import argparse
import importlib
import os
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = "1"  # We and the peers run on one thread, unless a row says otherwise.
NAMES = sorted(
    path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if "def measure(" in path.read_text()
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("data", type=Path, help="the folder that holds ape/ and tm/")
parser.add_argument("names", nargs="*", help=f"any of: {', '.join(NAMES)} (default: all)")
args = parser.parse_args()

print("| Work | Ours | Peer | Times faster | Target |\n|---|---|---|---|---|")
for name in args.names or NAMES:
    for row in importlib.import_module(f"benchmarks.{name}").measure(args.data.resolve()):
        ratio = "" if row.ratio is None else f"{row.ratio:.1f}"
        target = (
            "" if row.target is None else f"{row.target:g}, {'met' if row.ratio >= row.target else 'missed'}"
        )
        print(f"| {row.work} | {row.ours} | {row.peer} | {ratio} | {target} |", flush=True)
