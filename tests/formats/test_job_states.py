"""Whose text a target is, what a segment knows about itself, and how a job may be saved."""

import gzip
import subprocess

import pytest

from fairseq_ape.formats.jobs import is_job, open_job, read_segments
from fairseq_ape.formats.pairs import read_pairs
from fairseq_ape.formats.segments import Status

TOOLS = 'xmlns:mq="MQXliff"', 'xmlns:m="http://www.memsource.com/mxlf/2.0"'
SPANISH = "nplurals=2; plural=n != 1;"
RUSSIAN = (
    "nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;"
)
REMOVED = '#, c-format\nmsgid "One file removed"\nmsgid_plural "%d files removed"\n'


@pytest.fixture
def xliff(tmp_path):
    def write(body, namespaces=""):
        path = tmp_path / "job.xlf"
        path.write_text(
            f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2" {namespaces}>'
            f'<file source-language="en" target-language="de"><body>{body}</body></file></xliff>'
        )
        return path

    return write


@pytest.fixture
def po(tmp_path):
    def write(body, rule=SPANISH):
        path = tmp_path / "job.po"
        header = f"Content-Type: text/plain; charset=UTF-8\\nPlural-Forms: {rule}\\n"
        path.write_text(f'msgid ""\nmsgstr "{header}"\n\n{body}')
        return path

    return write


def unit(source, target="", attributes="", state="", id_="1"):
    content = f"<source>{source}</source><target {state}>{target}</target>"
    return f'<trans-unit id="{id_}" {attributes}>{content}</trans-unit>'


def saved(job):
    job.save(job.path)
    return job.path.read_text()


def check_with_msgfmt(path):
    result = subprocess.run(["msgfmt", "-c", "--use-fuzzy", "-o", "/dev/null", path], capture_output=True)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("attributes", "state", "status"),
    [
        ("", 'state="translated" state-qualifier="mt-suggestion"', Status.CONFIRMED),
        ("", 'state="translated"', Status.CONFIRMED),
        ("", "", Status.UNMARKED),
        ("", 'state="new"', Status.MACHINE),
        ("", 'state="needs-translation"', Status.EMPTY),
        ("", 'state="needs-review-translation" state-qualifier="rejected-grammar"', Status.REJECTED),
        ('mq:status="Rejected"', "", Status.REJECTED),
        ('mq:status="MachineTranslated"', "", Status.MACHINE),
        ('m:confirmed="1" m:locked="false" m:trans-origin="mt"', "", Status.CONFIRMED),
        ('m:confirmed="0" m:locked="false" m:trans-origin="mt"', "", Status.MACHINE),
        ('m:confirmed="0" m:trans-origin="mt" m:level-edited="true"', "", Status.DRAFT),
        ('m:confirmed="0" m:trans-origin="tm"', "", Status.DRAFT),
        ('m:confirmed="0" m:trans-origin="null"', "", Status.DRAFT),
    ],
)
def test_each_tools_states_hold(xliff, attributes, state, status):
    path = xliff(unit("Save", "Retten", attributes, state), " ".join(TOOLS))
    assert [each.status for each in read_segments(path)] == [status]
    assert len(open_job(path).segments) == (status in (Status.EMPTY, Status.MACHINE, Status.UNMARKED))
    assert len(open_job(path, all_targets=True).segments) == (status is not Status.REJECTED)


def test_phrase_gets_its_own_marks(xliff):
    job = open_job(xliff(unit("Save", "", 'm:confirmed="0" m:trans-origin="null"'), TOOLS[1]))
    job.update(job.segments[0], "Speichern", 85)
    assert 'm:confirmed="0" m:trans-origin="tm" m:score="0.85"><source>Save</source><target >Sp' in saved(job)


def test_a_tracked_deletion_stays_out_of_a_memory(xliff):
    change = '<mrk mtype="x-mq-tc" mq:tctype="{}">{}</mrk>'.format
    target = f"Die {change('del', 'Schicht')}{change('ins', 'Ebene')}."
    path = xliff(unit("The layer.", target, 'mq:status="ManuallyConfirmed"'), TOOLS[0])
    assert list(read_pairs(path, ("en", "de"))) == [("The layer.", "Die Ebene.")]


@pytest.mark.parametrize(
    ("target", "is_stub"),
    [
        *((stub, True) for stub in ("__Save", "__button.save", "[NAB: NOT TRANSLATED]", "TODO: Save")),
        *((text, False) for text in ("__Sichern__", "TODO", "Save")),
    ],
)
def test_stubs_are_not_translations(xliff, target, is_stub):
    [segment] = read_segments(xliff(unit("Save", target, 'resname="button.save"')))
    assert (segment.target, segment.finished) == (("", False) if is_stub else (target, True))


