"""Each difference from the match is answered on evidence or reported, whatever the size of the memory."""

import itertools
import random
import shutil

import pytest

from fairseq_ape import Translator
from fairseq_ape.memory.memory import Memory
from fairseq_ape.repair.result import Mismatch

VERBS = {"open": "abra", "close": "cierre", "clean": "limpie", "check": "revise"}
NOUNS = {"valve": "válvula", "door": "puerta", "pump": "bomba", "box": "caja"}
ADJECTIVES = {"red": "roja", "blue": "azul", "old": "vieja", "": ""}
ADVERBS = {"now": "ahora", "today": "hoy", "": ""}
ORDERS = {
    " ".join(f"{no} {verb} the {adjective} {noun} {adverb}".split()): " ".join(
        f"{no and 'no'} {VERBS[verb]} la {NOUNS[noun]} {ADJECTIVES[adjective]} {ADVERBS[adverb]}".split()
    )
    for no, verb, adjective, noun, adverb in itertools.product(
        ("", "", "never"), VERBS, ADJECTIVES, NOUNS, ADVERBS
    )
}


def test_a_repair_without_a_warning_has_the_right_words_however_small_the_memory(tiny):
    rng = random.Random(0)
    passed = 0
    for size in (1, 2, 2, 3, 3, 4, 4, 5, 6, 8, 12, 20):
        translator = tiny(*rng.sample(sorted(ORDERS.items()), size))
        sources = [source for source in ORDERS if translator.memory.matches(source)]
        for result in translator.translate(rng.sample(sources, min(len(sources), 25))):
            if result.safe_text:
                assert sorted(result.text.split()) == sorted(ORDERS[result.source].split()), result
                passed += result.source != result.match.source
    assert passed >= 30


def test_a_memory_that_grows_by_confirmations_repairs_from_its_phrases(tmp_path):
    translator = Translator(Memory.create(tmp_path / "new.tm", ("en", "es")))
    translator.confirm("Open the valve", "Abra la válvula")
    translator.confirm("Close the valve now", "Cierre la válvula ahora")
    [before] = translator.translate(["Close the door now"])
    translator.confirm("Open the door", "Abra la puerta")
    [after] = translator.translate(["Close the door now"])
    assert before.repair.unrepaired == (Mismatch("valve", "door"),)
    assert (after.text, after.warnings) == ("Cierre la puerta ahora", ())


def test_a_word_that_the_memory_lacks_is_warned_of_until_it_is_confirmed(example_memory, tmp_path):
    translator = Translator(shutil.copy(example_memory, tmp_path))
    source = "You do not have permission to rename this chart."
    [result] = translator.translate([source])
    [warning] = result.warnings
    assert [source[slice(*span)] for span in warning.source_spans] == ["rename"]
    assert [result.text[slice(*span)] for span in warning.target_spans] == ["exportar"]
    assert warning.message.startswith('The source has "rename" where the match has "export".')
    assert result.safe_text == ""

    translator.confirm("Do you want to rename the file?", "¿Quiere renombrar el archivo?")
    [result] = translator.translate([source])
    assert (result.text, result.warnings) == ("No tiene permiso para renombrar este gráfico.", ())


def test_a_confirmed_wording_is_kept_against_the_memorys_usual_one(example_memory, tmp_path):
    translator = Translator(shutil.copy(example_memory, tmp_path))
    translator.confirm("Wait 5 seconds.", "Aguarde 5 segundos.")
    translator.confirm("Do you want to download the chart?", "¿Desea bajar el gráfico?")
    results = translator.translate(["Wait 7 seconds.", "Do you want to download the report?"])
    assert [result.safe_text for result in results] == ["Aguarde 7 segundos.", "¿Desea bajar el informe?"]


def test_a_negation_that_goes_is_taken_out(example):
    [result] = example.translate(["You do have permission to export this chart."])
    assert (result.text, result.warnings) == ("Tiene permiso para exportar este gráfico.", ())


def test_a_negation_that_comes_is_put_in_and_doubted_until_its_wording_is_confirmed(example_memory, tmp_path):
    translator = Translator(shutil.copy(example_memory, tmp_path))
    source, expected = (
        "Do you not want to download the backup?",
        "¿No quiere descargar la copia de seguridad?",
    )
    [result] = translator.translate([source])
    assert result.text == expected
    assert [expected[slice(*span)] for span in result.warnings[0].target_spans] == ["No"]

    translator.confirm("The user does not want it", "El usuario no quiere eso")
    [result] = translator.translate([source])
    assert (result.text, result.warnings) == (expected, ())


@pytest.mark.parametrize(
    ("lang", "stored", "source"),
    [
        ("es", ("The name is not valid here", "El nombre es inválido aquí"), "The name is valid here"),
        ("es", ("The name is invalid here", "El nombre no es válido aquí"), "The name is valid here"),
        ("es", ("Do not stop, and do go on", "No pare, y siga"), "Do stop, and do not go on"),
        ("es", ("Copy the disk to the tape", "Copie el disco a la cinta"), "Copy the tape to the disk"),
        (
            "fr",
            ("You can not open the file", "Vous ne pouvez pas ouvrir le fichier"),
            "You can open the file",
        ),
        ("de", ("It is not a file or link", "Es ist weder Datei noch Link"), "It is a file or link"),
        ("es", ("It is neither red nor blue", "No es ni rojo ni azul"), "It is not neither red nor blue"),
        ("tr", ("The file could not be opened", "Dosya açılamadı"), "The file could be opened"),
        ("ja", ("Do open the file now", "今ファイルを開いてください"), "Do not open the file now"),
    ],
)
def test_a_change_of_sense_that_cannot_be_mended_is_no_plain_answer(tiny, lang, stored, source):
    [result] = tiny(stored, langs=("en", lang)).translate([source])
    assert result.repair.unrepaired
    assert result.safe_text == ""


def test_words_that_are_left_open_lower_the_confidence(example):
    [result] = example.translate(
        ["You do not have permission to export this chart, says my neighbour's cat."]
    )
    assert result.confidence <= round(1 - 5 / 15, 3)
