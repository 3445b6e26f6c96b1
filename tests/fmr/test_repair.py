import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from rapidfuzz.distance import Levenshtein

from fairseq_ape import InputError, TranslationMemory, Translator
from fairseq_ape.engines import Engine
from fairseq_ape.repair.result import Mismatch, Patch
from fairseq_ape.text.syntax import same_markup


def one(memory, source, *args):
    [repair] = memory.repair([source], *args)
    return repair


def repair_only(memory, engine, source, paper=False):
    """The engine makes patches, but its own translation is no rival."""
    [result] = Translator(memory, engine).using(memory_only=True, paper=paper).translate([source])
    return result.repair


@pytest.mark.parametrize(
    ("source", "target", "query", "expected"),
    [
        ("Wait 5 seconds.", "Espere  5\u00a0segundos.", "Wait 30 seconds.", "Espere  30\u00a0segundos."),
        ("It weighs 2.5 kg.", "Pesa 2,5 kg.", "It weighs 17.25 kg.", "Pesa 17,25 kg."),
        (
            "See Directive 2006/12/EC.",
            "Véase la Directiva 2006/12/CE.",
            "See Directive 2008/9/EC.",
            "Véase la Directiva 2008/9/CE.",
        ),
        ("Hello, {name}!", "¡Hola, {name}!", "Hello, %(user)s!", "¡Hola, %(user)s!"),
        ("Page 1 of 2 is ready", "Lista: página 1 de 2", "Page 2 of 1 is ready", "Lista: página 2 de 1"),
        (
            "Copy %s to line %d now",
            "Copie %s a la línea %d",
            "Copy %d to line %s now",
            "Copie %d a la línea %s",
        ),
        ("Enable the HTTP port", "Active el puerto HTTP", "Enable the SMTP port", "Active el puerto SMTP"),
        (
            "Now click on <g1>Save</g1> to go on.",
            "Pulse <g1>Guardar</g1> para seguir.",
            "Now click on Save to go on.",
            "Pulse Guardar para seguir.",
        ),
        ("Open the red valve", "Abra la válvula roja", "open the red valve", "abra la válvula roja"),
        ("Wait 5 seconds.", "Espere 5 segundos.", "  Wait 6 seconds.\n", "  Espere 6 segundos.\n"),
        ("Read_only is 0 here", "Read_only vale 0 aquí", "Read_only is 1 here", "Read_only vale 1 aquí"),
        ("Delete 3 old files", "删除3个旧文件", "Delete 12 old files", "删除12个旧文件"),
    ],
)
def test_one_entry_is_enough_to_mend_numbers_codes_and_placeholders(tiny, source, target, query, expected):
    repair = one(tiny((source, target)), query)
    assert (repair.text, repair.unrepaired) == (expected, ())


def test_a_word_that_looks_the_same_in_both_languages_is_not_carried_over(tiny):
    repair = one(tiny(("Error in the file", "Error en el archivo")), "Warning in the file")
    assert (repair.text, repair.unrepaired) == ("Error en el archivo", (Mismatch("Error", "Warning"),))


def test_a_negation_that_cannot_be_mended_is_reported(tiny):
    repair = one(tiny(("Do open the valve", "Abra la válvula")), "Do not open the valve")
    assert (repair.match.score, repair.unrepaired) == (80, (Mismatch("", "not"),))
    assert repair.confidence < 1


def test_a_learned_memory_reports_a_word_that_it_cannot_translate(learned):
    repair = one(learned, "You do not have permission to rename this chart.")
    assert [mismatch.new for mismatch in repair.unrepaired] == ["rename"]
    [(start, end)] = repair.warnings[0].target_spans  # The match's word, or a copy of the source's.
    assert (repair.text[:start], repair.text[end:]) == ("No tiene permiso para ", " este gráfico.")


def test_a_match_whose_source_has_no_word_is_repaired(tiny):
    assert one(tiny(("5 %d 7 :", "Total 5 %d 7 :")), "5 %d 8 : ok").text.startswith("total 5 %d 8")


def test_segments_that_differ_in_a_placeholder_each_get_their_own(tiny):
    memory = tiny(("Shot by %s", "Foto de %s"), ("Shot by %d", "Disparo de %d"))
    texts = [repair.text for repair in memory.repair(["Shot by %d", "Shot by %s", "Shot by <x1/>"])]
    assert texts == ["Disparo de %d", "Foto de %s", "Disparo de <x1/>"]


def test_with_no_match_the_engine_translates_or_the_text_is_empty(tiny, word_for_word):
    pair = "Wait 5 seconds.", "Espere 5 segundos."
    assert [repair.text for repair in tiny(pair).repair(["Close the door", "", " "])] == ["", "", ""]
    repair = one(tiny(pair, engine=word_for_word), "Close the door")
    assert (repair.text, repair.match, repair.confidence) == ("cierre la puerta", None, 0)


