import os
import shutil
import sys
from pathlib import Path

import pytest

import fairseq_ape

SCRIPT = """
import fairseq_ape.memory.index.fuzzy_search, fairseq_ape.rerank.mira
from fairseq_ape.metrics import words

print(words.Words.of(["one two three"]).lengths, words.__file__)
"""
# Without these capabilities, root obeys the modes of files as anyone does.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


@pytest.mark.parametrize("home_mode", [0o555, 0o755])
def test_kernels_run_from_a_read_only_install_and_are_cached_only_at_home(shell, tmp_path, home_mode):
    site, home, temporary = (tmp_path / name for name in ("site", "home", "tmp"))
    package = Path(fairseq_ape.__file__).parent
    shutil.copytree(package, site / "fairseq_ape", ignore=shutil.ignore_patterns("__pycache__"))
    for folder in site.glob("**/"):
        folder.chmod(0o555)
    home.mkdir(home_mode)
    temporary.mkdir()
    environment = {"HOME": str(home), "TMPDIR": str(temporary), "PATH": os.environ["PATH"]}

    done = shell(*AS_A_USER, sys.executable, "-c", SCRIPT, cwd=site, env=environment)
    assert done.stdout == f"[3] {site}/fairseq_ape/metrics/words.py\n"
    cached_in = {path.relative_to(tmp_path).parts[0] for path in tmp_path.rglob("*.nbc")}
    assert cached_in == ({"home"} if home_mode == 0o755 else set())
