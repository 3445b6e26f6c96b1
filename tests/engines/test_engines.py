import json
import shlex
import shutil
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from fairseq_ape import InputError
from fairseq_ape.engines import Engine, EngineError, open_engine

needs_apertium = pytest.mark.skipif(not shutil.which("apertium"), reason="Apertium is not installed")


def python(code):
    return "command:" + shlex.join([sys.executable, "-c", f"import sys, time\n{code}"])


def test_the_backend_sees_each_line_once_in_batches():
    batches = []
    engine = Engine(
        "shout", lambda texts: batches.append(texts) or [[t.upper()] for t in texts], batch_size=2
    )
    assert engine.translate(["a", " b ", "a", "", "c\n\nb"]) == ["A", " B ", "A", "", "C\n\nB"]
    assert engine.translate(["c", "d"]) == ["C", "D"]
    assert batches == [["a", "b"], ["c"], ["d"]]


def test_a_command_stays_in_step_whatever_it_takes_for_a_line_end():
    engine = open_engine(python("for line in sys.stdin.read().splitlines(): print(line.upper())"))
    assert engine.translate(["a\rb", "c\u2028d", "é\x85f", "g; h"]) == ["A B", "C D", "É F", "G; H"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("print('half'); sys.exit('out of memory')", "status 1. out of memory"),
        ("print('one')", "returned 1 translations for 2 segments"),
        ("print('1\\n2\\n3')", "returned 3 translations for 2 segments"),
        ("sys.stdout.buffer.write(b'\\xe9\\n\\xe9\\n')", "not UTF-8"),
    ],
)
def test_a_failing_command_is_named_and_nothing_is_cached(code, cause):
    engine = open_engine(python(code))
    for _ in range(2):
        with pytest.raises(EngineError, match=rf"(?s)engine command:.*{cause}"):
            engine.translate(["a", "b"])


def test_a_hanging_pipeline_is_stopped_whole(tmp_path):
    engine = open_engine(f"command:sh -c '(sleep 0.6; touch {tmp_path}/alive) | cat'", timeout=0.2)
    with pytest.raises(EngineError, match="no answer within 0.2 seconds"):
        engine.translate(["a"])
    time.sleep(0.8)
    assert not (tmp_path / "alive").exists()


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("moses", "unknown engine"),
        ("command:", "unknown engine"),
        ("command:'open", "No closing quotation"),
        ("command:no-such-program", "cannot run no-such-program"),
        ("apertium:xx-yy", "no such pair|not installed"),
        ("http://127.0.0.1", "name the two languages"),
        ("http://user:secret@127.0.0.1", "^(?!.*secret).*LIBRETRANSLATE_API_KEY"),
    ],
)
def test_a_bad_specification_is_explained(spec, cause):
    with pytest.raises(InputError, match=cause):
        open_engine(spec).translate(["a"])


@needs_apertium
def test_apertium_translates_each_segment_as_if_alone():
    # Rules would join "red" and "house". "Known" upsets the tagger's view of the unknown words after it.
    texts = ["the red", "house", "Known", "I fit", "interworking enabled", "R_V850_LONGCALL points to insn"]
    together = open_engine("apertium:eng-spa").translate(texts)
    assert together == [open_engine("apertium:eng-spa").translate([text])[0] for text in texts]
    assert together[:2] == ["el rojo", "casa"]


@needs_apertium
def test_apertium_keeps_markup_and_its_own_special_characters():
    kept = [
        "<b>",
        "</b>",
        "%1$s",
        "{count}",
        "[1]",
        "^",
        "\\",
        "$",
        "/",
        "@",
        "*",
        "#",
        "~",
        "https://a.example/dog",
    ]
    translations = open_engine("apertium:eng-spa").translate([f"The dog {mark}" for mark in kept])
    assert translations == [f"El perro {mark}" for mark in kept]


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            httpd.requests.append((self.path, asked))
            status, body = httpd.answer(asked["q"])
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *args):
            pass

    httpd = HTTPServer(("127.0.0.1", 0), Handler)
    httpd.requests, httpd.url = [], f"http://127.0.0.1:{httpd.server_port}"
    threading.Thread(target=httpd.serve_forever, args=(0.01,)).start()
    yield httpd
    httpd.shutdown()
    httpd.server_close()


def test_libretranslate_gets_one_request_with_its_own_language_codes(server, monkeypatch):
    monkeypatch.setenv("LIBRETRANSLATE_API_KEY", "key")
    server.answer = lambda texts: (200, {"translatedText": [text[::-1] for text in texts]})
    assert open_engine(server.url, ("EN-GB", "es_ES")).translate(["ab", "cd", "ab"]) == ["ba", "dc", "ba"]
    fields = {"q": ["ab", "cd"], "source": "en", "target": "es", "format": "text", "api_key": "key"}
    assert server.requests == [("/translate", fields)]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((429, {"error": "Slow down"}), "429.*Slow down"),
        ((200, {"translatedText": ["x"]}), "returned 1 translations"),
        ((200, ["x", "y"]), "translatedText"),
    ],
)
def test_a_failing_server_is_named(server, answer, cause):
    server.answer = lambda texts: answer
    with pytest.raises(EngineError, match=f"engine {server.url}: .*{cause}"):
        open_engine(server.url, ("en", "es")).translate(["a", "b"])