def test_the_papers_method_lists_every_compatible_combination(tiny, word_for_word):
    memory = tiny(("Open the valve now , please", "Abra la válvula ahora , por favor"), engine=word_for_word)
    repair = one(memory, "Close the door now , please", 60, "paper")
    assert repair.patches == (
        Patch(0, 4, "Abra", "Cierre", "engine"),
        Patch(8, 15, "válvula", "puerta", "engine"),
    )
    starts = {text.removesuffix(" ahora , por favor") for text in repair.candidates}
    assert starts == {"Cierre la puerta", "Cierre la válvula", "Abra la puerta"}
    learned = repair_only(memory, word_for_word, "Close the door now , please")
    assert (learned.text, learned.unrepaired) == ("Cierre la puerta ahora , por favor", ())


def test_an_engine_that_the_selector_never_saw_still_translates_unknown_words(learned_path):
    words = {"to": "para", "this": "este", "chart": "gráfico", "rename": "renombrar", "export": "exportar"}
    engine = Engine("glossary", lambda texts: [[" ".join(words.get(w, w) for w in t.split())] for t in texts])
    repair = one(TranslationMemory(learned_path, engine), "You do not have permission to rename this chart.")
    assert repair.text == "No tiene permiso para renombrar este gráfico."


def test_the_selector_learns_to_repair_unseen_segments(learned, sample):
    sources, references = zip(*sample[-60:], strict=True)
    repairs = list(learned.repair(sources))
    assert sum(repair.text == reference for repair, reference in zip(repairs, references, strict=True)) >= 54
    for repair, reference in zip(repairs, references, strict=True):
        before, after = (
            Levenshtein.distance(t.split(), reference.split()) for t in (repair.match.target, repair.text)
        )
        assert after <= before
        assert repair.match == learned.matches(repair.source)[0]


def test_any_query_gets_patches_that_make_its_text_and_keep_its_placeholders(learned, sample):
    rng = random.Random(0)
    odd = [
        "😀",
        "m²",
        "%s",
        "{n}",
        "7",
        "'",
        '"',
        "(",
        "\n",
        "\t",
        "\0",
        "\ud800",
        "文",
        "not",
        "_",
        "</b>",
        "",
        ".",
    ]
    for source, _ in rng.sample(sample, 120):
        words = source.split()
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(words) + 1)
            words[at : at + rng.randint(0, 2)] = [rng.choice(odd)]
        repair = one(learned, " ".join(words), 2)
        if repair.match:
            text = repair.match.target
            for patch in reversed(repair.patches):
                assert text[patch.start : patch.end] == patch.old
                text = text[: patch.start] + patch.new + text[patch.end :]
            assert text == repair.text
            assert 0 <= repair.confidence <= 1
            assert same_markup(repair.source, text) or not same_markup(repair.source, repair.match.target)
        assert json.loads(json.dumps(repair.to_json()))["text"] == repair.text


def test_an_answer_depends_on_neither_its_batch_nor_its_thread(learned, sample):
    sources = [source for source, _ in sample[-30:]]
    together = list(learned.repair(sources))
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda source: one(learned, source), sources[::-1]))[::-1] == together


@pytest.mark.parametrize("method", ["learned", "paper"])
def test_a_match_with_many_mismatches_gets_an_answer(tiny, word_for_word, method):
    old, new = (" ".join(f"the {noun} now {number} ," for number in range(40)) for noun in ("valve", "door"))
    target = " ".join(f"la válvula ahora {number} ," for number in range(40))
    repair = repair_only(tiny((old, target)), word_for_word, new, paper=method == "paper")
    assert repair.patches and len(repair.patches) + len(repair.unrepaired) <= 40
    assert repair.unrepaired[-1] == Mismatch("valve", "door")


def test_a_long_match_is_repaired_by_the_selector(tmp_path, sample):
    source, target = (" ".join(side) for side in zip(*sample[:30], strict=True))
    memory = TranslationMemory.build(tmp_path / "long.tm", [*sample[:150], (source, target)], ("en", "es"))
    repair = one(memory, source.replace("%s", "%d").replace("{user}", "{owner}"))
    assert repair.text == target.replace("%s", "%d").replace("{user}", "{owner}")


def test_a_segment_past_the_limit_is_found_only_word_for_word(tiny):
    source = "word " * 2000
    memory = tiny((source, "largo"), ("short", "corto"))
    assert [repair.text for repair in memory.repair([source, source + "more", "short"])] == [
        "largo",
        "",
        "corto",
    ]


def test_misuse_is_refused_at_the_call(learned):
    with pytest.raises(TypeError, match="list of segments"):
        learned.repair("Choose a file to open.")
    with pytest.raises(InputError, match="from 0 to 100"):
        learned.repair([], 101)
    with pytest.raises(InputError, match="needs an engine"):
        learned.repair([], method="paper")
