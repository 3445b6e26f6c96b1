import json
import math
import os
import re
import shutil
import sys
from unittest.mock import DEFAULT, Mock

import pytest
import tokenizers
import torch
import transformers
from torch.nn.functional import cross_entropy

from fairseq_ape import InputError, PostEditor
from fairseq_ape.cli import main
from fairseq_ape.editor import fine_tuning
from fairseq_ape.editor.recombination import neighbours
from fairseq_ape.editor.scorer import Reading, Scorer, load_pretrained
from fairseq_ape.editor.scorer_plan import TUNED, new_scorers, tensors, write_examples
from fairseq_ape.formats.triplets import read_triplets
from fairseq_ape.metrics.ter import TER
from fairseq_ape.nn import linear

SOURCE, MT = "Open the layer.", "Öffnen Sie die Schicht."
TEXTS = ["Öffnen Sie die Ebene.", MT, "Öffnen Sie", "Die Ebene öffnen Sie später.", "Öffnen Sie die Ebene."]
MARIAN = {
    f"{part}_{name}": size
    for part in ("encoder", "decoder")
    for name, size in (("layers", 1), ("ffn_dim", 64), ("attention_heads", 2))
}
T5 = {"d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 2}
FAMILIES = {"t5": T5, "mt5": T5} | dict.fromkeys(("bart", "mbart", "marian", "m2m_100"), MARIAN)


def make_model(folder, sample, family="t5"):
    """An untrained model of a real family, with a word-level tokeniser."""
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(unk_token="<unk>"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    learner = tokenizers.trainers.WordLevelTrainer(
        special_tokens=["<pad>", "</s>", "<unk>"], show_progress=False
    )
    words.train([str(file) for file in sample.glob("train.*")], learner)
    words.post_processor = tokenizers.processors.TemplateProcessing(
        "$A </s>", "$A </s> $B </s>", [("</s>", 1)]
    )
    transformers.PreTrainedTokenizerFast(tokenizer_object=words, pad_token="<pad>").save_pretrained(folder)
    tokens = {"vocab_size": words.get_vocab_size(), "pad_token_id": 0, "decoder_start_token_id": 0}
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, d_model=32, **tokens, **FAMILIES[family])
    model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    getattr(model, "final_logits_bias", torch.empty(0)).normal_()
    model.save_pretrained(folder)
    return folder


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("with_mt", [False, True])
def test_shared_work_gives_the_models_own_scores(sample, tmp_path, monkeypatch, family, with_mt):
    monkeypatch.setattr(linear, "INT8", False)
    model, tokenizer = load_pretrained(make_model(tmp_path, sample, family))
    inputs = tokenizer(SOURCE, MT if with_mt else None, return_tensors="pt").input_ids
    labels = [tokenizer(text, return_tensors="pt").input_ids for text in TEXTS]
    logits = [model(input_ids=inputs, labels=row).logits[0].detach() for row in labels]
    scorer = Scorer(model, tokenizer, Reading())
    for unlisted in (None, tokenizer.convert_tokens_to_ids("später")):
        for table, row in zip(
            logits, labels, strict=True
        ):  # A token off the list counts only where it stands.
            if unlisted:
                table[row[0] != unlisted, unlisted] = -math.inf
        losses = [
            cross_entropy(table, row[0], reduction="sum") for table, row in zip(logits, labels, strict=True)
        ]
        scorer.reading = Reading("", with_mt, False, [at for at in range(len(tokenizer)) if at != unlisted])
        assert (-scorer.read(SOURCE, MT)(TEXTS)).tolist() == pytest.approx(
            torch.stack(losses).tolist(), abs=1e-3
        )


def test_t5_is_given_its_own_prompt_and_knows_german(sample):
    try:
        scorer = new_scorers("google-t5/t5-small", list(read_triplets(sample / "train")))[0]
    except InputError as error:
        if "connect" not in str(error):
            raise
        pytest.skip("the hub cannot be reached")
    assert scorer.reading.prompt == "translate English to German: "
    scorer.reading = Reading(scorer.reading.prompt, detokenize=True, shortlist=range(32_000))
    right, wrong = scorer.read("The house is small .", "")(["Das Haus ist klein .", "Der Haus sind klein ."])
    assert right > -3 > -8 > wrong


def test_fine_tuning_resumes_after_an_interruption_and_learns(sample, tmp_path, monkeypatch, capsys):
    triplets = list(read_triplets(sample / "train"))
    scorer = new_scorers(make_model(tmp_path / "base", sample), triplets)[1]
    write_examples(tmp_path, scorer, triplets[:900])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fine_tuning, "RATE", 0.05)  # The toy starts from nothing.
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fine_tuning, "SAVE_SECONDS", 0)
        patch.setattr(
            fine_tuning, "tensors", Mock(wraps=tensors, side_effect=[DEFAULT] * 5 + [KeyboardInterrupt])
        )
        fine_tuning.fine_tune(math.inf, 150, 1)
    shutil.copytree(next(tmp_path.glob("checkpoint-*")), tmp_path / "checkpoint-9")
    (tmp_path / "checkpoint-9/trainer_state.json").write_text("{")  # As a kill can leave it.
    capsys.readouterr()
    fine_tuning.fine_tune(math.inf, 150, 1)
    updates = [int(number) for number in re.findall(r'"num_updates": (\d+)', capsys.readouterr().out)]
    assert 1 < updates[0] < 9 and updates[-1] == 150

    tuned, wrong = Scorer.load(tmp_path / TUNED), [each for each in triplets[900:] if each.mt != each.pe]
    scores = [tuned.read(each.src, each.mt)([each.pe, each.mt]) for each in wrong]
    assert sum(edited > raw for edited, raw in scores) > 0.8 * len(wrong)


