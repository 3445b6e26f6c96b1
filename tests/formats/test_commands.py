"""Jobs and tables through the real commands."""

import csv
import re
import subprocess
from pathlib import Path

import pytest
from translate.storage import pypo, xliff

from fairseq_ape import TranslationMemory
from fairseq_ape.cli import main
from fairseq_ape.formats.jobs import open_job, read_segments
from fairseq_ape.formats.pairs import read_pairs
from fairseq_ape.formats.triplets import read_triplets

ROOT = Path(__file__).parents[2]
EXAMPLES, MODEL = ROOT / "examples", ROOT / "tests/fixtures/model-1"


def run(*arguments):
    return main([str(argument) for argument in arguments])


@pytest.fixture(scope="module")
def memory(tmp_path_factory):
    path = tmp_path_factory.mktemp("commands") / "memory"
    assert run("memory", "build", path, "--langs", "en:es", EXAMPLES / "memory.tmx") == 0
    return path


def xliff_job(path, rows, target_language="de"):
    store = xliff.xlifffile(sourcelanguage="en", targetlanguage=target_language)
    for number, (source, target) in enumerate(rows):
        unit = store.addsourceunit(source)
        unit.setid(str(number))
        unit.xmlelement.append(unit.createlanguageNode(target_language, target, "target"))
    path.write_bytes(bytes(store))
    return path


def test_edit_corrects_a_jobs_mt_and_nothing_else(tmp_path):
    assert run("edit", MODEL, EXAMPLES / "job.xlf", "-o", tmp_path / "out.xlf") == 0
    before, after = (path.read_text("utf-8") for path in (EXAMPLES / "job.xlf", tmp_path / "out.xlf"))
    changed = [new for old, new in zip(before.split("\n"), after.split("\n"), strict=True) if old != new]
    assert changed and all('state-qualifier="mt-suggestion"' in line for line in changed)
    assert after.count('<g id="1" ctype="bold">Draft</g>') == 2
    units = xliff.xlifffile.parsestring(after.encode()).units
    assert units[0].target == "Klicken Sie auf Info, um die Vorlage zu speichern."
    assert units[5].target == "Editieren Sie den Kommentar."


@pytest.mark.needs("apertium", "msgfmt")
def test_repair_fills_a_po_file(memory, tmp_path):
    output = tmp_path / "out.po"
    assert run("repair", memory, EXAMPLES / "job.po", "-o", output, "--engine", "apertium:eng-spa") == 0
    subprocess.run(["msgfmt", "-c", "--use-fuzzy", "-o", "-", output], check=True, capture_output=True)
    _, *filled, by_engine, human = pypo.pofile.parsestring(output.read_bytes()).units
    assert all(unit.isfuzzy() and unit.target for unit in (*filled, by_engine))
    assert all("% match" in unit.getnotes("translator") for unit in filled[:4])
    assert filled[0].target == "No se pudo imprimir la plantilla «%s».\n"
    assert (by_engine.getnotes(), human.target, human.isfuzzy()) == ("", "Salir", False)


def test_edit_after_repair_touches_only_what_the_engine_wrote(tmp_path, capsys):
    # The memory, the engine and the translator all have a wording that the model would change.
    source, wording = "Click Info to save the template.", "Klicken Sie Info, um die Vorlage zu retten."
    (tmp_path / "mt").write_text(f"{wording}\n", "utf-8")
    header = 'msgid ""\nmsgstr "Language: de\\n"\n'
    (tmp_path / "old.po").write_text(f'{header}msgid "Save it"\nmsgstr "{wording}"\n', "utf-8")
    entries = [("Save it", ""), (source, ""), (f"{source} ", wording)]
    (tmp_path / "new.po").write_text(
        header + "".join(f'msgid "{a}"\nmsgstr "{b}"\n' for a, b in entries), "utf-8"
    )
    assert run("memory", "build", tmp_path / "memory", "--langs", "en:de", tmp_path / "old.po") == 0
    engine = f"command:cat {tmp_path / 'mt'}"
    assert (
        run("repair", tmp_path / "memory", tmp_path / "new.po", "-o", tmp_path / "1.po", "--engine", engine)
        == 0
    )
    assert run("edit", MODEL, tmp_path / "1.po", "-o", tmp_path / "2.po") == 0
    assert [each.target == wording for each in read_segments(tmp_path / "2.po")] == [True, False, True]
    assert "--all-targets" in capsys.readouterr().err
    assert run("edit", MODEL, tmp_path / "1.po", "-o", tmp_path / "3.po", "--all-targets") == 0
    assert list(read_segments(tmp_path / "3.po"))[2].target != wording


