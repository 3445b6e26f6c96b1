"""`Translator`: which candidate wins, what an engine gets to see, and what a confirmation changes."""

import itertools

import pytest

from fairseq_ape import TranslationMemory, Translator
from fairseq_ape.engines import Engine
from fairseq_ape.engines.backend import Function
from fairseq_ape.errors import InputError
from fairseq_ape.memory.memory import Memory

STORED = "The document is larger than 5 MB."
NEAR = "The document is larger than 777 MB."
REPAIRED = "El documento ocupa más de 777 MB."
DOUBTFUL = "You do not have permission to rename this chart."
FAR = "My cat drinks milk."


class Recorder(Function):
    """An engine that looks its answers up, and keeps what it was asked."""

    def __init__(self, answers, is_remote=False):
        super().__init__(self._answer)
        self.answers, self.is_remote, self.asked = answers, is_remote, []

    def _answer(self, lines):
        self.asked += lines
        return [[self.answers.get(line, "")] for line in lines]


def translate(translator, source, mt=None):
    [translation] = translator.translate([source], [mt])
    return translation


@pytest.fixture(scope="module")
def translator(example_memory):
    return Translator(example_memory)


@pytest.fixture
def learner(tmp_path):
    return Translator(Memory.create(tmp_path / "memory", ("en", "es")))


def test_each_origin_in_order(example_memory):
    engine = Engine("table", Recorder({FAR: "Mi gato bebe leche."}))
    sources = [STORED, NEAR, FAR, "481516-2342", "", "No answer to this"]
    results = list(Translator(example_memory, engine).translate(sources))
    assert [(each.text, each.origin) for each in results] == [
        ("El documento ocupa más de 5 MB.", "memory"),
        (REPAIRED, "memory"),
        ("Mi gato bebe leche.", "engine"),
        ("481516-2342", "source"),
        ("", "none"),
        ("", "none"),
    ]
    assert (results[0].confidence, results[0].warnings) == (1, ())


def test_results_stream_from_an_endless_input(translator):
    results = translator.translate(itertools.repeat(NEAR))
    assert [each.text for each in itertools.islice(results, 3)] == [REPAIRED] * 3


@pytest.mark.parametrize("frame", ["{} {} {}", "<p>{}</p>\n<p>{} {}</p>"])
def test_each_sentence_of_a_paragraph_is_found(translator, frame):
    source = frame.format(STORED, "Choose a project to download.", NEAR)
    target = frame.format("El documento ocupa más de 5 MB.", "Elija un proyecto para descargar.", REPAIRED)
    result = translate(translator, source)
    assert (result.text, result.origin, result.warnings) == (target, "memory", ())


def test_only_the_sentence_that_the_memory_lacks_goes_to_the_engine(example_memory):
    backend = Recorder({FAR: "Mi gato bebe leche."}, is_remote=True)
    result = translate(Translator(example_memory, Engine("remote", backend)), f"{STORED} {FAR}")
    assert result.text == "El documento ocupa más de 5 MB. Mi gato bebe leche."
    assert backend.asked == [FAR]


def test_half_a_paragraph_is_no_answer_where_no_warning_can_be_shown(translator):
    result = translate(translator, f"{STORED} {FAR}")
    [warning] = result.warnings
    [(start, end)] = warning.target_spans
    assert (warning.kind, result.text[start:end], result.safe_text) == ("untranslated", FAR, "")


def test_a_doubtful_repair_is_warned_of_and_gives_way_to_mt(translator):
    alone = translate(translator, DOUBTFUL)
    assert (alone.origin, alone.safe_text) == ("memory", "")
    assert any("rename" in warning.message for warning in alone.warnings)
    mt = "No tiene permiso para renombrar este gráfico."
    assert translate(translator, DOUBTFUL, mt).text == mt


def test_mt_that_loses_a_negation_or_a_number_is_never_a_plain_answer():
    answers = {"Do not open the door.": "Abra la puerta.", "Take 3 tablets.": "Tome 8 pastillas."}
    results = list(
        Translator(engine=Engine("table", Recorder(answers)), langs=("en", "es")).translate(answers)
    )
    assert [(each.failures, each.safe_text) for each in results] == [({"polarity"}, ""), ({"number"}, "")]


