import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import polib
import pytest

from fairseq_ape.cli import main
from fairseq_ape.formats.jobs import read_segments

EXAMPLES = Path(__file__).parents[2] / "examples"
NEAR = "The document is larger than 777 MB."
DOUBTFUL = "You do not have permission to rename this chart."


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch, example_memory):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLES / "jobs", "jobs")
    shutil.copy(example_memory, "m.tm")
    Path("new.en").write_text(f"{NEAR}\n\n{DOUBTFUL}\n")


def run(command):
    return main(["translate", *command.split()])


def files(folder="."):
    found = (path for path in Path(folder).rglob("*") if path.suffix in (".po", ".xlf", ".en", ".tm"))
    return {path.relative_to(folder): path.read_bytes() for path in found}


def test_a_draft_that_fails_a_check_is_no_plain_line_but_is_a_record(capsys):
    assert run("new.en --memory m.tm") == 0
    out, err = capsys.readouterr()
    assert out == "El documento ocupa más de 777 MB.\n\n\n"
    assert "1 left empty for failing a check" in err
    assert run("new.en --memory m.tm --jsonl") == 0
    sure, blank, doubtful = map(json.loads, capsys.readouterr().out.splitlines())
    assert (sure["origin"], sure["warnings"], blank["origin"]) == ("memory", [], "none")
    assert doubtful["text"].startswith("No tiene permiso para")
    assert 0 < doubtful["confidence"] < sure["confidence"]
    assert "rename" in doubtful["warnings"][0]["message"]


def test_the_users_own_mt_is_kept_and_its_doubtful_lines_are_named(capsys):
    Path("a.en").write_text("Drink the milk.\nDo not drink the water.\n")
    Path("a.mt").write_text("Beba la leche.\nBeba el agua.\n")
    assert run("a.en --mt a.mt --memory m.tm") == 0
    out, err = capsys.readouterr()
    assert out == Path("a.mt").read_text()
    assert "a.mt: a check of meaning or syntax fails on line 2" in err


def test_a_folder_is_mirrored_and_a_bad_file_costs_no_other(capsys):
    Path("jobs/bad.xlf").write_text("<xliff><file>")
    Path("jobs/notes.txt").write_text("Not a job")
    assert run("jobs --memory m.tm -o drafts") == 2
    assert "Skipped jobs/bad.xlf" in capsys.readouterr().err
    assert sorted(map(str, Path("drafts").rglob("*.*"))) == ["drafts/app/es.po", "drafts/help/es.xlf"]
    paragraph, _ = read_segments("drafts/help/es.xlf")
    assert paragraph.target.startswith("Elija un proyecto para descargar. Espere 45 segundos")
    repaired, exact, doubtful = polib.pofile("drafts/app/es.po")
    assert (repaired.msgstr, repaired.fuzzy) == ("No se pudo imprimir la plantilla «%s».", True)
    assert "matched source: Could not" in repaired.tcomment and "[-" in repaired.tcomment
    assert exact.tcomment == "fairseq-ape: 100% match"
    assert "fairseq-ape: warning" in doubtful.tcomment


def test_filling_the_drafts_again_changes_nothing():
    assert run("jobs --memory m.tm -o once") == run("once --memory m.tm -o twice") == 0
    assert files("once") == files("twice") != files("jobs")


def test_an_output_folder_inside_the_input_is_not_read_again():
    assert run("jobs --memory m.tm -o jobs/drafts") == run("jobs --memory m.tm -o jobs/drafts") == 0
    assert len(files("jobs")) == 4


def test_a_target_over_its_width_is_warned_of():
    job = Path("jobs/help/es.xlf")
    job.write_text(job.read_text().replace('id="2"', 'id="2" maxwidth="20" size-unit="char"'))
    assert run(f"{job} --memory m.tm -o out.xlf") == 0
    assert "but only 20 fit" in Path("out.xlf").read_text()


def test_a_german_model_is_refused_on_a_spanish_job(stored_model, capsys):
    assert run(f"jobs/app/es.po --model {stored_model} --engine command:cat -o out.po") == 2
    assert "the model corrects German, not Spanish" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("new.en", "nothing to translate with"),
        ("new.en --engine command:cat --mt new.en", "either --engine or --mt"),
        ("jobs --memory m.tm", "Name one with -o"),
        ("jobs --memory m.tm -o jobs", "would overwrite the input"),
        ("jobs/app/es.po --memory m.tm -o jobs/app", "would overwrite the input"),
        ("new.en --memory m.tm -o m.tm", "would overwrite the input"),
        ("jobs/app/es.po --mt new.en", "A job brings its MT"),
        ("missing.po --memory m.tm", "missing.po: No such file"),
        ("jobs --engine command:false -o drafts", "exited with status 1"),
    ],
)
def test_bad_input_is_explained_and_loses_nothing(command, cause, capsys):
    before = files()
    assert run(command) == 2
    assert cause in capsys.readouterr().err
    assert files() == before


def test_sigterm_leaves_no_part_file_and_no_engine():
    Path("engine.sh").write_text("echo $$ > pid.new; mv pid.new pid; exec sleep 600\n")
    command = "translate", "new.en", "--engine", "command:sh engine.sh", "-o", "out/new.es"
    Path("out").mkdir()
    with subprocess.Popen([sys.executable, "-m", "fairseq_ape", *command]) as process:
        while not Path("pid").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.terminate()
    assert (process.returncode, os.listdir("out")) == (128 + signal.SIGTERM, [])  # noqa: PTH208
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)
