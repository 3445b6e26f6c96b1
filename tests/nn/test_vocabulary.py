from hypothesis import example, given
from hypothesis import strategies as st

from fairseq_ape.data.prepare import learn_vocabulary
from fairseq_ape.nn.inputs import join, pad, split
from fairseq_ape.nn.vocabulary import EOS, PAD, SEPARATOR, UNKNOWN


@given(st.text())
@example("  m² … ½\u00a0two  spaces ▁ a▁b 😀 Ж ")
@example('l\'eau & "x" a@@ b &apos; <unk> </s> <s> <pad> <0x41>\t ||| ')
def test_any_text_comes_back_whole_and_holds_no_special_token(vocabulary, text):
    tokens = vocabulary.encode(text)
    assert vocabulary.decode(tokens) == text
    assert all(token > UNKNOWN for token in tokens)


def test_a_script_with_thousands_of_letters_gets_room_for_them():
    rows = [["".join(chr(0x4E00 + 20 * line + at) for at in range(20))] for line in range(100)]
    vocabulary = learn_vocabulary([rows])
    assert not vocabulary.strange(rows[50][0])
    assert vocabulary.strange("一Ж") == "Ж"


def test_joined_inputs_split_again():
    assert split(pad([join([7, 8, 9], [5]), join([], [6, 6])])).tolist() == [
        [[7, 8, 9, SEPARATOR], [5, EOS, PAD, PAD]],
        [[SEPARATOR, PAD, PAD, PAD], [6, 6, EOS, PAD]],
    ]
