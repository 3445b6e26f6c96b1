import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from translate.storage import tmx as toolkit

from fairseq_ape.errors import InputError
from fairseq_ape.formats.entries import Entry
from fairseq_ape.formats.pairs import read_pairs
from fairseq_ape.formats.tmx import write_tmx
from fairseq_ape.formats.xml_reader import stream

PAIRS = [("Size", "Tamaño"), ("Open <g1>it</g1>", "<g1>Ábre</g1>lo"), ("A & B", "A y B")]
EN_ES = ("en", "es")


def unit(**texts):
    variants = (f'<tuv xml:lang="{lang}"><seg>{text}</seg></tuv>' for lang, text in texts.items())
    return f"<tu>{''.join(variants)}</tu>\n"


def tmx(*units, doctype=""):
    head = (
        f'<?xml version="1.0" encoding="UTF-8"?>{doctype}\n<tmx version="1.4"><header srclang="en"/><body>\n'
    )
    return f"{head}{''.join(units)}</body></tmx>"


CLEAN = tmx(
    unit(en="Size", es="Tamaño"),
    unit(en='Open <bpt i="1">{b}</bpt>it<ept i="1"/>', es='<bpt i="7">{b}</bpt>Ábre<ept i="7"/>lo'),
    unit(en="A &amp; B", es="A y B"),
    unit(en="Untranslated", es=" "),
    unit(en="French", fr="Français"),
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tmx") / "memory.tmx"


def read(path, text, langs=EN_ES):
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return list(read_pairs(path, langs))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("UTF-8", "UTF-16").encode("utf-16"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("UTF-8", "windows-1252").encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("xml:lang", "lang"),
        CLEAN.replace(' srclang="en"', ""),
        CLEAN.replace('"en"', '"EN-GB"').replace('"es"', '"es_ES"'),
        CLEAN.replace("<tmx ", '<tmx xmlns="http://www.lisa.org/tmx14" '),
        CLEAN.replace("<seg>", "<note>n</note><seg>\n  <!-- c -->"),
        CLEAN.replace("?>", '?><!DOCTYPE tmx SYSTEM "tmx14.dtd">'),
        CLEAN.replace("?>", '?><!DOCTYPE tmx [<!ENTITY n "ñ">]>').replace("año", "a&n;o"),
    ],
    ids=range(13),
)
def test_a_file_saved_another_way_gives_the_same_units(path, text):
    assert read(path, text) == PAIRS


@pytest.mark.parametrize(
    ("langs", "pair"),
    [
        (("en", "es"), ("color", "es")),
        (("en-GB", "es-MX"), ("colour", "mx")),
        (("en-US", "en-GB"), ("color", "colour")),
        (("es-AR", "en"), ("es", "color")),
    ],
)
def test_the_closest_variant_is_chosen(path, langs, pair):
    assert read(
        path, tmx(unit(**{"en-US": "color", "en-GB": "colour", "es-MX": "mx", "es": "es"})), langs
    ) == [pair]


def test_a_missing_pair_lists_the_languages_found(path):
    with pytest.raises(InputError, match="no units in en:de. Languages found: en, es, fr"):
        read(path, CLEAN, ("en", "de"))


def test_a_bare_ampersand_is_located(path):
    with pytest.raises(InputError, match=r"memory.tmx, line 5, column 3\d: .*&amp;"):
        read(path, CLEAN.replace("&amp;", "&"))


def test_a_file_cut_short_is_refused(path):
    with pytest.raises(InputError, match="not valid XML"):
        read(path, CLEAN[:-10])


@pytest.mark.parametrize(
    "doctype",
    [
        '<!DOCTYPE tmx [<!ENTITY e SYSTEM "{}">]>',
        '<!DOCTYPE tmx [<!ENTITY % p SYSTEM "{}"> %p;]>',
        '<!DOCTYPE tmx SYSTEM "{}">',
    ],
)
def test_no_other_file_is_opened(path, tmp_path, doctype):
    os.mkfifo(tmp_path / "secret")  # Opening it would hang.
    with pytest.raises(InputError, match="never read"):
        read(path, tmx(unit(en="&e;", es="b"), doctype=doctype.format(tmp_path / "secret")))


def test_an_entity_bomb_is_refused(path):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(8))
    with pytest.raises(InputError, match="amplification"):
        read(path, tmx(unit(en="&e8;", es="b"), doctype=f'<!DOCTYPE tmx [<!ENTITY e0 "x">{entities}]>'))


def test_reading_keeps_little_of_the_tree(path):
    path.write_text(tmx(*[unit(en="a", es="b")] * 5000))
    assert max(len(each.getparent()) for each in stream(path, ("tmx",), ("tu",))) < 1000


def test_translate_toolkit_reads_the_export(path, caplog):
    assert write_tmx(path, [Entry(*pair) for pair in [*PAIRS, ("bell\a", "x")]], ("en", "es_ES")) == 3
    units = toolkit.tmxfile.parsestring(path.read_bytes()).units
    assert [(each.source, each.target) for each in units] == [PAIRS[0], ("Open it", "Ábrelo"), PAIRS[2]]
    assert [(tag.tag, tag.get("i")) for tag in units[1].xmlelement.iter("bpt", "ept")][:2] in (
        [("bpt", number), ("ept", number)] for number in "123"
    )


PLAIN = st.text(st.sampled_from("añ😀 <>&\"'\r\n\t]|\u2028"), max_size=6)


@given(PLAIN, PLAIN, st.permutations(["<g1>a</g1>", "<x2/>", "<g3><x4/></g3>", "</g9>", "<b>"]))
def test_an_export_reads_back_the_same(path, head, tail, tags):
    pair = (f".{head}<g1>a</g1><x2/><g3><x4/></g3>.", f".{tail.join(tags)}.")
    write_tmx(path, [Entry(*pair)], EN_ES)
    assert list(read_pairs(path, EN_ES)) == [pair]


@given(st.integers(0, len(CLEAN)), st.integers(0, 30), st.binary(max_size=3))
def test_damage_gives_a_refusal_or_pairs_with_text(path, start, length, noise):
    data = CLEAN.encode()
    try:
        pairs = read(path, data[:start] + noise + data[start + length :])
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert all(source and target for source, target in pairs)
