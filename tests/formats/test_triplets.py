import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_ape.errors import InputError
from fairseq_ape.formats.triplets import Dataset, Triplet, find_datasets, read_job_triplets, read_triplets

ROWS = [('Say "hi", now', '"Hallo" sagen; ß', "„Hallo“ sagen"), ("007", " a  b", "N/A")]
TRIPLETS = [Triplet(*row) for row in ROWS]


def table(header=("src", "mt", "pe"), rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")

    def read(text, name="t.csv", encoding="utf-8"):
        (folder / name).write_bytes(text.encode(encoding))
        return list(read_triplets(folder / name, encoding))

    return read


def test_a_prefix_names_three_files(tmp_path):
    for side, lines in zip(("src", "mt", "pe"), zip(*ROWS, strict=True), strict=True):
        (tmp_path / f"train.{side}").write_text("\n".join(lines), encoding="utf-8")
    assert list(read_triplets(tmp_path / "train")) == TRIPLETS
    with pytest.raises(InputError, match="common prefix"):
        list(read_triplets(tmp_path / "train.src"))


@pytest.mark.parametrize(
    "text",
    [
        table(),
        "\ufeff" + table(delimiter=";"),
        table(delimiter="\t"),
        table(delimiter="\t", quoting=csv.QUOTE_ALL),
        "".join("\t".join(row) + "\n" for row in [("src", "mt", "pe"), *ROWS]),
        "sep=,\nReport for May\n\n" + table() + "\n,,\n",
        table(rows=ROWS[:1]) + table(rows=ROWS[1:]),
        table((" Source text ", "Raw MT (de)", "Post-Edit")),
        table(("source", "mt", "target")),
        table(("original", "translation", "post_edit")),
        table(("id", "pe", "note", "mt", "src"), [(1, pe, "a\nb", mt, src) for src, mt, pe in ROWS]),
        table(rows=[*ROWS, ("Not done", "Nicht", "")]),
        table(lineterminator="\r"),
    ],
    ids=range(13),
)
def test_a_table_saved_another_way_gives_the_same_triplets(read, text):
    assert read(text) == TRIPLETS


def test_spaces_after_every_separator_are_layout(read):
    assert read('src, mt, pe\na, "b, c", d\n') == [Triplet("a", "b, c", "d")]


def test_excels_unicode_text(read):
    assert read(table(delimiter="\t"), "t.txt", "utf-16") == TRIPLETS


def test_stray_quotes_in_a_tsv_file_swallow_no_rows(read):
    assert read('src\tmt\tpe\n"a\tb\tc\nd"\te\tf\n', "t.tsv") == [
        Triplet('"a', "b", "c"),
        Triplet('d"', "e", "f"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,c\n", "no header row .* 'a,b,c'"),
        ("", "empty"),
        ("src,source,mt,pe\n", "'src' and 'source' could each be the source"),
        ("src,mt,pe\na,b,c\nOne, two,b,c\n", "line 3: 4 cells where the header has 3"),
        ("src\tmt\tpe\na\tb\tc\na\tb\n", "line 3: 2 cells"),
        ('src,mt,pe\n"a,b,c\nd,e,f\n', "line 2: unexpected end"),
    ],
)
def test_refusals_name_their_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


CELL = st.text(st.sampled_from('aä,;"\n |\u2028'), max_size=5).map(lambda text: f"{text}.")


@given(st.lists(st.tuples(CELL, CELL, CELL), max_size=4), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_writes_reads_back(read, rows, delimiter):
    assert read(table(rows=rows, delimiter=delimiter)) == [Triplet(*row) for row in rows]


@given(st.text(st.sampled_from('a,\t"\n\r ')), st.sampled_from(",\t"))
def test_a_damaged_table_is_refused_at_a_line(read, body, delimiter):
    try:
        assert all(each.pe.strip() for each in read(table(rows=[], delimiter=delimiter) + body))
    except InputError as error:
        assert ", line " in str(error)


def job(path, *units, lang="de"):
    body = "".join(
        f'<trans-unit id="{source}"><source>{source} <x id="9"/></source>'
        f'<target {state}>{target}<x id="9"/></target></trans-unit>'
        for source, target, state in units
    )
    path.write_text(
        f'<xliff><file source-language="en" target-language="{lang}"><body>{body}</body></file></xliff>'
    )
    return path


MT, MATCH, DONE = 'state="needs-review-translation"', 'state-qualifier="fuzzy-match"', 'state="translated"'


def test_a_job_gives_the_mt_that_the_translator_finished(tmp_path):
    before = job(
        tmp_path / "1.xlf", ("a", "A", MT), ("b", "B", MT), ("c", "C", MATCH), ("d", "D", MT), ("e", "", "")
    )
    after = job(
        tmp_path / "2.xlf",
        ("e", "E", DONE),
        ("b", "B", DONE),
        ("a", "A!", DONE),
        ("c", "C!", DONE),
        ("d", "D", MT),
    )
    assert list(read_job_triplets(before, after)) == [
        Triplet("a <x1/>", "A<x1/>", "A!<x1/>"),
        Triplet("b <x1/>", "B<x1/>", "B<x1/>"),
    ]
    with pytest.raises(InputError, match="before post-editing first"):
        list(read_job_triplets(after, before))


def test_jobs_without_marks_give_every_segment(tmp_path):
    (tmp_path / "1.po").write_text('msgid "a"\nmsgstr "A"\nmsgid "b"\nmsgstr "B"\n')
    (tmp_path / "2.po").write_text('msgid "a"\nmsgstr "A!"\nmsgid "b"\nmsgstr "B"\n')
    assert list(read_job_triplets(tmp_path / "1.po", tmp_path / "2.po")) == [
        Triplet("a", "A", "A!"),
        Triplet("b", "B", "B"),
    ]


def test_unrelated_jobs_are_refused(tmp_path):
    before = job(tmp_path / "1.xlf", ("a", "A", MT))
    with pytest.raises(InputError, match="must be the same job"):
        list(read_job_triplets(before, job(tmp_path / "2.xlf", ("b", "B", DONE))))
    with pytest.raises(InputError, match="is en:de but .* is en:fr"):
        list(read_job_triplets(before, job(tmp_path / "2.xlf", ("a", "B", DONE), lang="fr")))
    with pytest.raises(InputError, match="before and after"):
        list(read_triplets(before))


def test_names_stand_for_prefixes_tables_and_folders_of_them(tmp_path):
    names = ["a.mt", "a.pe", "a.src", "b.csv", "old/c.xlsx"]
    (tmp_path / "old").mkdir()
    for name in (*names, "notes.md"):
        (tmp_path / name).touch()
    expected = [Dataset(tmp_path / name) for name in ("a", "b.csv", "old/c.xlsx")]
    assert find_datasets([tmp_path]) == expected
    assert find_datasets([tmp_path / name for name in names]) == expected
    assert find_datasets([tmp_path / "b.csv", tmp_path / "old"]) == expected[1:]


def test_two_folders_of_jobs_are_joined_by_name(tmp_path, caplog):
    before, after = tmp_path / "before", tmp_path / "after"
    before.mkdir()
    after.mkdir()
    job(before / "1.xlf", ("a", "A", MT))
    job(before / "2.xlf", ("b", "B", MT))
    job(after / "2.xlf", ("b", "B!", DONE))
    [dataset] = find_datasets([before, after])
    assert list(dataset.read()) == [Triplet("b <x1/>", "B<x1/>", "B!<x1/>")]
    assert dataset.langs() == ("en", "de")
    assert "lacks 1 of the 2 jobs" in caplog.text
    with pytest.raises(InputError, match="name two folders"):
        find_datasets([before])


def test_a_tables_header_may_state_its_languages(tmp_path):
    (tmp_path / "t.csv").write_text("Source (en),MT (German),Post-edit\n")
    assert Dataset(tmp_path / "t.csv").langs() == ("en", "de")
