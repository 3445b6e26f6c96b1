"""What no edit may do to the meaning, and which input a model refuses."""

import dataclasses

import pytest

from fairseq_ape import InputError, PostEditor, Translator
from fairseq_ape.cli import main
from fairseq_ape.editor.encoded_segment import EncodedSegment
from fairseq_ape.editor.guards import Guard
from fairseq_ape.editor.known_words import KnownWords, words_of
from fairseq_ape.editor.model_folder import Model
from fairseq_ape.editor.term_pairs import learn_term_pairs
from fairseq_ape.formats.triplets import Triplet, read_triplets
from fairseq_ape.metrics.ter import TER


@pytest.fixture(scope="module")
def editor(model_of_each_format):
    return PostEditor(model_of_each_format)


@pytest.fixture(scope="module")
def model(model_2):
    return Model.load(model_2)


def guard(model, source, mt):
    return Guard(model, EncodedSegment.of(model.vocabulary, source, mt))


def test_a_model_of_format_2_states_its_languages_and_corrects_new_text(model_2, sample):
    editor, triplets = PostEditor(model_2), list(read_triplets(sample / "test"))
    edited = [edit.text for edit in editor.edit_all((each.src, each.mt) for each in triplets)]
    assert editor.langs == ("en", "de")
    assert TER.corpus_score(edited, [each.pe for each in triplets]) < 5


@pytest.mark.parametrize(
    ("source", "mt", "negation"),
    [
        ("Do not open the folder.", "Öffnen Sie die Mappe nicht.", "nicht"),
        ("Never delete the file.", "Löschen Sie die Akte nie.", "nie"),
        ("Open no folder.", "Öffnen Sie keine Mappe.", "keine"),
        ("Avoid opening the folder.", "Öffnen Sie die Mappe nicht.", "nicht"),
    ],
)
def test_no_negation_is_lost(editor, source, mt, negation):
    assert negation in words_of(editor.edit(source, mt))


@pytest.mark.parametrize(
    ("source", "mt", "text", "is_safe"),
    [
        ("Do not open it.", "Öffnen Sie es.", "Öffnen Sie es nicht.", True),
        ("Do not open it.", "Öffnen Sie nicht es nicht.", "Öffnen Sie es nicht.", True),
        ("Do not open it.", "Öffnen Sie es nicht.", "Öffnen Sie es.", False),
        ("Open it.", "Öffnen Sie es.", "Öffnen Sie es nicht.", False),
    ],
)
def test_negations_may_only_move_toward_the_source(model, source, mt, text, is_safe):
    assert guard(model, source, mt).is_safe(text) is is_safe


def test_a_word_that_the_engine_left_may_go_only_if_training_had_it(model):
    assert guard(model, "Open the folder.", "Öffnen Sie den folder.").knows_the_words(
        "Öffnen Sie den Ordner."
    )
    assert not guard(model, "Open the Zorb.", "Öffnen Sie den Zorb.").knows_the_words(
        "Öffnen Sie den Ordner."
    )


@pytest.mark.parametrize(
    ("source", "mt"),
    [
        ("Square root", "Quadratwurzel"),
        ("Open the square root.", "Öffnen Sie die Quadratwurzel."),
        ("The weather is nice today.", "Das Wetter ist heute schön."),
        ("Open the old window.", "Öffnen Sie das alte Fenster."),
    ],
)
def test_text_unlike_the_training_data_is_left_alone(editor, source, mt):
    assert editor.edit(source, mt) == mt


def test_a_word_that_training_never_saw_is_not_dropped(editor):
    assert "alte" in editor.edit("Open the old folder.", "Öffnen Sie die alte Mappe.")


def test_no_word_is_made_up(model):
    open_folder = guard(model, "Open the folder.", "Öffnen Sie die Mappe.")
    assert open_folder.knows_the_words("Öffnen Sie den Ordner.")
    assert not open_folder.knows_the_words("Öffnen Sie den Ordnerl.")


def test_forms_and_compounds_of_known_words_can_be_built():
    nouns = "farbe ebene seite zeile spalte linie kurve maske taste gruppe".split()  # noqa: SIM905
    known = KnownWords(target=frozenset([*nouns, *(f"{noun}n" for noun in nouns), "vorlage", "feld"]))
    assert known.can_build("vorlagen", ()) and known.can_build("ebenenfeld", ())
    assert known.can_build("pinselfarbe", ["pinsel"])
    assert not known.can_build("pinselfarbe", ()) and not known.can_build("vorlagel", ())


