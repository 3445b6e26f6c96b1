import json
import random
import subprocess
import time

import pytest

from fairseq_ape import InputError, PostEditor
from fairseq_ape.cli import main
from fairseq_ape.editor.examples import divide
from fairseq_ape.formats.triplets import SIDES, Triplet, read_triplets


def write(prefix, triplets):
    for side in SIDES:
        lines = "".join(f"{getattr(triplet, side)}\n" for triplet in triplets)
        prefix.with_suffix(f".{side}").write_text(lines, encoding="utf-8")
    return prefix


@pytest.fixture(scope="module")
def triplets(sample):
    return list(read_triplets(sample / "train"))


@pytest.mark.parametrize("kind", ["equal", "unrelated"])
def test_data_with_nothing_to_learn_gives_a_model_that_changes_nothing_and_says_so(
    shell, triplets, tmp_path, kind
):
    draw = random.Random(0)

    def post_edit(triplet):
        return (
            triplet.mt
            if kind == "equal"
            else " ".join("".join(draw.choices("abcdefgh", k=4)) for _ in range(9))
        )

    data = write(tmp_path / "data", [Triplet(each.src, each.mt, post_edit(each)) for each in triplets[:300]])
    done = shell("fairseq-ape", "train", "--train", data, "--out", tmp_path / "model", "--minutes", 0.3)
    assert "changes nothing" in done.stderr
    assert not done.stdout
    assert not any(
        edit.changed
        for edit in PostEditor(tmp_path / "model").edit_all((each.src, each.mt) for each in triplets)
    )


def test_50_triplets_train(shell, triplets, tmp_path):
    data = write(tmp_path / "data", triplets[:50])
    done = shell("fairseq-ape", "train", "--train", data, "--out", tmp_path / "my model's", "--minutes", 0.25)
    assert "Set 10 triplets aside" in done.stderr
    assert PostEditor(tmp_path / "my model's").model.validation["segments"] == 10


def test_too_few_triplets_are_told_how_many_it_takes(triplets):
    with pytest.raises(InputError, match="at least 40 different triplets, and there are 20"):
        divide(triplets[:20] * 5, None)


@pytest.mark.parametrize("valid", [None, slice(0, 30), slice(0, 200)])
def test_no_validation_segment_is_trained_on(triplets, valid):
    train, held = divide(triplets[:200] * 2, valid and triplets[valid])
    assert len(train) > 300 and len(held) >= 25
    assert not set(train) & set(held)


def test_a_killed_run_resumes_and_runs_until_it_stops_improving(
    shell, sample, triplets, stored_model, tmp_path
):
    draw = random.Random(0)  # Post-edits that disagree, so that the validation loss soon has nothing to gain.
    noisy = [
        Triplet(each.src, each.mt, draw.choice((each.pe, each.pe, each.pe, each.mt)))
        for each in triplets[:150]
    ]
    command = ["fairseq-ape", "train", "--train", write(tmp_path / "data", noisy), "--valid", sample / "dev"]
    command += [
        "--start",
        stored_model,
        "--artificial",
        sample / "test",
        "--oversample",
        "2",
        "--out",
        tmp_path / "model",
    ]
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
def test_a_folder_of_the_users_is_never_replaced(sample, tmp_path, capsys, command):
    (tmp_path / "notes.txt").write_text("mine")
    data = "--train", f"{sample}/train", "--valid", f"{sample}/dev"
    assert main([command, *data, "--out", str(tmp_path), "--overwrite"]) == 2
    assert "did not make it" in capsys.readouterr().err
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_a_finished_model_is_not_replaced_unasked(sample, stored_model, capsys):
    assert main(["train", "--train", f"{sample}/train", "--out", str(stored_model)]) == 2
    assert "--overwrite" in capsys.readouterr().err
