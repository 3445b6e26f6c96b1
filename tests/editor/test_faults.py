import resource
import shutil
import subprocess
import sys
import time

import pytest


def at_most(size):
    """A limit on the size of files, which stands in for a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.fixture
def edit(stored_model, sample, tmp_path):
    (tmp_path / "out").write_text("earlier\n")
    files = "--src", sample / "train.src", "--mt", sample / "train.mt"
    return ["fairseq-ape", "edit", stored_model, *files, "-o", tmp_path / "out"]


def test_a_killed_or_full_edit_leaves_the_earlier_output_and_can_run_again(shell, edit, tmp_path):
    with subprocess.Popen(edit) as process:
        while not list(tmp_path.glob(".out.*.part")):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    assert (tmp_path / "out").read_text() == "earlier\n"

    shell(*edit)
    whole = (tmp_path / "out").read_bytes()
    assert whole.count(b"\n") == 1000

    assert "out: File too large" in shell(*edit, status=2, preexec_fn=at_most(10_000)).stderr
    assert (tmp_path / "out").read_bytes() == whole


def test_training_that_runs_out_of_space_leaves_the_earlier_model(shell, stored_model, sample, tmp_path):
    model = shutil.copytree(stored_model, tmp_path / "model")
    # The language identifier unpacks itself into a larger file than the limit, so it is loaded first.
    script = "import py3langid, resource; py3langid.rank(''); from fairseq_ape.cli import main; "
    script += "resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000)); raise SystemExit(main())"
    arguments = "train", "--train", sample / "train", "--out", model, "--overwrite", "--minutes", 0.1
    failed = shell(sys.executable, "-c", script, *arguments, status=2)
    assert "The same command resumes" in failed.stderr
    assert all((model / file.name).read_bytes() == file.read_bytes() for file in stored_model.iterdir())
