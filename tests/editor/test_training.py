import json
import math
import random
import shutil
import signal
import stat
import subprocess
import time
from pathlib import Path

import pytest

from fairseq_ape import InputError, PostEditor, Translator
from fairseq_ape.cli import main
from fairseq_ape.editor.training.fairseq_arguments import Plan
from fairseq_ape.editor.training.split import digest, divide
from fairseq_ape.formats.triplets import SIDES, Triplet


def files_of(folder):
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_run_that_shows_no_gain_leaves_the_working_model(
    shell, triplets, write_prefix, stored_model, tmp_path
):
    draw = random.Random(0)
    unrelated = [
        Triplet(each.src, each.mt, " ".join("".join(draw.choices("abcdefgh", k=4)) for _ in range(9)))
        for each in triplets[:300]
    ]
    data = write_prefix(tmp_path / "data", unrelated)
    model = shutil.copytree(stored_model, tmp_path / "model")
    done = shell("fairseq-ape", "train", "--train", data, "--out", model, "--minutes", 0.25, "--overwrite")
    assert f"no sure gain, so the working model in {model} stays" in done.stderr
    assert files_of(model) == files_of(stored_model)


def test_50_triplets_without_an_edit_beside_a_bad_file_give_a_model_that_changes_nothing(
    shell, triplets, write_prefix, tmp_path
):
    equal = [Triplet(each.src, each.mt, each.mt) for each in triplets[:50]]
    write_prefix(tmp_path / "data", equal)
    (tmp_path / "prices.csv").write_text("item,price\n")
    out = tmp_path / "my model's"
    options = "--out", out, "--minutes", 0.25, "--langs", "en-GB:de"
    done = shell("fairseq-ape", "train", "--train", tmp_path, *options, status=2)
    assert "prices.csv: no header row" in done.stderr and "1 of 2 files were skipped" in done.stderr
    assert "Set 10 triplets aside" in done.stderr and "changes nothing" in done.stderr and not done.stdout

    editor = PostEditor(out)
    assert not any(edit.changed for edit in editor.edit_all((each.src, each.mt) for each in triplets))
    assert editor.langs == ("en-GB", "de") and editor.model.validation["segments"] == 10
    assert set(editor.model.learnt.tolist()) == set(map(digest, divide(equal, None)[0]))


def trainers_of(pid):
    numbers = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    children = (Path("/proc", number) for number in numbers)
    return [child for child in children if "fairseq_ape.plugin" in (child / "cmdline").read_text()]


def test_training_from_a_memory_survives_sigterm_and_keeps_the_users_files(
    shell, sample, triplets, stored_model, tmp_path
):
    memory = tmp_path / "memory.tm"
    assert main(["memory", "build", str(memory), "--langs", "en-US:de-DE"]) == 0
    translator = Translator(memory)
    for each in triplets[:200]:
        translator.confirm(each.src, each.pe, each.mt)
    translator.confirm("Translated by hand.", "Von Hand übersetzt.")
    model = shutil.copytree(stored_model, tmp_path / "model")
    model.chmod(0o700)
    (model / "notes.txt").write_text("before")
    before = files_of(model)
    command = ["fairseq-ape", "train", "--memory", memory, "--valid", sample / "dev", "--start", model]
    command += ["--out", model, "--overwrite", "--minutes", "0.3"]

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("Training") for line in process.stderr)
        while len(trainers := trainers_of(process.pid)) < 2:
            time.sleep(0.05)
        process.terminate()
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 128 + signal.SIGTERM
    assert not any(trainer.exists() for trainer in trainers)
    assert files_of(model) == before and not list(tmp_path.rglob("*.part"))

    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("Resuming") for line in process.stderr)
        (model / "late.txt").write_text("during")
        assert f"Wrote {model}" in process.stderr.read()
    assert process.returncode == 0 and stat.S_IMODE(model.stat().st_mode) == 0o700
    assert [(model / name).read_text() for name in ("notes.txt", "late.txt")] == ["before", "during"]
    trained = PostEditor(model).model
    assert trained.langs == ("en-US", "de-DE")
    assert set(trained.learnt.tolist()) == set(map(digest, triplets[:200]))


