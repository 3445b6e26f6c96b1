import os
import re
import sys
from pathlib import Path

import pytest

from fairseq_ape.formats.jobs import read_segments
from fairseq_ape.formats.lines import write_lines
from fairseq_ape.formats.pairs import read_pairs

ROOT = Path(__file__).parents[1]


@pytest.mark.needs("apertium")
def test_the_recipe_beats_apertium_and_resumes(shell, tmp_path):
    pairs = list(read_pairs(ROOT / "examples/memory.tmx", ("en", "es")))
    dev = [*pairs[:20], ('My cat is in C:\\new, "asleep".', "Mi gato está en C:\\new, «dormido».")]
    (data := tmp_path / "tm/software-en-es").mkdir(parents=True)
    for name, part in (("dev", dev), ("memory", pairs[20:])):
        for lang, lines in zip(("en", "es"), zip(*part, strict=True), strict=True):
            write_lines(data / f"{name}.{lang}", lines)
    command = ROOT / "recipes/software.sh", tmp_path, tmp_path / "work", 0.1
    environment = {**os.environ, "PYTHON": sys.executable}

    table = shell(*command, env=environment).stdout
    apertium, _, _, together = map(float, re.findall(r"^\| [^|]+ \| ([\d.]+)", table, re.MULTILINE))
    assert together < apertium / 2
    assert [each.source for each in read_segments(tmp_path / "work/final.po")] == [
        source for source, _ in dev
    ]
    again = shell(*command, env=environment)
    assert (again.stdout, again.stderr) == (table, "")
