import random
import re
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch

import fairseq_ape
from fairseq_ape.data.prepare import prepare as prepare_data
from fairseq_ape.engines import open_engine
from fairseq_ape.errors import InputError
from fairseq_ape.formats.nbest import read_nbest
from fairseq_ape.formats.output import FILE_LIST
from fairseq_ape.nn.stored import load_checkpoint

PACKAGE = Path(fairseq_ape.__file__).parent


def test_training_stops_resumes_and_generates_under_safe_loading(fairseq, tmp_path):
    stock = "--optimizer", "adam", "--lr-scheduler", "fixed"
    fairseq.train(tmp_path, "edit", *stock, updates=2)
    resumed = fairseq.train(tmp_path, "edit", *stock, updates=4)
    assert "@ 2 updates)" in resumed.stdout + resumed.stderr
    state = torch.load(tmp_path / "checkpoint_last.pt", weights_only=True)
    assert state["optimizer_history"][-1]["num_updates"] == 4
    assert fairseq.run("generate", "--path", tmp_path / "checkpoint_last.pt").stdout.count("\nD-") == 100


def test_fp16_trains_with_fused_adamw(fairseq, tmp_path):
    half = "--fp16", "--fp16-no-flatten-grads"  # fairseq flattens only on a GPU: see `make gpu-check`.
    done = fairseq.train(tmp_path, "edit", *half, "--log-format=json", "--log-interval=5", updates=15)
    first, *_, last = map(float, re.findall(r'"loss": "([^"]+)"', done.stdout + done.stderr))
    assert last < 0.9 * first


def test_prepare_replaces_only_its_own_files(sample, tmp_path):
    out = tmp_path / "data"
    prepare_data(out, {"train": f"{sample}/dev", "more": f"{sample}/test"}, f"{sample}/test")
    (out / FILE_LIST).unlink()  # Folders of the first release have none.
    mine = {"notes.txt", "train.src", "runs/checkpoint.pt"}
    (out / "runs").mkdir()
    for name in mine:
        (out / name).write_text(name)
    prepare_data(out, {"train": f"{sample}/dev"}, f"{sample}/test", overwrite=True)
    assert {(out / name).read_text() for name in mine} == mine
    assert sorted(path.name for path in out.glob("*.src.*")) == [
        f"{split}.src.{kind}" for split in ("train", "valid") for kind in ("bin", "idx")
    ]

    (out / "vocabulary.model").unlink()  # Now it could be fairseq-preprocess's folder.
    with pytest.raises(InputError, match="this command did not make it"):
        prepare_data(out, {"train": f"{sample}/dev"}, f"{sample}/test", overwrite=True)


def test_the_checkpoint_records_the_task_specific_loss(checkpoints):
    assert load_checkpoint(checkpoints["tsl"]).network.settings.criterion == "tsl"
    assert load_checkpoint(checkpoints["src"]).network.settings.criterion == "cross_entropy"


class Planted:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_a_checkpoint_that_names_another_class_is_refused_and_nothing_runs(fairseq, checkpoints, tmp_path):
    load_checkpoint(checkpoints["src"])
    torch.save(torch.load(checkpoints["src"]) | {"extra": Planted(tmp_path / "ran")}, tmp_path / "bad.pt")
    assert (
        "Weights only load failed" in fairseq.run("generate", "--path", tmp_path / "bad.pt", status=1).stderr
    )
    with pytest.raises(InputError, match="Nothing in it was run"):
        load_checkpoint(tmp_path / "bad.pt")
    assert not (tmp_path / "ran").exists()


def test_a_checkpoint_of_a_newer_format_is_refused(checkpoints, tmp_path):
    state = torch.load(checkpoints["src"])
    state["model"]["format"] += 1
    torch.save(state, tmp_path / "new.pt")
    with pytest.raises(InputError, match="format 2: upgrade"):
        load_checkpoint(tmp_path / "new.pt")


@pytest.mark.parametrize(
    ("before", "user_dir"),
    [
        ("", "fairseq_ape"),
        ("", f"{PACKAGE}/"),
        ("import fairseq_ape", "fairseq_ape/plugin/fairseq_ape_user_dir/"),
    ],
)
def test_any_spelling_of_user_dir_registers_the_plugin_once(shell, before, user_dir):
    script = f"""{before}
import argparse, fairseq
for _ in range(2):
    fairseq.utils.import_user_module(argparse.Namespace(user_dir={user_dir!r}))
assert "ape" in fairseq.tasks.TASK_REGISTRY and "tsl" in fairseq.criterions.CRITERION_REGISTRY
import fairseq_ape.plugin
print(sorted(name for name in fairseq.models.ARCH_MODEL_REGISTRY if name.startswith("ape_")))"""
    done = shell(sys.executable, "-c", script, cwd=PACKAGE.parent)
    assert done.stdout.strip().endswith("['ape_edit', 'ape_gru', 'ape_gru_wmt17']")


