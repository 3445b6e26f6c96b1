"""The rules of meaning on real memories. Only the software memory has a selector here, to save time."""

import random
import runpy
from pathlib import Path

import pytest

from fairseq_ape import Translator
from fairseq_ape.formats.lines import read_parallel
from fairseq_ape.memory import build
from fairseq_ape.memory.index.tokens import tokenize

RECIPE = runpy.run_path(str(Path(__file__).parents[2] / "recipes/checks.py"))


def read(real_data, name, part):
    folder = real_data / "tm" / name
    return list(read_parallel(folder / f"{part}.en", folder / f"{part}.{name[-2:]}"))


@pytest.fixture(scope="module")
def software(software_memory):
    return Translator(software_memory)


@pytest.fixture(scope="module")
def sentences(software):
    """Stored sources of plain words, with their targets."""
    entries = (
        software.memory[number] for number in random.Random(0).sample(range(len(software.memory)), 2000)
    )
    return [pair for pair in entries if len(words := pair[0].split()) >= 6 and all(map(str.isalpha, words))][
        :60
    ]


def test_a_dropped_negation_is_mended(software):
    [result] = software.translate(["tablespace location should be inside the data directory"])
    assert result.safe_text == "la ubicación del tablespace debe estar dentro del directorio de datos"


@pytest.mark.parametrize(
    ("source", "needed", "stale"),
    [
        ("value out of range: overflow", ["desbord"], ["abajo", "subdesbord"]),
        ("invalid xl_info in checkpoint record", ["xl_info", "válido"], ["redo"]),
        ("Sort by _Activity", ["ctividad"], []),
        ("Error removing file: %s", ["archivo|fichero"], ["PNG", "módulos"]),
        ('Failed to open directory "%s"', ["directorio|carpeta"], ["envenenado"]),
        ("out of core", [], ["servidor"]),
        ('user ID: "%s"', ["ID|id", "usuario"], []),
        ("invalid hash algorithm '%s'", ["algoritmo"], []),
        ("sleep: not supported on this platform", ["sleep"], []),
    ],
)
def test_no_word_is_left_out_or_left_over_in_silence(software, source, needed, stale):
    [result] = software.translate([source])
    is_whole = all(any(word in result.text for word in words.split("|")) for words in needed)
    assert result.repair.unrepaired or (is_whole and not any(word in result.text for word in stale))
    assert bool(result.safe_text) == (not result.repair.unrepaired)


def test_a_word_that_no_entry_has_is_always_reported_or_copied(software, sentences):
    rng = random.Random(0)
    sources = []
    for source, _ in sentences:
        words = source.split()
        at = rng.randrange(len(words))
        words[at : at + rng.randint(0, 1)] = ["snorkel"]
        sources.append(" ".join(words))
    for result in software.translate(sources):
        is_reported = any("snorkel" in mismatch.new for mismatch in result.repair.unrepaired)
        assert is_reported or "snorkel" in result.text.lower(), result
        assert not (is_reported and result.safe_text)


def test_a_patch_for_a_new_word_removes_no_word_whose_source_is_still_there(software, sentences):
    results = software.translate(f"{source} snorkel" for source, _ in sentences)
    from_match = [
        result for result in results if all(patch.origin != "match" for patch in result.repair.patches)
    ]
    assert len(from_match) >= 50
    for result in from_match:
        stems = {word.lower()[:4] for word in tokenize(result.text)}
        assert [
            word for word in tokenize(result.match.target) if len(word) > 4 and word.lower()[:4] not in stems
        ] == []


def test_a_dropped_word_is_taken_out_or_reported(software, sentences):
    sources = [
        " ".join(word for word in source.split() if word != max(source.split(), key=len))
        for source, _ in sentences
    ]
    results = [result for result in software.translate(sources) if result.match.score < 99]
    assert len(results) >= 50
    assert sum(not (result.repair.unrepaired or result.repair.patches) for result in results) == 0


def test_flipped_sources_are_mended_or_withheld(software):
    flips = RECIPE["count_flips"](software, 200)
    assert flips["old sense"] <= 2
    assert flips["mended"] >= 120


@pytest.mark.parametrize(("name", "entries"), [("software-en-de", 15_000), ("pydocs-en-es", 4000)])
def test_so_they_are_in_other_memories_with_no_selector(real_data, tmp_path, monkeypatch, name, entries):
    monkeypatch.setattr(build, "_train", lambda *_: None)
    build.build(tmp_path / "memory", read(real_data, name, "memory")[:entries], ("en", name[-2:]))
    flips = RECIPE["count_flips"](Translator(tmp_path / "memory"), 400)
    assert flips["old sense"] <= 4
    assert flips["mended"] >= 240


def test_the_checks_pass_human_translations_and_most_repairs(software, real_data):
    dev = read(real_data, "software-en-es", "dev")
    assert RECIPE["count_warnings"](software.memory, dev)["any"] < 0.02 * len(dev)
    passed, matches = RECIPE["count_passes"](software, [source for source, _ in dev[:400]])
    assert passed >= 0.7 * matches > 100
