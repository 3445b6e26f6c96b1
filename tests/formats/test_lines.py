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


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("utf-16", 1), ("utf-16-le", 1)])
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
