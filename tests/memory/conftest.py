import itertools
import shutil
from pathlib import Path

import pytest

from fairseq_ape import Translator
from fairseq_ape.cli import main
from fairseq_ape.memory.build import build
from fairseq_ape.memory.memory import Memory

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def made_of(tmp_path):
    """Makes a memory, with each list of entries in a build of its own."""
    numbers = itertools.count()

    def make(*files, langs=("en", "es")):
        memory = Memory.create(tmp_path / f"{next(numbers)}.tm", langs)
        for entries in files:
            build(memory.path, entries)
        return memory

    return make


@pytest.fixture
def stored(tmp_path):
    """Copies the fixture of a format, which has the sample and a selector."""
    return lambda number: Path(shutil.copy(FIXTURES / f"format-{number}.tm", tmp_path / "stored.tm"))


@pytest.fixture
def translate():
    return lambda memory, source: next(Translator(memory).translate([source]))


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs `fairseq-ape memory` in the test's folder, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        capsys.readouterr()
        assert main(["memory", *map(str, arguments)]) == status, capsys.readouterr().err
        return capsys.readouterr()

    return run