@pytest.fixture(scope="module")
def trained(shell, sample, stored_model, tmp_path_factory):
    work = tmp_path_factory.mktemp("pretrained")
    options = "--start", stored_model, "--pretrained", make_model(work / "base", sample), "--minutes", 0.5
    done = shell("fairseq-ape", "train", "--train", sample / "train", "--out", work / "model", *options)
    assert not done.stdout
    shutil.rmtree(work / "base")
    return work / "model"


def test_editing_weighs_both_scorers_and_gives_the_same_alone_or_in_a_batch(trained, sample):
    editor, triplets = PostEditor(trained), list(read_triplets(sample / "test"))
    assert [scorer.reading.with_mt for scorer in editor.model.scorers] == [False, True]
    assert {"scorer0", "scorer1"} <= set(editor.model.weights)
    edited = [edit.text for edit in editor.edit_all((each.src, each.mt) for each in triplets)]
    assert TER.corpus_score(edited, [each.pe for each in triplets]) < 8
    assert edited[:10] == [editor.edit(each.src, each.mt) for each in triplets[:10]]


def test_the_folder_holds_only_data_and_works_offline(trained, shell, tmp_path):
    files = [file for file in trained.rglob("*") if file.is_file()]
    assert {file.suffix for file in files} == {".json", ".model", ".npz", ".safetensors"}
    assert not any(str(trained.parent).encode() in file.read_bytes() for file in files)
    shutil.copytree(trained, tmp_path / "moved")
    script = f"import fairseq_ape; print(fairseq_ape.PostEditor('moved').edit({SOURCE!r}, {MT!r}))"
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}
    assert shell(sys.executable, "-c", script, cwd=tmp_path, env=offline).stdout == f"{TEXTS[0]}\n"


def test_a_damaged_scorer_is_refused(trained, tmp_path):
    weights = shutil.copytree(trained, tmp_path / "model") / "scorer1" / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + b"oops")
    with pytest.raises(InputError, match="model.safetensors: missing or damaged"):
        PostEditor(tmp_path / "model")


def test_code_that_comes_with_a_model_is_not_run(sample, tmp_path, capsys):
    base = make_model(tmp_path / "base", sample)
    (base / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = {"AutoConfig": "custom.Config", "AutoModelForSeq2SeqLM": "custom.Model"}
    (base / "config.json").write_text(json.dumps({"model_type": "custom", "auto_map": classes}))
    assert main(["train", f"--train={sample}/train", f"--out={tmp_path}/model", f"--pretrained={base}"]) == 2
    assert "cannot load it" in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["base"]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=r"pip install .*\[pretrained\]"):
        load_pretrained("google-t5/t5-small")


def test_each_edit_of_another_hypothesis_is_tried_alone_and_a_move_stays_whole():
    found = neighbours("a b c d e f g", ["a X c d e f Y", "a X c d e f g", "a b d e f c g"])
    assert list(found) == ["a X c d e f g", "a b c d e f Y", "a b d e f c g"]
