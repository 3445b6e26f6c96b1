import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest


@dataclass
class Server:
    url: str
    log: Path
    process: subprocess.Popen


@pytest.fixture(scope="session")
def raw_mt(sample):
    """(source, MT) pairs of the kind that the model has learnt to correct."""
    sides = ((sample / f"dev.{side}").read_text("utf-8").splitlines() for side in ("src", "mt"))
    return list(zip(*sides, strict=True))[:32]


@pytest.fixture(scope="session")
def start_server(tmp_path_factory):
    """Runs the real command on a free loopback port."""

    @contextmanager
    def start(*arguments, key=""):
        log = tmp_path_factory.mktemp("server") / "log"
        command = [sys.executable, "-m", "fairseq_ape", "serve", "--port", "0", *map(str, arguments)]
        with log.open("wb") as output:
            environment = {**os.environ, "FAIRSEQ_APE_API_KEY": key}
            process = subprocess.Popen(command, stdout=output, stderr=output, env=environment)
        try:
            deadline = time.monotonic() + 180
            while not (url := re.search(r"Serving on (\S+)\n", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield Server(url[1], log, process)
        finally:
            process.terminate()
            process.wait(30)

    return start


@pytest.fixture(scope="session")
def server(start_server, example_memory, need):
    """English to Spanish, with a memory and an engine."""
    need("apertium")
    with start_server("--memory", example_memory, "--engine", "apertium:eng-spa") as running:
        yield running


@pytest.fixture(scope="session")
def editing_server(start_server, stored_model):
    """English to German, with a model alone."""
    with start_server("--model", stored_model) as running:
        yield running


@pytest.fixture(scope="session")
def locked_server(start_server, example_memory):
    """A memory alone, behind the key `s3cret`."""
    with start_server("--memory", example_memory, key="s3cret") as running:
        yield running


@pytest.fixture(scope="module")
def learning_server(start_server, example_memory, tmp_path_factory):
    """A memory alone, which takes confirmations."""
    memory = shutil.copy(example_memory, tmp_path_factory.mktemp("learning"))
    with start_server("--memory", memory, "--learn") as running:
        yield running
