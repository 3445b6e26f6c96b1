"""`fairseq-ape memory`: build, export, info, search and remove."""

import json
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from lxml import etree
from openpyxl import Workbook

from fairseq_ape.cli import main
from fairseq_ape.engines import Engine
from fairseq_ape.formats.entries import Entry
from fairseq_ape.formats.jobs import read_segments
from fairseq_ape.formats.pairs import read_pairs
from fairseq_ape.memory.build import build
from fairseq_ape.memory.memory import Memory
from fairseq_ape.memory.store import Store

EXAMPLES = Path(__file__).parents[2] / "examples"
LANGS = ("en", "es")
TMX = """<tmx version="1.4"><header srclang="en"/><body>
<tu tuid="7" changedate="20150101T000000Z" changeid="ana"><prop type="client">Zanzibar &amp; Co</prop>
<tuv xml:lang="en"><seg>Turn <bpt i="1">&lt;b&gt;</bpt>off<ept i="1">&lt;/b&gt;</ept> the quasar.</seg></tuv>
<tuv xml:lang="es"><seg><bpt i="1">&lt;b&gt;</bpt>Apague<ept i="1">&lt;/b&gt;</ept> el cuásar.</seg></tuv>
</tu>
<tu changedate="20250101T000000Z">
<tuv xml:lang="en"><seg>Save</seg></tuv><tuv xml:lang="es"><seg>Guardar</seg></tuv></tu>
</body></tmx>"""
PO = r"""msgid ""
msgstr "Language: %s\nContent-Type: text/plain; charset=UTF-8\n"

msgid "Sa_ve"
msgstr "%s"
"""
RUSSIAN = r"""msgid ""
msgstr "Language: ru\nContent-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2);\n"

#, c-format
msgid "One file removed"
msgid_plural "%d files removed"
msgstr[0] "{}"
msgstr[1] "{}"
msgstr[2] "{}"

msgctxt "noun"
msgid "Book"
msgstr "{}"

msgctxt "verb"
msgid "Book"
msgstr "{}"
"""


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def entries(path):
    return [record.entry for record in Store.open(path).records()]


def targets(path="m.tm"):
    return [entry.target for entry in entries(path)]


@pytest.fixture
def clients(command):
    write("acme/old.tmx", TMX)
    write("other.tsv", "en\tes\nSave\tGuardar\nSave all\tGuardar todo\n")
    command("build", "m.tm", "--langs", "en:es", "acme", "other.tsv")
    return Memory("m.tm")


def test_a_folder_of_every_kind_of_file_is_read_and_a_bad_one_costs_no_other(command):
    write("in/a.csv", "es;en;context\nLibro;Book;noun\n")
    write("in/b.tmx", TMX.replace("</body></tmx>", "<tu>"))
    write("in/de/c.po", PO % ("de", "_Speichern"))
    write("in/es/c.po", PO % ("es", "_Guardar"))
    write("in/notes.md", "Not a memory.")
    book = Workbook()
    book.active.append(["English", "Spanish"])
    book.active.append(["Quit", "Salir"])
    book.save("in/f.xlsx")
    write("g.tsv", "source\ttarget\nStop\tParar\n")
    errors = command("build", "m.tm", "--langs", "en:es", "in", "missing.po", "g.tsv", status=2).err
    assert [(entry.target, entry.origin) for entry in entries("m.tm")] == [
        ("Libro", "in/a.csv"),
        ("_Guardar", "in/es/c.po"),
        ("Salir", "in/f.xlsx"),
        ("Parar", "g.tsv"),
    ]
    assert "Skipped in/b.tmx" in errors and "Skipped missing.po" in errors
    assert "Passed over 1 files in other languages" in errors
    assert "2 of 7 files were skipped" in errors


def test_no_file_makes_an_empty_memory_but_files_with_no_entry_make_none(command):
    command("build", "m.tm", "--langs", "en:de")
    assert (Memory("m.tm").langs, len(Memory("m.tm"))) == (("en", "de"), 0)
    errors = command("build", "n.tm", "--langs", "en:de", "a.tmx", "b.tmx", status=2).err
    assert "no entry with both a source and a target" in errors
    assert not Path("n.tm").exists()


def test_a_remote_engine_gets_no_stored_text(tmp_path):
    asked = []

    def translate(texts):
        asked.extend(texts)
        return [[text] for text in texts]

    engine = Engine("remote", translate)
    pairs = list(read_pairs(EXAMPLES / "memory.tmx", LANGS))[:40]
    engine.may_read_memory = False
    build(tmp_path / "m.tm", pairs, LANGS, engine)
    assert asked == []
    engine.may_read_memory = True
    build(tmp_path / "m.tm", [], LANGS, engine)
    assert set(asked) & set(dict(pairs))


def test_a_catalogue_gets_back_its_plural_forms_and_contexts(command):
    forms = ["Удалён %d файл", "Удалено %d файла", "Удалено %d файлов", "Книга", "Заказать"]
    write("done.po", RUSSIAN.format(*forms))
    write("empty.po", RUSSIAN.format(*[""] * len(forms)))
    command("build", "m.tm", "--langs", "en:ru", "done.po")
    assert main(["translate", "empty.po", "--memory", "m.tm", "-o", "filled.po"]) == 0
    assert [segment.target for segment in read_segments("filled.po")] == forms


