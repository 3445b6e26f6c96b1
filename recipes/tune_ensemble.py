"""Tune an ensemble's weights toward BLEU, decoding with the given fairseq-generate command.

The n-best list of the best weights goes to NAME.nbest. A decoding that has finished is not repeated.
"""

import argparse
import itertools
import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from fairseq_ape.formats.lines import read_lines, write_lines
from fairseq_ape.formats.nbest import format_moses, read_nbest
from fairseq_ape.rerank.tuning import tune_ensemble

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("name", metavar="NAME")
parser.add_argument("--ref", required=True, help="the post-edits")
parser.add_argument("--models", type=int, required=True, help="how many the command's --path names")
parser.add_argument("--cycles", type=int, required=True)
parser.add_argument("--shards", type=int, required=True, help="processes that decode side by side")
parser.add_argument("generate", nargs="+", metavar="COMMAND")
args = parser.parse_args()
logging.basicConfig(level=logging.INFO, format="%(message)s")
cycles = itertools.count()


def decode_shard(cycle, weights, shard):
    """Return the shard's n-best file. Its `.done` file says which weights it was made with."""
    nbest, log, done = (Path(f"{args.name}.{cycle}.{shard}.{kind}") for kind in ("nbest", "log", "done"))
    options = [
        f"--ensemble-weights={','.join(f'{weight:.6g}' for weight in weights)}",
        f"--distributed-world-size={args.shards}",
        f"--distributed-rank={shard}",
        f"--nbest-file={nbest}",
    ]
    if done.exists() and done.read_text().split() == options:
        return nbest
    done.unlink(missing_ok=True)
    with log.open("wb") as stream:
        if subprocess.run([*args.generate, *options], stdout=stream, stderr=stream).returncode:
            sys.exit(f"decoding failed: see {log.resolve()}")
    done.write_text(" ".join(options))
    return nbest


def decode(weights):
    with ThreadPoolExecutor(args.shards) as pool:
        return read_nbest(*pool.map(partial(decode_shard, next(cycles), weights), range(args.shards)))


equal = [1 / args.models] * args.models
best = tune_ensemble(decode, list(read_lines(args.ref)), equal, "bleu", args.cycles)
lines = (format_moses(sentence, entry) for sentence, entries in enumerate(best.lists) for entry in entries)
write_lines(f"{args.name}.nbest", lines)
logging.info("Ensemble weights: %s", ",".join(f"{weight:.6g}" for weight in best.weights))
