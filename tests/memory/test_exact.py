"""Which target an exact match gives, and in what form."""

from datetime import UTC, datetime
from unicodedata import normalize

import pytest

from fairseq_ape.formats.entries import Entry


def dated(target, year, **fields):
    return Entry("Book", target, date=datetime(year, 1, 1, tzinfo=UTC), **fields)


def answer(memory, source="Book", **query):
    found = memory.refresh().exact(source, **query)
    return found and (found.text, *found.rivals)


OLD, NEW = dated("Viejo", 2015), dated("Nuevo", 2025)
NOUN, VERB = Entry("Book", "Libro", "noun"), Entry("Book", "Reservar", "verb")
PLAIN, COPY = Entry("Book", "Tomo"), Entry("Book", "Book")


@pytest.mark.parametrize(
    ("files", "context", "expected"),
    [
        pytest.param([[OLD, NEW]], None, ("Nuevo",), id="dates"),
        pytest.param([[NEW, OLD]], None, ("Nuevo",), id="dates beat the order in a file"),
        pytest.param([[NEW], [OLD]], None, ("Nuevo",), id="dates beat the order of files"),
        pytest.param([[NEW], [PLAIN]], None, ("Tomo",), id="an undated file added later"),
        pytest.param([[PLAIN], [OLD]], None, ("Viejo",), id="a dated file added later"),
        pytest.param([[PLAIN], [NOUN]], None, ("Libro",), id="a job with names added later"),
        pytest.param([[PLAIN], [NEW], [PLAIN]], None, ("Nuevo",), id="an old file imported again"),
        pytest.param([[PLAIN, Entry("Book", "Libro")]], None, ("Libro", "Tomo"), id="a conflict in a file"),
        pytest.param(
            [[PLAIN, Entry("Book", "Libro", "noun", origin="job")]],
            None,
            ("Libro", "Tomo"),
            id="two files in a build",
        ),
        pytest.param([[OLD, dated("Book", 2025)]], None, ("Viejo",), id="a newer copy"),
        pytest.param([[PLAIN], [COPY]], None, ("Tomo", "Book"), id="a copy added later"),
        pytest.param([[COPY]], None, ("Book",), id="only a copy"),
        pytest.param([[NOUN, VERB]], "noun", ("Libro",), id="one context"),
        pytest.param([[NOUN, VERB]], "verb", ("Reservar",), id="the other context"),
        pytest.param([[NOUN, VERB]], None, ("Reservar", "Libro"), id="no context"),
        pytest.param([[NOUN], [VERB]], "menu", ("Reservar", "Libro"), id="an unknown context"),
        pytest.param([[PLAIN, NOUN]], None, ("Tomo",), id="a catalogue's entry without a context"),
        pytest.param([[PLAIN, Entry("Book", "Book", "brand")]], "brand", ("Book",), id="a copy in context"),
        pytest.param([[NOUN], [PLAIN]], "noun", ("Libro", "Tomo"), id="a context beats a newer entry"),
        pytest.param([[NOUN], [Entry("Book", "Tomo", "noun")]], "noun", ("Tomo",), id="newer in context"),
    ],
)
def test_the_winner_and_its_rivals(made_of, files, context, expected):
    assert answer(made_of(*files), context=context) == expected


def test_a_date_in_the_future_does_not_beat_a_confirmation(made_of):
    memory = made_of([dated("Lejano", 2999), dated("Futuro", 2990)])
    assert answer(memory) == ("Lejano",)
    memory.confirm(PLAIN)
    assert answer(memory) == ("Tomo",)


def test_a_conflict_is_a_warning(made_of, translate):
    [warning] = translate(made_of([NOUN, VERB]), "Book").warnings
    assert warning.kind == "conflict"
    assert '"Libro"' in warning.message


def test_each_plural_form_has_its_own_target(made_of):
    forms = ["Удалён %d файл", "Удалено %d файла", "Удалено %d файлов"]
    entries = [Entry("%d files removed", target, plural=form) for form, target in enumerate(forms)]
    memory = made_of(entries, langs=("en", "ru"))
    assert [answer(memory, "%d files removed", plural=form) for form in range(3)] == [
        (each,) for each in forms
    ]


@pytest.mark.parametrize(
    ("lang", "source", "target", "query", "expected"),
    [
        ("es", "Settings", "Configuración", "settings", "configuración"),
        ("es", "Settings", "Configuración", "SETTINGS", "CONFIGURACIÓN"),
        ("es", "settings", "configuración", "Settings", "Configuración"),
        ("es", "Settings", "Configuración", "settings:", "configuración:"),
        ("es", "Settings:", "Configuración:", "Settings", "Configuración"),
        ("es", "Save As...", "Guardar como…", "Save as", "Guardar como"),
        ("es", "Open PDF file", "Abrir archivo PDF", "Open PDF File", "Abrir archivo PDF"),
        ("es", "Settings", "DNS", "settings", "DNS"),
        ("es", "Delete <b>%s</b>?", "¿Borrar <b>%s</b>?", "DELETE <b>%s</b>?", "¿BORRAR <b>%s</b>?"),
        ("de", "Settings", "Einstellungen", "settings", "Einstellungen"),
        ("tr", "Cancel the edit", "Değişikliği sil", "CANCEL THE EDIT", "DEĞİŞİKLİĞİ SİL"),
        ("fr", "Name", "Nom", "Name:", "Nom\u00a0:"),
        ("fr", "Name:", "Nom\u00a0:", "Name", "Nom"),
        ("zh", "Name:", "名称：", "Name", "名称"),
        ("es", "us", "nosotros", "US", None),
        ("es", "WHO", "OMS", "who", None),
        ("es", "Use -v", "Use -v", "Use -V", None),
        ("es", "Page %d", "Página %d", "PAGE %D", None),
        ("es", "Size in MB", "Tamaño en MB", "Size in Mb", None),
    ],
)
def test_a_source_in_another_form(made_of, lang, source, target, query, expected):
    found = made_of([(source, target)], langs=("en", lang)).refresh().exact(query)
    assert (found and (found.text, found.match.source, found.match.score)) == (
        expected and (expected, source, 99)
    )


@pytest.mark.parametrize(("stored_form", "query_form"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_a_source_in_another_unicode_form_is_the_same(made_of, translate, stored_form, query_form):
    memory = made_of([(normalize(stored_form, "Café"), "Cafetería")])
    found = translate(memory, normalize(query_form, "Café"))
    assert (found.text, found.match.score) == ("Cafetería", 100)


def test_the_very_source_beats_one_in_another_form(made_of):
    memory = made_of([("may", "puede")], [("May", "Mayo")])
    assert (answer(memory, "may"), answer(memory, "May")) == (("puede",), ("Mayo",))