def test_the_task_its_data_and_the_model_work_in_a_spawned_worker(shell, checkpoints, tmp_path):
    (tmp_path / "spawn.py").write_text("""
import sys, torch
from fairseq import checkpoint_utils
import fairseq_ape.plugin

def work(rank, task, model):
    data = task.dataset("valid")
    batch = data.collater([data[0], data[1]])
    print("logits", list(model(**batch["net_input"])[0].shape[::2]), flush=True)

if __name__ == "__main__":
    [model], _, task = checkpoint_utils.load_model_ensemble_and_task(sys.argv[1:])
    task.load_dataset("valid")
    torch.multiprocessing.spawn(work, (task, model))
""")
    assert "logits [2, 512]" in shell(sys.executable, tmp_path / "spawn.py", checkpoints["tsl"]).stdout


def test_only_two_encoders_learn_a_task_that_needs_both_inputs(prepare, tmp_path):
    draw = random.Random(0)
    for split, count in {"train": 1500, "dev": 20, "test": 100}.items():
        rows = [(draw.choices("abcde", k=2), draw.choices("vwxyz", k=2)) for _ in range(count)]
        for side, lines in {
            "src": [s for s, _ in rows],
            "mt": [m for _, m in rows],
            "pe": [(s[1], m[0]) for s, m in rows],
        }.items():
            (tmp_path / f"{split}.{side}").write_text("".join(f"{' '.join(line)}\n" for line in lines))
    fairseq, wanted = prepare(tmp_path / "data", tmp_path), (tmp_path / "test.pe").read_text().splitlines()

    def accuracy(encoders):
        plain = [f"--{kind}-dropout=0" for kind in ("source", "target", "embedding", "hidden", "context")]
        plain += ["--save-interval=100", "--disable-validation", "--max-tokens=300"]
        fairseq.train(tmp_path / encoders, "src", "--encoders", encoders, *plain, updates=300)
        nbest = tmp_path / encoders / "nbest"
        fairseq.run("generate", "--path", tmp_path / encoders / "checkpoint_last.pt", "--nbest-file", nbest)
        return sum(found[0].text == line for found, line in zip(read_nbest(nbest), wanted, strict=True))

    with ThreadPoolExecutor(2) as pool:
        both, source, mt = pool.map(accuracy, ("src+mt", "src", "mt"))
    assert both >= 95
    assert max(source, mt) <= 40


def test_two_cpu_workers_agree_with_one_at_twice_the_batch(fairseq, tmp_path):
    exact = ["--dropout=0", "--word-dropout=0", "--full-precision", "--optimizer=sgd", "--lr=0.5"]
    exact += ["--disable-validation"]
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{probe.getsockname()[1]}"

    def worker(rank):
        together = ["--distributed-backend=gloo", "--ddp-backend=legacy_ddp", "--distributed-no-spawn"]
        together += ["--distributed-world-size=2", f"--distributed-rank={rank}"]
        together += ["--distributed-init-method", address]
        fairseq.train(tmp_path / "two", "edit", *exact, *together, updates=6, timeout=300)

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(worker, range(2)))
    fairseq.train(tmp_path / "one", "edit", *exact, "--update-freq", 2, updates=6)
    one, two = (load_checkpoint(tmp_path / name / "checkpoint_last.pt").network for name in ("one", "two"))
    assert one.output_bias.abs().max() > 1e-3
    torch.testing.assert_close(one.state_dict(), two.state_dict(), atol=1e-4, rtol=1e-3)


def test_a_mixture_oversamples_real_data_and_a_checkpoint_is_fine_tuned(
    prepare, sample, fairseq, checkpoints, tmp_path
):
    mixed = prepare(tmp_path / "data", sample, "--extra", f"more={sample}/test", "--vocabulary", fairseq.data)
    start = "--finetune-from-model", checkpoints["edit"], "--lr", 1e-6
    mixed.train(
        tmp_path / "tuned",
        "edit",
        "--train-subset",
        "more+valid*3",
        "--batch-size",
        8,
        "--max-epoch",
        1,
        *start,
        updates=999,
    )
    assert (
        torch.load(tmp_path / "tuned" / "checkpoint_last.pt")["optimizer_history"][-1]["num_updates"]
        == 400 / 8
    )
    before, after = (
        load_checkpoint(path).network
        for path in (checkpoints["edit"], tmp_path / "tuned" / "checkpoint_last.pt")
    )
    torch.testing.assert_close(before.state_dict(), after.state_dict(), atol=1e-3, rtol=0)


def test_the_papers_sizes_train_with_the_papers_optimiser(fairseq, tmp_path):
    paper = "--arch ape_gru_wmt17 --optimizer adagrad --lr 0.01 --batch-size 2 --max-update 1 --no-save"
    paper += " --disable-validation"
    done = fairseq.run("train", *paper.split(), "--required-batch-size-multiple", 1, "--save-dir", tmp_path)
    assert "Linear(in_features=4096, out_features=2048" in done.stdout + done.stderr  # The merger.


def test_a_source_only_checkpoint_is_an_engine(checkpoints):
    translations = open_engine(f"fairseq:{checkpoints['src']}").translate(
        ["Open the file.", "Close the page."]
    )
    assert all(" Sie " in text for text in translations)
    with pytest.raises(InputError, match="--encoders src"):
        open_engine(f"fairseq:{checkpoints['edit']}")
