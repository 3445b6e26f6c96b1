"""What holds for every engine behind HTTP, and the limits of LibreTranslate and DeepL."""

import asyncio
import json
import logging
import signal
import subprocess

import pytest

from fairseq_ape import InputError, TranslationMemory, Translator
from fairseq_ape.engines import EngineError, http
from fairseq_ape.engines.deepl import server_url

TEXTS = [f"line {number}" for number in range(120)]
SHOUTED = [text.upper() for text in TEXTS]


def in_turn(*faults):
    """These answers, and then the service's own."""
    rest = iter(faults)
    return lambda texts: next(rest, None)


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that the client sleeps, which pass at once."""
    seconds = []
    sleep = asyncio.sleep
    monkeypatch.setattr(http, "FIRST_PAUSE", 0.5)
    monkeypatch.setattr(
        asyncio, "sleep", lambda pause: sleep(seconds.append(pause) or 0) if pause else sleep(0)
    )
    return seconds


def test_tags_placeholders_and_code_come_back(service):
    sources = ['open <a href="x">the file</a> %s', "a > b & `make clean` {n}", "copy %s to %s\n in max_size"]
    assert service.open().translate(sources) == [
        'OPEN <a href="x">THE FILE</a> %s',
        "A > B & `make clean` {n}",
        "COPY %s TO %s\n IN max_size",
    ]


def test_it_waits_as_told_or_else_twice_as_long_each_time(service, pauses):
    service.fault = in_turn((503, b"<html>"), (500, {}), (429, {}, ("Retry-After", 20)), (429, {}))
    assert service.open().translate(["hello"]) == ["HELLO"]
    assert pauses == [0.5, 1, 20, 4]


@pytest.mark.parametrize(
    ("fault", "cause", "attempts"),
    [
        ((429, {"error": "Slow down"}), "429.*Slow down", 9),
        ((429, {}, ("Retry-After", 3600)), "wait of 3600 s", 1),
        ((502, b"Bad\nGateway"), "502. Bad Gateway", 5),
        ((307, {}, ("Location", "/elsewhere")), "redirects", 1),
        ((200, b"<html>"), "not JSON", 1),
        ((200, ["x"]), "its answer holds no", 1),
    ],
)
def test_a_lasting_failure_is_named_and_not_cached(service, fault, cause, attempts):
    engine = service.open()
    service.fault = lambda texts: fault
    with pytest.raises(EngineError, match=f"engine {service.spec}: .*{cause}"):
        engine.translate(["hello"])
    assert len(service.bodies) == attempts
    service.fault = in_turn()
    assert engine.translate(["hello"]) == ["HELLO"]


def test_a_blank_is_not_cached(service):
    engine = service.open()
    service.fault = in_turn((200, service.answer([" "])))
    assert [engine.translate(["hello"]) for _ in range(2)] == [[""], ["HELLO"]]


def test_a_hang_times_out_and_is_not_sent_again(service):
    service.fault = service.hang
    with pytest.raises(EngineError, match="no answer within 0.2 seconds"):
        service.open(timeout=0.2).translate(TEXTS)
    sent = [text for body in service.bodies for text in service.texts_of(body)]
    assert len(service.bodies) <= 8 and len(sent) == len(set(sent))


def test_a_server_that_is_down_is_named(service):
    service.shutdown()
    service.server_close()
    with pytest.raises(EngineError, match="no answer"):
        service.open().translate(["hello"])


def test_a_run_that_failed_does_not_pay_again_and_leaves_no_readable_text(service, tmp_path):
    service.fault = lambda texts: (500, {}) if "line 110" in texts else None
    with pytest.raises(EngineError):
        service.open().translate(TEXTS)
    assert len(service.billed) >= 100
    service.fault = in_turn()
    assert service.open().translate(TEXTS) == SHOUTED
    assert sorted(service.billed) == sorted(TEXTS)
    (cache,) = (tmp_path / "cache" / "engines").iterdir()
    assert b"line " not in cache.read_bytes().lower()


def test_an_answer_is_not_reused_for_another_language(libretranslate):
    for langs in (("en", "es"), ("en", "de"), ("en", "es")):
        libretranslate.open(langs).translate(["hello"])
    assert [body["target"] for body in libretranslate.bodies] == ["es", "de"]


def test_a_damaged_cache_is_an_empty_one(libretranslate, tmp_path):
    libretranslate.open().translate(["hello"])
    (tmp_path / "cache" / "engines" / "answers.sqlite").write_bytes(b"damaged" * 1000)
    assert [libretranslate.open().translate(["hello"]) for _ in range(2)] == [["HELLO"]] * 2
    assert libretranslate.billed == ["hello"] * 2


@pytest.mark.parametrize("is_right", [True, False])
def test_no_key_is_shown_even_if_the_server_quotes_it(service, monkeypatch, caplog, is_right):
    caplog.set_level(logging.DEBUG)
    key = service.key if is_right else "sk-01234wrongsecret"
    monkeypatch.setenv(service.key_variable, key)
    service.fault = lambda texts: (400, {"error": f"Bad request with the key {key}"})
    with pytest.raises(EngineError, match="HTTP status 40") as error:
        service.open().translate(["hello"])
    assert "01234" not in f"{error.value} {caplog.text}" and "secret" not in f"{error.value} {caplog.text}"


def test_sigterm_ends_a_run_whose_requests_hang(openai, tmp_path):
    openai.fault = openai.hang
    (tmp_path / "in.txt").write_text("\n".join(TEXTS), encoding="utf-8")
    command = ["fairseq-ape", "translate", tmp_path / "in.txt", "--engine", openai.spec, "--langs", "en:es"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as program:
        assert openai.asked.wait(120)
        program.terminate()
        assert program.communicate(timeout=50)[1] == b""
    assert program.returncode == 128 + signal.SIGTERM


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    pairs = [
        ("Open the <b>private</b> _report today", "Abra hoy el _informe <b>privado</b>"),
        ("Close the window", "Cierre la ventana"),
    ]
    return TranslationMemory.build(tmp_path_factory.mktemp("memory") / "memory.tm", pairs, ("en", "es")).path


JOB = "Open the <b>public</b> report today"


def test_by_default_a_service_gets_only_the_jobs_own_text(service, memory):
    (result,) = Translator(memory, service.spec).translate([JOB])
    assert result.text == "OPEN THE <b>PUBLIC</b> REPORT TODAY"
    assert len(service.billed) == 1
    assert not any(word in json.dumps(service.bodies) for word in ("private", "informe", "window"))


def test_with_share_memory_it_gets_fragments_of_the_match(libretranslate, memory):
    list(Translator(memory, libretranslate.spec, share_memory=True).translate([JOB]))
    assert any("private" in text for text in libretranslate.billed)


def test_with_share_memory_an_llm_gets_the_nearest_match_in_the_form_of_its_request(openai, memory):
    list(Translator(memory, openai.spec, share_memory=True).translate([JOB]))
    prompts = [[message["content"] for message in body["messages"][1:]] for body in openai.bodies]
    assert [
        "Open the <g1>private</g1> report today",
        "Abra hoy el informe <g1>privado</g1>",
        "Open the <g1>public</g1> report today",
    ] in prompts


def test_libretranslate_gets_one_request_with_its_own_language_codes(libretranslate):
    assert libretranslate.open(("EN-GB", "zh_TW")).translate(["ab", "cd", "ab"]) == ["AB", "CD", "AB"]
    fields = {"q": ["ab", "cd"], "source": "en", "target": "zt", "format": "text"}
    assert libretranslate.bodies == [fields | {"api_key": libretranslate.key}]


def over_the_limit(size, limit):
    return (
        (400, {"error": f"Invalid request: request ({size}) exceeds text limit ({limit})"})
        if size > limit
        else None
    )


def test_libretranslates_batch_limit_is_learnt_once(libretranslate):
    libretranslate.fault = lambda texts: over_the_limit(len(texts), 15)
    assert libretranslate.open().translate(TEXTS) == SHOUTED
    assert [len(body["q"]) for body in libretranslate.bodies if len(body["q"]) > 15] == [50, 25]


def test_a_text_over_libretranslates_character_limit_does_not_cost_the_others(libretranslate):
    libretranslate.fault = lambda texts: over_the_limit(max(map(len, texts)), 20)
    assert libretranslate.open().translate(["a very long line" * 2, *TEXTS]) == ["", *SHOUTED]
    assert len(libretranslate.bodies) < 10


@pytest.mark.parametrize("cost", [len, lambda texts: 1], ids=["each text counts", "each request counts"])
def test_libretranslates_request_limit_is_waited_for(libretranslate, pauses, cost):
    limit = max(cost(TEXTS[:20]), 2)
    spent = {}

    def limit_by_the_minute(texts):
        minute = sum(pauses) // 60
        if spent.get(minute, 0) + cost(texts) > limit:
            return 429, {"error": f"Slowdown: {limit} per 1 minute"}
        spent[minute] = spent.get(minute, 0) + cost(texts)
        return None

    libretranslate.fault = limit_by_the_minute
    results = Translator(engine=libretranslate.spec, langs=("en", "es")).translate(TEXTS)
    assert [result.text for result in results] == SHOUTED
    assert libretranslate.billed == TEXTS


def test_batches_grow_again_after_a_passing_limit(libretranslate):
    libretranslate.fault = in_turn(*[(429, {"error": "Slowdown: 1 per 1 minute"})] * 5)
    assert libretranslate.open().translate(TEXTS) == SHOUTED
    assert [len(body["q"]) for body in libretranslate.bodies] == [
        50,
        25,
        12,
        6,
        3,
        1,
        2,
        4,
        8,
        16,
        19,
        50,
        20,
    ]


def test_another_mistake_is_not_taken_for_a_limit(libretranslate):
    libretranslate.fault = lambda texts: (400, {"error": "es is not supported"})
    with pytest.raises(EngineError, match="es is not supported"):
        libretranslate.open().translate(TEXTS)


def test_an_answer_out_of_step_is_refused(libretranslate):
    libretranslate.fault = in_turn((200, {"translatedText": ["x"]}))
    with pytest.raises(EngineError, match="returned 1 translations for 2 segments"):
        libretranslate.open().translate(["a", "b"])


@pytest.mark.parametrize(
    ("target", "code"),
    [("de_AT", "DE"), ("pt-br", "PT-BR"), ("pt", "PT-PT"), ("zh_TW", "ZH-HANT"), ("no", "NB")],
)
def test_deepl_gets_xml_and_its_own_language_codes(deepl, target, code):
    deepl.open(("en-GB", target)).translate(["a < <b>b</b> & %s"])
    (body,) = deepl.bodies
    assert (body["source_lang"], body["target_lang"], body["tag_handling"]) == ("EN", code, "xml")
    assert body["text"] == ["a &lt; <g1>b</g1> &amp; <x2/>"]


def test_deepl_gets_at_most_50_texts_and_128_kib_at_once(deepl):
    deepl.fault = lambda texts: (413, {}) if len(texts) > 50 or len("".join(texts)) > 128 * 1024 else None
    texts = [f"{text} {'word ' * 1000}end" for text in TEXTS]
    assert deepl.open().translate(texts) == [text.upper() for text in texts]


def test_deepls_used_up_quota_is_not_waited_for(deepl):
    deepl.fault = lambda texts: (456, {"message": "Quota exceeded"})
    with pytest.raises(EngineError, match="quota is used up"):
        deepl.open().translate(["hello"])
    assert len(deepl.bodies) == 1


def test_deepl_needs_a_key_which_names_its_host(deepl, monkeypatch):
    monkeypatch.delenv("DEEPL_AUTH_KEY")
    with pytest.raises(InputError, match="put your key in DEEPL_AUTH_KEY"):
        deepl.open()
    monkeypatch.delenv("DEEPL_SERVER_URL")
    assert server_url("key:fx") == "https://api-free.deepl.com/v2/translate"
    assert server_url("key") == "https://api.deepl.com/v2/translate"