def test_an_export_imports_as_the_same_entries(command, clients):
    clients.confirm(Entry("%d books", "%d libros", "shelf", 1, mt="%d reservas"))
    command("export", "m.tm", "-o", "out.tmx")
    command("build", "again.tm", "--langs", "en:es", "out.tmx")
    *imported, confirmed = entries("again.tm")
    assert [*imported, replace(confirmed, details={})] == entries("m.tm")
    unit = etree.parse("out.tmx").find(".//tu")
    assert dict(unit.attrib) == {"tuid": "7", "changedate": "20150101T000000Z", "changeid": "ana"}
    assert unit.findtext("prop[@type='client']") == "Zanzibar & Co"
    assert [tag.text for tag in unit.iter("bpt", "ept")] == ["<b>", "</b>"] * 2
    assert command("export", "m.tm", "--origin", "other.tsv").out.count("</tu>") == 2


def test_info_counts_by_origin(command, clients):
    clients.confirm(Entry("Quit", "Salir", mt="Dejar"))
    info = json.loads(command("info", "m.tm", "--json").out)
    counts = info["languages"], info["entries"], info["new_since_build"], info["triplets"]
    assert counts == ("en:es", 4, 1, 1)
    origins = [(each["origin"], each["entries"], each["triplets"]) for each in info["origins"]]
    assert origins == [("acme/old.tmx", 2, 0), ("other.tsv", 2, 0), ("confirmed", 1, 1)]
    rows = [line.split() for line in command("info", "m.tm").out.splitlines()]
    assert ["2", "2", "0", "2015-01-01", "2025-01-01", "acme/old.tmx"] in rows


def test_search_looks_on_either_side_in_any_case(command, clients):
    clients.confirm(Entry("Sa_ve\nnow", "Guardar\tya", origin="Ana"))

    def found(*arguments):
        lines = command("search", "m.tm", *arguments, "--jsonl").out.splitlines()
        return [json.loads(line)["target"] for line in lines]

    assert found("save") == ["Guardar", "Guardar", "Guardar todo", "Guardar\tya"]
    assert found("CUÁSAR") == ["<g1>Apague</g1> el cuásar."]
    assert found("cuásar", "--side", "source") == found("quasar", "--side", "target") == found("%") == []
    assert found("guardar", "--origin", "*.tsv", "--limit", 1) == ["Guardar"]
    assert command("search", "m.tm", "save now").out.startswith("Sa_ve\\nnow\tGuardar\\tya\tAna\t20")


@pytest.mark.parametrize(
    ("conditions", "left"),
    [
        ("--origin acme", ["Guardar", "Guardar todo"]),
        ("--origin old.tmx", ["Guardar", "Guardar todo"]),
        ("--before 2025-01-01", ["Guardar", "Guardar", "Guardar todo"]),
        ("--containing zanzibar", ["Guardar", "Guardar", "Guardar todo"]),
        ("--since 2025-01-01", ["<g1>Apague</g1> el cuásar.", "Guardar", "Guardar todo"]),
        ("--source Save --target Guardar", ["<g1>Apague</g1> el cuásar.", "Guardar todo"]),
        ("--origin *", []),
    ],
)
def test_remove_takes_what_meets_the_conditions(command, clients, conditions, left):
    command("remove", "m.tm", *conditions.split(), "--yes")
    assert targets() == left
    assert [clients[number][1] for number in range(len(clients))] == list(dict.fromkeys(left))


def test_remove_says_what_will_go_and_needs_consent(command, clients):
    before = Path("m.tm").read_bytes()
    printed = command("remove", "m.tm", "--origin", "acme", status=2)
    assert printed.out.startswith("1 of 3 entries will go.\n1 more lose a record")
    assert "Turn <g1>off</g1> the quasar." in printed.out
    assert "Add --yes" in printed.err
    assert "say what to remove" in command("remove", "m.tm", "--yes", status=2).err
    assert "no entry meets" in command("remove", "m.tm", "--origin", "acm", "--yes", status=2).err
    assert Path("m.tm").read_bytes() == before


def test_removed_text_is_gone_from_the_files_the_indexes_and_the_phrases(command, stored, translate, shell):
    path = stored(2)
    write("in/secret.tmx", TMX)
    command("build", path, "in", "--origin", "Wakanda")
    Path("in/secret.tmx").unlink()
    memory = Memory(path)  # It stays open, and so does its log.
    memory.confirm(Entry("Choose a pulsar to open.", "Elija un púlsar.", origin="Wakanda", mt="Un magnetar."))
    memory.confirm(Entry("Quit", "Salir"))
    Path(f".{path.name}.part").write_text("What a killed build left of a quasar")
    assert memory.statistics.phrases(["quasar"]) and memory.statistics.phrases(["pulsar"])

    command("remove", path, "--origin", "Wakanda", "--yes")
    assert not memory.statistics.phrases(["quasar"]) and not memory.statistics.phrases(["pulsar"])
    assert "púlsar" not in translate(memory, "Choose a pulsar to open.").text
    assert translate(memory, "Quit").text == "Salir"
    assert [record.entry.target for record in memory.triplets()] == ["Gracias por su ayuda."]
    secrets = ["quasa", "cuása", "pulsa", "púlsa", "magnetar", "Wakanda", "Zanzibar"]
    shell("grep", "-r", *(f"--regexp={secret}" for secret in secrets), ".", status=1)
    with closing(sqlite3.connect(path)) as connection:
        packed = connection.execute("SELECT data FROM parts WHERE type = 'json'").fetchall()
    unpacked = str([json.loads(zlib.decompress(data)) for (data,) in packed])
    assert "plantilla" in unpacked
    assert [secret for secret in secrets if secret in unpacked] == []
