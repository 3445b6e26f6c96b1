"""Each family of translation models, with random weights and its real class of tokeniser."""

import dataclasses
import io
import json
import math
from unittest.mock import Mock

import pytest
import sentencepiece
import torch
import transformers

from fairseq_ape import InputError
from fairseq_ape.editor.pretrained import writing
from fairseq_ape.editor.pretrained.scorer import Scorer, ScorerSettings, load_pretrained
from fairseq_ape.editor.training import fine_tuning
from fairseq_ape.editor.training.fine_tuning_data import BATCHES, new_scorers, tensors, write_examples
from fairseq_ape.formats.triplets import read_triplets
from fairseq_ape.nn.kernels import linear

pytestmark = pytest.mark.filterwarnings("ignore:Recommended. pip install sacremoses")

SOURCE, MT = "Open the layer.", "Öffnen Sie die Schicht."
LANGS = "en-US", "de"
LANGUAGE_TOKENS = {
    "m2m_100": ("__en__", "__de__"),
    "nllb": ("eng_Latn", "deu_Latn"),
    "mbart50": ("en_XX", "de_DE"),
}
SIZES = {"layers": 1, "ffn_dim": 16, "attention_heads": 1}


def learn_pieces(path, texts, **options):
    model = io.BytesIO()
    options |= {"vocab_size": 150, "hard_vocab_limit": False, "character_coverage": 1, "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(sentence_iterator=iter(texts), model_writer=model, **options)
    path.write_bytes(model.getvalue())
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return pieces.id_to_piece(list(range(3, len(pieces))))


def write_vocabulary(path, pieces):
    tokens = dict.fromkeys(["<s>", "<pad>", "</s>", "<unk>", *pieces])
    path.write_text(json.dumps({token: number for number, token in enumerate(tokens)}))
    return str(path)


def save_model(folder, tokenizer, family, **options):
    tokenizer.save_pretrained(folder)
    sizes = {f"{part}_{name}": size for part in ("encoder", "decoder") for name, size in SIZES.items()}
    tokens = {"vocab_size": 500, "pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 2}
    config = transformers.AutoConfig.for_model(family, d_model=16, init_std=0.5, **sizes, **tokens, **options)
    torch.manual_seed(0)
    transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    return folder


def make_multilingual(folder, triplets, family):
    texts = [text for each in triplets for text in (each.src, each.mt)]
    kind = "unigram" if family == "mbart50" else "bpe"
    pieces = learn_pieces(folder / "sentencepiece.bpe.model", texts, model_type=kind)
    if family == "m2m_100":
        write_vocabulary(folder / "vocab.json", pieces)
    classes = {"m2m_100": "M2M100Tokenizer", "nllb": "NllbTokenizer", "mbart50": "MBart50Tokenizer"}
    languages = {"extra_special_tokens": ["deu_Latn", "eng_Latn", "fra_Latn"]} if family == "nllb" else {}
    tokenizer = getattr(transformers, classes[family]).from_pretrained(folder, **languages)
    return save_model(folder, tokenizer, "mbart" if family == "mbart50" else "m2m_100")


def make_marian(folder, triplets, targets=(), separate=False):
    source = learn_pieces(folder / "source.spm", [each.src for each in triplets])
    target = learn_pieces(folder / "target.spm", [each.mt for each in triplets])
    tokenizer = transformers.MarianTokenizer(
        str(folder / "source.spm"),
        str(folder / "target.spm"),
        write_vocabulary(folder / "vocab.json", source if separate else [*source, *target, *targets]),
        write_vocabulary(folder / "target_vocab.json", source + target) if separate else None,
        separate_vocabs=separate,
    )
    return save_model(folder, tokenizer, "marian", share_encoder_decoder_embeddings=not separate)


def input_tokens(scorer, source=SOURCE, mt=MT):
    return scorer.tokenizer.convert_ids_to_tokens(scorer.encode([source], [mt])[0])


@pytest.fixture(scope="module")
def triplets(sample):
    return list(read_triplets(sample / "train"))[:300]


@pytest.fixture(scope="module", params=LANGUAGE_TOKENS)
def multilingual(request, triplets, tmp_path_factory):
    folder = make_multilingual(tmp_path_factory.mktemp(request.param), triplets, request.param)
    return folder, *LANGUAGE_TOKENS[request.param]


@pytest.fixture(scope="module")
def marian(triplets, tmp_path_factory):
    return make_marian(tmp_path_factory.mktemp("marian"), triplets)


def test_both_languages_are_set_and_stored(multilingual, triplets, tmp_path):
    folder, english, german = multilingual
    new_scorers(folder, triplets, ("de", "en-US"))[1].save(tmp_path)
    scorer = Scorer.load(tmp_path)
    spelt = "".join(input_tokens(scorer, MT, SOURCE))
    assert spelt == f"{german}▁Öffnen▁Sie▁die▁Schicht.</s>{english}▁Open▁the▁layer.</s>"
    assert scorer.tokenizer.convert_ids_to_tokens(scorer.decoder_start()) == ["</s>", english]
    assert scorer.decode(scorer.encode_targets([MT])) == [MT]


def test_it_writes_what_transformers_writes_with_the_language_forced(multilingual, triplets, monkeypatch):
    folder, _, german = multilingual
    monkeypatch.setattr(linear, "INT8", False)
    greedy = dataclasses.replace(writing.SEARCH, beam=1, length_ratio=0, length_slack=6, min_length=6)
    monkeypatch.setattr(writing, "SEARCH", greedy)
    monkeypatch.setattr(writing, "respell", lambda scorer, inputs, texts: texts)
    scorer = new_scorers(folder, triplets, LANGS)[1]
    monkeypatch.setattr(scorer, "decode", list)
    [[ours]] = writing.write(scorer, [(SOURCE, MT)], [scorer.read(SOURCE, MT)])

    model, tokenizer = load_pretrained(folder)
    inputs = torch.tensor(scorer.encode([SOURCE], [MT]))
    forced = tokenizer.convert_tokens_to_ids(german)
    [theirs] = model.generate(inputs, forced_bos_token_id=forced, min_new_tokens=8, max_new_tokens=8)
    assert ours[:6] == theirs[2:8].tolist()


def test_languages_must_be_given_or_saved_with_the_tokeniser(multilingual, triplets, tmp_path):
    folder, _, german = multilingual
    with pytest.raises(InputError, match=f"{folder}: the model is multilingual, .* --langs"):
        new_scorers(folder, triplets)
    with pytest.raises(InputError, match="does not know the language tlh"):
        new_scorers(folder, triplets, ("en", "tlh"))

    saved = {"src_lang": multilingual[1].strip("_"), "tgt_lang": german.strip("_")}
    load_pretrained(folder)[0].save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(folder, **saved).save_pretrained(tmp_path)
    scorer = new_scorers(tmp_path, triplets)[0]
    assert scorer.tokenizer.convert_ids_to_tokens(scorer.decoder_start()) == ["</s>", german]


def test_marian_reads_the_mt_in_the_targets_pieces_after_a_separator(marian, triplets):
    scorer = new_scorers(marian, triplets)[1]
    source, target = scorer.tokenizer.spm_source, scorer.tokenizer.spm_target
    assert source.encode(MT, out_type=str) != target.encode(MT, out_type=str)
    wanted = [*source.encode(SOURCE, out_type=str), "</s>", *target.encode(MT, out_type=str), "</s>"]
    assert input_tokens(scorer) == wanted
    assert scorer.decoder_start().tolist() == [2]


def test_the_longer_input_is_cut_and_the_separator_stays(marian, triplets):
    scorer = new_scorers(marian, triplets)[1]

    def ends(source, mt):
        return [at for at, token in enumerate(input_tokens(scorer, source, mt), 1) if token == "</s>"]

    source_end, mt_end = ends(SOURCE, MT)
    assert ends(SOURCE * 200, MT * 200) == [256, 512]
    assert ends(SOURCE, MT * 200) == [source_end, 512]
    assert ends(SOURCE * 200, MT) == [512 - (mt_end - source_end), 512]


def test_marian_with_several_targets_is_told_which(triplets, tmp_path):
    folder = make_marian(tmp_path, triplets, targets=[">>nld<<", ">>deu<<"])
    assert [input_tokens(scorer)[0] for scorer in new_scorers(folder, triplets, LANGS)] == [">>deu<<"] * 2
    with pytest.raises(InputError, match="--langs"):
        new_scorers(folder, triplets)


def test_marian_with_two_vocabularies_reads_in_the_sources_and_writes_in_the_targets(triplets, tmp_path):
    scorer = new_scorers(make_marian(tmp_path, triplets, separate=True), triplets)[1]
    source, mt = scorer.tokenizer([SOURCE, MT]).input_ids
    assert scorer.encode([SOURCE], [MT]) == [source + mt]
    assert scorer.decode(scorer.encode_targets([MT])) == [MT]


def test_a_scorer_of_format_1_reads_the_mt_as_it_was_trained_to(marian, tmp_path):
    model, tokenizer = load_pretrained(marian)
    Scorer(model, tokenizer, ScorerSettings()).save(tmp_path)
    stored = {"prompt": "", "with_mt": True, "detokenize": False, "shortlist": [2, 5, 6]}
    (tmp_path / "reading.json").write_text(json.dumps(stored))
    assert Scorer.load(tmp_path).encode([SOURCE], [MT]) == [tokenizer(SOURCE, MT).input_ids]


def test_a_folder_whose_only_tokeniser_file_is_spiece_model_loads(triplets, tmp_path):
    special = {"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1}
    learn_pieces(tmp_path / "spiece.model", [each.mt for each in triplets], **special)
    sizes = {"d_model": 8, "d_kv": 8, "d_ff": 8, "num_layers": 1, "num_heads": 1, "vocab_size": 250}
    config = transformers.T5Config(decoder_start_token_id=0, **sizes)
    transformers.T5ForConditionalGeneration(config).save_pretrained(tmp_path)
    pieces = sentencepiece.SentencePieceProcessor(str(tmp_path / "spiece.model"))
    assert new_scorers(tmp_path, triplets)[0].encode_targets([MT]) == [[*pieces.encode(MT), 1]]


def test_with_two_gpus_visible_every_batch_is_trained_on(marian, triplets, tmp_path, monkeypatch):
    write_examples(tmp_path, new_scorers(marian, triplets)[1], triplets)
    monkeypatch.chdir(tmp_path)
    batches = json.loads((tmp_path / BATCHES).read_bytes())
    seen = Mock(wraps=tensors)
    monkeypatch.setattr(fine_tuning, "tensors", seen)
    monkeypatch.setattr(transformers.TrainingArguments, "n_gpu", property(lambda arguments: 2))
    fine_tuning.fine_tune(math.inf, len(batches), 1)
    trained = [list(call.args[1:]) for call in seen.call_args_list]
    assert len(batches) > 3
    assert sorted(trained[: len(batches)]) == sorted(batches)
