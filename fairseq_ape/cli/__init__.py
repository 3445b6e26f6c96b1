"""`fairseq-ape`. Each command is a module here, with `add_arguments(parser)` and `run(args)`."""

import argparse
import importlib
import sys
from collections.abc import Sequence

from fairseq_ape.command import execute

COMMANDS = {
    "translate": "draft text, a job or a folder of jobs, with a memory, an engine and a model",
    "analyze": "count a job's words by match band, and the edits that its drafts will need",
    "train": "learn from source, MT and post-edit triplets",
    "edit": "correct machine translation with a trained model",
    "score": "measure output against a reference",
    "memory": "build, search, prune or export a translation memory",
    "repair": "translate with a memory's near matches, mended",
    "serve": "offer translation, post-editing and repair over HTTP",
    "prepare": "binarise triplets for fairseq-train",
    "synthesize": "make artificial triplets",
    "user-dir": "print the value for fairseq's --user-dir",
}


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="fairseq-ape", description="Drafts from a translation memory and machine translation."
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name in (sys.argv[1:] if argv is None else argv)[:1]:
            module = importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
            command.set_defaults(run=module.run)
            module.add_arguments(command)
    return execute(parser, argv)
