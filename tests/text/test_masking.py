import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_ape.text.masking import Mask, plain_pair, to_tokens
from fairseq_ape.text.segmentation import cut
from fairseq_ape.text.syntax import syntax_findings


@pytest.mark.parametrize(
    ("label", "plain"),
    [
        ("_Open", "Open"),
        ("Save _As...", "Save As..."),
        ("A_larm", "Alarm"),
        ("E&xit the program", "Exit the program"),
        ("Pre~view", "Preview"),
        ("<b>_Name:</b>", "<b>Name:</b>"),
        ("Keep inside te_xt boundaries", "Keep inside text boundaries"),
        ("開く(_O)", "開く"),
    ],
)
def test_an_accelerator_is_taken_out(label, plain):
    assert Mask.of(label).text == plain


@pytest.mark.parametrize(
    "text",
    [
        *("Set max_size", "Invalid user_id", "Use __init__", "_Bool is a type", "PG_DATA is not set"),
        *("R&D", "Drag & drop", "Date&Time", "Fish &amp; chips", "https://a.org/?a=1&b=2"),
        *("About ~5 minutes", "Look in ~/bin", "Cannot open ~a"),
    ],
)
def test_the_same_marks_are_no_accelerator_elsewhere(text):
    assert Mask.of(text).text == text


@pytest.mark.parametrize(
    ("source", "draft", "like", "text"),
    [
        ("_Edit", "Bearbeiten", None, "B_earbeiten"),
        ("&Edit", "& Bearbeiten", None, "B&earbeiten"),
        ("Save _As", "Archivo como", None, "_Archivo como"),
        ("_Quit", "Überprüfen", None, "Ü_berprüfen"),
        ("_Open", "Открыть", None, "_Открыть"),
        ("_Open...", "開く...", None, "開く(_O)..."),
        ("_Size of %s", "%s Maß", None, "%s _Maß"),
        ("_Save all", "Guardar todo", "Guardar _todo ahora", "Guardar _todo"),
        ("Save all", "Guardar _todo", None, "Guardar todo"),
    ],
)
def test_one_accelerator_comes_back_on_a_letter_only_if_the_source_has_one(source, draft, like, text):
    assert Mask.of(source).restore(draft, like) == text


def test_a_stored_entry_loses_its_accelerators():
    assert plain_pair("Set max_size", "Fijar max_size") == ("Set max_size", "Fijar max_size")
    assert plain_pair("O&pen", "Abri&r") == ("Open", "Abrir")


@pytest.mark.parametrize(
    "prose",
    [
        "e.g. this, i.e. that",
        "and/or km/h",
        "Ein- und -ausgabe",
        "U.S.A. at 3.5 p.m.",
        "well-known -- or not",
    ],
)
def test_prose_is_not_taken_for_a_name(prose):
    assert to_tokens(prose).text == prose


@pytest.mark.parametrize(
    "marked",
    [
        "[One is here.] [Two is there.]",
        "<p>[One is <b>here</b>.]</p><p>[Two.]</p>",
        "<ul><li>[One]<li>[Two]</ul>",
        "<style>a { color: red }</style>[One]",
        "[<b>One is here. Two</b> is there.]",
        "{n, plural, one {[One file]} other {[# files]}}",
        "[Run `a. B` now.] [Then stop.]",
    ],
)
def test_where_a_segment_is_cut(marked):
    pieces = cut(marked.replace("[", "").replace("]", ""))
    assert "".join(f"[{piece.text}]" if piece.translatable else piece.text for piece in pieces) == marked


@pytest.mark.parametrize(
    ("source", "translation", "message"),
    [
        ("Open %s", "Abrir", "lacks this placeholder: %s"),
        ("%s has %d", "%d tiene %s", "must keep the source's order"),
        ("Run `make clean`", "Ejecute `marca limpia`", "lacks this code: `make clean`"),
        ("See https://a.org", "Vea", "lacks this address"),
        ("By &brandName;", "Por &marca;", "lacks this entity"),
        ("A <b>red</b> car", "Un coche rojo <b></b>", "Nothing stands between <b> and </b>"),
        ("<b>a <i>b</i></b>", "<b>a <i>b</b></i>", "overlap"),
        ('The "image".', "La imagen».", "quotation mark » has no partner"),
        ("A file (old)", "Un archivo (viejo", "bracket ( has no partner"),
        ("{n, plural, one {a} other {b}}", "{n, plural, uno {a} other {b}}", "no plural category"),
        ("{n, select, he {a} other {b}}", "{n, select, él {a} other {b}}", 'lacks the branch "he"'),
    ],
)
def test_damage_is_named(source, translation, message):
    (finding,) = syntax_findings(source, translation)
    assert message in finding.message


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        (
            "{n, plural, one {# file} other {# files}}",
            "{n, plural, one {# файл} few {# файла} other {# файлов}}",
        ),
        ("Use ``a + b``", "Use ``a+b``"),
        ("A :dfn:`red car`", "Un :dfn:`coche rojo`"),
        ("See example.org/help", "Vea https://example.org/help"),
        ('<img alt="A car">', '<img alt="Un coche">'),
        ('The users\' "files"', "Los «archivos» d'usuario"),
        ("Fish &amp; chips", "Pescado y patatas"),
    ],
)
def test_what_a_translator_may_change_is_no_damage(source, translation):
    assert syntax_findings(source, translation) == []


PARTS = [
    *'%{}<>/`"( .,\n#a',
    "Word",
    "<b>",
    "</b>",
    "<p>",
    "<x1/>",
    "%s",
    "% d",
    "{n, plural, other {",
    "a_b",
    "-a",
]
TEXT = st.lists(st.sampled_from(PARTS)).map("".join)


@given(TEXT)
def test_tokens_give_the_text_back(text):
    tokenised = to_tokens(text)
    assert tokenised.restore(tokenised.text) == text


@given(TEXT.filter(lambda text: "_" not in text), st.sampled_from([None, "c", "python-brace"]))
def test_masking_and_cutting_lose_nothing(text, dialect):
    mask = Mask.of(text, dialect)
    assert mask.restore(mask.text) == text
    assert "".join(piece.text for piece in cut(text, dialect)) == text
    assert syntax_findings(text, text, dialect) == []
