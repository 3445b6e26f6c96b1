import json
import random
import subprocess
import time

import pytest

from fairseq_ape import InputError, PostEditor
from fairseq_ape.cli import main
from fairseq_ape.editor.training.split import digest, divide
from fairseq_ape.formats.triplets import SIDES, Triplet, read_triplets


def write(prefix, triplets):
    for side in SIDES:
        lines = "".join(f"{getattr(triplet, side)}\n" for triplet in triplets)
        prefix.with_suffix(f".{side}").write_text(lines, encoding="utf-8")
    return prefix


@pytest.fixture(scope="module")
def triplets(sample):
    return list(read_triplets(sample / "train"))


def train_and_expect_no_edits(shell, data, triplets, model):
    done = shell("fairseq-ape", "train", "--train", data, "--out", model, "--minutes", 0.25)
    assert "changes nothing" in done.stderr and not done.stdout
    editor = PostEditor(model)
    assert not any(edit.changed for edit in editor.edit_all((each.src, each.mt) for each in triplets))
    return done.stderr, editor.model


def test_unrelated_post_edits_give_a_model_that_changes_nothing_and_says_so(shell, triplets, tmp_path):
    draw = random.Random(0)
    unrelated = [
        Triplet(each.src, each.mt, " ".join("".join(draw.choices("abcdefgh", k=4)) for _ in range(9)))
        for each in triplets[:300]
    ]
    train_and_expect_no_edits(shell, write(tmp_path / "data", unrelated), triplets, tmp_path / "model")


def test_50_triplets_without_an_edit_train_and_are_remembered(shell, triplets, tmp_path):
    equal = [Triplet(each.src, each.mt, each.mt) for each in triplets[:50]]
    data = write(tmp_path / "data", equal)
    messages, model = train_and_expect_no_edits(shell, data, triplets, tmp_path / "my model's")
    assert "Set 10 triplets aside" in messages and model.validation["segments"] == 10
    assert set(model.learnt.tolist()) == set(map(digest, divide(equal, None)[0]))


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
