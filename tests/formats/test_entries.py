"""What an entry brings into a memory beside its text, and what an export gives back."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from lxml import etree
from translate.storage import tmx as toolkit

from fairseq_ape.formats.entries import Entry
from fairseq_ape.formats.folders import files_in
from fairseq_ape.formats.pairs import OtherLanguages, holds_entries, read_entries
from fairseq_ape.formats.tmx import write_tmx

EN_ES = ("en", "es")
MAY = datetime(2024, 5, 6, 7, 8, tzinfo=UTC)
TU = """<tu tuid="7" creationdate="20150101T000000Z" changeid="A &amp; B">
<note>Checked</note><prop type="x-Client">Acme</prop>
<tuv xml:lang="en"><seg>Open <bpt i="1" x="1">&lt;b&gt;</bpt>it<ept i="1">&lt;/b&gt;</ept></seg></tuv>
<tuv xml:lang="es" changedate="20240506T070800Z"><prop type="x-Style">formal</prop>
<seg><bpt i="4" x="1">&lt;b&gt;</bpt>Ábra<ept i="4">&lt;/b&gt;</ept>lo</seg></tuv></tu>"""
PO = r"""msgid ""
msgstr "Language: ru\nPO-Revision-Date: 2024-05-06 09:08+0200\n"
"Plural-Forms: nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 ? 1 : 2;\n"

msgctxt "verb"
msgid "Book"
msgstr "Бронировать"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d файл"
msgstr[1] "%d файла"
msgstr[2] "%d файлов"

