import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from translate.storage import pypo

from fairseq_ape.errors import InputError
from fairseq_ape.formats.jobs import open_job, read_segments
from fairseq_ape.formats.pairs import read_pairs

HEADER = r"""msgid ""
msgstr ""
"Language: es_ES\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\n"

"""
BODY = r"""# A note
#. For translators
#: a.c:1
#, c-format
msgid "Open %s\n"
msgstr ""

msgctxt "menu"
msgid "Size"
msgstr "Tama"
"ño"

#, fuzzy
msgid "Close"
msgstr "Cerca"

#, fuzzy
#| msgctxt "toolbar"
#| msgid "Save"
msgid "Save"
msgstr "Guardar"

#, fuzzy
#~ msgid "Old"
#~ msgstr "Viejo"

msgid "One file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""
"""


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    path = tmp_path_factory.mktemp("po") / "job.po"

    def write(text):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


def saved(job):
    job.save(job.path)
    return job.path.read_bytes()


def fill(job):
    texts = ["Abrir %s", "Cerrar", "Un fichero", "%d ficheros"]
    for segment, text, score in zip(job.segments, texts, [83.3, None, 90, 70], strict=True):
        assert job.update(segment, text, score)
    return saved(job)


SCORES = "# fairseq-ape: 90% match (form 0)\n# fairseq-ape: 70% match (form 1)\n"
FILLED = (
    BODY.replace("#. For", "# fairseq-ape: 83% match\n#. For")
    .replace("#, c-format", "#, fuzzy, c-format")
    .replace('msgstr ""', r'msgstr "Abrir %s\n"')
    .replace("Cerca", "Cerrar")
    .replace('msgid "One', SCORES + '#, fuzzy\nmsgid "One')
    .replace('[0] ""', '[0] "Un fichero"')
    .replace('[1] ""', '[1] "%d ficheros"')
)


def test_only_empty_entries_and_fuzzy_mt_are_offered(write):
    job = open_job(write(HEADER + BODY))
    assert [each.source for each in job.segments] == ["Open %s", "Close", "One file", "%d files"]
    assert (job.langs, job.withheld) == ((None, "es_ES"), 2)
    assert len(open_job(job.path, all_targets=True).segments) == 6


def test_a_finished_file_is_left_alone_unless_all_targets_are_asked_for(write):
    job = open_job(write(HEADER + 'msgid "Open"\nmsgstr "Abierto"\n'))
    assert (job.segments, job.withheld) == ([], 1)
    assert [each.target for each in open_job(job.path, all_targets=True).segments] == ["Abierto"]


@pytest.mark.needs("msgfmt")
def test_changes_are_flagged_and_gettext_accepts_them(write):
    job = open_job(write(HEADER + BODY))
    assert fill(job).decode() == HEADER + FILLED
    subprocess.run(["msgfmt", "-c", "--use-fuzzy", "-o", "-", job.path], check=True, capture_output=True)
    assert [each.source for each in open_job(job.path).segments] == ["Close"]  # Matches are no raw MT.


@pytest.mark.parametrize(
    "save_as",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r\n").rstrip().encode(),
        lambda text: text.replace("\n\n", "\n").encode(),
        lambda text: text.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        lambda text: text.replace("ñ", r"\303\xb1").encode(),
    ],
)
def test_a_file_saved_another_way_reads_the_same_and_stays_that_way(write, save_as):
    path = write(save_as(HEADER + BODY))
    assert list(read_pairs(path, ("en", "es"))) == [("Size", "Tamaño")]
    assert fill(open_job(path)) == save_as(HEADER + FILLED)


@pytest.mark.parametrize("charset", ["ISO-8859-1", "CHARSET"])
def test_a_charset_too_small_for_the_targets_becomes_utf8(write, charset):
    codec = "utf-8" if charset == "CHARSET" else charset
    job = open_job(write((HEADER + BODY).replace("UTF-8", charset).encode(codec)))
    job.update(job.segments[1], "“Cerrar”")
    assert saved(job).decode() == HEADER + BODY.replace("Cerca", "“Cerrar”")


