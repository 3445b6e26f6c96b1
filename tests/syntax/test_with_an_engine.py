"""Program syntax through the whole pipeline, with Apertium as the engine."""

import re
import shlex
import sys

import polib
import pytest
from lxml import etree

from fairseq_ape import Translator
from fairseq_ape.cli import main
from fairseq_ape.formats.lines import read_lines
from fairseq_ape.text.accelerators import find_accelerator
from fairseq_ape.text.syntax import syntax_findings

pytestmark = pytest.mark.needs("apertium")

APERTIUM = "apertium:eng-spa"

KEPT = [
    *(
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
    ),
    *("{{house}}", "${house}", "%(house)s", "{house:>8}", "<%= house %>", "%HOUSE%", "$house"),
    *("`make clean`", "``make clean``", ":func:`open`", "&house;", "&amp;", "<!-- red house -->"),
    *("help@house.org", "https://example.org/red/house?a=1&b=2", "www.house.org"),
    *('<span translate="no">Red House</span>', "<code>make clean</code>", "<kbd>Enter</kbd>"),
    *("max_size", "__name__", "open()", "house.txt", "os.path.join", "/home/user", "~/red/house"),
    *("C:\\Program Files\\house", "--color=never", "-a", "@user", "push.autoSetup"),
]
TRANSLATIONS = {
    **{f"The dog eats {span} here": f"El perro come {span} aquí" for span in KEPT},
    # Choices
    "{n, plural, offset:1 =0 {The house} one {# red car} other {# red cars}}": (
        "{n, plural, offset:1 =0 {La casa} one {# coche rojo} other {# coches rojos}}"
    ),
    "{who, select, male {{n, selectordinal, one {The dog} other {The {name} dog}}} other {The house}}": (
        "{who, select, male {{n, selectordinal, one {El perro} other {El {name} perro}}} other {La casa}}"
    ),
    "{0,choice,0#The house|1<The houses}": "{0,choice,0#La casa|1<Las casas}",
    # Pairs
    "The <g>red</g> car": "El coche <g>rojo</g>",
    "The {1>red<1} car": "El coche {1>rojo<1}",
    "The [b]red[/b] car": "El coche [b]rojo[/b]",
    "The <0>red</0> car": "El coche <0>rojo</0>",
    'The <a href="house"><i>red</i> car</a>': 'El <a href="house">coche <i>rojo</i></a>',
    "The **red** car": "El coche **rojo**",
    'The "red" car': 'El coche "rojo"',
    "The house 'msgid %s'": "La casa 'msgid %s'",
    "The ‘red’ car": "El coche ‘rojo’",
    "Enter a <b>name</b> for the image.": "Introducir un <b>nombre</b> para la imagen.",
    'Enter a name for the "image".': 'Introducir un nombre para la "imagen".',
    ":ref:`The red car <house>`": ":ref:`El coche rojo <house>`",
    "[The red car](docs/house.md)": "[El coche rojo](docs/house.md)",
    "<script>red = car</script><p>The red car.</p>": "<script>red = car</script><p>El coche rojo.</p>",
    # Accelerators
    "A_larm": "A_larma",
    "~Alarm": "~Alarma",
    "The red &car": "El &coche rojo",
    "The ho_use": "_La casa",
    "The house(_H)": "_La casa",
    "The dog & the house": "El perro & la casa",
}


@pytest.fixture(scope="module")
def results():
    return {result.source: result for result in Translator(engine=APERTIUM).translate(list(TRANSLATIONS))}


@pytest.mark.parametrize("source", TRANSLATIONS)
def test_syntax_stays_and_prose_is_translated(results, source):
    assert (results[source].text, results[source].warnings) == (TRANSLATIONS[source], ())


def translate(job, folder, engine=APERTIUM):
    output = folder / f"out{job.suffix}"
    assert main(["translate", str(job), "--engine", engine, "-o", str(output)]) == 0
    return output


