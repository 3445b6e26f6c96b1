import json
from pathlib import Path

import polib
import pytest

from fairseq_ape.cli import main
from fairseq_ape.fmr.__main__ import main as fmr
from fairseq_ape.formats.pairs import read_pairs

EXAMPLES = Path(__file__).parents[2] / "examples"
XLIFF = """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file original="a" datatype="plaintext" source-language="en-GB" target-language="es-ES">
<body>{}</body></file></xliff>"""


@pytest.fixture(autouse=True)
def valve(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.en").write_text("Open the valve now , please\nWait 5 seconds.\n")
    Path("a.es").write_text("Abra la válvula ahora , por favor\nEspere 5 segundos.\n")
    Path("new.en").write_text("Open the door now , please\n\nWait 9 seconds.\nthe door\n")
    assert main(["memory", "build", "a.tm", "--langs", "en:es", "--pair", "a.en", "a.es"]) == 0


def test_a_line_comes_out_for_each_line_in(capsys):
    assert main(["repair", "a.tm", "new.en", "--diff"]) == 0
    out, err = capsys.readouterr()
    assert out == "\n\nEspere 9 segundos.\n\n"
    assert "Espere [-5-]{+9+} segundos." in err
    assert "1 left empty for failing a check" in err


def test_jsonl_gives_the_match_the_patches_and_what_is_left():
    assert main(["repair", "a.tm", "new.en", "--jsonl", "-o", "out.jsonl"]) == 0
    door, blank, wait, _ = map(json.loads, Path("out.jsonl").read_text().splitlines())
    assert door["unrepaired"] == [{"old": "valve", "new": "door"}]
    assert blank["match"] is None
    assert wait["match"] == {"source": "Wait 5 seconds.", "target": "Espere 5 segundos.", "score": 75}
    assert wait["patches"] == [{"start": 7, "end": 8, "old": "5", "new": "9", "origin": "carried"}]


def test_a_memory_goes_out_as_tmx_and_comes_back_the_same():
    assert main(["memory", "export", "a.tm", "-o", "a.tmx"]) == 0
    assert main(["memory", "build", "b.tm", "--langs", "es:en", "a.tmx"]) == 0
    assert main(["memory", "export", "b.tm", "-o", "b.tmx"]) == 0
    assert list(read_pairs("b.tmx", ("en", "es")))[1] == ("Wait 5 seconds.", "Espere 5 segundos.")


def test_a_po_job_gets_fuzzy_targets(learned_path):
    assert main(["repair", str(learned_path), str(EXAMPLES / "job.po"), "-o", "out.po"]) == 0
    entries = polib.pofile("out.po")
    assert (entries[0].msgstr, entries[0].fuzzy) == ("No se pudo imprimir la plantilla «%s».\n", True)
    assert (entries[-1].msgstr, entries[-1].fuzzy, entries[-2].msgstr) == ("Salir", False, "")


def test_an_xliff_job_keeps_its_tags_and_its_locked_units():
    unit = '<trans-unit id="{}"{}><source>{}</source>{}</trans-unit>'.format
    done = unit(
        1,
        "",
        'Shot by <x id="P"/> in <g id="1">2019</g>',
        '<target>Foto de <x id="P"/> en <g id="1">2019</g></target>',
    )
    Path("done.xlf").write_text(XLIFF.format(done))
    untouched = [
        unit(2, ' translate="no"', "Wait 6 seconds.", ""),
        unit(3, "", "Wait 7 seconds.", "<target>Aguarde.</target>"),
    ]
    Path("job.xlf").write_text(
        XLIFF.format(unit(1, "", 'Shot by <x id="Q"/> in <g id="7">2024</g>', "") + "".join(untouched))
    )
    assert main(["memory", "build", "a.tm", "done.xlf"]) == 0
    assert main(["repair", "a.tm", "job.xlf", "-o", "out.xlf"]) == 0
    out = Path("out.xlf").read_text()
    assert 'Foto de <x id="Q"/> en <g id="7">2024</g></target>' in out
    assert "85" in out
    assert all(text in out for text in untouched)


def test_every_hypothesis_of_an_nbest_list_is_used(capsys):
    assert fmr(["segments", "a.tm", "new.en", "--method=paper", "-o", "segments.en"]) == 0
    lines = Path("segments.en").read_text().splitlines()
    second_best = {"the valve": "la válvula", "the door": "la puerta"}
    rows = [
        f"{n} ||| {text} ||| model0= -1 ||| {score}"
        for n, line in enumerate(lines)
        for text, score in (("nada", -1), (second_best.get(line, "no"), -2))
    ]
    Path("list").write_text("\n".join(rows))
    assert fmr(["repair", "a.tm", "new.en", "--engine", "nbest:list", "--method", "paper", "--jsonl"]) == 0
    assert (
        "Abra la puerta ahora , por favor"
        in json.loads(capsys.readouterr().out.splitlines()[0])["candidates"]
    )
    Path("other.en").write_text("Something else altogether\n")
    assert fmr(["repair", "a.tm", "other.en", "--engine", "nbest:list"]) == 2
    assert f"holds {len(lines)} segments, but 1 are needed" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("repair a.tm new.en -o new.en", "would overwrite the input"),
        ("repair a.tm new.en -o a.tm", "would overwrite the input"),
        ("memory export a.tm -o a.tm", "would overwrite the input"),
        ("repair missing.tm new.en", "no such memory"),
        ("repair new.en a.tm", "not a memory"),
        ("repair a.tm new.en --engine command:false -o out", "engine command:false: exited with status 1"),
        ("memory build a.tm --pair a.en new.en", "has 2 lines but new.en has 4"),
        ("memory build b.tm --pair a.en a.es", "needs its languages"),
        (f"memory build b.tm --langs en:fr {EXAMPLES}/memory.tmx", "Languages found: en, es"),
        (f"repair a.tm {EXAMPLES}/job.xlf", "the job is en:de, not en:es"),
    ],
)
def test_bad_input_is_explained_and_loses_nothing(command, cause, capsys):
    def files():
        return {path: path.read_bytes() for path in Path().glob("[!.]*")}

    before = files()
    assert main(command.split()) == 2
    assert cause in capsys.readouterr().err
    assert files() == before


