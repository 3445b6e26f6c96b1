import os
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from filelock import FileLock
from hypothesis import settings

ROOT = Path(__file__).resolve().parents[1]
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
os.environ.setdefault("OMP_NUM_THREADS", "1")  # The networks in tests are too small to gain from threads.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.register_profile("long", max_examples=5000, deadline=None, database=None)  # --hypothesis-profile
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a slow fixture go to one worker: those of a file, or of a folder with a conftest."""
    for item in items:
        folder = item.path.parent
        if folder == ROOT / "tests":  # These share none, and the slowest are among them.
            continue
        shared = (folder / "conftest.py").exists()
        item.add_marker(pytest.mark.xdist_group(folder.name if shared else f"{folder.name}.{item.path.stem}"))


DEBIAN_PACKAGES = {"apertium": "apertium-eng-spa", "chromium": "chromium", "msgfmt": "gettext"}


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "needs(program): skip the test where a program is missing, but not in CI"
    )


def skip_without(program):
    if not shutil.which(program):
        stop = pytest.fail if os.environ.get("FAIRSEQ_APE_SKIP_NOTHING") else pytest.skip
        stop(f"{program} is missing. On Debian or Ubuntu: apt-get install {DEBIAN_PACKAGES[program]}")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        for program in mark.args:
            skip_without(program)


@pytest.fixture(scope="session")
def need():
    """For a fixture what the marker `needs` is for a test."""
    return skip_without


@pytest.fixture(scope="module")
def browser(need):
    from playwright.sync_api import sync_playwright

    need("chromium")
    offline = [f"--disable-{part}" for part in ("background-networking", "component-update", "sync", "quic")]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=offline)
        yield browser
        browser.close()


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Engines' answers are kept on disk, and those of an earlier run must not stand in for this one's."""
    os.environ["FAIRSEQ_APE_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def real_data():
    """The folder of real data, which is not part of the repository."""
    if not os.environ.get("FAIRSEQ_APE_DATA"):
        pytest.skip("FAIRSEQ_APE_DATA is not set")
    return Path(os.environ["FAIRSEQ_APE_DATA"]).resolve()


@pytest.fixture(scope="session")
def cases(real_data):
    """The folder of jobs that once went wrong. It lies beside the real data, outside the repository."""
    return real_data.parent / "cases"


@pytest.fixture(scope="session")
def brief_training():
    """Makes a context in which a memory's selector learns from fewer entries, which saves a minute."""
    return lambda: mock.patch("fairseq_ape.repair.selector.examples.MAX_QUERIES", 1500)


@pytest.fixture(scope="session")
def software_memory(real_data, tmp_path_factory, brief_training):
    """Built from tm/software-en-es, once for all workers. Copy it before you write to it."""
    from fairseq_ape.cli import main

    folder = tmp_path_factory.getbasetemp()
    path = (folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder) / "software.tm"
    sides = [str(real_data / f"tm/software-en-es/memory.{lang}") for lang in ("en", "es")]
    with FileLock(f"{path}.building"), brief_training():
        if not path.exists():
            assert main(["memory", "build", str(path), "--langs", "en:es", "--pair", *sides]) == 0
    return path


@pytest.fixture(scope="session")
def sample():
    """The folder of synthetic triplets: train, dev and test."""
    return ROOT / "examples" / "sample"


@pytest.fixture(scope="session")
def stored_model():
    """A small model folder of format 1, trained on the sample. Every release must open it as it is."""
    return ROOT / "tests" / "fixtures" / "model-1"


@pytest.fixture(scope="session")
def example_memory(tmp_path_factory):
    """Built from examples/memory.tmx, English to Spanish. Copy it before you write to it."""
    from fairseq_ape.cli import main

    path = tmp_path_factory.mktemp("example") / "memory"
    assert main(["memory", "build", str(path), "--langs", "en:es", str(ROOT / "examples/memory.tmx")]) == 0
    return path


@pytest.fixture(scope="session")
def vocabulary(stored_model):
    from fairseq_ape.nn.vocabulary import Vocabulary

    return Vocabulary.load(stored_model)


@pytest.fixture(scope="session")
def shell():
    """Run an installed command to its end, and check its status unless that is None."""

    def run(*command, status=0, **options):
        done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
        assert status is None or done.returncode == status, done.stdout[-2000:] + done.stderr[-4000:]
        return done

    return run
