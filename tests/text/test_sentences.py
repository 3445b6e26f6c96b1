import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_ape.text.sentences import MAX_CHARACTERS, is_complete, sentences


@pytest.mark.parametrize(
    "marked",
    [
        "Open it. |Save it!  |Why?\n\n|Über alles… |Ende",
        "Klicken Sie auf OK . |Speichern Sie .",
        'He said "Stop now." |(Nobody did.) |¿Por qué? |„Darum.“ |Ende.',
        "「止まれ。」|開け！|終わり。",
        "यह घर है। |वह बाग़ है।",
        "Öffnen Sie z. B. Abb. Drei am 12. Mai mit Dr. Roth.",
        "Run os.Path.Join, version 2.0, etc. and wait... or not.",
        "Siehe Kapitel.\u00a0Drei",
    ],
)
def test_where_sentences_start(marked):
    text = marked.replace("|", "")
    assert sentences(text, text) == [(part, part) for part in marked.split("|")]


def test_sides_with_different_numbers_of_sentences_stay_whole():
    sides = "Open it. Save it.", "Öffnen Sie es. Sichern Sie es.", "Öffnen und sichern Sie es."
    assert len(sentences(*sides[:2])) == 2
    assert sentences(*sides) == [sides]


def test_boundaries_in_different_places_are_not_paired():
    sides = (
        "Open the layer that you made at the start, and give it a name. Then save the files or folders.",
        "Ebenen ggfs. Masken vom Anfang öffnen und benennen Sie, dann sichern Sie Dateien oder Ordner.",
    )
    assert [len(sentences(side)) for side in sides] == [2, 2]
    assert sentences(*sides) == [sides]


def test_a_segment_past_the_limit_stays_whole():
    text = "Word more. " * (MAX_CHARACTERS // 11)
    assert len(sentences(text, text)) > 1000
    assert len(sentences(text, text + "Word more. ")) == len(sentences(text * 2, text * 2)) == 1


@pytest.mark.parametrize(
    ("text", "complete"),
    [
        ("Halt. Öffnen Sie die Ebene „Himmel“.", True),
        ('Halt ! " Himmel " öffnen Sie als Ebene . "', True),
        ("Öffnen Sie die Ebene Himmel.", False),
        ("Halt. öffnen Sie die Ebene Himmel.", False),
        ("Halt. Öffnen Sie die", False),
    ],
)
def test_an_edit_keeps_every_sentence(text, complete):
    assert is_complete("Stop. Open the layer Sky.", "Halt. Öffnen Sie z. B. Himmel.", text) is complete


def test_an_edit_is_not_far_shorter_than_the_mt():
    assert not is_complete("a list", "eins, zwei, drei, " * 4, "eins, zwei, drei")
    assert not is_complete("Stop. Open it.", "止まれ。開け。", "開け。")


TEXT = st.lists(st.sampled_from(["Word", "word", "A", "開", ".", "?", "。", '"', "(", " ", "\n"])).map(
    "".join
)


@given(TEXT, TEXT, st.booleans())
def test_cutting_loses_nothing_and_leaves_no_blank_sentence(source, other, alike):
    sides = source, source if alike else other
    cut = sentences(*sides)
    assert tuple(map("".join, zip(*cut, strict=True))) == sides
    assert len(cut) == 1 or all(side.strip() for sentence in cut for side in sentence)
