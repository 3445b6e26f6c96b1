"""`fairseq-ape memory build` and `fairseq-ape memory export`."""

import argparse
import logging
from collections.abc import Iterator

from fairseq_ape.cli.repair_file import add_engine, engine_of
from fairseq_ape.command import add_encoding, language_pair
from fairseq_ape.errors import InputError
from fairseq_ape.formats.lines import read_parallel
from fairseq_ape.formats.output import refuse_overwrite

log = logging.getLogger(__name__)


class _Intermixed(argparse.ArgumentParser):
    """Lets files follow options, as in `build MEMORY --langs en:es FILE.tmx`."""

    _inside = False

    def parse_known_args(self, args=None, namespace=None):  # type: ignore[no-untyped-def]
        if self._inside:
            return super().parse_known_args(args, namespace)
        self._inside = True
        try:
            return self.parse_known_intermixed_args(args, namespace)
        finally:
            self._inside = False


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION", parser_class=_Intermixed)

    build = actions.add_parser("build", help="make a memory, or add to one")
    build.add_argument("memory", metavar="MEMORY", help="the memory's file")
    build.add_argument("files", nargs="*", default=[], metavar="FILE", help="TMX, XLIFF or PO")
    build.add_argument(
        "--langs", type=language_pair, metavar="SRC:TGT", help="such as en:es; a new memory needs it"
    )
    build.add_argument(
        "--pair", nargs=2, action="append", default=[], metavar=("SRC", "TGT"), help="aligned text files"
    )
    add_engine(build, "the engine that repair will use, so that the selector learns how far to trust it")
    build.add_argument(
        "--retrain", action="store_true", help="train the selector again, however little is new"
    )
    add_encoding(build)
    build.set_defaults(action=_build)

    export = actions.add_parser("export", help="write a memory's entries as TMX")
    export.add_argument("memory", metavar="MEMORY")
    export.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    export.set_defaults(action=_export)


def run(args: argparse.Namespace) -> None:
    args.action(args)


def _build(args: argparse.Namespace) -> None:
    from fairseq_ape.formats.pairs import read_pairs
    from fairseq_ape.memory.build import build, languages

    if not (args.files or args.pair or args.retrain or args.engine):
        raise InputError("name a TMX, XLIFF or PO file to add, or two text files with --pair")
    langs = languages(args.memory, args.langs)

    def pairs() -> Iterator[tuple[str, str]]:
        for path in args.files:
            yield from read_pairs(path, langs)
        for paths in args.pair:
            yield from ((source, target) for source, target in read_parallel(*paths, encoding=args.encoding))

    build(args.memory, pairs(), langs, engine_of(args, langs), retrain=args.retrain)


def _export(args: argparse.Namespace) -> None:
    from fairseq_ape.formats.tmx import write_tmx
    from fairseq_ape.memory.store import Store

    refuse_overwrite(args.output, args.memory)
    store = Store.open(args.memory)
    log.info("%d entries written", write_tmx(args.output, store.pairs(), store.read("about")["langs"]))