def test_a_translated_sentence_stays_so_when_its_sibling_is_filled(xliff):
    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'.format
    path = xliff(
        f'<trans-unit id="1"><source>Open. Close.</source><seg-source>{marks("Open.", "Close.")}</seg-source>'
        f'<target state="translated" state-qualifier="x-none">{marks("Auf.", "")}</target></trans-unit>'
    )
    job = open_job(path)
    job.update(job.segments[0], "Zu.")
    assert '<target state="needs-review-translation" state-qualifier="x-none">' in saved(job)
    assert [each.status for each in read_segments(path)] == [Status.CONFIRMED, Status.MACHINE]


def test_what_msgmerge_took_from_another_source_is_filled_or_left(po):
    stale = '#, fuzzy\n#| msgid ""\n#| "Empty the cache"\nmsgid "Empty the trash"\nmsgstr "Vaciar la caché"\n'
    job = open_job(po(stale))
    assert [each.target for each in job.segments] == [""]
    job.warn(job.segments[0], [])
    assert saved(job).endswith(stale)
    job.update(job.segments[0], "Vaciar la papelera", 100)
    assert saved(job).endswith('100% match\n#, fuzzy\nmsgid "Empty the trash"\nmsgstr "Vaciar la papelera"\n')
    assert open_job(job.path).segments == []


@pytest.mark.parametrize(
    ("source", "attributes", "read"),
    [
        ("The red\n        car is here.", "", "The red car is here."),
        ("The red \ncar", "", "The red car"),
        ("The red\n  car", 'xml:space="preserve"', "The red\n  car"),
        ("Saved.\nClose it?\n\n  Yes", "", "Saved.\nClose it?\n\n  Yes"),
    ],
)
def test_a_wrapped_line_is_one_sentence(xliff, source, attributes, read):
    assert open_job(xliff(unit(source, "", attributes))).segments[0].source == read


def test_a_width_counts_only_in_characters(xliff, po):
    units = unit("a", "", 'maxwidth="9" size-unit="char"') + unit("b", "", 'maxwidth="90"')
    group = f'<group size-unit="char" maxwidth="20">{unit("c")}</group>'
    assert [each.max_width for each in open_job(xliff(units + group)).segments] == [9, None, 20]
    assert open_job(po('#, max-length:7\nmsgid "a"\nmsgstr ""')).segments[0].max_width == 7


def test_a_cdata_source_gets_a_cdata_target(xliff):
    job = open_job(xliff(unit("<![CDATA[<b>Save</b> it]]>")))
    job.update(job.segments[0], "<b>Sichern</b> ]]>")
    assert "><![CDATA[<b>Sichern</b> ]]]]><![CDATA[>]]></target>" in saved(job)
    assert open_job(job.path).segments[0].target == "<b>Sichern</b> ]]>"


def test_units_with_one_source_differ_in_their_context(xliff):
    named = unit("Book", "", 'resname="title"') * 2 + unit("Book", id_="book.verb")
    path = xliff(named + unit("Book", id_="7") + unit("Book ", id_="8") + unit("Page", id_="9"))
    assert [each.context for each in read_segments(path)] == [
        "title",
        "title#2",
        "book.verb",
        None,
        "8#2",
        None,
    ]


def test_a_po_entry_gives_its_context_and_dialect(po):
    flagged = '#, no-c-format, scheme-format\nmsgctxt "menu"\nmsgid "open ~a"\nmsgstr ""\n'
    job = open_job(po(f'{flagged}\nmsgid "b"\nmsgstr ""\n'))
    assert [(each.context, each.dialect) for each in job.segments] == [("menu", "scheme"), (None, None)]
    assert not job.update(job.segments[0], "abrir ~un")
    assert job.update(job.segments[0], "abrir ~a")


def test_a_persons_own_text_is_refused_only_if_it_would_corrupt_the_file(xliff, po):
    job = open_job(xliff(unit('<g id="1">Save</g> {name}')))
    [segment] = job.segments
    assert not job.update(segment, "Sichern")
    assert job.update(segment, "Sichern", exact=True)
    assert not job.update(segment, "<g1>Sichern", exact=True)
    assert job.update(segment, "<g1>Sichern</g1><x2/>", 100, exact=True)
    assert "has tags that this source lacks" in saved(job)
    assert [each.target for each in read_segments(job.path)] == ["<g1>Sichern</g1><x2/>"]

    job = open_job(po('#, c-format\nmsgid "<b>%s</b>"\nmsgstr ""\n\nmsgid "100%s"\nmsgstr ""\n'))
    assert [job.update(each, "nada", exact=True) for each in job.segments] == [False, True]
    assert job.update(job.segments[0], "%s", exact=True)


