"""`hf:` with each family's real classes, as a tiny model that has learnt one sentence by heart."""

import json

import pytest
import sentencepiece
import torch
import transformers

from fairseq_ape import InputError
from fairseq_ape.engines import open_engine

pytestmark = pytest.mark.filterwarnings("ignore:Recommended. pip install sacremoses")

SOURCE, TARGET = "Open the book.", "Öffne das Buch."


def write_pieces(folder, kind):
    """Write a SentencePiece model, and a vocabulary that ends in the padding, as those of OPUS-MT do."""
    with (folder / "sentencepiece.bpe.model").open("wb") as file:
        options = {"vocab_size": 40, "hard_vocab_limit": False, "minloglevel": 2, "model_type": kind}
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([SOURCE, TARGET]), model_writer=file, **options
        )
    pieces = sentencepiece.SentencePieceProcessor(model_file=file.name)
    tokens = ["<s>", "<unk>", "</s>", *pieces.id_to_piece(list(range(3, len(pieces)))), "<pad>"]
    (folder / "vocab.json").write_text(json.dumps({token: number for number, token in enumerate(tokens)}))
    return file.name


def marian(folder):
    pieces = write_pieces(folder, "unigram")
    tokenizer = transformers.MarianTokenizer(
        pieces, pieces, str(folder / "vocab.json"), source_lang="en", target_lang="de"
    )
    return tokenizer, "marian", {"decoder_start_token_id": tokenizer.pad_token_id}


def m2m_100(folder):
    write_pieces(folder, "bpe")
    tokenizer = transformers.M2M100Tokenizer.from_pretrained(folder, src_lang="en", tgt_lang="de")
    size = max(tokenizer.lang_code_to_id.values()) + 1 + tokenizer.num_madeup_words
    return tokenizer, "m2m_100", {"vocab_size": size}


def nllb(folder):
    write_pieces(folder, "bpe")
    langs = {"src_lang": "eng_Latn", "tgt_lang": "deu_Latn", "extra_special_tokens": ["deu_Latn", "eng_Latn"]}
    (folder / "vocab.json").unlink()
    return transformers.NllbTokenizer.from_pretrained(folder, **langs), "m2m_100", {}


def mbart_50(folder):
    write_pieces(folder, "unigram")
    (folder / "vocab.json").unlink()
    tokenizer = transformers.MBart50Tokenizer.from_pretrained(folder, src_lang="en_XX", tgt_lang="de_DE")
    return tokenizer, "mbart", {}


def teach(folder, family):
    tokenizer, model_type, options = family(folder)
    sizes = {"layers": 1, "ffn_dim": 32, "attention_heads": 1}
    settings = {f"{part}_{name}": size for part in ("encoder", "decoder") for name, size in sizes.items()}
    settings |= {"d_model": 32, "vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id}
    settings |= {"eos_token_id": 2, "decoder_start_token_id": 2, **options}
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(model_type, **settings)
    model = transformers.AutoModelForSeq2SeqLM.from_config(config).eval()
    batch = tokenizer([SOURCE], text_target=[TARGET], return_tensors="pt")
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(120):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
        # Marian's decoder starts from this row. It is zero in real models, as CTranslate2 assumes.
        model.get_input_embeddings().weight.data[tokenizer.pad_token_id] = 0
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return f"hf:{folder}"


@pytest.mark.parametrize("family", [marian, m2m_100, nllb, mbart_50])
def test_a_model_says_what_it_learnt(tmp_path, family):
    assert open_engine(teach(tmp_path, family), ("en-US", "de")).translate([SOURCE]) == [TARGET]


def test_a_marian_model_states_its_languages(tmp_path):
    with pytest.raises(InputError, match="translates en:de, but the languages are en:es"):
        open_engine(teach(tmp_path, marian), ("en", "es"))
