"""Each tool's requests, as its source code makes them."""

import json
from http.client import HTTPConnection

import httpx
import pytest

NEAR = "The document is larger than 777 MB."
REPAIRED = "El documento ocupa más de 777 MB."
DOUBTFUL = "You do not have permission to rename this chart."
FAR = "My cat drinks milk."
OPUS = {"tokenCode": "0", "srcLangCode": "en", "trgLangCode": "es", "modelTag": ""}


def ask(server, method, path, **sent):
    return httpx.request(method, server.url + path, trust_env=False, timeout=60, **sent)


def libre(server, q, **fields):
    body = {"api_key": "", "q": q, "source": "en", "target": "es", **fields}
    return ask(server, "POST", "/translate", json=body)


def test_weblates_probe_passes_and_no_other_german_does(learning_server):
    assert libre(learning_server, ["test"], target="de").json() == {"translatedText": [""]}
    assert libre(learning_server, ["Quit"], target="de").status_code == 400


def test_weblates_placeholders_are_kept_over_both_protocols(learning_server):
    source, expected = 'Could not print the template "[X30X]".', "No se pudo imprimir la plantilla «[X30X]»."
    assert libre(learning_server, [source]).json() == {"translatedText": [expected]}
    assert ask(learning_server, "GET", "/listPairs").json()["responseData"] == [
        {"sourceLanguage": "en", "targetLanguage": "es"}
    ]
    query = {"langpair": "en|es", "q": source, "markUnknown": "no"}
    assert ask(learning_server, "GET", "/translate", params=query).json() == {
        "responseData": {"translatedText": expected},
        "responseDetails": None,
        "responseStatus": 200,
    }


def test_no_source_is_passed_off_as_a_translation_and_no_line_goes_missing(learning_server):
    answer = libre(learning_server, [FAR, DOUBTFUL, f"{NEAR}\n{FAR}"])
    assert answer.json() == {"translatedText": ["", "", f"{REPAIRED}\n{FAR}"]}


def test_html_keeps_its_markup(learning_server):
    answer = libre(learning_server, f'<p class="a">{NEAR}</p>\n<p>{NEAR}</p>', format="html")
    assert answer.json()["translatedText"] == f'<p class="a">{REPAIRED}</p>\n<p>{REPAIRED}</p>'


def test_the_engines_own_output_is_an_alternative(server):
    answer = libre(server, NEAR, alternatives=3).json()
    assert answer == {"translatedText": REPAIRED, "alternatives": ["El documento es más grande que 777 MB."]}
    assert libre(server, [FAR], alternatives=3).json()["alternatives"] == [[]]


@pytest.mark.parametrize("pair", ["en_US|es", "eng|spa"])
def test_omegat_sends_its_key_and_a_bare_bar(locked_server, pair):
    def get(key):
        connection = HTTPConnection(locked_server.url.removeprefix("http://"))
        connection.request(
            "GET", f"/translate?q={NEAR.replace(' ', '+')}&markUnknown=no&langpair={pair}&key={key}"
        )
        answer = connection.getresponse()
        return answer.status, json.load(answer)

    assert get("s3cret")[1]["responseData"]["translatedText"] == REPAIRED
    status, refusal = get("bwuxb5jS+VwSJ8mLz1qMfmMrDGA")
    assert (status, refusal["status"], refusal["explanation"]) == (403, "error", "Invalid API key")


def test_apy_refuses_another_pair(learning_server):
    answer = ask(learning_server, "GET", "/translate", params={"q": NEAR, "langpair": "eng|deu"})
    assert (answer.status_code, answer.json()["code"]) == (400, 400)
    assert "translates en to es" in answer.json()["explanation"]


@pytest.mark.parametrize(
    ("method", "path", "changes"),
    [
        ("GET", "/MTRestService/TranslateJson", {}),
        (
            "GET",
            "/MtRestService/TranslateJson",
            {"srcLangCode": "eng", "trgLangCode": "spa", "modelTag": '""'},
        ),
        ("POST", "/MtRestService/TranslatePost", {"srcLangCode": "EN-US", "trgLangCode": "ES-ES"}),
    ],
    ids=["Trados", "memoQ", "Wordfast"],
)
def test_opus_cats_plugins_get_a_translation(learning_server, method, path, changes):
    answer = ask(learning_server, method, path, params=OPUS | {"input": NEAR} | changes)
    assert answer.json() == {"translation": REPAIRED, "Translation": REPAIRED}


def test_opus_cats_other_calls(learning_server):
    def call(method, name, **sent):
        return ask(learning_server, method, f"/MTRestService/{name}", params=OPUS, **sent)

    assert call("GET", "ListSupportedLanguagePairs").json() == ["en-es"]
    assert call("GET", "GetLanguagePairModelTags").json() == []
    assert call("GET", "CheckModelStatus").json() == "fairseq-ape is ready."
    assert call("POST", "PreOrderBatch", json=[NEAR]).status_code == 200


def test_trados_teaches_a_batch_and_gets_its_tags_back(learning_server, server):
    def translate(text):
        query = OPUS | {"input": text}
        return ask(learning_server, "GET", "/MTRestService/TranslateJson", params=query).json()["translation"]

    source = "Wind  TAGPAIRSTART clock 5 TAGPAIREND  with  PLACEHOLDER ."
    batch = {
        "Input": [
            {"Source": source, "Target": "Gire el  TAGPAIRSTART reloj 5 TAGPAIREND  con  PLACEHOLDER ."}
        ],
        "Validation": [
            {
                "Source": "Put  PLACEHOLDER  onto  TAGPAIRSTART it TAGPAIREND ",
                "Target": " TAGPAIRSTART Encima TAGPAIREND  ponga  PLACEHOLDER ",
            }
        ],
        "UniqueNewSegments": [],
        "IncludePlaceholderTags": True,
        "IncludeTagPairs": True,
    }
    assert ask(server, "POST", "/MTRestService/Customize", params=OPUS, json=batch).status_code == 501
    assert (
        ask(learning_server, "POST", "/MTRestService/Customize", params=OPUS, json=batch).status_code == 200
    )
    assert translate(source.replace("5", "7")) == "Gire el TAGPAIRSTART reloj 7 TAGPAIREND con PLACEHOLDER."
    assert translate(batch["Validation"][0]["Source"]) == "TAGPAIRSTART Encima TAGPAIREND ponga PLACEHOLDER"


def test_the_key_guards_opus_cat(locked_server):
    def status(**changes):
        query = OPUS | {"input": NEAR} | changes
        return ask(locked_server, "GET", "/MTRestService/TranslateJson", params=query).status_code

    assert (status(), status(tokenCode="s3cret"), status(api_key="s3cret")) == (403, 200, 200)