@pytest.mark.needs("msgfmt")
@pytest.mark.parametrize("forms", [2, 3])
def test_a_singular_that_also_serves_21_needs_the_number(po, forms):
    job = open_job(po(REMOVED + "".join(f'msgstr[{form}] ""\n' for form in range(forms)), RUSSIAN))
    assert [(each.plural, each.source) for each in job.segments] == [
        (n, "%d files removed") for n in range(3)
    ]
    assert not job.update(job.segments[0], "Удалён один файл")
    for segment, word in zip(job.segments, ["файл", "файла", "файлов"], strict=True):
        assert job.update(segment, f"%d {word}")
    assert saved(job).endswith('msgstr[0] "%d файл"\nmsgstr[1] "%d файла"\nmsgstr[2] "%d файлов"\n')
    check_with_msgfmt(job.path)


@pytest.mark.needs("msgfmt")
def test_a_half_filled_plural_compiles_and_is_finished_by_a_later_run(po):
    job = open_job(po(REMOVED + 'msgstr[0] ""\nmsgstr[1] ""\n'))
    assert job.update(job.segments[0], "%d fichero borrado", 100, exact=True)
    assert saved(job).endswith('msgstr[0] "%d fichero borrado"\nmsgstr[1] "%d files removed"\n')
    check_with_msgfmt(job.path)
    job = open_job(job.path)
    assert [(each.plural, each.target) for each in job.segments] == [(1, "")]
    job.update(job.segments[0], "%d ficheros borrados")
    notes = "# fairseq-ape: 100% match (form 0)\n# fairseq-ape: machine translation (form 1)\n"
    assert f"\n\n{notes}#, fuzzy, c-format\n" in saved(job)


def test_a_persons_plural_form_does_not_become_mt(po):
    job = open_job(po(REMOVED + 'msgstr[0] "Un fichero borrado"\nmsgstr[1] ""\n'))
    job.update(job.segments[0], "%d ficheros borrados")
    saved(job)
    assert [each.status for each in read_segments(job.path)] == [Status.CONFIRMED, Status.MACHINE]


@pytest.mark.parametrize("name", ["job.xml", "job.xlf.gz", "job.xml.gz"])
def test_a_job_under_another_name_is_filled_alike(xliff, name):
    plain = xliff(unit("Save"))
    pack, unpack = (gzip.compress, gzip.decompress) if name.endswith(".gz") else (bytes, bytes)
    other = plain.with_name(name)
    other.write_bytes(pack(plain.read_bytes()))
    assert is_job(other)
    for job in map(open_job, (plain, other)):
        job.update(job.segments[0], "Sichern")
        job.save(job.path)
    assert unpack(other.read_bytes()) == plain.read_bytes()


def test_other_xml_is_no_job(tmp_path):
    (tmp_path / "strings.xml").write_text('<resources><string><xliff:g id="a"/></string></resources>')
    assert not is_job(tmp_path / "strings.xml")


def test_a_unit_may_use_the_files_entities(xliff):
    path = xliff(unit("Save &app;"))
    path.write_text('<!DOCTYPE xliff [<!ENTITY app "Acme">]>' + path.read_text())
    job = open_job(path)
    job.update(job.segments[0], "Acme sichern")
    assert "<source>Save &app;</source>" in saved(job)
    assert [(each.source, each.target) for each in read_segments(path)] == [("Save Acme", "Acme sichern")]


def test_a_plural_is_fuzzy_until_each_form_is_confirmed(po):
    job = open_job(po(f'{REMOVED}msgstr[0] ""\nmsgstr[1] ""\n'))
    assert job.enter(job.segments[0], "Un archivo", confirmed=True) and job.update(
        job.segments[1], "%d archivos"
    )
    assert "#, fuzzy, c-format" in saved(job)
    job = open_job(job.path)
    [plural] = job.segments
    assert not job.enter(plural, "Varios archivos", confirmed=True)
    assert job.enter(plural, "%d ficheros", confirmed=True)
    assert saved(job).endswith(f'\n\n{REMOVED}msgstr[0] "Un archivo"\nmsgstr[1] "%d ficheros"\n')
