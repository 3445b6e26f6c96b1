"""A memory's entries, and training data, in CSV, TSV and XLSX files."""

import zipfile
from datetime import UTC, datetime

import openpyxl
import pytest

from fairseq_ape.errors import InputError
from fairseq_ape.formats.entries import Entry
from fairseq_ape.formats.pairs import OtherLanguages, read_entries
from fairseq_ape.formats.triplets import Triplet, read_triplets

SAVE = Entry("Save", "Guardar", origin="test")


def day(year, month, number):
    return datetime(year, month, number, tzinfo=UTC)


def entries(path):
    return list(read_entries(path, ("en", "es"), origin="test"))


@pytest.fixture
def table(tmp_path):
    def write(text, name="t.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def workbook(tmp_path):
    def write(hidden=(), **sheets):
        book = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            sheet.sheet_state = "hidden" if title in hidden else "visible"
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "t.xlsx")
        return tmp_path / "t.xlsx"

    return write


@pytest.mark.parametrize(
    "text",
    [
        "source,target\nSave,Guardar",
        "Source text;Translation\n Save ;Guardar\nQuit;",
        "id\tes_ES\tfr\ten-US\n1\tGuardar\tEnregistrer\tSave",
        "Strings of May\n\nEnglish,Spanish (Mexico),Comment\nSave,Guardar,x",
        "Inglés,Español\nSave,Guardar",
        "Source (es),Target (en)\nGuardar,Save",
        "source_en|target_es\nSave|Guardar",
        "source,target,fuzzy\nSave,Guardar,False\nQuit,Quitar,True",
    ],
)
def test_columns_are_found_by_role_or_by_language(table, text):
    assert entries(table(text)) == [SAVE]


def test_a_row_may_bring_its_context_date_and_mt(table):
    path = table("Key,Source,MT,Post-edit,Last modified\nmenu,Save,Salvar,Guardar,2024-01-31")
    assert entries(path) == [Entry("Save", "Guardar", "menu", None, day(2024, 1, 31), "test", "Salvar")]


@pytest.mark.parametrize(
    "dates",
    [
        ("20240201T000000Z", "2024/01/31"),
        ("1.2.2024", "31.01.2024"),
        ("1/2/2024", "31/1/2024"),
        ("2/1/24", "1/31/24"),
        ("1-Feb-24", "31 January 2024"),
    ],
)
def test_dates_are_read_in_the_order_that_the_file_shows(table, dates):
    path = table("en,es,date\n" + "".join(f"a,b,{date}\n" for date in dates))
    assert [entry.date for entry in entries(path)] == [day(2024, 2, 1), day(2024, 1, 31)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("en,es,date\na,b,1/2/2024", "line 2: '1/2/2024' can be read with the day or the month first"),
        ("en,es,date\na,b,soon", "line 2: 'soon' is not a date"),
        ("en,es-MX,es-ES\na,b,c", "t.csv: the columns 'es-MX' and 'es-ES' could each be the target"),
        ("Save,Guardar", r"no header row names the two columns \(source and target, or en and es\)"),
        ("en,es\nSave, now,Guardar", "line 2: 3 cells where the header has 2"),
    ],
)
def test_what_is_unclear_is_refused(table, text, cause):
    with pytest.raises(InputError, match=cause):
        entries(table(text))


def test_a_table_in_other_languages_lists_them(table):
    with pytest.raises(OtherLanguages, match="Languages found: de, en"):
        entries(table("English,German\nSave,Sichern"))


def test_a_workbook_gives_the_visible_sheets_of_the_language(workbook, caplog):
    header = ("Source", "Target", "Date")
    path = workbook(
        About=[("Read me",)],
        French=[header, ("Save", "Enregistrer")],
        Spanish=[("A title",), (), header, ("Save", "Guardar"), (), ("Quit", "Salir", datetime(2024, 1, 31))],
        Old=[header, ("Save", "Salvar")],
        hidden=["Old"],
    )
    assert entries(path) == [SAVE, Entry("Quit", "Salir", date=day(2024, 1, 31), origin="test")]
    assert "skipped the sheet 'About'" in caplog.text


def test_what_excel_has_made_of_a_text_is_not_learnt(workbook, caplog):
    rows = [(404, 404), ("1/2", datetime(2024, 1, 2)), ("1.50", 1.5), ("a", "#N/A"), ("b", "=A1")]
    with caplog.at_level("INFO"):
        found = entries(workbook(One=[("en", "es"), *rows, ("a_x000D_\nb", "c")]))
    assert [(entry.source, entry.target) for entry in found] == [("404", "404"), ("a\r\nb", "c")]
    assert "4 with a number, a date or an error in place of text" in caplog.text


def repacked(path, change):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, change(data) if name.endswith("sheet2.xml") else data)
    return path


def test_a_formula_gives_its_saved_result(workbook):
    path = workbook(One=[("en", "es"), ("Save", "Guardar"), ("Save", "=B2")])
    repacked(path, lambda xml: xml.replace(b"><f>B2</f><v></v>", b' t="str"><f>B2</f><v>Guardar</v>'))
    assert entries(path) == [SAVE, SAVE]


def test_a_damaged_workbook_or_a_zip_bomb_is_refused(workbook, table):
    with pytest.raises(InputError, match="t.xlsx: not an XLSX workbook"):
        entries(table("en,es", "t.xlsx"))
    with pytest.raises(InputError, match="t.xlsx: not an XLSX workbook, or one that is damaged"):
        entries(repacked(workbook(One=[("en", "es"), ("a", "b")]), lambda xml: xml[:-30]))
    with pytest.raises(InputError, match="unpacks to 25 MB, over the limit of 20 MB"):
        entries(repacked(workbook(One=[("en", "es")]), lambda xml: xml + b" " * 25 * 2**20))
    with pytest.raises(InputError, match="save the workbook as XLSX"):
        entries(table("", "t.xls"))


def test_triplets_come_from_every_sheet_that_has_them(workbook):
    header = ("Source", "MT", "Post-edit")
    path = workbook(May=[header, ("a", "b", "c"), ("undone", "x")], June=[header, ("d", None, "f")])
    assert list(read_triplets(path)) == [Triplet("a", "b", "c"), Triplet("d", "", "f")]
