import dataclasses
import json
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_ape import InputError, PostEditor
from fairseq_ape.cli import main
from fairseq_ape.formats.lines import read_parallel
from fairseq_ape.metrics.ter import TER
from fairseq_ape.text.spacing import plain, respace
from fairseq_ape.text.syntax import survives

SOURCE, MT, EDITED = "Open the layer.", "Öffnen Sie die Schicht.", "Öffnen Sie die Ebene."


@pytest.fixture(scope="module")
def editor(stored_model):
    return PostEditor(stored_model)


@pytest.fixture(scope="module")
def reckless(stored_model):
    """An editor that prefers any candidate to the raw MT, so that only the guards protect the text."""
    editor = PostEditor(stored_model)
    editor.model = dataclasses.replace(editor.model, weights={"is_mt": -1000, "length": -1})
    return editor


@pytest.fixture
def edit_files(stored_model, tmp_path, capfdbinary):
    def run(source, mt, *options, status=0):
        (tmp_path / "src").write_bytes(source if isinstance(source, bytes) else source.encode())
        (tmp_path / "mt").write_bytes(mt if isinstance(mt, bytes) else mt.encode())
        files = "--src", tmp_path / "src", "--mt", tmp_path / "mt"
        assert main(list(map(str, ("edit", stored_model, *files, *options)))) == status
        out, err = capfdbinary.readouterr()
        return out.decode(), err.decode()

    return run


def test_a_model_of_format_1_opens_and_corrects_new_text(editor, sample):
    sources, mts, post_edits = zip(
        *read_parallel(*(sample / f"test.{side}" for side in ("src", "mt", "pe"))), strict=True
    )
    edited = [edit.text for edit in editor.edit_all(zip(sources, mts, strict=True))]
    assert TER.corpus_score(edited, post_edits) < 5 < 25 < TER.corpus_score(mts, post_edits)


def test_the_source_decides_between_two_readings_of_one_mt(editor):
    assert editor.edit("Open the frame.", "Öffnen Sie den Rahmen.") == "Öffnen Sie den Frame."
    assert editor.edit("Open the border.", "Öffnen Sie den Rahmen.") == "Öffnen Sie den Rahmen."


def test_one_at_a_time_in_threads_or_in_a_batch_gives_the_same(editor, sample):
    pairs = list(read_parallel(sample / "test.src", sample / "test.mt"))[:30]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda pair: editor.edit(*pair), pairs))
    assert [edit.text for edit in editor.edit_all([(SOURCE * 20, MT * 20), *pairs])][1:] == alone


def test_several_cores_give_what_one_gives(editor, sample):
    pairs, threads = (
        list(read_parallel(sample / "train.src", sample / "train.mt"))[:300],
        torch.get_num_threads(),
    )
    edits = []
    for count in (3, 1):
        torch.set_num_threads(count)
        edits.append([edit.text for edit in editor.edit_all(pairs)])
        assert torch.get_num_threads() == count
    torch.set_num_threads(threads)
    assert edits[0] == edits[1]


def test_editing_streams(editor):
    def endless():
        while True:
            yield SOURCE, MT

    assert next(editor.edit_all(endless())).text == EDITED


def test_a_line_comes_out_for_each_line_in(edit_files):
    odd = ["", "   ", "a\u2028b", "a\x85b", "a\rb"]
    out, _ = edit_files("\n".join([*odd, SOURCE, ""]), "\n".join([*odd, MT, ""]))
    assert out.split("\n")[:2] + out.split("\n")[5:] == ["", "   ", EDITED, ""]


def test_a_bom_crlf_and_no_final_newline_change_nothing(edit_files):
    assert edit_files(f"\ufeff{SOURCE}\r\n{SOURCE}", f"\ufeff{MT}\r\n{MT}")[0] == f"{EDITED}\n{EDITED}\n"


def test_a_file_that_is_not_utf_8_is_explained_and_read_with_encoding(edit_files):
    files = f"x\n{SOURCE}\n", f"\n{MT}\n".encode("cp1252")
    out, err = edit_files(*files, status=2)
    assert not out
    assert "mt, line 2" in err and "--encoding" in err
    assert edit_files(*files, "--encoding", "cp1252")[0] == f"\n{EDITED}\n"


def test_files_of_different_lengths_are_refused_before_any_work(edit_files, tmp_path):
    _, err = edit_files("a\nb\nc\n", "a\nb\n", "-o", tmp_path / "out", status=2)
    assert "has 3 lines" in err and "has 2" in err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mt", "src"]


def test_the_output_never_replaces_an_input(edit_files, tmp_path):
    assert "overwrite the input" in edit_files(SOURCE, MT, "-o", tmp_path / "mt", status=2)[1]
    assert (tmp_path / "mt").read_text(encoding="utf-8") == MT


def test_a_line_of_2000_tokens_passes_through_and_is_counted(edit_files):
    long = "die Schicht " * 1000
    out, err = edit_files(f"{SOURCE}\n{SOURCE}\n", f"{long}\n{MT}\n", "--diff")
    assert out == f"{long}\n{EDITED}\n"
    assert "1 post-edited" in err and "1 too long" in err and "{+Ebene" in err