def test_a_tagged_memory_gives_each_segment_its_own_tags(tmp_path):
    (tmp_path / "m.tmx").write_text(
        '<tmx><body><tu><tuv lang="en"><seg>Shot by <ph x="4">{0}</ph></seg></tuv>'
        '<tuv lang="es"><seg>Foto de <ph x="4">{0}</ph></seg></tuv></tu></body></tmx>'
    )
    sources = ['Shot by <x id="P"/>', 'Shot by <x id="Q"/>', 'Shot by <g id="1">me</g>']
    units = "".join(
        f'<trans-unit id="{n}"><source>{text}</source></trans-unit>' for n, text in enumerate(sources)
    )
    (tmp_path / "in.xlf").write_text(f"<xliff><file><body>{units}</body></file></xliff>")
    assert run("memory", "build", tmp_path / "memory", "--langs", "en:es", tmp_path / "m.tmx") == 0
    assert (
        run("repair", tmp_path / "memory", tmp_path / "in.xlf", "-o", tmp_path / "out.xlf", "--threshold", 30)
        == 0
    )
    text = (tmp_path / "out.xlf").read_text()
    assert all(f'"exact-match">Foto de <x id="{name}"/></target>' in text for name in "PQ")
    last = list(read_segments(tmp_path / "out.xlf"))[2].target
    assert re.findall("<.*?>", last) in ([], ["<g1>", "</g1>"]) and bool(last) == ("<g1>" in last)


def test_the_engine_steps_in_where_a_match_cannot_take_the_placeholders(tmp_path):
    TranslationMemory.build(
        tmp_path / "memory", [("Open the file %s now", "Abra ahora %d archivos")], ("en", "es")
    )
    job = xliff_job(tmp_path / "job.xlf", [("Open the file %s now", "")], "es")
    for options, target in (
        ((), "Abra ahora %d archivos"),
        (("--engine", "command:sed s/Open/Abra/"), "Abra the file %s now"),
    ):
        assert run("repair", tmp_path / "memory", job, "-o", tmp_path / "out.xlf", *options) == 0
        assert [segment.target for segment in read_segments(tmp_path / "out.xlf")] == [target]
        assert ("warning" in (tmp_path / "out.xlf").read_text()) == (not options)


def test_a_job_in_another_language_or_its_own_output_is_refused(memory, tmp_path, capsys):
    job = xliff_job(tmp_path / "job.xlf", [("Quit", "")], "fr")
    original = job.read_bytes()
    assert run("repair", memory, job, "-o", tmp_path / "out.xlf") == 2
    assert "the job is en:fr, not en:es" in capsys.readouterr().err
    assert run("edit", MODEL, job, "-o", job) == 2
    assert job.read_bytes() == original and not (tmp_path / "out.xlf").exists()


def test_an_export_holds_what_was_imported_and_a_bad_file_changes_nothing(memory, tmp_path, capsys):
    original = (EXAMPLES / "memory.tmx").read_text("utf-8")
    (tmp_path / "bad.tmx").write_text(original.replace("</body>", "<tu>R & D</tu></body>"), "utf-8")
    stored = memory.read_bytes()
    assert run("memory", "build", memory, tmp_path / "bad.tmx") == 2
    assert "bad.tmx, line" in capsys.readouterr().err and memory.read_bytes() == stored
    assert run("memory", "export", memory, "-o", tmp_path / "out.tmx") == 0
    exported, imported = (
        set(read_pairs(p, ("en", "es"))) for p in (tmp_path / "out.tmx", EXAMPLES / "memory.tmx")
    )
    assert exported == imported


def test_train_takes_a_table_and_two_jobs(tmp_path, capsys):
    triplets = list(read_triplets(EXAMPLES / "sample/train"))[:300]
    with (tmp_path / "t.csv").open("w", encoding="utf-8-sig", newline="") as table:
        csv.writer(table, delimiter=";").writerows(
            [("Source", "MT", "Post-edit"), *((each.src, each.mt, each.pe) for each in triplets[:150])]
        )
    before = xliff_job(tmp_path / "1.xlf", [(each.src, each.mt) for each in triplets[150:]])
    after = xliff_job(tmp_path / "2.xlf", [(each.src, each.pe) for each in triplets[150:]])
    data = "--train", tmp_path / "t.csv", "--train", before, after
    assert run("train", *data, "--out", tmp_path / "model", "--minutes", 0.1) == 0
    counts = re.search(r"(\d+) triplets, and (\d+) for validation", capsys.readouterr().err)
    assert int(counts[1]) + int(counts[2]) == 300
    assert run("edit", tmp_path / "model", before, "-o", tmp_path / "out.xlf") == 0
    assert len(open_job(tmp_path / "out.xlf").segments) == 150
