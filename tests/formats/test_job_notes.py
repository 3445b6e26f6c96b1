"""What a job shows the translator: the match, its score and the warnings."""

import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from translate.storage import pypo, xliff

from fairseq_ape.formats.jobs import open_job, read_segments

MATCH = ("Open the file", "Abrir el fichero")
JOBS = {
    "job.po": """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\n"

# Mine
#: a.c:1
msgid "Open the folder"
msgstr ""
""",
    "1.xlf": """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file><body>
<trans-unit id="1">
  <source>Open the folder</source>
  <note>Mine</note>
  <my:extension xmlns:my="urn:mine"/>
</trans-unit></body></file></xliff>""",
    "2.xlf": """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0"><file>
<unit id="1">
  <notes>
    <note>Mine</note>
  </notes>
  <segment><source>Open the folder</source></segment>
</unit></file></xliff>""",
    "2-bare.xlf": """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0"><file>
<unit id="1">
  <my:extension xmlns:my="urn:mine"/>
  <originalData><data id="d">Mine</data></originalData>
  <segment><source>Open the folder</source></segment>
</unit></file></xliff>""",
}
NOTES = [
    "66% match",
    "matched source: Open the [-file-]{+folder+}",
    "matched target: Abrir el fichero",
    "warning: Check el.",
]


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")

    def write(name):
        (folder / name).write_text(JOBS[name])
        return folder / name

    return write


def change(path, method, *args, **options):
    job = open_job(path, all_targets=True)
    getattr(job, method)(job.segments[0], *args, **options)
    job.save(path)
    return path.read_text()


def fill(path):
    return change(path, "update", "Abrir el directorio", 66.7, match=MATCH, warnings=["Check el."])


def notes(path):
    return [str(note) for segment in read_segments(path) for note in segment.notes]


def test_po_comments_stand_below_the_translators(fresh):
    comments = "".join(f"# fairseq-ape: {note}\n" for note in NOTES)
    assert f"# Mine\n{comments}#: a.c:1\n#, fuzzy\n" in fill(fresh("job.po"))


def test_xliff_1_has_the_match_and_the_notes_before_extensions(fresh):
    ours = "".join(f'  <note from="fairseq-ape">{note}</note>\n' for note in NOTES)
    assert (
        'Abrir el directorio</target>\n  <alt-trans match-quality="66%" origin="fairseq-ape">'
        "<source>Open the file</source><target>Abrir el fichero</target></alt-trans>\n"
        f"  <note>Mine</note>\n{ours}  <my:extension"
    ) in fill(fresh("1.xlf"))


def test_xliff_2_has_one_list_of_notes_between_extensions_and_data(fresh):
    ours = [f'<note category="fairseq-ape">{note}</note>' for note in NOTES]
    assert "\n    ".join(["<note>Mine</note>", *ours]) + "\n  </notes>" in fill(fresh("2.xlf"))
    assert f'"urn:mine"/>\n  <notes>{"".join(ours)}</notes>\n  <originalData>' in fill(fresh("2-bare.xlf"))


@pytest.mark.parametrize("name", JOBS)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_filling_again_adds_no_second_copy(fresh, name, newline):
    path = fresh(name)
    path.write_text(path.read_text(), newline=newline)
    first = fill(path)
    exact_bytes = path.read_bytes()
    assert fill(path) == first
    path.write_text(first.replace("Abrir el directorio", ""), newline=newline)
    fill(path)
    assert path.read_bytes() == exact_bytes


@pytest.mark.parametrize("name", JOBS)
def test_outdated_notes_go_and_the_translators_stay(fresh, name):
    path = fresh(name)
    fill(path)
    change(path, "warn", ["Too long."])
    assert notes(path) == [*NOTES[:3], "warning: Too long."]
    text = change(path, "update", "Abrir la carpeta")
    assert (notes(path), "Mine" in text, "fichero" in text, "<notes></notes>" in text) == (
        [],
        True,
        False,
        False,
    )


@pytest.mark.parametrize("name", JOBS)
def test_an_emptied_target_loses_its_match(fresh, name):
    path = fresh(name)
    path.write_text(fill(path).replace("Abrir el directorio", ""))
    open_job(path).save(path)
    assert not re.search("66%|fichero|Check", path.read_text())


@pytest.mark.parametrize("name", JOBS)
def test_a_warning_alone_marks_nothing_and_can_be_taken_back(fresh, name):
    path = fresh(name)
    assert not re.search("fuzzy|state|<target", change(path, "warn", ["No draft."]))
    assert notes(path) == ["warning: No draft."]
    assert change(path, "warn", []) == JOBS[name]


TEXT = st.lists(st.sampled_from([*'a ñ"\\\n\r\0\x0c\u2028\ud800<&', '\nmsgstr "x"', "]]>", "</note>"])).map(
    "".join
)


@given(TEXT, TEXT)
def test_any_text_stays_inside_its_note(fresh, matched, warning):
    for name, store in (("job.po", pypo.pofile), ("1.xlf", xliff.xlifffile)):
        path = fresh(name)
        change(path, "update", "Abrir", 70, match=(f"a{matched}", f"b{matched}"), warnings=[warning])
        unit = store.parsestring(path.read_bytes()).units[-1]
        assert (unit.source, unit.target, unit.isfuzzy()) == ("Open the folder", "Abrir", True)
        assert len(notes(path)) == 4


@pytest.mark.needs("msgfmt")
def test_a_backslash_does_not_swallow_the_fuzzy_flag(fresh):
    path = fresh("job.po")
    path.write_text(path.read_text().replace("#: a.c:1\n", ""))
    change(path, "update", "Abrir", warnings=["Lost: C:\\"])
    report = subprocess.run(
        ["msgfmt", "--statistics", "-o", "-", path], capture_output=True, env={"LANG": "C"}
    )
    assert b"1 fuzzy translation" in report.stderr
