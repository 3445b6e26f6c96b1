import bz2
import gzip
import io
import sys

import pytest

from fairseq_ape.errors import InputError
from fairseq_ape.formats.lines import read_lines, read_parallel, write_lines

LINES = ["Größe m²", "", "   ", "a\u2028b\u0085c\rd\x0ce", 'l\'eau & "x" a@@ b &apos; <unk> </s>\t ||| ']
CLEAN = "".join(f"{line}\n" for line in LINES)


@pytest.mark.parametrize(
    "text", [CLEAN, "\ufeff" + CLEAN, CLEAN.replace("\n", "\r\n"), CLEAN[:-1]], ids=range(4)
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_saved_another_way_gives_the_same_lines(tmp_path, text, encoding):
    (tmp_path / "in").write_bytes(text.encode(encoding))
    write_lines(tmp_path / "out", read_lines(tmp_path / "in", encoding))
    assert (tmp_path / "out").read_bytes() == CLEAN.encode()


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16-le", 1)])
def test_another_encoding_is_located(tmp_path, encoding, line):
    (tmp_path / "in").write_bytes("a\nß\n".encode(encoding))
    with pytest.raises(InputError, match=f"in, line {line}: .*--encoding"):
        list(read_lines(tmp_path / "in"))


def test_unequal_files_are_refused_before_the_first_row(tmp_path):
    write_lines(tmp_path / "src", "abc")
    write_lines(tmp_path / "mt", "ab")
    with pytest.raises(InputError, match="src has 3 lines but .*mt has 2"):
        next(read_parallel(tmp_path / "src", tmp_path / "mt"))


def test_standard_input_is_read_from_where_it_stands(tmp_path, monkeypatch):
    write_lines(tmp_path / "src", "ab")
    stdin = io.BytesIO(b"header\nA\nB\n")
    stdin.readline()
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(stdin))
    assert list(read_parallel(tmp_path / "src", "-")) == [("a", "A"), ("b", "B")]
    with pytest.raises(InputError, match="standard input"):
        next(read_parallel("-", "-"))


@pytest.mark.parametrize(
    "data",
    [
        gzip.compress("a\nß\n\nc\n".encode()),
        "a\r\nß\r\n\r\nc\r\n".encode("utf-16"),
        "\ufeffa\nß\n\nc".encode("utf-16-be"),
        "a\rß\r\rc\r".encode(),
        "a\rß\r\rc\n".encode(),
    ],
    ids=["gzip", "excel", "big-endian", "cr", "cr-then-lf"],
)
def test_gzip_utf16_and_cr_need_no_option(tmp_path, monkeypatch, data):
    (tmp_path / "in").write_bytes(data)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert list(read_lines(tmp_path / "in")) == ["a", "ß", "", "c"]
    assert list(read_parallel(tmp_path / "in", "-")) == [(line, line) for line in ("a", "ß", "", "c")]


def test_a_stray_cr_in_the_first_line_shifts_nothing(tmp_path):
    (tmp_path / "in").write_bytes(b"a\rb\nc\n")
    assert list(read_lines(tmp_path / "in")) == ["a\rb", "c"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (gzip.compress(b"a\n" * 99)[:-9], "gzip file is damaged or cut short"),
        (bz2.compress(b"a\n"), "compressed with bzip2"),
        (b"PK\x03\x04\x14\0", "ZIP archive or an Office document"),
        (b'# A title\n\nmsgid ""\nmsgstr ""\n', "this is PO, not one segment a line"),
        (b'<?xml version="1.0"?>\n<!-- a -> b -->\n<xliff\n version="1.2">', "this is XLIFF"),
        ('<!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx>'.encode("utf-16"), "this is TMX.*memory build"),
    ],
    ids=range(6),
)
def test_what_is_not_lines_is_refused_by_its_true_kind(tmp_path, monkeypatch, data, cause):
    (tmp_path / "in").write_bytes(data)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    for name in (tmp_path / "in", "-"):
        with pytest.raises(InputError, match=cause):
            list(read_lines(name))


def test_text_about_those_formats_is_text(tmp_path):
    lines = ["# A heading", "<xliff> starts a job.", 'msgid "a"', 'msgstr "b"']
    write_lines(tmp_path / "in", lines)
    assert list(read_lines(tmp_path / "in")) == lines
