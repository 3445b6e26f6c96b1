"""Train and decode on the GPU, compare with the CPU and print the speeds: `make gpu-check`.

It needs only the sample in examples/ and no network. The status is 1 if any check fails.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import torch
import transformers
from torch import Tensor
from torch.nn import functional

from benchmarks.measure import best_time
from fairseq_ape.data.prepare import prepare
from fairseq_ape.formats.lines import read_lines
from fairseq_ape.formats.nbest import read_nbest
from fairseq_ape.nn.edit import EditNetwork
from fairseq_ape.nn.network import Network
from fairseq_ape.nn.precision import mixed_precision
from fairseq_ape.nn.stored import load_checkpoint
from fairseq_ape.nn.vocabulary import PAD
from fairseq_ape.plugin.dataset import TripletDataset
from fairseq_ape.search.beam import BeamSearch
from fairseq_ape.search.ensemble import Ensemble

ROOT = Path(__file__).resolve().parents[1]
SAMPLE = ROOT / "examples/sample"
PLUGIN = ["--user-dir", ROOT / "fairseq_ape/plugin/fairseq_ape_user_dir", "--task=ape", "--num-workers=0"]
SCHEDULE = "--optimizer fused_adamw --lr 3e-3 --clip-norm 1 --lr-scheduler timed --warmup-updates 10"
EDIT = "--arch ape_edit --criterion ape_edit --vary-errors 0.6"
TSL = "--arch ape_gru --criterion tsl"
NETWORKS = {
    "ape_edit": EDIT,
    "SRC_PE": "--arch ape_gru --encoders src",
    "MT_PE": "--arch ape_gru --encoders mt",
    "MT+SRC_PE": "--arch ape_gru",
    "MT+SRC_PE_TSL": TSL,
    "ape_gru_wmt17": "--arch ape_gru_wmt17 --lr 5e-4",
    "ape_edit,fp16": f"{EDIT} --fp16",
    "MT+SRC_PE_TSL,fp16": f"{TSL} --fp16",
}
TIMED = ("ape_edit", "MT+SRC_PE", "ape_gru_wmt17")
MIN_SAME_SHARE = 0.95  # Of outputs. Rounding may decide between two that are almost equally likely.
MAX_SCORE_GAP = 0.02  # In log-probability a token. float16 has three digits.
MAX_GRADIENT_ERROR = 1e-3
MAX_LOSS_SHARE = 0.8  # Of the first loss, at the end of training.


class CheckFailed(Exception):
    pass


def require(holds: bool, finding: str) -> str:
    if not holds:
        raise CheckFailed(finding)
    return finding


def run(module: str, *arguments: object, device: str) -> str:
    """The output of a Python module that runs on one thread, and sees a GPU only if that is its device."""
    environment = os.environ | {"OMP_NUM_THREADS": "1"}
    if device == "cpu":
        environment["CUDA_VISIBLE_DEVICES"] = ""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    done = subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    require(done.returncode == 0, f"{module} failed on {device}:\n{done.stdout[-2000:]}")
    return done.stdout


def compare_texts(texts: Sequence[str], cpu_texts: Sequence[str]) -> str:
    same = sum(text == cpu_text for text, cpu_text in zip(texts, cpu_texts, strict=True))
    return require(same >= MIN_SAME_SHARE * len(texts), f"{same} of {len(texts)} outputs as on the CPU")


def load_network(work: Path, name: str, device: str) -> Network:
    return load_checkpoint(work / name / "checkpoint_last.pt").network.to(device)


def load_batch(work: Path, split: str, count: int) -> dict:
    data = TripletDataset.load(work / "data", split)
    return data.collater([data[at] for at in range(count)])


def backward(network: Network, batch: dict, device: str, mixed: bool = False) -> Tensor:
    """The gradient of a batch's loss, as one vector."""
    joined = batch["net_input"]["src_tokens"].to(device)
    target = batch["target"].to(device)
    with mixed_precision(next(network.parameters()), mixed):
        if isinstance(network, EditNetwork):
            loss = sum(network(joined, target))
        else:
            logits = network(joined, batch["net_input"]["prev_output_tokens"].to(device))
            loss = functional.cross_entropy(logits.flatten(0, 1), target.flatten(), ignore_index=PAD)
    gradients = torch.autograd.grad(loss, list(network.parameters()))
    return torch.cat([gradient.flatten() for gradient in gradients])


def check_training(work: Path, name: str, device: str, updates: int) -> str:
    options = f"{SCHEDULE} {NETWORKS[name]} --max-tokens 1500 --max-update {updates} --log-format json"
    options += " --log-interval 5 --no-epoch-checkpoints --no-save-optimizer-state --save-interval 1000"
    options += " --validate-interval 1000 --distributed-world-size 1"
    log = run(
        "fairseq_cli.train",
        work / "data",
        *PLUGIN,
        *options.split(),
        "--save-dir",
        work / name,
        device=device,
    )
    first, *_, last = (float(json.loads(line)["loss"]) for line in re.findall(r"train_inner \| (.*)", log))
    return require(last < MAX_LOSS_SHARE * first, f"loss from {first:.1f} to {last:.1f}")


def check_gradient(work: Path, name: str, device: str) -> str:
    batch = load_batch(work, "valid", 8)
    found, expected = (
        backward(load_network(work, name, each), batch, each).cpu() for each in (device, "cpu")
    )
    error = float((found - expected).norm() / expected.norm())
    return require(error < MAX_GRADIENT_ERROR, f"gradient off by {error:.0e}")


