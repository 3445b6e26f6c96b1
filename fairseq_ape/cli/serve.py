"""`fairseq-ape serve`."""

import argparse
import os

from fairseq_ape.cli.repair_file import add_engine, percentage
from fairseq_ape.command import language_pair
from fairseq_ape.errors import InputError, import_extra


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="a folder from `train`")
    parser.add_argument("--memory", help="from `memory build`")
    add_engine(parser, "for patches, and for segments with no match")
    parser.add_argument(
        "--langs", type=language_pair, metavar="SRC:TGT", help="such as en:es (default: the memory's)"
    )
    parser.add_argument(
        "--threshold", type=percentage, default=60, help="the lowest match score (default: 60)"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="any but loopback needs FAIRSEQ_APE_API_KEY (default: 127.0.0.1)"
    )
    parser.add_argument("--port", type=port, default=5000, help="0 picks a free one (default: 5000)")


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise ValueError(text)
    return int(text)


def run(args: argparse.Namespace) -> None:
    if not (args.model or args.memory or args.engine):
        raise InputError("nothing to serve: give --model, --memory or --engine")
    import_extra("python_multipart", "serve")
    app = import_extra("fairseq_ape.server.app", "serve")
    from fairseq_ape.server.service import load_service

    # An argument would show the key to everyone who can list processes.
    api_key = os.environ.get("FAIRSEQ_APE_API_KEY", "").strip() or None
    with app.listen(args.host, args.port, api_key) as listener:
        service = load_service(
            args.model,
            args.memory,
            args.engine,
            langs=args.langs,
            threshold=args.threshold,
            engine_timeout=args.engine_timeout,
        )
        app.serve(service, listener, api_key)
