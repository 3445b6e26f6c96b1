import itertools

import pytest

from fairseq_ape import TranslationMemory, Translator


@pytest.fixture
def tiny(tmp_path):
    """Makes a translator whose memory is too small to have a selector."""
    numbers = itertools.count()

    def make(*pairs, langs=("en", "es")):
        path = tmp_path / f"{next(numbers)}.tm"
        TranslationMemory.build(path, pairs, langs)
        return Translator(path)

    return make


@pytest.fixture(scope="session")
def example(example_memory):
    return Translator(example_memory)