def test_paragraphs_are_learnt_as_sentences(triplets):
    paragraphs = [
        Triplet(*(" ".join(getattr(each, side) for each in triplets[at : at + 4]) for side in SIDES))
        for at in range(0, 200, 4)
    ]
    train, held = divide(paragraphs, None)
    assert len({*train, *held} & set(triplets)) > 150


def test_too_few_triplets_are_told_how_many_it_takes(triplets):
    with pytest.raises(InputError, match="at least 40 different triplets, and there are 20"):
        divide(triplets[:20] * 5, None)


@pytest.mark.parametrize("valid", [None, slice(0, 30), slice(0, 200)])
def test_no_validation_segment_is_trained_on(triplets, valid):
    train, held = divide(triplets[:200] * 2, valid and triplets[valid])
    assert len(train) > 300 and len(held) >= 25
    assert not set(train) & set(held)


@pytest.mark.parametrize("valid", [None, slice(0, 30), slice(280, 330)])
def test_no_validation_segment_is_known_to_the_model_to_start_from(triplets, valid):
    learnt = set(map(digest, triplets[:300]))
    train, held = divide(triplets[:400], valid and triplets[valid], learnt)
    assert len(held) >= 20 and learnt.isdisjoint(map(digest, held))
    assert not learnt.issuperset(map(digest, train))
    with pytest.raises(InputError, match="has not learnt, and there are 0"):
        divide(triplets[:300], None, learnt)


def test_a_killed_run_resumes_and_runs_until_it_stops_improving(
    shell, sample, triplets, write_prefix, stored_model, tmp_path
):
    draw = random.Random(0)  # Post-edits that disagree, so that the validation loss soon has nothing to gain.
    noisy = [
        Triplet(each.src, each.mt, draw.choice((each.pe, each.pe, each.pe, each.mt)))
        for each in triplets[:150]
    ]
    command = ["fairseq-ape", "train", "--train", write_prefix(tmp_path / "data", noisy)]
    command += ["--valid", sample / "dev", "--artificial", sample / "test", "--oversample", "2"]
    command += ["--start", stored_model, "--out", tmp_path / "model"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while len(list(tmp_path.glob(".model.training/*/*/checkpoint_last.pt"))) < 2:
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    assert not (tmp_path / "model").exists()
    done = shell(*command)
    assert "Resuming" in done.stderr and "until it stops improving" in done.stderr
    figures = json.loads((tmp_path / "model" / "model.json").read_text())["validation"]
    assert figures["ter"] < figures["mt_ter"] / 2
    assert not (tmp_path / ".model.training").exists()


@pytest.mark.parametrize("command", ["train", "prepare"])
@pytest.mark.parametrize("name", ["notes.txt", "model.json"])
def test_a_folder_of_the_users_is_never_replaced(sample, tmp_path, capsys, command, name):
    (tmp_path / name).write_text('{"format": "layers-model"}')
    data = "--train", f"{sample}/train", "--valid", f"{sample}/dev"
    assert main([command, *data, "--out", str(tmp_path), "--overwrite"]) == 2
    assert "did not make it" in capsys.readouterr().err
    assert (tmp_path / name).read_text() == '{"format": "layers-model"}'


def test_a_finished_model_is_not_replaced_unasked(sample, stored_model, capsys):
    assert main(["train", "--train", f"{sample}/train", "--out", str(stored_model)]) == 2
    assert "--overwrite" in capsys.readouterr().err


def test_a_read_only_model_is_refused_before_any_work(sample, stored_model, tmp_path, capsys):
    model = shutil.copytree(stored_model, tmp_path / "model")
    (model / "model.json").chmod(0o444)
    assert main(["train", "--train", f"{sample}/train", "--out", str(model), "--overwrite"]) == 2
    assert "model.json is read-only" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("seconds", "updates", "wanted"),
    [(60, 100, 40), (600, 100, 180), (math.inf, 100, 180), (math.inf, 2000, 2), (60, 0, None)],
)
def test_the_time_left_follows_the_nearer_limit(seconds, updates, wanted):
    plan = Plan("trainer", [], updates=1000, seconds=seconds)
    assert plan.seconds_left({"num_updates": updates, "wall": 20}) == wanted
