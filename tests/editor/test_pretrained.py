import dataclasses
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
from fairseq_ape.editor.pretrained import writing
from fairseq_ape.editor.pretrained.scorer import Scorer, ScorerSettings, load_pretrained
from fairseq_ape.editor.pretrained.writing import respell, write
from fairseq_ape.editor.training import fine_tuning
from fairseq_ape.editor.training.fine_tuning_data import TUNED, new_scorers, tensors, write_examples
from fairseq_ape.formats.triplets import read_triplets
from fairseq_ape.metrics.ter import TER
from fairseq_ape.nn.kernels import linear
from fairseq_ape.text.punctuation import attach, detach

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
    tokens = {"vocab_size": words.get_vocab_size(), "pad_token_id": 0, "decoder_start_token_id": 1}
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
    for unlisted in (None, tokenizer.convert_tokens_to_ids("später")):
        for table, row in zip(
            logits, labels, strict=True
        ):  # A token off the list counts only where it stands.
            if unlisted:
                table[row[0] != unlisted, unlisted] = -math.inf
        losses = [
            cross_entropy(table, row[0], reduction="sum") for table, row in zip(logits, labels, strict=True)
        ]
        listed = [at for at in range(len(tokenizer)) if at != unlisted]
        scorer = Scorer(model, tokenizer, ScorerSettings("", with_mt, False, listed))
        assert (-scorer.score(scorer.read(SOURCE, MT), TEXTS)).tolist() == pytest.approx(
            torch.stack(losses).tolist(), abs=1e-3
        )


@pytest.mark.parametrize("family", FAMILIES)
def test_the_search_gives_its_hypotheses_the_scores_of_a_whole_pass(sample, tmp_path, monkeypatch, family):
    monkeypatch.setattr(linear, "INT8", False)
    scorer = Scorer(*load_pretrained(make_model(tmp_path, sample, family)), ScorerSettings(with_mt=True))
    encoded = [scorer.read(SOURCE, MT), scorer.read(SOURCE * 5, "Sie")]
    search = dataclasses.replace(writing.SEARCH, length_slack=4, margin=math.inf, end=1, padding=0)
    start = scorer.decoder_inputs(torch.tensor([[1]]))[0]
    with torch.inference_mode():
        lists = search(writing._Decoder(scorer, encoded, start), [3, 1])
        for states, found in zip(encoded, lists, strict=True):
            assert len(found) == 4
            for each in found:
                whole = scorer.log_probs(torch.from_numpy(each.tokens)[None], encoder_outputs=states)
                assert each.log_probs[:, 0] == pytest.approx(whole[0].numpy(), abs=1e-3)


@pytest.fixture(scope="module")
def t5(sample):
    try:
        return new_scorers("google-t5/t5-small", list(read_triplets(sample / "train")))[0]
    except InputError as error:
        if "connect" not in str(error):
            raise
        pytest.skip("the hub cannot be reached")


def test_t5_is_given_its_own_prompt_and_knows_german(t5):
    assert t5.settings.prompt == "translate English to German: "
    right, wrong = t5.score(
        t5.read("The house is small.", ""), ["Das Haus ist klein.", "Der Haus sind klein."]
    )
    assert right > -3 > -8 > wrong


def test_t5_writes_the_same_alone_or_in_a_batch_and_nothing_for_what_it_cannot_read_whole(t5, monkeypatch):
    monkeypatch.setattr(t5, "settings", dataclasses.replace(t5.settings, detokenize=True))
    sources = (
        "The house is small .",
        "The garden behind the old house is very large , and it has many trees .",
        "word " * 600,
    )
    inputs = [(source, source[:100]) for source in sources]
    encoded = [t5.read(*pair) for pair in inputs]
    house, garden, too_long = write(t5, inputs, encoded)
    assert house[0] == "Das Haus ist klein ." and " ist sehr groß " in garden[0] and not too_long
    assert write(t5, inputs[:1], encoded[:1]) == [house]


@pytest.mark.parametrize(
    ("inputs", "text", "wanted"),
    [
        ("Es hat 5 m², mehr nicht…", "Mehr als 5 m² hat es nicht…", True),
        ("Łukasz wohnt 10\u00a0km weit", "10\u00a0km weit wohnt Łukasz.", True),
        ("Lade {name} nach C:\\neu", "Nach C:\\neu lade {name}", True),
        ("Wähle ← oder →", "Wähle → oder ←", False),
    ],
)
def test_what_a_tokeniser_loses_is_put_back_or_else_the_text_is_dropped(t5, inputs, text, wanted):
    [lossy] = t5.decode(t5.encode_targets([text]))
    assert lossy != text
    assert respell(t5, inputs, [lossy]) == [text] * wanted


@pytest.mark.parametrize(
    "text",
    [
        'Wählen Sie " Datei , " bzw. z. B. ( in 3.0 ) " Öffnen . "',
        "Ein / Aus : 1,5 % [ siehe www.adobe.com ] . Fertig . Ab !",
        "It isn 't the user 's ...",
    ],
)
def test_tokenised_text_comes_back_from_its_natural_form(text):
    assert detach(attach(text)) == text != attach(text)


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
    scores = [tuned.score(tuned.read(each.src, each.mt), [each.pe, each.mt]) for each in wrong]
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
    assert [scorer.settings.with_mt for scorer in editor.model.scorers] == [False, True]
    assert {"scorer0", "scorer1"} <= set(editor.model.weights)
    edited = [edit.text for edit in editor.edit_all((each.src, each.mt) for each in triplets)]
    assert TER.corpus_score(edited, [each.pe for each in triplets]) < 8
    assert edited[:10] == [editor.edit(each.src, each.mt) for each in triplets[:10]]


def test_the_folder_holds_only_data_and_works_offline(trained, shell, tmp_path):
    files = [file for file in trained.rglob("*") if file.is_file()]
    assert {file.suffix for file in files} == {".json", ".model", ".npy", ".npz", ".safetensors"}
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
