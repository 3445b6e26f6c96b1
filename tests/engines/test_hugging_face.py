"""`hf:` with a real model, which the first run downloads."""

import pytest

from fairseq_ape import InputError, Translator
from fairseq_ape.engines import open_engine

T5 = "hf:google-t5/t5-small"


@pytest.fixture(scope="module")
def translate():
    translator = Translator(engine=T5, langs=("en", "de"))
    return lambda source: next(translator.translate([source]))


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("The red car is here.", ["Das rote Auto ist hier."]),
        ("Enter a <b>name</b> for the image.", ["<b>Namen</b>", "Bild"]),
        ('Could not open file "%s": %m', ['Datei "%s"', "%m"]),
        ("Run `make clean` before you build the program.", ["`make clean`", "Programm"]),
        ("Hello {name}, you have {count} new messages.", ["Hallo {name}", "{count} neue Nachrichten"]),
        ("The house in Łódź has 10 m².", ["Haus in Łódź", "10 m²"]),  # T5 has no tokens for these letters.
    ],
)
def test_t5_translates_and_keeps_what_it_cannot_spell(translate, source, words):
    result = translate(source)
    assert [word for word in words if word not in result.text] == []
    assert (result.origin, result.warnings) == ("engine", ())


def test_a_second_run_uses_the_converted_model_and_translates_each_sentence(translate, shell):
    script = f"""
import sys
from fairseq_ape.engines import open_engine
engine = open_engine({T5!r}, ("en", "de"))
print(engine.translate(["The car is red. Thank you."]), "transformers" in sys.modules)
"""
    assert shell("python", "-c", script).stdout == "['Das Auto ist rot. Vielen Dank.'] False\n"


@pytest.mark.parametrize(
    ("langs", "cause"), [(("en", "es"), "translates en:de, en:fr, en:ro"), (None, "name the two languages")]
)
def test_a_pair_that_the_model_was_not_taught_is_refused(langs, cause):
    with pytest.raises(InputError, match=cause):
        open_engine(T5, langs)
