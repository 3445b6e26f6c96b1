"""A model reads text in the form of its training data, and answers in the form of the input."""

import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_ape import PostEditor
from fairseq_ape.editor.text_form import TextForm
from fairseq_ape.editor.training.split import divide, mostly_tokenised
from fairseq_ape.formats.triplets import Triplet
from fairseq_ape.text.punctuation import detach, is_tokenised

SOURCE = "Select the layer in the Layers panel and click Delete."
MT = "Wählen Sie die Ebene in der Ebenenbedienfeld und klicken Sie auf Löschen."


def tokenised(triplet):
    return Triplet(*map(detach, dataclasses.astuple(triplet)))


class Alphabet:
    """A vocabulary that knows ASCII and the letters of German."""

    def strange(self, text):
        return "".join(each for each in text if not each.isascii() and each not in "äöüÄÖÜß")


@pytest.mark.parametrize(
    ("source", "translation", "wanted"),
    [
        ("Open it ( now ) .", "Öffnen Sie es ( jetzt ) .", True),
        ("Why ?", "Warum ?", True),
        ("Open it (now).", "Öffnen Sie es (jetzt).", False),
        ("Why?", "Pourquoi ?", False),
        ("Open", "Öffnen", False),
        ("Press the . key, then wait.", "Drücken Sie die Taste . und warten Sie.", False),
    ],
)
def test_tokenised_text_is_told_from_typed_text(source, translation, wanted):
    assert is_tokenised(source, translation) is wanted


def test_a_model_of_tokenised_text_reads_typed_text_tokenised_and_answers_as_typed():
    form = TextForm(True, Alphabet())
    assert form.read(SOURCE, MT) == [SOURCE.replace(".", " ."), MT.replace(".", " .")]
    edited = 'Wählen Sie die Ebene im Ebenenbedienfeld , und klicken Sie auf " Löschen " .'
    wanted = 'Wählen Sie die Ebene im Ebenenbedienfeld, und klicken Sie auf "Löschen".'
    assert form.write(edited, SOURCE, MT) == wanted


def test_a_model_of_typed_text_reads_tokenised_text_typed_and_answers_tokenised():
    form = TextForm(False, Alphabet())
    assert form.read(detach(SOURCE), detach(MT)) == [SOURCE, MT]
    edited = 'Wählen Sie die Ebene (oben), und klicken Sie auf "Löschen".'
    wanted = 'Wählen Sie die Ebene ( oben ) , und klicken Sie auf " Löschen " .'
    assert form.write(edited, detach(SOURCE), detach(MT)) == wanted


def test_the_inputs_own_quotes_and_their_place_beside_a_comma_stay():
    form = TextForm(True, Alphabet())
    source, mt = "Choose File, then Open.", "Wählen Sie „Datei“, dann Öffnen."
    assert form.read(source, mt)[1] == 'Wählen Sie " Datei " , dann Öffnen .'
    edited = 'Wählen Sie " Datei , " dann " Öffnen . "'
    assert form.write(edited, source, mt) == "Wählen Sie „Datei“, dann „Öffnen“."


@given(st.booleans(), st.text('ab1 .,:()/%"„“\u00a0\t', min_size=1).filter(str.strip))
def test_what_the_model_leaves_alone_comes_back_byte_for_byte(model_is_tokenised, mt):
    form = TextForm(model_is_tokenised, Alphabet())
    assert form.write(form.read(mt, mt)[1], mt, mt) == mt


def test_a_stored_model_makes_the_same_edits_in_tokenised_text(model_of_each_format, triplets):
    editor = PostEditor(model_of_each_format)
    typed = triplets[:60]
    edits = [edit.text for edit in editor.edit_all((each.src, each.mt) for each in typed)]
    others = [edit.text for edit in editor.edit_all((each.src, each.mt) for each in map(tokenised, typed))]
    assert others == list(map(detach, edits))
    assert sum(text != each.mt for text, each in zip(edits, typed, strict=True)) > 40


def test_mixed_training_data_is_learnt_in_the_form_that_most_of_it_has(triplets):
    mixed = [*map(tokenised, triplets[:70]), *triplets[70:100]]
    assert mostly_tokenised(mixed) and not mostly_tokenised(mixed[50:])
    train, held = divide(mixed, None, tokenised=True)
    assert {*train, *held} == set(map(tokenised, triplets[:100]))
