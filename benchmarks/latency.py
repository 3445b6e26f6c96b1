"""One segment at a time, as a CAT tool asks: through the Python API and through the server.

FAIRSEQ_APE_MEMORY names a memory of software-en-es, which is built there if it is missing.
"""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from benchmarks.measure import FAIRSEQ_APE, Row, en_de_model
from fairseq_ape.formats.lines import read_lines, read_parallel

SEGMENTS = 300
Post = Callable[[str, object], object]


def measure(data: Path) -> Iterator[Row]:
    from fairseq_ape import PostEditor, TranslationMemory

    model = str(en_de_model(data))
    pairs = list(read_parallel(data / "ape/en-de-smt/dev.src", data / "ape/en-de-smt/dev.mt"))
    editor = PostEditor(model)
    yield _latency("edit one segment, Python", lambda pair: editor.edit(*pair), pairs)
    with _server("--model", model) as post:
        bodies = [{"segments": [{"source": source, "mt": mt}]} for source, mt in pairs]
        yield _latency("edit one segment, server", lambda body: post("/edit", body), bodies)

    corpus = data / "tm/software-en-es"
    sources = list(read_lines(corpus / "dev.en"))
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(os.environ.get("FAIRSEQ_APE_MEMORY") or f"{scratch}/memory")
        if not path.exists():
            TranslationMemory.build(
                path, read_parallel(corpus / "memory.en", corpus / "memory.es"), ("en", "es")
            )
        memory = TranslationMemory(path)
        yield _latency("repair one segment, Python", lambda source: list(memory.repair([source])), sources)
        with _server("--memory", str(path)) as post:
            yield _latency(
                "repair one segment, server", lambda each: post("/repair", {"sources": [each]}), sources
            )
            bodies = [{"q": source, "source": "en", "target": "es"} for source in sources[SEGMENTS:]]
            yield _latency(
                "/translate one segment, memory only", lambda body: post("/translate", body), bodies
            )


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


@contextmanager
def _server(*arguments: str) -> Iterator[Post]:
    """The real command, asked over one kept-alive connection."""
    command = [*FAIRSEQ_APE, "serve", "--port", "0", *arguments]
    environment = {**os.environ, "FAIRSEQ_APE_API_KEY": ""}
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
        try:
            log = ""
            while not (address := re.search(r"Serving on http://(\S+)", log)):
                if not (line := process.stderr.readline()):
                    raise RuntimeError(f"{command} failed:\n{log}")
                log += line
            with closing(HTTPConnection(address[1])) as connection:

                def post(path: str, body: object) -> object:
                    connection.request(
                        "POST", path, json.dumps(body).encode(), {"Content-Type": "application/json"}
                    )
                    answer = connection.getresponse()
                    if answer.status != 200:
                        raise RuntimeError(f"{path}: {answer.read()!r}")
                    return json.load(answer)

                yield post
        finally:
            process.terminate()