#, fuzzy
msgid "Draft"
msgstr "Черновик"
"""


@pytest.fixture
def read(tmp_path):
    def read(name, text, langs=EN_ES, **options):
        (tmp_path / name).write_text(text, "utf-8")
        return list(read_entries(tmp_path / name, langs, **options))

    return read


@pytest.fixture
def export(tmp_path):
    def export(entries, langs=EN_ES):
        stored = [replace(entry, details=json.loads(json.dumps(entry.details))) for entry in entries]
        assert write_tmx(tmp_path / "export.tmx", stored, langs) == len(entries)
        return tmp_path / "export.tmx"

    return export


def tmx(units):
    return f'<tmx version="1.4"><header/><body>{units}</body></tmx>'


def xliff(units, namespace=""):
    return f'<xliff {namespace}><file source-language="en" target-language="es">{units}</file></xliff>'


def fields(entries):
    return [replace(entry, details={}) for entry in entries]


def test_a_tmx_unit_comes_back_with_its_dates_properties_and_tags(read, export):
    [entry] = read("in.tmx", tmx(TU), origin="Acme")
    assert fields([entry]) == [Entry("Open <g1>it</g1>", "<g1>Ábra</g1>lo", date=MAY, origin="Acme")]
    exported = "".join(line.strip() for line in export([entry]).read_text("utf-8").split("\n"))
    origin = '<prop type="x-fairseq-ape-origin">Acme</prop>'
    assert TU.replace("\n", "").replace("<note>", f"{origin}<note>") in exported


def test_a_corrected_entry_is_exported_with_its_new_text_and_date(read, export):
    [entry] = read("in.tmx", tmx(TU))
    corrected = replace(entry, target="<g1>Abre</g1>", date=MAY.replace(year=2026), mt="Abierto")
    assert fields(read_entries(export([corrected]), EN_ES)) == fields([corrected])


@pytest.mark.parametrize(
    ("attributes", "date"),
    [
        ('changedate="20240506T070800Z" creationdate="20150101T000000Z"', MAY),
        ('creationdate="2024-05-06T09:08:00+02:00"', MAY),
        ('changedate="00010101T000000Z"', None),
        ('changedate="yesterday"', None),
    ],
)
def test_the_date_is_that_of_the_last_change(read, attributes, date):
    variants = '<tuv lang="en"><seg>a</seg></tuv><tuv lang="es"><seg>b</seg></tuv>'
    assert read("in.tmx", tmx(f"<tu {attributes}>{variants}</tu>"))[0].date == date


def test_contexts_and_plural_forms_survive_an_export(read, export):
    entries = read("ru.po", PO, ("en", "ru"), origin="app")
    assert entries == [
        Entry("Book", "Бронировать", "verb", None, MAY, "app"),
        Entry("%d file", "%d файл", None, 0, MAY, "app"),
        Entry("%d files", "%d файла", None, 1, MAY, "app"),
        Entry("%d files", "%d файлов", None, 2, MAY, "app"),
    ]
    exported = export(entries, ("en", "ru"))
    assert fields(read_entries(exported, ("en", "ru"))) == entries
    assert toolkit.tmxfile.parsestring(exported.read_bytes()).units[0].getcontext() == "verb"


def test_drafts_come_in_only_on_request_and_rejections_never(read, caplog):
    units = "".join(
        f'<trans-unit><source>a</source><target state="{state}">{state}</target></trans-unit>'
        for state in ("new", "x-rejected")
    )
    with caplog.at_level("INFO"):
        assert read("in.xlf", xliff(units)) == []
    assert "1 not marked as reviewed (--all-targets adds them), 1 rejected" in caplog.text
    assert [entry.target for entry in read("in.xlf", xliff(units), all_targets=True)] == ["new"]


TAGGED = """<trans-unit><source><ph id="1">{0}</ph> of <ph id="2">{1}</ph></source>
<target><ph id="2">{1}</ph>: <ph id="1">{0}</ph></target></trans-unit>"""


def test_an_xliff_units_native_code_goes_into_the_export(read, export):
    exported = export(read("in.xlf", xliff(TAGGED))).read_text()
    assert '<seg><ph x="2">{1}</ph>: <ph x="1">{0}</ph></seg>' in exported


def test_a_job_that_is_turned_round_numbers_its_tags_anew(read):
    [entry] = read("in.xlf", xliff(TAGGED), ("es", "en"))
    assert (entry.source, entry.target) == ("<x1/>: <x2/>", "<x2/> of <x1/>")


@pytest.mark.parametrize(
    "unit",
    [
        '<trans-unit xmlns:mq="MQXliff" mq:lastchangedtimestamp="2024-05-06T07:08:00Z">{}',
        '<trans-unit xmlns:m="http://www.memsource.com/mxlf/2.0" m:modified-at="1714979280123">{}',
        '<trans-unit>{}<seg-source><mrk mtype="seg" mid="1">a</mrk></seg-source><seg-defs>'
        '<seg id="1" conf="Translated"><value key="modified_on">05/06/2024 07:08:00</value></seg></seg-defs>',
    ],
    ids=["memoQ", "Phrase", "Trados"],
)
def test_each_tools_date_counts(read, unit):
    texts = '<source>a</source><target><mrk mtype="seg" mid="1">b</mrk></target>'
    assert read("in.xlf", xliff(f"{unit.format(texts)}</trans-unit>"))[0].date == MAY


def test_a_locale_tree_tells_the_languages_that_its_files_do_not(tmp_path):
    folder = tmp_path / "de" / "locale"
    spanish = ["all.po", "app.es_MX.po", "app_en-es.po", "es/LC_MESSAGES/app.po"]
    french = ["fr/LC_MESSAGES/app.po", "messages_fr.po"]
    for name in (*spanish, *french, "README.md", ".git/old.po", "~$open.xlsx"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text('msgid "a"\nmsgstr "b"\n')
    assert files_in(folder, holds_entries) == [folder / name for name in (*spanish, *french)]
    for name in spanish:
        assert list(read_entries(folder / name, EN_ES, folder=folder)) == [
            Entry("a", "b", origin=f"locale/{name}")
        ]
    for name in french:
        with pytest.raises(OtherLanguages, match="Languages found: fr"):
            list(read_entries(folder / name, EN_ES, folder=folder))


def described(element):
    """All that an element holds, less the languages and our own origin."""
    attributes = {name: value for name, value in element.items() if not name.endswith("lang")}
    children = [(described(each), each.tail if element.tag not in ("tu", "tuv") else "") for each in element]
    text = element.text if element.tag not in ("tu", "tuv") else ""
    return element.tag, sorted(attributes.items()), (text or "").strip(), sorted(children, key=str)


def test_real_tmx_files_survive_import_and_export(real_data, export):
    parser = etree.XMLParser(remove_comments=True)
    compared = 0
    for path in sorted((real_data / "cat/tmx").iterdir()):
        root = etree.parse(path, parser)
        langs = tuple(root.xpath("(//tu)[1]/tuv/@xml:lang | (//tu)[1]/tuv/@lang")[:2])
        entries = list(read_entries(path, langs))
        exported = export(entries, langs)
        assert list(read_entries(exported, langs)) == entries, path
        if not root.xpath("//tu[count(tuv) != 2]") and len(entries) == len(root.xpath("//tu")):
            anonymous = export([replace(entry, origin=None) for entry in entries], langs)
            before, after = (list(map(described, tree.iter("tu"))) for tree in (root, etree.parse(anonymous)))
            assert after == before, path
            compared += len(entries)
    assert compared == 1054