@pytest.mark.parametrize(
    ("rule", "sources", "pairs"),
    [
        ("0", ["days"], [("days", "0")]),
        (
            "n==1 ? 0 : n>=2 && n<=4 ? 1 : 2",
            ["day", "days", "days"],
            [("day", "0"), ("days", "1"), ("days", "2")],
        ),
        ("n==0 ? 0 : n==1 ? 1 : 2", ["days", "day", "days"], [("days", "0"), ("day", "1"), ("days", "2")]),
        ("EXPRESSION", ["day", "days"], [("day", "0"), ("days", "1")]),
    ],
)
def test_plural_forms_follow_the_languages_rule(write, rule, sources, pairs):
    forms = "".join(f'msgstr[{n}] "{n}"\n' for n in range(len(sources)))
    header = HEADER.replace("(n != 1)", rule).replace("nplurals=2", f"nplurals={len(sources)}")
    path = write(f'{header}msgid "day"\nmsgid_plural "days"\n{forms}')
    assert [each.source for each in read_segments(path)] == sources
    assert list(read_pairs(path, ("en", "es"))) == pairs


@pytest.mark.parametrize("text", ["Abrir", "Abrir %d", "Abrir <g1>%s</g1>", "Abrir %s\0"])
def test_wrong_placeholders_leave_the_entry_alone(write, text):
    job = open_job(write(HEADER + BODY))
    assert not job.update(job.segments[0], text, 80)
    assert saved(job).decode() == HEADER + BODY


def test_the_headers_language_counts(write):
    path = write(HEADER + BODY)
    assert list(read_pairs(path, ("es", "en"))) == [("Tamaño", "Size")]
    with pytest.raises(InputError, match="no units in en:fr. Languages found: es_ES"):
        list(read_pairs(path, ("en", "fr")))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + 'msgid "a\nmsgstr ""', "line 7: expected msgid"),
        (HEADER + 'msgid "a"\nmsgid "b"\nmsgstr ""', "line 8: a second msgid"),
        (HEADER + 'msgid "a"\n', "line 7: an entry needs"),
        (HEADER + 'msgid "C:\\dir"\nmsgstr ""', "line 7: an invalid escape"),
        ((HEADER + BODY).encode("latin-1"), "line 17: not UTF-8 text"),
        ((HEADER + BODY).encode("utf-16"), "UTF-16"),
        (HEADER.replace("UTF-8", "klingon"), "no charset klingon"),
        ((HEADER + BODY).replace("\n", "\r"), "CR alone"),
        ("", "no msgid"),
    ],
)
def test_refusals_name_their_cause(write, text, cause):
    with pytest.raises(InputError, match=cause):
        open_job(write(text))


@given(st.lists(st.sampled_from([*'añ😀 "\\\n\r\t#\u2028\u0085', "long word " * 5, "msgid"])).map("".join))
def test_any_text_reads_back_here_and_in_translate_toolkit(write, text):
    job = open_job(write(HEADER + BODY))
    assert job.update(job.segments[1], f".{text}.")
    assert pypo.pofile.parsestring(saved(job)).findunit("Close").target == f".{text}."
    assert open_job(job.path).segments[1].target == f".{text}."


@given(st.data())
def test_a_damaged_file_is_refused_or_can_be_filled(write, data):
    lines = (HEADER + BODY).encode().splitlines(keepends=True)
    for _ in range(data.draw(st.integers(1, 3))):
        line = data.draw(st.sampled_from(lines) | st.binary(max_size=3))
        lines[data.draw(st.integers(0, len(lines) - 1))] = line
    try:
        job = open_job(write(b"".join(lines)))
    except InputError:
        return
    for segment in job.segments:
        assert job.update(segment, f"{segment.source}¡!", 70)
    assert sum(each.target.endswith("¡!") for each in read_segments(write(saved(job)))) == len(job.segments)


def test_a_plural_entry_with_an_empty_msgid_is_no_header(tmp_path):
    path = tmp_path / "job.po"
    path.write_text('msgid ""\nmsgid_plural ""\nmsgstr[0] ""\n\nmsgid "Open"\nmsgstr ""\n')
    job = open_job(path)
    assert job.update(job.segments[0], "Abrir")
    job.save(tmp_path / "out.po")
    assert (tmp_path / "out.po").read_text().endswith('msgstr "Abrir"\n')
