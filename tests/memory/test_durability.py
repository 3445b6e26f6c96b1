"""No acknowledged confirmation is lost: not to a kill, a full disk, other writers, a build or a removal."""

import os
import resource
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from fairseq_ape import InputError
from fairseq_ape.formats.entries import Entry
from fairseq_ape.memory.build import build
from fairseq_ape.memory.memory import Memory
from fairseq_ape.memory.selection import Selection, remove
from fairseq_ape.memory.store import MemoryChanged, Store

WRITER = Path(__file__).with_name("writer.py")
# Without these capabilities, root obeys the modes of files as anyone does.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def start_writer(*arguments, **options):
    command = [sys.executable, WRITER, *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def assert_holds(memory, sources):
    snapshot = memory.refresh()
    assert [snapshot.exact(source).text for source in sources] == [source.upper() for source in sources]
    assert [snapshot.matches(source)[0].source for source in sources] == sources
    assert set(sources) <= {record.entry.mt for record in memory.triplets()}


def test_fifty_kills_lose_nothing(stored):
    path = stored(1)
    before = list(Store.open(path).pairs())
    writer = start_writer(path, "killed", 10**6, 50)
    acknowledged, errors = writer.communicate()
    assert (writer.returncode, errors) == (0, "")
    assert acknowledged
    assert_holds(Memory(path), acknowledged.split())
    store = Store.open(path)
    assert list(store.pairs(0, len(before))) == before
    assert store.database.ask("PRAGMA integrity_check") == [("ok",)]


def test_a_full_disk_refuses_a_confirmation_and_loses_none(made_of):
    path = made_of([("Save", "Guardar")]).path
    limit = path.stat().st_size + 300_000
    writer = start_writer(
        path, "word", 10**6, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    )
    acknowledged, errors = writer.communicate()
    assert errors.startswith(f"{path}: cannot be written")
    memory = Memory(path)
    assert len(memory) == 1 + len(acknowledged.split()) > 5
    assert_holds(memory, acknowledged.split())
    memory.confirm(Entry("Quit", "Salir"))
    assert memory.refresh().exact("Quit").text == "Salir"


def test_a_memory_opens_with_no_room_for_its_log(stored, shell):
    path = stored(2)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
    limit = 8192  # Less than the log's index needs.
    info = shell(
        *("fairseq-ape", "memory", "info", path),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert "Triplets: 1\n" in info.stdout


def test_a_copy_of_a_memory_in_use_opens_in_a_read_only_folder(stored, shell):
    path = stored(2)
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("PRAGMA journal_mode = WAL")
    path.parent.chmod(0o555)
    assert "Triplets: 1\n" in shell(*AS_A_USER, "fairseq-ape", "memory", "info", path).stdout


def test_four_writers_a_build_and_a_removal_at_once_lose_nothing(stored):
    memory = Memory(stored(1))
    before = len(memory)
    writers = [start_writer(memory.path, name, 100) for name in "abcd"]
    first = [writer.stdout.readline().strip() for writer in writers]
    assert_holds(memory, first)
    build(memory.path, [Entry("Stop", "Parar", origin="kept"), Entry("Go", "Ir", origin="gone")])
    assert remove(memory.path, Selection(origin="gone")) == 1
    acknowledged = first + [source for writer in writers for source in writer.stdout.read().split()]
    assert [writer.communicate()[1] for writer in writers] == [""] * 4
    assert_holds(memory, acknowledged)
    assert (len(acknowledged), len(memory)) == (400, before + 401)


def test_threads_may_share_a_memory(made_of):
    memory = made_of()

    def work(name):
        for number in range(25):
            source = f"{name}x{number}"
            memory.confirm(Entry(source, source.upper(), mt=source))
            assert_holds(memory, [source])

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, "abcd"))
    assert len(memory) == 100


def test_what_is_confirmed_during_a_build_is_kept_and_wins(made_of):
    memory = made_of([("Open", "Abrir")])

    def entries():
        yield "Save", "Salvar"
        memory.confirm(Entry("Save", "Guardar", mt="Ahorrar"))
        memory.confirm(Entry("Quit", "Salir"))
        yield "Quit", "Salir"

    build(memory.path, entries())
    snapshot = memory.refresh()
    assert [snapshot[number][1] for number in range(len(snapshot))] == ["Abrir", "Salvar", "Salir", "Guardar"]
    assert snapshot.exact("Save").text == "Guardar"
    assert [record.entry.mt for record in memory.triplets()] == ["Ahorrar"]


def test_a_snapshot_stands_until_the_memory_is_rewritten(made_of):
    memory = made_of([("Open", "Abrir"), ("Save", "Guardar")])
    snapshot, generation = memory.refresh(), memory.generation
    assert memory.refresh() is snapshot
    memory.confirm(Entry("Save", "Salvar"))
    assert (len(snapshot), snapshot.exact("Save").text) == (2, "Guardar")
    assert (memory.refresh().exact("Save").text, memory.generation) == ("Salvar", generation)
    remove(memory.path, Selection(source="Open"))
    with pytest.raises(MemoryChanged):
        snapshot[0]
    assert memory[0] == ("Save", "Guardar")
    assert memory.generation != generation


def test_a_memory_that_is_deleted_and_made_again_is_followed(made_of):
    memory = made_of([("Open", "Abrir")])
    memory.confirm(Entry("Save", "Guardar"))
    memory.path.unlink()
    with pytest.raises(InputError, match="no such memory"):
        memory.confirm(Entry("Quit", "Salir"))
    build(memory.path, [("Print", "Imprimir")], ("en", "es"))
    memory.confirm(Entry("Quit", "Salir"))
    assert len(memory) == 2
    assert list(Store.open(memory.path).pairs()) == [("Print", "Imprimir"), ("Quit", "Salir")]


def test_a_closed_memory_is_one_file_that_can_be_copied(stored, tmp_path):
    path = stored(2)
    acknowledged, _ = start_writer(path, "word", 3).communicate()
    assert [each.name for each in tmp_path.glob("[!.]*")] == [path.name]
    (tmp_path / "copy.tm").write_bytes(path.read_bytes())
    assert_holds(Memory(tmp_path / "copy.tm"), acknowledged.split())
    assert len(acknowledged.split()) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs locks that belong to a handle")
def test_a_program_may_read_the_bytes_of_a_memory_that_it_has_open(made_of):
    """That drops the locks by which SQLite knows who else is using the log."""
    memory = made_of()
    memory.confirm(Entry("first", "FIRST", mt="first"))
    assert len(memory) == 1
    memory.path.read_bytes()
    acknowledged = start_writer(memory.path, "early", 2).communicate()[0].split()
    memory.confirm(Entry("second", "SECOND", mt="second"))
    acknowledged += start_writer(memory.path, "late", 2).communicate()[0].split()
    assert len(memory) == 6
    assert_holds(memory, ["first", "second", *acknowledged])
