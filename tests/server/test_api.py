import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from libretranslatepy import LibreTranslateAPI

from fairseq_ape import PostEditor, TranslationMemory
from fairseq_ape.cli import main
from fairseq_ape.engines import open_engine
from fairseq_ape.server.guard import MAX_BODY_BYTES, MAX_SEGMENT_CHARACTERS, MAX_SEGMENTS
from fairseq_ape.server.service import Service

NEAR = "The document is larger than 777 MB."
REPAIRED = "El documento ocupa más de 777 MB."
FAR = "My cat drinks milk."
QUERY = {"q": NEAR, "source": "en", "target": "es"}


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def locked(locked_server):
    with httpx.Client(base_url=locked_server.url, trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def editor(stored_model):
    return PostEditor(stored_model)


def edit(client, pairs):
    answer = client.post("/edit", json={"segments": [{"source": source, "mt": mt} for source, mt in pairs]})
    return answer.json()["segments"]


def test_edit_answers_as_the_library_does(client, editor, raw_mt):
    expected = [(each.text, each.changed) for each in editor.edit_all(raw_mt)]
    assert [(each["text"], each["changed"]) for each in edit(client, raw_mt)] == expected
    assert any(changed for _, changed in expected)


def test_repair_reports_the_match_and_its_patches(client):
    [repair] = client.post("/repair", json={"sources": [NEAR]}).json()["segments"]
    assert (repair["text"], repair["unrepaired"]) == (REPAIRED, [])
    assert repair["patches"] and 60 < repair["match"]["score"] < 100
    assert not client.post("/repair", json={"sources": [NEAR], "threshold": 99}).json()["segments"][0][
        "match"
    ]


def test_libretranslatepy_works(server, locked_server, editor, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    api = LibreTranslateAPI(server.url)
    assert api.languages() == [
        {"code": "en", "name": "English", "targets": ["es"]},
        {"code": "es", "name": "Spanish", "targets": []},
    ]
    assert api.translate(NEAR, "en", "es") == REPAIRED
    assert api.translate(FAR, "en", "es") == editor.edit(
        FAR, open_engine("apertium:eng-spa").translate([FAR])[0]
    )
    assert LibreTranslateAPI(locked_server.url, "s3cret").translate(NEAR, "auto", "es") == REPAIRED


def test_only_the_engines_output_is_post_edited(editor, memory_path, raw_mt, tmp_path):
    source, mt = next(pair for pair in raw_mt if editor.edit(*pair) != pair[1] and "%" not in pair[0])
    (tmp_path / "mt").write_text(f"{mt}\n", "utf-8")
    engine = open_engine(f"command:cat {tmp_path / 'mt'}")
    memory = TranslationMemory(memory_path)
    [translation] = Service(editor, memory, engine, threshold=100).translate([source])
    assert (translation.origin, translation.draft, translation.text) == (
        "engine",
        mt,
        editor.edit(source, mt),
    )
    memory = TranslationMemory.build(tmp_path / "memory", [(source, mt)], ("en", "de"))
    assert Service(editor, memory, engine).translate([source])[0].text == mt


@pytest.mark.parametrize(
    "sent",
    [
        {"json": {**QUERY, "format": "html", "alternatives": 3, "api_key": ""}},
        {"data": QUERY},
        {"files": {name: (None, value) for name, value in QUERY.items()}},
        {"params": QUERY},
        {"params": QUERY, "headers": {"Content-Type": "application/json"}},
        {"json": {**QUERY, "source": "en-GB", "target": "ES"}},
    ],
)
def test_parameters_come_in_any_form(client, sent):
    assert client.post("/translate", **sent).json() == {"translatedText": REPAIRED}


def test_lists_and_lines_keep_their_shape(client):
    answer = client.post("/translate", json={**QUERY, "q": [f" {NEAR}\r\n\n{NEAR}\n", ""], "source": "auto"})
    assert answer.json() == {
        "translatedText": [f" {REPAIRED}\r\n\n{REPAIRED}\n", ""],
        "detectedLanguage": [{"confidence": 100, "language": "en"}] * 2,
    }


def test_sixteen_clients_get_the_answers_of_one(server, raw_mt):
    def ask(number):
        with httpx.Client(base_url=server.url, trust_env=False, timeout=120) as client:
            texts = [NEAR.replace("777", f"7{number}1"), f"I have {number} black cats."]
            translated = client.post("/translate", json={**QUERY, "q": texts}).json()["translatedText"]
            assert all(str(number) in text for text in translated)
            return translated, edit(client, raw_mt[number::16])

    with ThreadPoolExecutor(16) as pool:
        together = list(pool.map(ask, range(16)))
    assert together == [ask(number) for number in range(16)]


def test_openapi_describes_every_endpoint(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert set(paths) == {"/edit", "/repair", "/pretranslate", "/translate", "/languages"}
    assert (
        "q" in paths["/translate"]["post"]["requestBody"]["content"]["application/json"]["schema"]["required"]
    )


JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("path", "sent", "status", "cause"),
    [
        ("/translate", {"json": {"source": "en", "target": "es"}}, 400, "q: Field required"),
        ("/translate", {"json": {**QUERY, "target": "fr"}}, 400, "translates en to es"),
        ("/translate", {"json": {**QUERY, "q": [1]}}, 400, "string"),
        ("/translate", {"json": {**QUERY, "format": "pdf"}}, 400, "format"),
        ("/translate", {"content": "[" * 100_000, "headers": JSON}, 400, "JSON"),
        ("/translate", {"content": r'{"q":"\ud800","source":"en","target":"es"}', "headers": JSON}, 400, "q"),
        ("/translate", {"json": {**QUERY, "q": "a\n" * (MAX_SEGMENTS + 1)}}, 413, "1,000 segments"),
        (
            "/translate",
            {"data": {**QUERY, "q": "a" * (MAX_SEGMENT_CHARACTERS + 1)}},
            413,
            "10,000 characters",
        ),
        ("/translate", {"data": {**QUERY, "q": "a" * MAX_BODY_BYTES}}, 413, "1,000,000 bytes"),
        ("/edit", {"content": "{", "headers": JSON}, 400, "JSON"),
        ("/edit", {"json": {"segments": [{"source": "a"}]}}, 400, "segments.0.mt"),
        ("/edit", {"content": iter([b" " * 100_000] * 11), "headers": JSON}, 413, "1,000,000 bytes"),
        ("/repair", {"json": {"sources": ["a"], "treshold": 70}}, 400, "treshold"),
        ("/repair", {"json": {"sources": ["a"] * (MAX_SEGMENTS + 1)}}, 413, "1000 items"),
    ],
    ids=range(14),
)
def test_a_bad_request_is_told_why(client, path, sent, status, cause):
    answer = client.post(path, **sent)
    assert (answer.status_code, cause in answer.json()["error"]) == (status, True), answer.text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example:5000"}, 403),
        ({"Host": "localhost.example"}, 403),
        ({"Origin": "https://site.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:5000", "Origin": "http://localhost:5000"}, 200),
        ({"Host": "[::1]:5000"}, 200),
        ({"Origin": "moz-extension://0a1b"}, 200),
    ],
)
def test_other_web_sites_are_kept_out(client, headers, status):
    answer = client.post("/translate", data=QUERY, headers=headers)
    assert answer.status_code == status
    assert "access-control-allow-origin" not in answer.headers