@pytest.mark.parametrize(("share_memory", "sees_entries"), [(False, False), (True, True)])
def test_a_remote_engine_sees_the_memory_only_on_request(example_memory, share_memory, sees_entries):
    backend = Recorder({}, is_remote=True)
    translator = Translator(example_memory, Engine("remote", backend, share_memory=share_memory))
    sources = [NEAR, DOUBTFUL, FAR]
    list(translator.translate(sources))
    assert bool(set(backend.asked) - set(sources)) == sees_entries
    assert FAR in backend.asked


def test_the_papers_method_is_refused_rather_than_send_the_memory_away(example_memory):
    backend = Recorder({}, is_remote=True)
    with pytest.raises(InputError, match="--share-memory"):
        list(TranslationMemory(example_memory, Engine("remote", backend)).repair([NEAR], method="paper"))
    assert backend.asked == []


def test_parts_in_different_languages_are_refused(example_memory, stored_model):
    with pytest.raises(InputError, match="is en:es, not en:fr"):
        Translator(example_memory, langs=("en", "fr"))
    with pytest.raises(InputError, match="corrects German, not Spanish"):
        Translator(example_memory, model=stored_model)


@pytest.mark.needs("apertium")
def test_an_engine_that_runs_the_other_way_is_refused(example_memory):
    with pytest.raises(InputError, match="translates es:en, but the languages are en:es"):
        Translator(example_memory, "apertium:spa-eng")


def test_misuse_is_explained(translator):
    with pytest.raises(TypeError, match="a list of segments"):
        translator.translate(NEAR)
    with pytest.raises(InputError, match="as many machine translations as sources"):
        list(translator.translate([NEAR, FAR], ["uno"]))
    with pytest.raises(InputError, match="needs a memory"):
        Translator().confirm("a", "b")


def test_an_exact_match_is_not_post_edited(stored_model, tmp_path):
    source, mt = "Click Info to save the template.", "Klicken Sie Info, um die Vorlage zu retten."
    assert translate(Translator(model=stored_model), source, mt).origin == "model"
    memory = TranslationMemory.build(tmp_path / "memory", [(source, mt)], ("en", "de"))
    assert translate(Translator(memory, model=stored_model), source, mt).text == mt


def test_a_confirmation_serves_the_next_segment_of_the_same_stream(learner):
    results = learner.translate([STORED, NEAR])
    assert next(results).origin == "none"
    learner.confirm(STORED, "El documento ocupa más de 5 MB.")
    assert next(results).text == REPAIRED


def test_another_translator_sees_a_confirmation(learner):
    other = Translator(learner.memory.path)
    assert translate(other, FAR).origin == "none"
    learner.confirm(FAR, "Mi gato toma leche.")
    assert translate(other, FAR).text == "Mi gato toma leche."


@pytest.mark.parametrize(("mt_was_right", "origin"), [(True, "engine"), (False, "memory")])
def test_confirmations_show_whether_the_mt_beats_a_repair(learner, mt_was_right, origin):
    for number in range(30):
        target = f"Hay {number} gatos."
        learner.confirm(f"There are {number} cats.", target, target if mt_was_right else f"Allí son {number}")
    learner.confirm(STORED, "El documento ocupa más de 5 MB.")
    assert translate(learner, NEAR, "El documento es mayor de 777 MB.").origin == origin


def test_a_repeated_correction_is_made_in_a_new_sentence_until_its_triplets_are_removed(learner, shell):
    source, mt = "Nobody has seen my computer lately.", "Nadie ha visto mi computadora últimamente."
    for english, spanish in [
        ("Restart your computer.", "Reinicie su computadora."),
        ("This computer works well", "Su computadora funciona bien"),
        ("We sell your old computer today!", "¡Hoy vendemos su computadora personal!"),
    ]:
        learner.confirm(english, spanish.replace("computadora", "ordenador"), spanish)
    for translator in (learner, Translator(learner.memory.path)):
        result = translate(translator, source, mt)
        assert (result.text, result.origin) == ("Nadie ha visto mi ordenador últimamente.", "corrections")
    shell("fairseq-ape", "memory", "remove", learner.memory.path, "--origin", "confirmed", "--yes")
    assert translate(learner, source, mt).text == mt
