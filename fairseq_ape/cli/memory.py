"""`fairseq-ape memory`: build, export, info, search and remove."""

import argparse
import json
import logging
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, astuple
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_ape.cli.options import add_engine, engine_of
from fairseq_ape.command import add_encoding, language_pair, positive
from fairseq_ape.errors import InputError
from fairseq_ape.formats.entries import Entry
from fairseq_ape.formats.folders import Failures, files_in
from fairseq_ape.formats.lines import read_parallel, write_lines
from fairseq_ape.formats.output import refuse_overwrite
from fairseq_ape.progress import Progress

if TYPE_CHECKING:
    from fairseq_ape.memory.build import Importer
    from fairseq_ape.memory.selection import Selection
    from fairseq_ape.memory.summary import OriginSummary

log = logging.getLogger(__name__)

SHOWN_BEFORE_REMOVAL = 10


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
    build.add_argument(
        "files", nargs="*", default=[], metavar="FILE", help="TMX, XLIFF, PO, CSV, TSV or XLSX, or a folder"
    )
    build.add_argument(
        "--langs", type=language_pair, metavar="SRC:TGT", help="such as en:es; a new memory needs it"
    )
    build.add_argument(
        "--pair", nargs=2, action="append", default=[], metavar=("SRC", "TGT"), help="aligned text files"
    )
    build.add_argument("--origin", metavar="NAME", help="such as the client (default: each file's path)")
    build.add_argument("--all-targets", action="store_true", help="also add targets that await review")
    add_engine(build, "the engine that repair will use, so that the selector learns how far to trust it")
    build.add_argument(
        "--retrain", action="store_true", help="train the selector again, however little is new"
    )
    add_encoding(build)
    build.set_defaults(action=_build)

    export = actions.add_parser("export", help="write a memory's entries as TMX")
    export.add_argument("memory", metavar="MEMORY")
    export.add_argument("-o", "--output", metavar="FILE", help="default: standard output")
    _add_filters(export)
    export.set_defaults(action=_export)

    info = actions.add_parser("info", help="say what is in a memory, by origin")
    info.add_argument("memory", metavar="MEMORY")
    info.add_argument("--json", action="store_true", help="as one JSON object")
    info.set_defaults(action=_info)

    search = actions.add_parser("search", help="list the entries that hold some text (a concordance)")
    search.add_argument("memory", metavar="MEMORY")
    search.add_argument("text", type=_text, metavar="TEXT", help="in any case")
    search.add_argument("--side", choices=("source", "target", "both"), default="both", help="default: both")
    search.add_argument("--limit", type=positive(int), metavar="N", help="show only the first N")
    search.add_argument("--jsonl", action="store_true", help="one JSON object for each")
    _add_filters(search)
    search.set_defaults(action=_search)

    remove = actions.add_parser("remove", help="erase entries, after showing which")
    remove.add_argument("memory", metavar="MEMORY")
    _add_filters(remove)
    remove.add_argument("--source", type=_text, metavar="TEXT", help="only those with just this source")
    remove.add_argument("--target", type=_text, metavar="TEXT", help="only those with just this target")
    remove.add_argument(
        "--containing", type=_text, metavar="TEXT", help="only those that hold it, even in their MT or a note"
    )
    remove.add_argument("-y", "--yes", action="store_true", help="remove them without asking")
    remove.set_defaults(action=_remove)


def run(args: argparse.Namespace) -> None:
    args.action(args)


def _add_filters(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--origin", type=_text, metavar="NAME", help="only those of this origin, file, folder or pattern"
    )
    parser.add_argument("--before", type=_date, metavar="DATE", help="only those from before it, in UTC")
    parser.add_argument("--since", type=_date, metavar="DATE", help="only those from then or later")


