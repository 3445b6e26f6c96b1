"""Program syntax through the whole pipeline, in the repairs of a small memory."""

import re
from itertools import product

import polib
import pytest

from fairseq_ape import TranslationMemory, Translator
from fairseq_ape.cli import main

VERBS = {"Delete": "Eliminar", "Open": "Abrir", "Copy": "Copiar"}
ADJECTIVES = {"selected": "seleccionado", "red": "rojo", "empty": "vacío"}
NOUNS = {"device": "dispositivo", "file": "archivo", "name": "nombre"}
ENTRIES = [
    *(
        (f"{verb} the {adjective} {noun}", f"{VERBS[verb]} el {NOUNS[noun]} {ADJECTIVES[adjective]}")
        for verb, adjective, noun in product(VERBS, ADJECTIVES, NOUNS)
    ),
    *((f"{verb} the {noun}", f"{VERBS[verb]} el {NOUNS[noun]}") for verb, noun in product(VERBS, NOUNS)),
    ("the image", "la imagen"),
    ("a name", "un nombre"),
    ("Enter a name for the image.", "Escriba un nombre para la imagen."),
    ("<b>Copy</b> the red file now", "<b>Copiar</b> el archivo rojo ahora"),
    ("Could not read %s from the device", "No se pudo leer %s del dispositivo"),
    ("Run `make clean` before you start", "Ejecute `make clean` antes de empezar"),
    ("See https://a.org/help for the details", "Vea https://a.org/help para los detalles"),
    ("Close _All Windows", "Cerrar _todas las ventanas"),
]


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    return TranslationMemory.build(
        tmp_path_factory.mktemp("memory") / "memory.tm", ENTRIES, ("en", "es")
    ).path


@pytest.fixture(scope="module")
def translate(memory):
    translator = Translator(memory)
    return lambda source: next(translator.translate([source]))


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Enter a <b>name</b> for the image.", "Escriba un <b>nombre</b> para la imagen."),
        ('Enter a name for the "image".', 'Escriba un nombre para la "imagen".'),
        ("Open the <g>red</g> file", "Abrir el archivo <g>rojo</g>"),
        ("Open the {1>red<1} file", "Abrir el archivo {1>rojo<1}"),
        ("<b>Open</b> the <i>empty</i> “file”", "<b>Abrir</b> el “archivo” <i>vacío</i>"),
        ('Open the <a href="x"><i>red</i> file</a>', 'Abrir el <a href="x">archivo <i>rojo</i></a>'),
        ("<b>Copy</b> the <i>red</i> file now", "<b>Copiar</b> el archivo <i>rojo</i> ahora"),
        ("Copy the <b>red</b> file now", "Copiar el archivo <b>rojo</b> ahora"),
        ("Copy the red file now", "Copiar el archivo rojo ahora"),
        (
            "{n, plural, one {Delete the file} other {Delete the empty file}}",
            "{n, plural, one {Eliminar el archivo} other {Eliminar el archivo vacío}}",
        ),
        *(
            (f"Could not read {span} from the device", f"No se pudo leer {span} del dispositivo")
            for span in (
                "%<name>s",
                "%'d",
                "%<PRIu64>",
                "~a",
                "%#@files@",
                ":name",
                "%name%",
                "{ -brand }",
                "$t(key)",
                "[X33X]",
            )
        ),
        ("Run `make all` before you start", "Ejecute `make all` antes de empezar"),
        ("See https://b.org/faq for the details", "Vea https://b.org/faq para los detalles"),
        ("Close All Windows", "Cerrar todas las ventanas"),
        ("Close All _Windows", "Cerrar _todas las ventanas"),
        ("Close &All Windows", "Cerrar &todas las ventanas"),
        ("Op~en the file", "Abrir ~el archivo"),
    ],
)
def test_a_repair_has_the_sources_syntax_on_the_right_words(translate, source, text):
    result = translate(source)
    assert (result.text, result.origin, result.warnings) == (text, "memory", ())


def test_a_match_that_differs_in_its_tags_is_not_shown_as_exact(translate):
    result = translate("Open the <b>red</b> file")
    assert (result.match.source, result.match.score, result.confidence) == ("Open the red file", 99, 0.99)
    patched = result.match.target
    for patch in reversed(result.repair.patches):
        patched = patched[: patch.start] + patch.new + patched[patch.end :]
    assert patched == result.text


def test_a_repair_that_lacks_a_tag_is_no_plain_line(translate):
    result = translate("Delete the <b></b>selected device")
    assert result.text == "Eliminar el dispositivo seleccionado"
    assert "syntax" in result.failures and result.safe_text == ""


def test_an_xliff_jobs_tag_goes_around_its_words_translation(memory, cases, tmp_path):
    output = tmp_path / "out.xlf"
    assert main(["translate", str(cases / "tags.xlf"), "--memory", str(memory), "-o", str(output)]) == 0
    target = re.search("<target .*?>(.*?)</target>", output.read_text(encoding="utf-8"))[1]
    assert target == 'Eliminar el dispositivo <g id="1">seleccionado</g>'


@pytest.mark.needs("msgfmt")
def test_a_po_entrys_flag_holds_for_its_repair(memory, shell, tmp_path):
    spans = {"c": "% d", "scheme": "~:d", "python": "%(a b)s", "boost": "%1%"}
    job = polib.POFile()
    job.metadata = {"Language": "es", "Content-Type": "text/plain; charset=UTF-8"}
    for flag, span in spans.items():
        job.append(polib.POEntry(msgid=f"Could not read {span} from the device", flags=[f"{flag}-format"]))
    job.save(str(tmp_path / "job.po"))
    output = tmp_path / "out.po"
    assert main(["translate", str(tmp_path / "job.po"), "--memory", str(memory), "-o", str(output)]) == 0
    shell("msgfmt", "-c", "--use-fuzzy", output, "-o", tmp_path / "out.mo")
    targets = [entry.msgstr for entry in polib.pofile(str(output))]
    assert targets == [f"No se pudo leer {span} del dispositivo" for span in spans.values()]
