"""Every release must open the stored memories of each format as they are."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from fairseq_ape import TranslationMemory
from fairseq_ape.formats.entries import Entry
from fairseq_ape.memory.build import build
from fairseq_ape.memory.memory import Memory
from fairseq_ape.memory.selection import Selection, remove
from fairseq_ape.memory.store import Store

REPAIRS = {
    'Could not print the template "%s".': "No se pudo imprimir la plantilla «%s».",
    "Wait 45 seconds before you save the file.": "Espere 45 segundos antes de guardar el archivo.",
}
NEW = ("Quit", "Salir")
WRITES = {
    "confirm": lambda path: Memory(path).confirm(Entry(*NEW)),
    "build": lambda path: build(path, [NEW]),
}


def repairs(memory):
    return {repair.source: repair.text for repair in memory.repair(REPAIRS)}


def pairs_by_sqlite(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT source, target FROM entries ORDER BY id").fetchall()


@pytest.mark.parametrize("version", [1, 2])
def test_reading_changes_no_byte(stored, command, version):
    path = stored(version)
    before = path.read_bytes()
    memory = TranslationMemory(path)
    assert (memory.langs, repairs(memory)) == (("en", "es"), REPAIRS)
    assert f"Format: {version}\n" in command("info", path).out
    assert command("export", path).out.count("</tu>") >= len(memory)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("write", WRITES)
def test_format_1_is_migrated_with_every_entry_when_first_written(stored, write):
    path = stored(1)
    before = pairs_by_sqlite(path)
    selector = Store.open(path).read("selector")
    open_all_along = TranslationMemory(path)
    WRITES[write](path)
    store = Store.open(path)
    assert (store.format, store.read("selector")) == (2, selector)
    assert [(record.entry.source, record.entry.target) for record in store.records()] == [*before, NEW]
    for memory in (open_all_along, TranslationMemory(path)):
        assert [repair.text for repair in memory.repair(dict(before))] == list(dict(before).values())
        assert repairs(memory) == REPAIRS
        assert next(memory.repair(["Quit"])).text == "Salir"


def test_an_index_of_format_1_is_made_again_when_confirmations_outgrow_it(stored):
    memory = TranslationMemory(stored(1))
    for number in range(40):
        memory.confirm(Entry(f"Close _tab {number}", f"Cerrar la _pestaña {number}"))
        assert next(memory.repair(["Close tab 99"])).text == "Cerrar la pestaña 99"
    assert len(memory.statistics.corpus) > 130
    assert repairs(memory) == REPAIRS


def test_an_entry_can_be_removed_from_format_1(stored):
    path = stored(1)
    (source, _), *others = pairs_by_sqlite(path)
    assert remove(path, Selection(source=source)) == 1
    assert list(Store.open(path).pairs()) == others
    assert source.encode() not in path.read_bytes()


def test_format_2_holds_contexts_plurals_dates_tags_and_confirmations(stored):
    memory = Memory(stored(2))
    snapshot = memory.refresh()
    assert [snapshot.exact("Book", context).text for context in ("noun", "verb")] == ["Libro", "Reservar"]
    assert snapshot.exact("%d books", plural=1).text == "%d libros"
    assert snapshot.matches("Thanks for your help.")[0].target == "Gracias por su ayuda."
    [triplet] = memory.triplets()
    assert (triplet.entry.mt, triplet.entry.origin) == ("Gracias por tu ayuda.", "confirmed")
    [tagged] = (record.entry for record in Selection(containing="Checked by Ana").of(snapshot.store))
    assert (tagged.date, tagged.origin) == (datetime(2025, 3, 4, 5, 6, 7, tzinfo=UTC), "extra.tmx")
    assert '<bpt i="1">&lt;b&gt;</bpt>' in tagged.details["target"]["seg"]
