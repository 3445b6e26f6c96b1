"""`translate` with a memory, through the command, Python and the server.

The peer is gettext's `msgmerge`, which fills a PO file with a compendium's near matches and repairs none.
"""

import json
import tempfile
from collections.abc import Iterable, Iterator
from itertools import batched
from pathlib import Path

from benchmarks.measure import FAIRSEQ_APE, Row, best_time, run_command, software_memory
from benchmarks.server import serve
from fairseq_ape import Translator
from fairseq_ape.formats.lines import read_lines, read_parallel

HEADER = "Language: es\nContent-Type: text/plain; charset=UTF-8\n"
REQUEST = 100  # Segments.


def measure(data: Path) -> Iterator[Row]:
    folder = data / "tm/software-en-es"
    memory = software_memory(data)
    stored = dict(read_parallel(folder / "memory.en", folder / "memory.es"))
    new = list(dict.fromkeys(read_lines(folder / "dev.en")))
    jobs = {
        "10 new strings": new[:10],
        f"{len(new):,} new strings": new,
        "20,000 stored strings": list(stored)[:20_000],
    }
    with tempfile.TemporaryDirectory() as scratch:
        compendium = _write_po(Path(scratch, "compendium.po"), stored.items())
        for name, sources in jobs.items():
            job = _write_po(Path(scratch, "job.po"), ((source, "") for source in sources))
            ours = run_command(*FAIRSEQ_APE, "translate", job, "--memory", memory)
            theirs = run_command("msgmerge", "--quiet", "--compendium", compendium, "/dev/null", job)
            yield Row(
                f"`translate`, a PO file of {name}",
                f"{ours.seconds:.1f} s, {ours.megabytes:.0f} MB",
                f"`msgmerge`, {theirs.seconds:.1f} s",
                theirs.seconds / ours.seconds,
                2,
            )

    translator = Translator(memory)
    seconds = best_time(lambda: list(translator.translate(new)), 1)
    yield Row("The new strings through `Translator`", f"{len(new) / seconds:.0f} segments/s")
    with serve("--memory", str(memory)) as post:
        bodies = [{"sources": sources} for sources in batched(new, REQUEST)]
        seconds = best_time(lambda: [post("/pretranslate", body) for body in bodies], 1)
    yield Row("The new strings through `/pretranslate`", f"{len(new) / seconds:.0f} segments/s")


def _write_po(path: Path, pairs: Iterable[tuple[str, str]]) -> Path:
    quoted = ([json.dumps(text, ensure_ascii=False) for text in pair] for pair in [("", HEADER), *pairs])
    path.write_text("\n".join(f"msgid {source}\nmsgstr {target}\n" for source, target in quoted), "utf-8")
    return path
