"""A confirmation is at once an exact match, a near match and a source of phrases."""

import random
from pathlib import Path

import pytest
from rapidfuzz.distance import Levenshtein

from fairseq_ape import InputError, TranslationMemory
from fairseq_ape.formats.entries import Entry
from fairseq_ape.formats.pairs import read_pairs
from fairseq_ape.memory.build import build
from fairseq_ape.memory.index.tokens import tokenize
from fairseq_ape.memory.live_index import SIZE_RATIO
from fairseq_ape.memory.memory import Memory
from fairseq_ape.memory.store import Store

SAMPLE = list(read_pairs(Path(__file__).parents[2] / "examples/memory.tmx", ("en", "es")))


def phrases(memory, text):
    words = text.split()
    return [" ".join(phrase.words) for phrase in memory.statistics.phrases(words).get((0, len(words)), [])]


def test_an_empty_memory_learns_and_a_correction_takes_effect(made_of, translate):
    memory = made_of()
    other = Memory(memory.path)
    assert translate(other, "Wait 5 seconds.").origin == "none"
    for verb in ("Espere", "Aguarde", "Espere"):
        memory.confirm(Entry("Wait 5 seconds.", f"{verb} 5 segundos."))
        exact = translate(other, "Wait 5 seconds.")
        assert (exact.text, exact.warnings) == (f"{verb} 5 segundos.", ())
        assert translate(other, "Wait 7 seconds.").text == f"{verb} 7 segundos."
        assert [match.target for match in other.matches("Wait 7 seconds.", k=5)] == [exact.text]


def test_of_equally_near_entries_the_confirmed_one_wins_before_and_after_a_build(made_of, translate):
    memory = made_of([(f"Wait {number} seconds.", f"Espere {number} segundos.") for number in range(80)])
    memory.confirm(Entry("Wait 90 seconds.", "Aguarde 90 segundos."))
    assert translate(memory, "Wait 95 seconds.").text == "Aguarde 95 segundos."
    build(memory.path, [])
    assert not memory.statistics.recent
    assert translate(memory, "Wait 95 seconds.").text == "Aguarde 95 segundos."


@pytest.mark.parametrize("version", [1, 2])
def test_a_confirmed_term_is_used_in_another_sentence(stored, translate, version):
    memory = Memory(stored(version))
    large_part = memory.statistics.corpus
    assert phrases(memory, "widget") == []
    memory.confirm(Entry("Choose a widget to open.", "Elija un control para abrir."))
    assert memory.statistics.corpus is large_part
    assert phrases(memory, "widget")[0] == "control"
    assert translate(memory, "Choose a widget to print.").text == "Elija un control para imprimir."
    assert translate(memory, 'Could not print the widget "%s".').text.endswith(" control «%s».")


def test_a_growing_memory_keeps_few_parts_and_finds_what_a_scan_finds(made_of):
    memory = made_of()
    pairs = list(dict(SAMPLE).items())
    draw = random.Random(0)
    for count, pair in enumerate(pairs, 1):
        memory.confirm(Entry(*pair))
        statistics = memory.statistics
        sizes = [len(part.corpus) for part in statistics.parts]
        assert sum(sizes) == count
        assert all(size >= SIZE_RATIO * later for size, later in zip(sizes, sizes[1:], strict=False))
        query = tokenize(draw.choice(pairs)[0])
        scores = [Levenshtein.normalized_similarity(query, tokenize(source)) for source, _ in pairs[:count]]
        best = sorted(((round(100 * score, 9), entry) for entry, score in enumerate(scores)), reverse=True)
        assert statistics.search(query, 0, 3) == [(entry, score) for score, entry in best[:3] if score]
    assert [phrases(memory, word)[0] for word in ("template", "print")] == ["plantilla", "imprimir"]


def test_the_counts_of_all_parts_add_up(stored):
    memory = Memory(stored(2))
    [before] = [phrase for phrase in memory.statistics.phrases(["template"])[0, 1] if not phrase.loose]
    links, _, _ = memory.statistics.link_counts(["templ"], ["plant"])
    memory.confirm(Entry("Could not find the template.", "No se pudo encontrar la plantilla."))
    after = memory.statistics.phrases(["template"])[0, 1][0]
    assert (after.words, after.count) == (("plantilla",), before.count + 1)
    assert memory.statistics.link_counts(["templ"], ["plant"])[0] == links + 1


def test_a_match_is_found_whatever_its_accelerator(made_of):
    memory = made_of([("_Open the file", "_Abrir el archivo")])
    memory.confirm(Entry("Sa&ve the file", "&Guardar el archivo"))
    found = [memory.matches(source, 100)[0].target for source in ("Open the _file", "Save the file")]
    assert found == ["_Abrir el archivo", "&Guardar el archivo"]


def test_triplets_keep_their_order_and_their_repeats(made_of):
    memory = made_of([("Open", "Abrir")])
    for source, target, mt in [("Save", "Guardar", "Ahorrar"), ("Quit", "Salir", None)] * 2:
        memory.confirm(Entry(source, target, mt=mt))
    first, second = memory.triplets()
    assert (first.entry.mt, first.entry.target, first.entry.origin) == ("Ahorrar", "Guardar", "confirmed")
    assert memory.triplets(after=first.number) == [second]
    assert len(memory) == 3


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (Entry("Save", " "), "needs both a source and a target"),
        (Entry("", "Guardar"), "needs both a source and a target"),
        (Entry("Save", "Guardar", mt="\ud800"), "not valid Unicode"),
    ],
)
def test_a_bad_confirmation_is_refused_whole(made_of, entry, message):
    memory = made_of()
    with pytest.raises(InputError, match=message):
        memory.confirm(entry)
    assert (len(memory), len(Store.open(memory.path))) == (0, 0)


def test_a_read_only_memory_answers_and_is_never_written(stored, translate):
    path = stored(1)
    path.chmod(0o444)
    before = path.read_bytes()
    memory = Memory(path)
    with pytest.raises(InputError, match="is read-only"):
        memory.confirm(Entry("Save", "Guardar"))
    assert translate(memory, SAMPLE[0][0]).text == SAMPLE[0][1]
    assert path.read_bytes() == before


def test_create_never_replaces_a_memory(made_of):
    with pytest.raises(InputError, match="exists already"):
        Memory.create(made_of().path, ("en", "es"))


def test_translation_memory_follows_confirmations(tmp_path):
    memory = TranslationMemory.build(tmp_path / "memory.tm", [], ("en", "es"))
    Memory(memory.path).confirm(Entry("Page 1", "Página 1"))
    assert next(memory.repair(["Page 2"], threshold=50)).text == "Página 2"
