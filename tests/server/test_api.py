import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from libretranslatepy import LibreTranslateAPI

from fairseq_ape import PostEditor, Translator
from fairseq_ape.cli import main
from fairseq_ape.engines import open_engine
from fairseq_ape.server.guard import MAX_BODY_BYTES, MAX_SEGMENT_CHARACTERS, MAX_SEGMENTS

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


def edit(server, pairs):
    segments = [{"source": source, "mt": mt} for source, mt in pairs]
    answer = httpx.post(f"{server.url}/edit", json={"segments": segments}, trust_env=False, timeout=120)
    return answer.json()["segments"]


def test_edit_answers_as_the_library_does(editing_server, editor, raw_mt):
    expected = [(each.text, each.changed) for each in editor.edit_all(raw_mt)]
    assert [(each["text"], each["changed"]) for each in edit(editing_server, raw_mt)] == expected
    assert any(changed for _, changed in expected)


def test_repair_reports_the_match_and_its_patches(client):
    [repair] = client.post("/repair", json={"sources": [NEAR]}).json()["segments"]
    assert (repair["text"], repair["unrepaired"]) == (REPAIRED, [])
    assert repair["patches"] and 60 < repair["match"]["score"] < 100
    assert not client.post("/repair", json={"sources": [NEAR], "threshold": 99}).json()["segments"][0][
        "match"
    ]


def test_libretranslatepy_works(server, locked_server, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    api = LibreTranslateAPI(server.url)
    assert api.languages() == [
        {"code": "en", "name": "English", "targets": ["es"]},
        {"code": "es", "name": "Spanish", "targets": []},
    ]
    assert api.translate(NEAR, "en", "es") == REPAIRED
    assert api.translate(FAR, "en", "es") == open_engine("apertium:eng-spa").translate([FAR])[0]
    assert LibreTranslateAPI(locked_server.url, "s3cret").translate(NEAR, "auto", "es") == REPAIRED


def test_the_engines_output_is_post_edited(start_server, stored_model, editor, raw_mt, tmp_path):
    source, mt = next(pair for pair in raw_mt if editor.edit(*pair) != pair[1] and "%" not in pair[0])
    (tmp_path / "mt").write_text(f"{mt}\n", "utf-8")
    with start_server("--model", stored_model, "--engine", f"command:cat {tmp_path / 'mt'}") as running:
        answer = httpx.post(f"{running.url}/pretranslate", json={"sources": [source]}, trust_env=False)
    [draft] = answer.json()["segments"]
    assert (draft["origin"], draft["mt"], draft["text"]) == ("engine", mt, editor.edit(source, mt))


def test_a_draft_that_fails_a_check_is_an_answer_only_beside_its_warning(locked):
    source, key = "You do not have permission to rename this chart.", {"api_key": "s3cret"}
    assert locked.post("/translate", json={**QUERY, "q": source}, params=key).json()["translatedText"] == ""
    [draft] = locked.post("/pretranslate", json={"sources": [source]}, params=key).json()["segments"]
    assert draft["text"].startswith("No tiene permiso") and "rename" in draft["warnings"][0]["message"]


def test_a_server_that_learns_uses_a_confirmation_at_once(start_server, client, tmp_path):
    confirmation = {"source": NEAR.replace("777", "5"), "target": REPAIRED.replace("777", "5")}
    refused = client.post("/confirm", json=confirmation)
    assert (refused.status_code, "--learn" in refused.json()["error"]) == (501, True)
    with (
        start_server("--memory", tmp_path / "new.tm", "--langs", "en:es", "--learn") as running,
        httpx.Client(base_url=running.url, trust_env=False, timeout=60) as learner,
    ):
        foreign = learner.post("/confirm", json=confirmation, headers={"Origin": "https://site.example"})
        blank = learner.post("/confirm", json={**confirmation, "target": " "})
        assert (foreign.status_code, blank.status_code) == (403, 400)
        assert learner.post("/translate", json=QUERY).json() == {"translatedText": ""}
        assert learner.post("/confirm", json=confirmation).json() == {"confirmed": 1}
        assert learner.post("/translate", json=QUERY).json() == {"translatedText": REPAIRED}
        running.process.kill()
    assert [each.text for each in Translator(tmp_path / "new.tm").translate([NEAR])] == [REPAIRED]


@pytest.mark.parametrize(
    "sent",
    [
        {"json": {**QUERY, "format": "html", "alternatives": 0, "api_key": ""}},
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


def test_sixteen_clients_get_the_answers_of_one(server, editing_server, raw_mt):
    def ask(number):
        with httpx.Client(base_url=server.url, trust_env=False, timeout=120) as client:
            texts = [NEAR.replace("777", f"7{number}1"), f"I have {number} black cats."]
            translated = client.post("/translate", json={**QUERY, "q": texts}).json()["translatedText"]
            assert all(str(number) in text for text in translated)
            return translated, edit(editing_server, raw_mt[number::16])

    with ThreadPoolExecutor(16) as pool:
        together = list(pool.map(ask, range(16)))
    assert together == [ask(number) for number in range(16)]


def test_openapi_describes_every_endpoint(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert {path.split("/")[1] for path in paths} == {
        *("edit", "repair", "pretranslate", "confirm"),
        *("translate", "languages", "listPairs", "MTRestService"),
    }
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
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Referer": "https://weblate.example/"}, 200),  # Weblate's server sends its own address.
        ({"Sec-Fetch-Site": "none"}, 200),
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
    for path in ("/edit", "/confirm"):
        assert locked.post(path, json={"segments": []}).status_code == 403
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
