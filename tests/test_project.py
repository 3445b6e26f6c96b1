"""What holds for the project as a whole: the direction of imports, the docs, the examples and the recipes."""

import ast
import re
import shutil
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
# A module belongs to the longest of these that its name starts with.
LAYERS = """
    errors numba_cache progress text command metrics formats nn search plugin rerank engines data
    memory.index repair repair.evaluation memory editor editor.training pipeline
    memory.translation_memory editor.post_editor report server cli fmr
""".split()  # noqa: SIM905
MODULES = {
    ".".join(path.relative_to(ROOT / "fairseq_ape").with_suffix("").parts): path
    for path in sorted((ROOT / "fairseq_ape").rglob("*.py"))
}


def layer_of(module):
    layers = [layer for layer in LAYERS if f"{module}.".startswith(f"{layer}.")]
    return LAYERS.index(max(layers, key=len))


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from (name.removeprefix("fairseq_ape.") for name in names if name.startswith("fairseq_ape."))


def test_imports_point_only_to_earlier_layers():
    upward = [
        (module, imported)
        for module, path in MODULES.items()
        if not module.startswith("__")
        for imported in imported_modules(path)
        if layer_of(imported) > layer_of(module)
    ]
    assert upward == []


def test_scoring_reranking_and_repair_load_without_torch(shell):
    light = ("text.", "metrics.", "formats.", "rerank.", "memory.", "repair.", "pipeline.")
    modules = [f"fairseq_ape.{name}" for name in MODULES if name.startswith(light) and "__" not in name]
    assert "fairseq_ape.repair.selector.training" in modules
    script = f"import sys, {', '.join(modules)}; print('torch' in sys.modules)"
    assert shell(sys.executable, "-c", script).stdout == "False\n"


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.name
)
def test_a_page_links_to_what_exists_and_its_commands_run(shell, need, checkout, page):
    text = page.read_text(encoding="utf-8")
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / link).exists(), link
    blocks = re.findall(r"^```(sh|python)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    script = "".join(code if kind == "sh" else f"python - <<'END'\n{code}END\n" for kind, code in blocks)
    if "apertium:" in script:
        need("apertium")
    shell("bash", "-euo", "pipefail", "-c", script, cwd=checkout)


def test_the_python_examples_run(shell, checkout, stored_model, sample):
    edited = shell(sys.executable, "examples/post_edit.py", stored_model, cwd=checkout).stdout
    assert edited.startswith("Möchten Sie die Datei %s speichern?")
    assert shell(sys.executable, "examples/repair.py", cwd=checkout).stdout
    shell(sys.executable, "examples/make_sample.py", "again", cwd=checkout)
    assert all(
        (checkout / "again" / path.name).read_bytes() == path.read_bytes() for path in sample.iterdir()
    )


def test_the_demo_translates_a_folder_learns_and_edits(shell, checkout):
    output = shell("examples/demo.sh", "work", cwd=checkout).stdout
    raw, edited = (
        float(re.search(rf"^{row} +([\d.]+)", output, re.MULTILINE)[1]) for row in ("Raw MT", "Output")
    )
    assert edited < raw
    assert "{+" in output
    assert 'msgstr "No se pudo imprimir la plantilla «%s»."' in output
    assert (checkout / "work/drafts/help/es.xlf").exists()


def test_the_tiny_recipe_prints_the_papers_rows_and_resumes(shell, sample, tmp_path):
    table = shell(ROOT / "recipes/en-de.sh", sample, tmp_path, "tiny").stdout
    rows = "MT_Baseline SRC_PE MT_PE MT+SRC_PE MT+SRC_PE_TSL"
    rows += " Ens8 Ens8+Re-rank-A Ens8+Re-rank-AB Contrastive-A ape_edit"
    assert re.findall(r"^\| (\S+) \| \d", table, re.MULTILINE) == rows.split()
    assert "model7=" in (tmp_path / "Ens8.nbest").read_text(encoding="utf-8")
    trained = (tmp_path / "MT_PE.0.log").stat().st_mtime
    # Below the paper's size the two recipes take the same steps, so one resumes the other.
    assert shell(ROOT / "recipes/de-en.sh", sample, tmp_path, "tiny").stdout == table
    assert (tmp_path / "MT_PE.0.log").stat().st_mtime == trained