def test_an_xliff_job_of_apps(cases, tmp_path):
    output = translate(cases / "apps.xlf", tmp_path)
    units = re.findall(
        r'<trans-unit id="(.*?)".*?<target .*?>(.*?)</target>', output.read_text("utf-8"), re.S
    )
    targets = dict(units)
    assert targets["angular-icu"].startswith(
        "{VAR_PLURAL, plural, =0 {sólo ahora} one {hace un minuto} other {"
    )
    assert targets["angular-select"] == "{VAR_SELECT, select, male {Es aquí} other {Son aquí}}"
    assert targets["xcode"] == "%#@files@"
    assert targets["symfony"] == "Hola %name%, tienes %count% mensajes"
    assert targets["wrapped"] == targets["unwrapped"] == "El coche rojo es aquí."
    assert targets["bold"] == 'El coche <g id="1" ctype="bold">rojo</g> es aquí.'
    notes = {note.getparent().get("id"): note.text for note in etree.parse(output).iter("{*}note")}
    assert list(notes) == ["maxwidth"] and "only 9 fit" in notes["maxwidth"]


def test_a_cdata_source_gets_a_cdata_target(tmp_path):
    job = tmp_path / "job.xlf"
    job.write_text(
        '<xliff version="1.2"><file original="a" source-language="en" target-language="es"><body>'
        '<trans-unit id="1"><source><![CDATA[The <b>red</b> car & the house]]></source></trans-unit>'
        "</body></file></xliff>",
        encoding="utf-8",
    )
    assert "><![CDATA[El coche <b>rojo</b> & la casa]]></target>" in translate(job, tmp_path).read_text(
        "utf-8"
    )


def checked_targets(shell, catalogue):
    shell("msgfmt", "-c", "--use-fuzzy", catalogue, "-o", catalogue.with_suffix(".mo"))
    return [entry.msgstr for entry in polib.pofile(str(catalogue))]


@pytest.mark.needs("msgfmt")
def test_a_po_job_of_many_formats(shell, cases, tmp_path):
    assert checked_targets(shell, translate(cases / "formats.po", tmp_path)) == [
        "Copiando %'d limas",
        "Lee %<PRIu64> bytes",
        "Hola %<name>s",
        "no puede abrir ~a para leer",
        "El valor es % d ahora",
        "Allí {0,choice,0#es ninguna lima|1#es uno archiva}.",
        "Abierto {file}",
        "S_alva Tan",
        "&Salida el programa",
    ]


@pytest.mark.needs("msgfmt")
def test_an_engine_that_turns_the_words_round_breaks_no_format_string(shell, tmp_path):
    entries = [
        ("c", "%s has %d", "%2$d has %1$s"),
        ("c", "% d of %s\n", "%2$s of %1$ d\n"),
        ("c", "all 100%%", "100%% all"),
        ("python", "%(a)s has %(b)d", "%(b)d has %(a)s"),
        ("python", "%s owns %d", ""),  # Python's placeholders cannot be numbered.
        ("python-brace", "{a} has {{b}}", "{{b}} has {a}"),
        ("java", "user''s {0} car", "car {0} user''s"),
        ("scheme", "~a has ~d", "~1@*~d has ~0@*~a"),
        ("qt", "the %1red%2 car", "car %1red%2 the"),
        ("sh", "$file in ${dir}", "${dir} in $file"),
    ]
    job = polib.POFile()
    job.metadata = {"Language": "es", "Content-Type": "text/plain; charset=UTF-8"}
    job.extend(polib.POEntry(msgid=source, flags=[f"{flag}-format"]) for flag, source, _ in entries)
    job.save(str(tmp_path / "job.po"))
    script = "import sys\nfor line in sys.stdin: print(*reversed(line.split()))"
    output = translate(tmp_path / "job.po", tmp_path, f"command:{shlex.join([sys.executable, '-c', script])}")
    assert checked_targets(shell, output) == [target for _, _, target in entries]


def test_real_strings_keep_their_syntax_and_their_one_accelerator(real_data):
    strings = list(read_lines(real_data / "tm" / "software-en-es" / "memory.en"))
    sources = strings[::200] + [text for text in strings[::10] if find_accelerator(text)]
    results = list(Translator(engine=APERTIUM).translate(sources))
    assert [
        result for result in results if not result.text or syntax_findings(result.source, result.text)
    ] == []
    labels = [(result, key.marker) for result in results if (key := find_accelerator(result.source))]
    assert len(labels) >= 200
    for result, marker in labels:
        assert len(re.findall(rf"{marker}\w", result.text)) == 1, result.text