def test_evaluate_gives_the_figures_counted_by_hand(capsys, word_for_word):
    Path("t.en").write_text("Close the door now , please\nWait 5 seconds.\n")
    Path("t.es").write_text("Cierre la válvula ahora , por favor\nWait 5 segundos.\n")
    engines = ["--engine", word_for_word, "--engine", "command:cat"]
    arguments = ["evaluate", "--memory", "a.en", "a.es", "--test", "t.en", "t.es", *engines]
    assert fmr([*arguments, "--json"]) == 0
    results = json.loads(capsys.readouterr().out)
    rows = {row["choice"]: row for row in results["rows"] if row["engine"] != "command:cat"}
    assert results["matches"] == [1, 0, 0]  # The identical entry does not count.
    edits = {choice: round(row["match"][0] * 7 / 100) for choice, row in rows.items()}
    assert edits == {
        "unrepaired": 1,
        "paper, oracle": 0,
        "paper, pessimistic": 2,
        "paper, selected": 1,
        "learned": 1,
    }
    assert rows["paper, oracle"]["full"][0] == pytest.approx(100 / 11)
    assert [engine["max_candidates"] for engine in results["engines"]] == [3, 0]
    assert results["duels"][0]["only"] == [1, 0]
    assert fmr(arguments) == 0
    assert "|  | unrepaired | 14.3 / 0.0 / 0.0 |" in capsys.readouterr().out


@pytest.mark.needs("apertium")
def test_the_papers_figures_are_reproduced(real_data, capsys):
    memory, test = (
        [str(real_data / f"tm/dgt-en-es/{name}.{lang}") for lang in ("en", "es")]
        for name in ("memory", "test")
    )
    options = ["--tokenized", "--max-words", "100", "--engine", "apertium:eng-spa", "--paper-only", "--json"]
    assert fmr(["evaluate", "--memory", *memory, "--test", *test, *options]) == 0
    results = json.loads(capsys.readouterr().out)
    unrepaired, oracle = (row["match"] for row in results["rows"][:2])
    assert (results["segments"], results["matches"]) == (1993, [1184, 828, 660])
    assert [round(wer, 1) for wer in unrepaired] == [20.8, 16.7, 13.4]
    assert all(ours <= theirs for ours, theirs in zip(oracle, (18.5, 15.0, 12.2), strict=True))
