"""Stand-ins for the HTTP services, on loopback. Their paths, fields and errors follow each service's docs."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from fairseq_ape.engines import http, open_engine


def shout(text):
    """The services' language is capitals. Tags and entities stay as they are."""
    return re.sub(r"(<[^>]*>|&\w+;)|[^<&]+", lambda found: found[1] or found[0].upper(), text)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status, answer, *headers = self.server.respond(self.path, self.headers, body)
        content = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in [*headers, ("Content-Length", len(content))]:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


class Service(ThreadingHTTPServer):
    """`fault` may answer a request's texts in the service's place, with a status, a body and headers."""

    request_queue_size = 64
    key = "sk-0123456789secret"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.bodies = []
        self.billed = []
        self.fault = lambda texts: None
        self.translate = shout
        self.asked = threading.Event()
        self.finished = threading.Event()

    def open(self, langs=("en", "es"), **options):
        return open_engine(self.spec, langs, **options)

    def hang(self, texts):
        self.finished.wait()

    def respond(self, path, headers, body):
        self.bodies.append(body)
        self.asked.set()
        if path != self.path:
            return 404, {"error": "Not Found"}
        if (key := self.key_of(headers, body)) != self.key:
            return self.refuse_key(key)
        texts = self.texts_of(body)
        if fault := self.fault(texts):
            return fault
        self.billed += texts
        return 200, self.answer([self.translate(text) for text in texts])

    def handle_error(self, request, client_address):
        """A client that has timed out is gone when its answer is written."""


class LibreTranslate(Service):
    path = "/translate"
    key_variable = "LIBRETRANSLATE_API_KEY"

    @property
    def spec(self):
        return self.url

    def key_of(self, headers, body):
        return body.get("api_key")

    def refuse_key(self, key):
        return 403, {"error": "Invalid API key"}

    def texts_of(self, body):
        return body["q"]

    def answer(self, translations):
        return {"translatedText": translations}


class DeepL(Service):
    path = "/v2/translate"
    key_variable = "DEEPL_AUTH_KEY"
    spec = "deepl"

    def key_of(self, headers, body):
        return headers["Authorization"].removeprefix("DeepL-Auth-Key ")

    def refuse_key(self, key):
        return 403, {"message": "Forbidden"}

    def texts_of(self, body):
        return body["text"]

    def answer(self, translations):
        return {"translations": [{"detected_source_language": "EN", "text": text} for text in translations]}


class OpenAI(Service):
    path = "/v1/chat/completions"
    key_variable = "OPENAI_API_KEY"
    spec = "openai:some-model"

    def key_of(self, headers, body):
        return headers["Authorization"].removeprefix("Bearer ")

    def refuse_key(self, key):
        message = f"Incorrect API key provided: {key[:8]}****{key[-4:]}."
        return 401, {"error": {"message": message, "code": "invalid_api_key"}}

    def texts_of(self, body):
        return [body["messages"][-1]["content"]]

    def answer(self, translations, finish_reason="stop", refusal=None):
        message = {"role": "assistant", "content": translations[0], "refusal": refusal}
        return {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


@pytest.fixture
def start(monkeypatch, tmp_path):
    """Start a service, and point its engine at it. Pauses are short, and no answer is on disk yet."""
    started = []

    def start(kind):
        service = kind()
        started.append(service)
        threading.Thread(target=service.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv(service.key_variable, service.key)
        monkeypatch.setenv("OPENAI_BASE_URL", f"{service.url}/v1")
        monkeypatch.setenv("DEEPL_SERVER_URL", service.url)
        return service

    monkeypatch.setattr(http, "FIRST_PAUSE", 0.001)
    monkeypatch.setenv("FAIRSEQ_APE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield start
    for service in started:
        service.finished.set()
        service.shutdown()
        service.server_close()


@pytest.fixture(params=[LibreTranslate, DeepL, OpenAI])
def service(request, start):
    return start(request.param)


@pytest.fixture
def libretranslate(start):
    return start(LibreTranslate)


@pytest.fixture
def deepl(start):
    return start(DeepL)


@pytest.fixture
def openai(start):
    return start(OpenAI)
