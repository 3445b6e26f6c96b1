import random
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from fairseq_ape import InputError, TranslationMemory
from fairseq_ape.memory import build as building
from fairseq_ape.memory.build import build
from fairseq_ape.memory.store import Store

LANGS = ("en", "es")
FIRST = [("Wait 5 seconds.", "Espere 5 segundos.")]


def entries(path):
    with closing(Store.open(path)) as store:
        return list(store.pairs())


@pytest.fixture
def path(tmp_path):
    build(tmp_path / "memory.tm", FIRST, LANGS)
    return tmp_path / "memory.tm"


def start_build(path, name, count, **options):
    """Adds entries that are nothing like each other, so that there is no selector to train."""
    lines = path.with_name(name)
    lines.write_text("".join(f"{name}{number}\n" for number in range(count)))
    command = [sys.executable, "-m", "fairseq_ape", "memory", "build", path, "--pair", lines, lines]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def test_a_later_target_wins_and_a_second_import_adds_nothing(path):
    pairs = [("Save", "Guardar"), ("Save", "Salvar"), ("Save", "Guardar"), ("Quit", " ")]
    assert build(path, pairs) == 2
    stored = path.read_bytes()
    assert build(path, pairs[::-1]) == 0
    assert path.read_bytes() == stored
    assert entries(path) == [*FIRST, *pairs[:2]]
    assert next(TranslationMemory(path).repair(["Save"])).text == "Salvar"


def test_a_few_more_entries_are_found_at_once_with_the_selector_kept(learned_path, tmp_path):
    path = tmp_path / "grown.tm"
    path.write_bytes(learned_path.read_bytes())
    earlier = TranslationMemory(path)
    build(path, [("Choose a widget to open.", "Elija un control para abrir.")])
    with closing(Store.open(path)) as grown, closing(Store.open(learned_path)) as old:
        assert grown.read("selector") == old.read("selector")
    repair = next(TranslationMemory(path).repair(["You do not have permission to open this widget."]))
    assert repair.text.endswith(" control.")
    assert earlier.matches("Choose a widget to open.")[0].target == "Elija un control para abrir."


def test_a_failure_while_reading_changes_nothing(path, tmp_path):
    def pairs():
        yield "Save", "Guardar"
        raise InputError("bad unit")

    for target in (path, tmp_path / "new.tm"):
        with pytest.raises(InputError, match="bad unit"):
            build(target, pairs(), LANGS)
    assert entries(path) == FIRST
    assert not [*tmp_path.glob("new.tm"), *tmp_path.glob("*.part")]


def test_other_languages_other_files_and_too_much_text_are_refused(path, tmp_path, monkeypatch):
    with pytest.raises(InputError, match="is en:es, not en:fr"):
        build(path, FIRST, ("en", "fr"))
    (tmp_path / "notes.txt").write_text("precious")
    with pytest.raises(InputError, match="not a memory"):
        build(tmp_path / "notes.txt", FIRST, LANGS)
    assert (tmp_path / "notes.txt").read_text() == "precious"
    monkeypatch.setattr(building, "MAX_CHARACTERS", 100)
    with pytest.raises(InputError, match="at most 100 characters"):
        build(path, ((f"source {number}", "target") for number in range(10**9)))


def test_two_writers_lose_nothing(path):
    writers = [start_build(path, name, 300) for name in ("left", "right")]
    build(path, [("Save", "Guardar")])
    assert [writer.communicate() and writer.returncode for writer in writers] == [0, 0]
    assert len(entries(path)) == len(TranslationMemory(path)) == 602


def test_a_killed_build_leaves_a_whole_memory_and_can_be_run_again(path):
    for delay in (0, 0.05, 0.3):
        with start_build(path, "word", 3000) as writer:
            writer.stderr.readline()  # The entries are in the draft, and indexing begins.
            time.sleep(delay)
            writer.kill()
        assert len(entries(path)) == len(TranslationMemory(path)) in (1, 3001)
    build(path, ((f"word{number}",) * 2 for number in range(3000)))
    assert len(entries(path)) == 3001
    assert not list(path.parent.glob("*.part"))


def test_running_out_of_space_leaves_the_memory_as_it_was(path):
    stored = path.read_bytes()
    limit = len(stored) + 20_000
    writer = start_build(
        path, "word", 3000, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    assert f"{path}: cannot be written" in writer.communicate()[1]
    assert (writer.returncode, path.read_bytes()) == (2, stored)


def test_a_newer_format_is_refused(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA user_version = 3")
    for use in (TranslationMemory, lambda path: build(path, FIRST)):
        with pytest.raises(InputError, match="format 3, newer than 2"):
            use(path)


def test_a_damaged_memory_is_refused_or_answers_as_before(path):
    rng, whole, refused = random.Random(0), path.read_bytes(), 0
    used = [at for at, byte in enumerate(whole) if byte]
    copies = [whole[:size] for size in (0, 50, 4096, len(whole) - 4096)]
    copies += [
        whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :]
        for at in rng.sample(used, 600)
    ]
    for copy in copies:
        path.write_bytes(copy)
        try:
            assert next(TranslationMemory(path).repair(["Wait 7 seconds."])).text == "Espere 7 segundos."
        except InputError as error:
            assert str(path) in str(error)
            refused += 1
    assert refused > 200


def test_the_engine_of_a_build_is_not_stored(tmp_path, word_for_word):
    build_path = tmp_path / "memory.tm"
    TranslationMemory.build(build_path, FIRST, LANGS, word_for_word)
    assert next(TranslationMemory(build_path).repair(["the door"])).text == ""