@pytest.mark.parametrize(
    ("source", "mt", "text"),
    [
        ("Folder", "Mappe", "Ordner drucken"),
        ("Delete the table later.", "Löschen Sie den Tisch später.", "Löschen Sie die Tabelle löschen."),
        ("Print the page.", "Drucken Sie die Seite.", "Drucken Sie die Datei."),
    ],
)
def test_no_term_is_added_or_dropped_against_the_source(model, source, mt, text):
    assert not guard(model, source, mt).knows_the_words(text)


def test_a_term_pair_needs_many_segments_and_few_exceptions():
    segments = [(["print", "it"], ["drucken"])] * 20 + [(["save", "it"], ["speichern"])] * 5
    segments += [(["open", "it"], ["öffnen"])] * 20 + [(["open"], ["offen"])] * 5
    assert learn_term_pairs(segments) == {"drucken": ["print"]}


def test_usual_text_may_have_as_many_new_words_as_the_training_segments_had(triplets):
    pair = "Open the window.", "Öffnen Sie das Fenster."
    names = [first + second for first in "abcdefgh" for second in "abcdefgh"]
    varied = [Triplet(f"Open the x{name}.", *[f"Öffnen Sie das y{name}."] * 2) for name in names]
    assert KnownWords().learn(triplets + varied).is_usual(*pair)
    assert not KnownWords().learn(triplets).is_usual(*pair)


@pytest.mark.parametrize("space", ["\u00a0", "\u202f"])
def test_a_no_break_space_stays_and_leaves_no_stray_letter(editor, space):
    edited = editor.edit("Save the file within 5 days.", f"Retten Sie die Akte innerhalb 5{space}Tage.")
    assert edited == f"Speichern Sie die Datei innerhalb von 5{space}Tagen."
    assert editor.edit("Open the folder.", f"Öffnen Sie{space}die Mappe.") == f"Öffnen Sie{space}den Ordner."


@pytest.fixture
def refusal(model_of_each_format, tmp_path, capsys):
    def run(*arguments):
        command = "edit", model_of_each_format, *arguments, "-o", tmp_path / "out"
        assert main(list(map(str, command))) == 2
        assert not (tmp_path / "out").exists()
        return capsys.readouterr().err

    return run


def test_a_job_in_another_language_is_refused(refusal, tmp_path):
    job = tmp_path / "job.po"
    job.write_text('msgid ""\nmsgstr "Language: es\\n"\n\n#, fuzzy\nmsgid "Open it."\nmsgstr "Ábralo."\n')
    message = refusal(job)
    assert "corrects German, not Spanish" in message or ("en:de" in message and ":es" in message)


def test_lines_in_another_language_are_refused(refusal, tmp_path):
    (tmp_path / "src").write_text("Please open the folder and wait.\nThe file could not be saved.\n")
    (tmp_path / "mt").write_text("Por favor, abra la carpeta y espere.\nNo se pudo guardar el archivo.\n")
    message = refusal("--src", tmp_path / "src", "--mt", tmp_path / "mt")
    assert "the model corrects German, but the MT seems to be Spanish" in message


def test_swapped_files_are_refused(refusal, sample):
    assert "Are the two swapped?" in refusal("--src", sample / "test.mt", "--mt", sample / "test.src")


@pytest.mark.parametrize("start", [0, 50])
def test_files_that_are_shifted_by_a_line_are_refused(refusal, sample, tmp_path, start):
    lines = (sample / "test.mt").read_text(encoding="utf-8").splitlines(keepends=True)
    (tmp_path / "mt").write_text("".join([*lines[:start], *lines[start + 1 :], "\n"]), encoding="utf-8")
    assert "the lines are shifted" in refusal("--src", sample / "test.src", "--mt", tmp_path / "mt")


def test_a_model_does_not_join_parts_of_other_languages(model_of_each_format):
    with pytest.raises(InputError, match="is en:de, not en:es|corrects German, not Spanish"):
        Translator(model=model_of_each_format, langs=("en", "es"))


def test_a_model_without_languages_takes_a_job_in_its_own(model_2):
    editor = PostEditor(model_2)
    editor.model = dataclasses.replace(editor.model, langs=None)
    editor.refuse_misfit([("Open the folder.", "Öffnen Sie die Mappe.")], "de-AT")
    with pytest.raises(InputError, match="corrects German, not French"):
        editor.refuse_misfit([], "fr")
