import itertools
import shlex
import sys
from pathlib import Path

import pytest

from fairseq_ape import TranslationMemory
from fairseq_ape.formats.pairs import read_pairs

LANGS = ("en", "es")
GLOSSARY = {
    "the": "la",
    "open": "abra",
    "close": "cierre",
    "valve": "válvula",
    "door": "puerta",
    "now": "ahora",
}


@pytest.fixture(scope="session")
def sample():
    return list(read_pairs(Path(__file__).parents[2] / "examples/memory.tmx", LANGS))


@pytest.fixture(scope="session")
def learned_path(tmp_path_factory, sample):
    """A memory of the sample, less its last 60 entries."""
    path = tmp_path_factory.mktemp("memory") / "sample.tm"
    TranslationMemory.build(path, sample[:-60], LANGS)
    return path


@pytest.fixture(scope="session")
def learned(learned_path):
    return TranslationMemory(learned_path)


@pytest.fixture
def tiny(tmp_path):
    """Builds a memory that is too small to learn from."""
    numbers = itertools.count()
    return lambda *pairs, engine=None: TranslationMemory.build(
        tmp_path / f"{next(numbers)}.tm", pairs, LANGS, engine
    )


@pytest.fixture(scope="session")
def word_for_word():
    """An engine that looks each word up in a glossary."""
    code = f"import sys\nfor line in sys.stdin: print(*({GLOSSARY}.get(w.lower(), w) for w in line.split()))"
    return "command:" + shlex.join([sys.executable, "-c", code])