def check_decoding(work: Path, name: str, device: str) -> str:
    def decode(device: str, *options: str) -> list:
        nbest = work / name / f"{device}.nbest"
        files = "--path", work / name / "checkpoint_last.pt", "--nbest-file", nbest
        search = "--gen-subset=valid", "--beam=3", "--batch-size=100"
        run("fairseq_cli.generate", work / "data", *PLUGIN, *files, *search, *options, device=device)
        return [hypotheses[0] for hypotheses in read_nbest(nbest)]

    found = decode(device, "--full-precision", *(["--fp16"] if "--fp16" in NETWORKS[name] else []))
    expected = decode("cpu", "--full-precision")
    agreement = compare_texts([each.text for each in found], [each.text for each in expected])
    pairs = zip(found, expected, strict=True)
    gap = max(abs(ours.total - theirs.total) for ours, theirs in pairs if ours.text == theirs.text)
    return require(gap < MAX_SCORE_GAP, f"{agreement}, scores off by {gap:.0e}")


def check_network(work: Path, name: str, device: str, updates: int) -> Iterator[str]:
    yield check_training(work, name, device, updates)
    yield check_gradient(work, name, device)
    yield check_decoding(work, name, device)


def check_editor(work: Path, device: str, *options: object) -> Iterator[str]:
    """Run `fairseq-ape train` on the device, and then `edit` on it and on the CPU."""
    work.mkdir()
    data = "--train", SAMPLE / "train", "--valid", SAMPLE / "dev"
    run("fairseq_ape", "train", *data, "--out", work / "model", *options, device=device)
    scores = json.loads((work / "model/model.json").read_bytes())["validation"]
    yield require(scores["ter"] < scores["mt_ter"], f"TER from {scores['mt_ter']:.1f} to {scores['ter']:.1f}")

    def edit(device: str) -> list[str]:
        inputs = "--src", SAMPLE / "test.src", "--mt", SAMPLE / "test.mt"
        run("fairseq_ape", "edit", work / "model", *inputs, "-o", work / device, device=device)
        return list(read_lines(work / device))

    yield compare_texts(edit(device), edit("cpu"))


def write_random_t5(folder: Path) -> Path:
    """A tiny stand-in for a pretrained model, which reads bytes."""
    tokenizer = transformers.ByT5Tokenizer(extra_ids=0)
    sizes = {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
    config = transformers.T5Config(decoder_start_token_id=0, vocab_size=len(tokenizer), **sizes)
    torch.manual_seed(0)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def report(name: str, check: Callable[[], Iterator[str]]) -> bool:
    """Print a check's findings, and return whether it passed."""
    findings = []
    try:
        for finding in check():
            findings.append(finding)
    except (CheckFailed, RuntimeError) as error:
        print(f"FAILED {name}: {'; '.join([*findings, str(error)])}", flush=True)
        return False
    print(f"ok     {name}: {'; '.join(findings)}", flush=True)
    return True


def measure_speeds(work: Path, name: str, device: str) -> tuple[float, float]:
    """Target tokens a second for a gradient, and segments a second with a beam of 5."""
    network = load_network(work, name, device)
    batch = load_batch(work, "train", 100)
    joined = batch["net_input"]["src_tokens"]
    lengths = batch["net_input"]["src_lengths"].tolist()
    # Fetching a number waits for the GPU to finish.
    training = best_time(lambda: backward(network.train(), batch, device, mixed=True)[0].item(), 2)
    decoding = best_time(lambda: BeamSearch([1.0])(Ensemble.reading([network.eval()], joined), lengths), 2)
    return batch["ntokens"] / training, len(joined) / decoding


def print_speeds(work: Path, device: str) -> None:
    print(
        "\n| Batches of 100 segments | Training, tokens/s | On one core | Beam 5, segments/s | On one core |"
    )
    print("|---|---|---|---|---|")
    for name in TIMED:
        training, decoding = measure_speeds(work, name, device)
        cpu_training, cpu_decoding = measure_speeds(work, name, "cpu")
        print(f"| {name} | {training:,.0f} | {cpu_training:,.0f} | {decoding:,.0f} | {cpu_decoding:,.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu_check", description=__doc__)
    parser.add_argument("--pretrained", metavar="NAME", help="default: a tiny T5 with random weights")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="checks that run side by side")
    args = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit(f"torch {torch.__version__} sees no GPU")
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}", flush=True)
    torch.set_num_threads(1)
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        prepare(work / "data", {"train": f"{SAMPLE}/train"}, f"{SAMPLE}/dev")
        pretrained = "--pretrained", args.pretrained or write_random_t5(work / "t5")
        checks = {
            "train --pretrained": partial(check_editor, work / "large", "cuda", "--minutes=2", *pretrained),
            "train": partial(check_editor, work / "small", "cuda", "--minutes=1"),
        }
        checks |= {name: partial(check_network, work, name, "cuda", 100) for name in NETWORKS}
        with ThreadPoolExecutor(args.jobs) as pool:
            passed = list(pool.map(report, checks, checks.values()))
        if not all(passed):
            sys.exit(f"{passed.count(False)} of {len(passed)} checks failed")
        print_speeds(work, "cuda")
    print(f"\nAll {len(passed)} checks passed in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