def test_spacing_around_an_edit_is_kept(editor):
    assert editor.edit(SOURCE, "  Öffnen  Sie\tdie Schicht. ") == "  Öffnen  Sie\tdie Ebene. "


@pytest.mark.parametrize("odd", ["m²", "…", "½", "a\u00a0b", "▁", "😀", "Ж"])
def test_no_edit_loses_a_character_that_the_model_does_not_know(reckless, odd):
    edited = reckless.edit(f"Open the layer {odd}.", f"Öffnen Sie die Schicht {odd}.")
    assert reckless.model.vocabulary.strange(edited) == reckless.model.vocabulary.strange(odd) != ""


@pytest.mark.parametrize(
    "span", ["%1$s", "{count}", "<b>Plan</b>", "https://example.org/a?b=1", "4711", "<b><i>x</i></b>"]
)
def test_what_the_mt_took_over_from_the_source_survives(reckless, span):
    source, mt = f"Open the layer {span} later.", f"Öffnen Sie die Schicht {span} später."
    edited = reckless.edit(source, mt)
    assert all(part in edited for part in span.replace("Plan", " ").replace(">x<", "> <").split())
    assert survives(source, mt, edited)


def test_mt_in_another_language_is_left_alone(reckless):
    assert reckless.edit("This is only a text.", "Esto es solo un texto.") == "Esto es solo un texto."


def test_the_reckless_editor_of_these_tests_does_drop_ordinary_words(reckless):
    assert len(reckless.edit("Open the layer Logo later.", "Öffnen Sie die Schicht Logo später.")) < 35


@settings(max_examples=40)
@given(st.text(max_size=30), st.text(max_size=30))
def test_any_text_is_returned_as_it_came_or_edited_without_damage(reckless, source, mt):
    [edit] = reckless.edit_all([(source, mt)])
    assert survives(source, mt, edit.text)
    assert bool(edit.text.strip()) == bool(mt.strip())
    assert edit.text.count("\ufffd") <= (source + mt).count("\ufffd")


@given(st.text("ab \t\n\u00a0\u2028").filter(str.strip))
def test_unedited_text_gets_its_spacing_back_byte_for_byte(text):
    assert respace(plain(text), plain(text), text) == text


def test_the_folder_can_be_moved_and_opens_without_fairseq(stored_model, shell, tmp_path):
    shutil.copytree(stored_model, tmp_path / "moved here")
    script = f"""import sys, fairseq_ape
print(fairseq_ape.PostEditor("moved here").edit({SOURCE!r}, {MT!r}), "fairseq" in sys.modules)"""
    assert shell(sys.executable, "-c", script, cwd=tmp_path).stdout == f"{EDITED} False\n"


@pytest.mark.parametrize("name", ["model.json", "vocabulary.model", "network1.safetensors", "language.npz"])
@pytest.mark.parametrize("damage", ["cut", "removed", "pickle"])
def test_a_damaged_folder_is_refused(stored_model, tmp_path, name, damage):
    file = shutil.copytree(stored_model, tmp_path / "model") / name
    file.write_bytes(file.read_bytes()[:-40] if damage == "cut" else pickle.dumps(print))
    if damage == "removed":
        file.unlink()
    with pytest.raises(InputError, match="damaged|not a model folder"):
        PostEditor(tmp_path / "model")


def test_a_newer_format_is_refused(stored_model, tmp_path):
    manifest = shutil.copytree(stored_model, tmp_path / "model") / "model.json"
    manifest.write_text(json.dumps({"format": 3}))
    with pytest.raises(InputError, match="format 3. Upgrade"):
        PostEditor(tmp_path / "model")


def test_no_sentence_is_dropped_from_a_segment_that_cannot_be_cut(reckless, sample):
    pairs = list(read_parallel(sample / "test.src", sample / "test.mt"))
    joined = [tuple(map(" ".join, zip(*pairs[at : at + 4], strict=True))) for at in range(0, 100, 4)]
    for edit in reckless.edit_all((f"{source} Stop.", mt) for source, mt in joined):
        assert sum(map(edit.text.count, ".?!")) >= 4


def test_a_paragraph_is_edited_as_its_sentences_are_and_keeps_its_spacing(editor, monkeypatch):
    monkeypatch.setattr("fairseq_ape.pipeline.candidates.EDITED_TOGETHER", 1)
    paragraph = f"{SOURCE} " * 100, f"{MT}\n\n{MT}  " * 50
    before, edit, after = editor.edit_all([(SOURCE, MT), paragraph, (SOURCE, MT)])
    assert edit.text == f"{EDITED}\n\n{EDITED}  " * 50 and not edit.too_long
    assert before == after and edit.gain == pytest.approx(100 * before.gain)


def test_a_number_that_the_mt_moved_to_another_sentence_survives(reckless):
    moved = "Öffnen Sie 47 die Schicht später."
    assert "47" not in reckless.edit("Open the layer later.", moved)
    assert "47" in reckless.edit("Open the layer later. Open 47 layers.", f"{moved} {MT}")


def test_a_short_sentence_in_foreign_text_is_left_alone(reckless):
    assert reckless.edit("Open the layer.", "Die Schicht.") != "Die Schicht."
    mt = "Esto es solo un texto de los que hay. Die Schicht."
    assert reckless.edit("This is only one text of those that exist. Open the layer.", mt) == mt
