"""Each command is killed at random moments. FAIRSEQ_APE_KILLS says how often."""

import os
import random
import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from fairseq_ape import PostEditor, TranslationMemory

KILLS = int(os.environ.get("FAIRSEQ_APE_KILLS", "0"))
pytestmark = pytest.mark.skipif(not KILLS, reason="FAIRSEQ_APE_KILLS is not set")
ROOT = Path(__file__).parents[1]


def harass(shell, command, reset, check):
    """`check` accepts the earlier result and the new one, and tells whether it is the new one."""
    reset()
    started, draw, kills = time.monotonic(), random.Random(0), 0
    shell(*command)
    seconds = time.monotonic() - started
    assert check()
    while kills < KILLS:
        if check():
            reset()
        with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(seconds * draw.uniform(0.1, 1))
            process.kill()
            assert process.wait() in (0, -9), process.stderr.read()
        kills += process.returncode == -9
    check()
    shell(*command)
    assert check()


def test_train(shell, sample, stored_model, tmp_path):
    model = tmp_path / "model"

    def reset():
        shutil.rmtree(model, ignore_errors=True)
        shutil.copytree(stored_model, model)

    def check():
        assert (
            PostEditor(model).edit("Open the layer.", "Öffnen Sie die Schicht.").startswith("Öffnen Sie die")
        )
        return (model / "model.json").read_bytes() != (stored_model / "model.json").read_bytes()

    options = f"--train={sample}/train", f"--start={stored_model}", "--minutes=0.2", "--overwrite"
    harass(shell, ["fairseq-ape", "train", "--out", model, *options], reset, check)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_memory_build(shell, tmp_path):
    memory, earlier = tmp_path / "memory", ROOT / "tests/fixtures/format-1.tm"
    before = len(TranslationMemory(earlier))
    for side, text in (("en", "Open valve {0} of tank {1}"), ("es", "Abra la válvula {0} del tanque {1}")):
        (tmp_path / side).write_text(
            "".join(text.format(n, n % 7) + "\n" for n in range(300)), encoding="utf-8"
        )

    def check():
        opened = TranslationMemory(memory)
        assert len(opened) in (before, before + 300)
        assert len(list(opened.repair(["Open valve 3 of tank 9"]))) == 1
        return len(opened) > before

    command = ["fairseq-ape", "memory", "build", memory, "--pair", tmp_path / "en", tmp_path / "es"]
    harass(shell, command, lambda: shutil.copy(earlier, memory), check)


def test_memory_remove(shell, tmp_path):
    memory, earlier = tmp_path / "memory", ROOT / "tests/fixtures/format-2.tm"
    before = len(TranslationMemory(earlier))

    def check():
        opened = TranslationMemory(memory)
        assert len(opened) in (before, before - 2)
        assert len(opened.matches("Book", 100)) == (0 if len(opened) < before else 2)
        return len(opened) < before

    command = ["fairseq-ape", "memory", "remove", memory, "--source", "Book", "--yes"]
    harass(shell, command, lambda: shutil.copy(earlier, memory), check)


def test_edit(shell, sample, stored_model, tmp_path):
    out = tmp_path / "out"

    def check():
        text = out.read_text(encoding="utf-8")
        assert text == "earlier\n" or text.count("\n") == 1000
        return text != "earlier\n"

    files = f"--src={sample}/train.src", f"--mt={sample}/train.mt"
    harass(
        shell,
        ["fairseq-ape", "edit", stored_model, *files, "-o", out],
        lambda: out.write_text("earlier\n"),
        check,
    )
