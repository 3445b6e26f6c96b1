"""The server with an engine that misbehaves, and with clients that do."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest

from fairseq_ape.server.app import MAX_CONNECTIONS

STORED = "The document is larger than 5 MB."
TRANSLATED = "El documento ocupa más de 5 MB."
FAR = "My cat drinks milk."
ENGINE = """cd "$(dirname "$0")"
case $(cat mood) in
  hang) touch hanging; exec sleep 600 ;;
  blank) sed 's/.*//' ;;
  fail) exit 1 ;;
  *) sed 's/cat/gato/' ;;
esac
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("engine")
    (folder / "engine.sh").write_text(ENGINE)
    return folder


@pytest.fixture(scope="module")
def moody(start_server, example_memory, folder):
    """The last test stops it."""
    with start_server("--memory", example_memory, "--engine", f"command:sh {folder}/engine.sh") as running:
        yield running


def ask(server, *sources):
    return httpx.post(f"{server.url}/pretranslate", json={"sources": sources}, trust_env=False, timeout=60)


def connect(server):
    url = httpx.URL(server.url)
    return socket.create_connection((url.host, url.port), timeout=60)


def test_the_memory_answers_despite_the_engine_and_no_failure_is_remembered(moody, folder):
    for mood in ("fail", "blank"):
        (folder / "mood").write_text(mood)
        stored, far = ask(moody, STORED, FAR).json()["segments"]
        assert (stored["text"], far["origin"]) == (TRANSLATED, "none")
    (folder / "mood").write_text("well")
    assert ask(moody, FAR).json()["segments"][0]["text"] == "My gato drinks milk."


def test_idle_connections_time_out(moody):
    with ExitStack() as stack:
        idle = [stack.enter_context(connect(moody)) for _ in range(MAX_CONNECTIONS)]
        assert {connection.recv(1) for connection in idle} == {b""}
        assert ask(moody, STORED).status_code == 200


def test_a_hanging_engine_and_a_stalled_upload_hold_up_neither_exact_matches_nor_sigterm(moody, folder):
    (folder / "mood").write_text("hang")
    with ThreadPoolExecutor() as pool, connect(moody) as stalled:
        waiting = pool.submit(ask, moody, "My dog drinks water.")
        while not (folder / "hanging").exists():
            assert not waiting.done()
            time.sleep(0.05)
        stalled.sendall(b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nq=")
        assert ask(moody, STORED).json()["segments"][0]["text"] == TRANSLATED
        assert not waiting.done()
        moody.process.terminate()
        assert moody.process.wait(30) == 143
