"""Numbers follow the new source, in the form that the translator gave the old ones."""

import pytest

from fairseq_ape.repair.result import Mismatch

DEGREES = "Keep it below 5 degrees", "Manténgalo por debajo de 5 grados"
ROWS = "The limit is 10,000 rows", "El límite es de 10 000 filas"
EUROS = "The total is 1,500.50 euros", "El total es 1.500,50 euros"
MOVE = "Move 5 files to 5 folders", "A 5 carpetas mueva 5 archivos"


@pytest.mark.parametrize(
    ("stored", "source", "expected"),
    [
        (DEGREES, "Keep it below -5 degrees", "Manténgalo por debajo de -5 grados"),
        (DEGREES, "Keep it below three degrees", "Manténgalo por debajo de 3 grados"),
        (DEGREES, "Keep it below 2,750 degrees", "Manténgalo por debajo de 2.750 grados"),
        (("It is -5 now here", "Aquí hace -5 ahora"), "It is 5 now here", "Aquí hace 5 ahora"),
        (ROWS, "The limit is 500 rows", "El límite es de 500 filas"),
        (ROWS, "The limit is 25,000 rows", "El límite es de 25 000 filas"),
        (EUROS, "The total is 2,750 euros", "El total es 2.750 euros"),
        (EUROS, "The total is 3.5 euros", "El total es 3,5 euros"),
        (EUROS, "The total is 1.2.3 euros", "El total es 1.2.3 euros"),
        (MOVE, "Move 7 files to 7 folders", "A 7 carpetas mueva 7 archivos"),
        (("Wait 15 seconds now", "انتظر ١٥ ثانية الآن"), "Wait 30 seconds now", "انتظر ٣٠ ثانية الآن"),
        (("Wait 15 seconds now", "अब १५ सेकंड रुकें"), "Wait 207 seconds now", "अब २०७ सेकंड रुकें"),
    ],
)
def test_the_new_number_takes_the_old_ones_place(tiny, stored, source, expected):
    [result] = tiny(stored).translate([source])
    assert (result.text, result.warnings) == (expected, ())


@pytest.mark.parametrize(("number", "digits"), [("3", "3"), ("two", "2")])
def test_a_spelt_number_changes_and_the_unknown_plural_is_reported(tiny, number, digits):
    translator = tiny(("Take one tablet every day with water", "Tome un comprimido cada día con agua"))
    [result] = translator.translate([f"Take {number} tablets every day with water"])
    assert result.text == f"Tome {digits} comprimido cada día con agua"
    assert result.repair.unrepaired == (Mismatch("one tablet", f"{number} tablets"),)


def test_a_change_in_one_of_two_equal_numbers_is_warned_of_where_nothing_tells_them_apart(tiny):
    [result] = tiny(MOVE).translate(["Move 7 files to 5 folders"])
    [warning] = result.warnings
    assert "check that the right one changed" in warning.message
    assert sorted(result.text[start:end] for start, end in warning.target_spans) == ["5", "7"]
    assert result.safe_text == ""


def test_the_aligned_one_of_two_equal_numbers_changes(tiny):
    known = [
        (f"{verb} {noun}", f"{target_verb} {target_noun}")
        for verb, target_verb in (("Open", "Abra"), ("Close", "Cierre"), ("Move", "Mueva"))
        for noun, target_noun in (("files", "archivos"), ("folders", "carpetas"))
    ]
    source = "Move 5 files to 7 folders"
    [in_order] = tiny(*known, (MOVE[0], "Mueva 5 archivos a 5 carpetas")).translate([source])
    assert (in_order.text, in_order.warnings) == ("Mueva 5 archivos a 7 carpetas", ())
    [crossed] = tiny(*known, MOVE).translate([source])
    assert crossed.safe_text in ("", "A 7 carpetas mueva 5 archivos")


def test_a_unit_inside_a_number_is_not_taken_for_the_old_one(tiny):
    [result] = tiny(("Use a 16-bit value here", "Use aquí un valor de 16 bits")).translate(
        ["Use a 8-byte value here"]
    )
    assert result.safe_text == ""


def test_an_address_that_both_sources_have_is_untouched(tiny):
    others = [
        (f"See http://example.org/a for {n} notes", f"Vea http://example.org/a para {n} notas")
        for n in range(9)
    ]
    stored = "See https://example.org/a for 5 tips", "Vea https://example.org/a para 5 consejos"
    [result] = tiny(*others, stored).translate(["See https://example.org/a for 6 tips"])
    assert (result.text, result.warnings) == ("Vea https://example.org/a para 6 consejos", ())
