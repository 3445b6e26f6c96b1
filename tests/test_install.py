import shutil
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
STARTUP = {"fairseq_ape_startup.py", "fairseq_ape_startup.pth"}


def test_a_wheel_holds_every_file_and_works_outside_the_checkout(shell, sample, stored_model, tmp_path):
    source = tmp_path / "source"
    shutil.copytree(
        ROOT / "fairseq_ape", source / "fairseq_ape", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("setup.py", "pyproject.toml", "README.md", "LICENSE", *STARTUP):
        shutil.copy(ROOT / name, source)
    wanted = {str(path.relative_to(source)) for path in (source / "fairseq_ape").rglob("*") if path.is_file()}
    pip = sys.executable, "-m", "pip", "--quiet"
    shell(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
    [wheel] = tmp_path.glob("*.whl")
    assert wanted | STARTUP <= set(zipfile.ZipFile(wheel).namelist())

    shell(*pip, "install", "--no-deps", "--target", tmp_path / "site", wheel)
    script = f"""
export PYTHONPATH=$PWD/site PATH=$PWD/site/bin:$PATH
fairseq-ape user-dir
fairseq-ape train --train {sample}/train --start {stored_model} --out model --minutes 0.3
fairseq-ape edit model --src {sample}/test.src --mt {sample}/test.mt | wc -l
fairseq-ape memory build memory --langs en:es {ROOT}/examples/memory.tmx
fairseq-ape repair memory {ROOT}/examples/queries.en"""
    user_dir, lines, *repairs = shell(
        "bash", "-euo", "pipefail", "-c", script, cwd=tmp_path
    ).stdout.splitlines()
    assert user_dir.startswith(str(tmp_path / "site"))
    assert int(lines) == 100
    assert any(repairs)
