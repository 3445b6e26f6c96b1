"""The checks that any draft must pass, here on MT that the user brings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_ape import Translator
from fairseq_ape.pipeline.checks import Checks


def warnings_of(translator, source, mt):
    """Each warning's kind, and the texts of its spans."""
    [result] = translator.using(mt_only=True).translate([source], [mt])
    assert result.text == mt
    return [
        (
            each.kind,
            [source[slice(*span)] for span in each.source_spans],
            [mt[slice(*span)] for span in each.target_spans],
        )
        for each in result.warnings
    ]


@pytest.mark.parametrize("states_languages", [True, False])
@pytest.mark.parametrize(
    ("lang", "source", "mt", "expected"),
    [
        ("de", "Do not open the file.", "Öffnen Sie die Datei.", ("polarity", ["not"], [])),
        ("es", "Open the file.", "No abra el archivo.", ("polarity", [], ["No"])),
        (
            "fr",
            "You cannot delete this folder.",
            "Vous pouvez supprimer ce dossier.",
            ("polarity", ["cannot"], []),
        ),
        ("de", "Take 3 tablets.", "Nehmen Sie 2 Tabletten.", ("number", ["3"], ["2"])),
        ("de", "It is -5 degrees.", "Es sind 5 Grad.", ("number", ["-5"], ["5"])),
        ("es", "Wait 30 seconds.", "Espere unos segundos.", ("number", ["30"], [])),
        ("es", "Wait some seconds.", "Espere 30 segundos.", ("number", [], ["30"])),
        ("es", "Open %s now.", "Abra ahora.", ("syntax", ["%s"], [])),
    ],
)
def test_a_fault_is_named_with_its_places(lang, source, mt, expected, states_languages):
    translator = Translator(langs=("en", lang) if states_languages else None)
    assert warnings_of(translator, source, mt) == [expected]


@pytest.mark.parametrize("states_languages", [True, False])
@pytest.mark.parametrize(
    ("lang", "source", "mt"),
    [
        ("es", "Invalid file name", "Nombre de archivo no válido"),
        ("de", "The name is not valid.", "Der Name ist ungültig."),
        ("de", "The file isn 't open .", "Die Datei ist nicht geöffnet ."),
        ("es", "There is no error.", "No hay ningún error."),
        ("es", "The column must be NOT NULL here.", "La columna debe ser NOT NULL aquí."),
        ("fr", "You have only one file.", "Vous n'avez qu'un fichier."),
        ("fr", "Do not hesitate to write.", "N'hésitez pas à écrire."),
        ("pt", "Open the file in the folder.", "Abra o arquivo no diretório."),
        ("ja", "Do not open the file.", "ファイルを開かないでください。"),
        ("tr", "The file could not be opened.", "Dosya açılamadı."),
        ("de", "Take 3 tablets.", "Nehmen Sie drei Tabletten."),
        ("de", "It costs 1,500.50 euros.", "Es kostet 1.500,50 Euro."),
        ("fr", "There are 10,000 rows.", "Il y a 10 000 lignes."),
        ("de", "We close at 5 pm.", "Wir schließen um 17:00 Uhr."),
        ("es", "It was sent on 3/5/2024.", "Se envió el 5 de marzo de 2024."),
        ("ar", "Wait 15 seconds.", "انتظر ١٥ ثانية."),
    ],
)
def test_a_good_translation_passes(lang, source, mt, states_languages):
    assert warnings_of(Translator(langs=("en", lang) if states_languages else None), source, mt) == []


def test_a_wrong_length_is_advice_and_fails_nothing():
    source = "Choose the folder in which the program keeps its reports and all of its other files"
    [result] = Translator(langs=("en", "es")).translate([source], ["Carpeta"])
    assert ([warning.kind for warning in result.warnings], result.failures) == (["length"], set())


def test_a_memory_shows_words_that_were_left_out_or_added(example):
    source = "Do you want to download the locked backup?"
    assert warnings_of(example, source, "¿Quiere descargar la copia de seguridad bloqueada?") == []
    assert warnings_of(
        example, "Choose a file to open", "Elija un archivo para abrir, el informe, la tabla y el gráfico"
    ) == [("addition", [], ["el", "informe", "la", "tabla", "el", "gráfico"])]
    [(kind, words, _)] = warnings_of(
        example, "Open the file, the report, the table and the chart", "Abrir el archivo"
    )
    assert (kind, words) == ("omission", ["report", "table", "chart"])


def test_a_language_without_a_list_learns_its_negation_from_the_memory(tiny):
    verbs = {"open": "buka", "close": "tutup", "save": "simpan", "print": "cetak"}
    nouns = {"file": "berkas", "table": "tabel", "page": "halaman", "image": "gambar", "list": "daftar"}
    pairs = [
        (f"we {no}{verb} this {noun}", f"kami {target_no}{verbs[verb]} {nouns[noun]} ini")
        for no, target_no in (("", ""), ("never ", "tidak "))
        for verb in verbs
        for noun in nouns
    ]
    translator = tiny(*pairs, langs=("en", "id"))
    assert warnings_of(translator, "never open files", "buka berkas") == [("polarity", ["never"], [])]
    assert warnings_of(translator, "never open files", "tidak buka berkas") == []


PIECES = st.sampled_from(
    ["not", "no", "5", "-", ",", ".", " ", "pm", "%s", "<b>", "²", "٣", "文", "\0", "file", "n'"]
)
TEXTS = st.lists(PIECES, max_size=12).map("".join)


@given(TEXTS, TEXTS)
def test_any_text_gets_spans_that_lie_inside_it(example, source, text):
    for finding in Checks(example.langs, example.memory.statistics)(source, text):
        assert all(0 <= start <= end <= len(source) for start, end in finding.source_spans)
        assert all(0 <= start <= end <= len(text) for start, end in finding.target_spans)
