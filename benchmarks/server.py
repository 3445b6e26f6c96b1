"""A running server, for the benchmarks that ask one."""

import json
import os
import re
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from benchmarks.measure import FAIRSEQ_APE

Post = Callable[[str, object], object]


@contextmanager
def serve(*arguments: str) -> Iterator[Post]:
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