def test_the_key_guards_every_endpoint_and_stays_out_of_the_log(locked, locked_server):
    bodies = {"/translate": QUERY, "/repair": {"sources": [NEAR]}, "/pretranslate": {"sources": [NEAR]}}
    for path, body in bodies.items():
        assert locked.post(path, json=body).status_code == 403
        assert locked.post(path, json=body, params={"api_key": "s3cret-ß"}).status_code == 403
        assert REPAIRED in locked.post(path, json=body, params={"api_key": "s3cret"}).text
        assert REPAIRED in locked.post(path, json=body, headers={"Authorization": "Bearer s3cret"}).text
    assert locked.post("/edit", json={"segments": []}).status_code == 403
    assert REPAIRED in locked.post("/translate", json={**QUERY, "api_key": "s3cret"}).text
    assert "s3cret" not in locked_server.log.read_text() + locked.get("/").text


def test_missing_parts_are_named(locked):
    key = {"api_key": "s3cret"}
    answer = locked.post("/edit", json={"segments": []}, params=key)
    assert (answer.status_code, "--model" in answer.json()["error"]) == (501, True)
    [segment] = locked.post("/pretranslate", json={"sources": [FAR]}, params=key).json()["segments"]
    assert (segment["text"], segment["origin"]) == (FAR, "none")


def test_a_failing_engine_gives_502_and_does_not_show_its_command(start_server):
    with start_server("--engine", "command:false --token=hidden", "--langs", "en:es") as running:
        answer = httpx.post(f"{running.url}/translate", json=QUERY, trust_env=False)
    assert (answer.status_code, "hidden" in answer.text) == (502, False)


def test_the_command_refuses_before_it_loads(server, monkeypatch, capsys):
    def refusal(*arguments):
        assert main(["serve", *arguments]) == 2
        return capsys.readouterr().err

    monkeypatch.delenv("FAIRSEQ_APE_API_KEY", raising=False)
    assert "nothing to serve" in refusal()
    assert "needs an API key" in refusal("--memory", "absent", "--host", "0.0.0.0")
    assert "already in use" in refusal("--memory", "absent", "--port", server.url.rsplit(":")[-1])
    monkeypatch.setitem(sys.modules, "python_multipart", None)
    assert "pip install '.[serve]'" in refusal("--memory", "absent")
