"""One segment at a time, as a CAT tool asks: through the Python API and through the server."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from benchmarks.measure import Row, en_de_model, software_memory
from benchmarks.server import serve
from fairseq_ape.formats.lines import read_lines, read_parallel

SEGMENTS = 300


def measure(data: Path) -> Iterator[Row]:
    from fairseq_ape import PostEditor, TranslationMemory

    model = str(en_de_model(data))
    pairs = list(read_parallel(data / "ape/en-de-smt/dev.src", data / "ape/en-de-smt/dev.mt"))
    editor = PostEditor(model)
    yield _latency("edit one segment, Python", lambda pair: editor.edit(*pair), pairs)
    with serve("--model", model) as post:
        bodies = [{"segments": [{"source": source, "mt": mt}]} for source, mt in pairs]
        yield _latency("edit one segment, server", lambda body: post("/edit", body), bodies)

    sources = list(read_lines(data / "tm/software-en-es/dev.en"))
    path = software_memory(data)
    memory = TranslationMemory(path)
    yield _latency("repair one segment, Python", lambda source: list(memory.repair([source])), sources)
    with serve("--memory", str(path)) as post:
        yield _latency(
            "repair one segment, server", lambda each: post("/repair", {"sources": [each]}), sources
        )
        bodies = [{"q": source, "source": "en", "target": "es"} for source in sources[SEGMENTS:]]
        yield _latency("/translate one segment, memory only", lambda body: post("/translate", body), bodies)


def _latency(work: str, call: Callable, inputs: Sequence) -> Row:
    """Each input is asked once, so that no cache answers."""
    call(inputs[-1])
    milliseconds = []
    for each in inputs[:SEGMENTS]:
        start = time.perf_counter()
        call(each)
        milliseconds.append(1000 * (time.perf_counter() - start))
    cuts = statistics.quantiles(milliseconds, n=20)
    return Row(work, f"median {cuts[9]:.1f} ms, 95% within {cuts[18]:.1f} ms")
