"""`fairseq-ape serve`."""

import argparse
import logging
import os
from pathlib import Path

from fairseq_ape.cli.options import add_parts, translator_of
from fairseq_ape.errors import InputError, import_extra

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_parts(parser)
    parser.add_argument(
        "--learn", action="store_true", help="take confirmed translations into the memory, at /confirm"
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
    if args.learn and not args.memory:
        raise InputError("--learn needs a --memory to learn into")
    import_extra("python_multipart", "serve")
    app = import_extra("fairseq_ape.server.app", "serve")
    from fairseq_ape.server.service import Service

    # An argument would show the key to everyone who can list processes.
    api_key = os.environ.get("FAIRSEQ_APE_API_KEY", "").strip() or None
    with app.listen(args.host, args.port, api_key) as listener:
        if args.learn and args.langs and not Path(args.memory).exists():
            from fairseq_ape.memory.memory import Memory

            Memory.create(args.memory, args.langs)
        service = Service(translator_of(args, args.langs), args.learn)
        service.warm_up()
        if args.engine and not service.translator.langs:
            log.warning("/languages is empty, which some clients refuse. Name the languages with --langs")
        app.serve(service, listener, api_key)