def _text(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("must not be empty")
    return text


def _date(text: str) -> datetime:
    from fairseq_ape.formats.dates import parse_iso_date

    if (date := parse_iso_date(text)) is None:
        raise argparse.ArgumentTypeError(f"expected a date such as 2024-01-31, not {text}")
    return date


def _selection(args: argparse.Namespace, **conditions: str | None) -> Selection:
    from fairseq_ape.memory.selection import Selection

    return Selection(args.origin, args.before, args.since, **conditions)


def _build(args: argparse.Namespace) -> None:
    from fairseq_ape.memory.build import TooLarge, importing, languages

    langs = languages(args.memory, args.langs)
    files = list(_files_to_read(args.files))
    failures = Failures(len(files) + len(args.pair), fatal=TooLarge)
    with importing(args.memory, langs, engine_of(args, langs), args.retrain) as importer:
        _import(importer, files, langs, failures, args)
        if failures.files and not len(importer):
            raise InputError(f"{args.memory}: no entry with both a source and a target was given")
    failures.check()


def _files_to_read(names: Iterable[str]) -> Iterator[tuple[str | Path, Path | None]]:
    """Each file, and the folder in which it was found."""
    from fairseq_ape.formats.pairs import holds_entries

    for name in names:
        if not Path(name).is_dir():
            yield name, None
        elif found := files_in(Path(name), holds_entries):
            yield from ((path, Path(name)) for path in found)
        else:
            raise InputError(f"{name}: has no TMX, XLIFF, PO, CSV, TSV or XLSX file")


def _import(
    importer: Importer,
    files: Sequence[tuple[str | Path, Path | None]],
    langs: tuple[str, str],
    failures: Failures,
    args: argparse.Namespace,
) -> None:
    from fairseq_ape.formats.pairs import OtherLanguages, read_entries

    options = {"origin": args.origin, "encoding": args.encoding, "all_targets": args.all_targets}
    foreign = 0
    with Progress("Reading entries") as progress:
        for path, folder in files:
            with failures.tolerated():
                try:
                    importer.add(progress.track(read_entries(path, langs, folder=folder, **options)))
                except OtherLanguages:
                    if folder is None:
                        raise
                    foreign += 1
        for paths in args.pair:
            with failures.tolerated():
                origin = args.origin or Path(paths[1]).as_posix()
                rows = progress.track(read_parallel(*paths, encoding=args.encoding))
                importer.add(Entry(source, target, origin=origin) for source, target in rows)
    if foreign:
        log.info("Passed over %d files in other languages", foreign)


def _export(args: argparse.Namespace) -> None:
    from fairseq_ape.formats.tmx import write_tmx
    from fairseq_ape.memory.store import Store

    refuse_overwrite(args.output, args.memory)
    store = Store.open(args.memory)
    entries = (record.entry for record in _selection(args).of(store))
    log.info("%d entries written", write_tmx(args.output, entries, store.langs))


def _info(args: argparse.Namespace) -> None:
    from fairseq_ape.memory.store import Store
    from fairseq_ape.memory.stored_index import indexed_entries
    from fairseq_ape.memory.summary import summarise

    store = Store.open(args.memory)
    origins = summarise(store.records())
    facts = {
        "languages": ":".join(store.langs),
        "format": store.format,
        "entries": len(store),
        "new_since_build": len(store) - indexed_entries(store),
        "triplets": sum(each.triplets for each in origins),
        "selector_trained_on": store.about["trained_on"] if store.read("selector") else 0,
    }
    if args.json:
        write_lines(None, [json.dumps(facts | {"origins": list(map(asdict, origins))}, ensure_ascii=False)])
    else:
        lines = [f"{name.replace('_', ' ').capitalize()}: {value}" for name, value in facts.items()]
        write_lines(None, [*lines, "", *_table(origins)] if origins else lines)


def _search(args: argparse.Namespace) -> None:
    from fairseq_ape.memory.store import Store

    found = _selection(args, containing=args.text, side=args.side).of(Store.open(args.memory))
    entries = (record.entry for record in islice(found, args.limit))
    write_lines(None, map(_as_json if args.jsonl else _as_row, entries))


def _remove(args: argparse.Namespace) -> None:
    from fairseq_ape.memory.selection import Selection, remove

    selection = _selection(args, source=args.source, target=args.target, containing=args.containing)
    if selection == Selection():
        raise InputError(
            "say what to remove: --origin, --before, --since, --source, --target or --containing"
        )
    _announce_removal(args.memory, selection)
    if not (args.yes or _is_agreed()):
        raise InputError("nothing was removed. Add --yes to remove these")
    log.info("%s: removed %d records", args.memory, remove(args.memory, selection))


def _announce_removal(path: str, selection: Selection) -> None:
    from fairseq_ape.memory.store import Store
    from fairseq_ape.memory.summary import summarise

    store = Store.open(path)
    records = list(selection.of(store))
    if not records:
        raise InputError(f"{path}: no entry meets these conditions, so nothing was removed")
    numbers = {record.number for record in records}
    pairs = {(record.entry.source, record.entry.target) for record in records}
    others = (record.entry for record in store.records() if record.number not in numbers)
    staying = pairs.intersection((entry.source, entry.target) for entry in others)

    lines = [f"{len(pairs) - len(staying)} of {len(store)} entries will go."]
    if staying:
        lines.append(f"{len(staying)} more lose a record, but stay as they have another that is not chosen.")
    lines += ["", *_table(summarise(records)), ""]
    lines += [_as_row(record.entry) for record in records[:SHOWN_BEFORE_REMOVAL]]
    if len(records) > SHOWN_BEFORE_REMOVAL:
        lines.append(f"and {len(records) - SHOWN_BEFORE_REMOVAL} more")
    write_lines(None, lines)
    sys.stdout.flush()


def _is_agreed() -> bool:
    if not sys.stdin.isatty():
        return False
    print("Remove them for good? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _table(origins: Iterable[OriginSummary]) -> list[str]:
    rows = [("Origin", "Entries", "Records", "Triplets", "Oldest", "Newest"), *map(astuple, origins)]
    return [
        "".join(f"{'-' if cell is None else cell:>12}" for cell in cells) + f"  {_on_one_line(origin)}"
        for origin, *cells in rows
    ]


def _as_row(entry: Entry) -> str:
    cells = (
        entry.source,
        entry.target,
        entry.origin,
        entry.date and entry.date.date().isoformat(),
        entry.context,
    )
    return "\t".join(_on_one_line(cell or "") for cell in cells).rstrip("\t")


def _on_one_line(text: str) -> str:
    """Control characters are escaped, as a terminal would obey them."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", lambda found: ascii(found[0])[1:-1], text)


def _as_json(entry: Entry) -> str:
    fields = asdict(entry) | {"date": entry.date and entry.date.isoformat()}
    del fields["details"]
    return json.dumps(fields)
