"""A Hugging Face model's tokeniser, saved so that it loads without transformers, which would import torch."""

import json
from pathlib import Path
from typing import Any

_TOKENIZER = "tokenizer.json"
_SENTENCEPIECE = "source.spm"
_VOCABULARY = "known.json"


class Subwords:
    """A subclass for each library that tokenisers are written in."""

    def __init__(self, folder: Path) -> None:
        self._known = set(json.loads((folder / _VOCABULARY).read_text(encoding="utf-8")))

    def encode(self, text: str) -> list[str]:
        raise NotImplementedError

    def decode(self, tokens: list[str]) -> str:
        raise NotImplementedError

    def knows(self, text: str) -> bool:
        """Whether the model has tokens for all of the text."""
        return self._known.issuperset(self.encode(text))


def save_subwords(tokenizer: Any, folder: Path) -> None:
    known = sorted(tokenizer.get_vocab().keys() - {tokenizer.unk_token})
    (folder / _VOCABULARY).write_text(json.dumps(known), encoding="utf-8")
    if hasattr(tokenizer, "backend_tokenizer"):
        tokenizer.backend_tokenizer.save(str(folder / _TOKENIZER))
    else:  # Marian has a model for each side, and M2M100 has one.
        processor = tokenizer.spm_source if hasattr(tokenizer, "spm_source") else tokenizer.sp_model
        (folder / _SENTENCEPIECE).write_bytes(processor.serialized_model_proto())


def load_subwords(folder: Path) -> Subwords:
    return _Tokenizer(folder) if (folder / _TOKENIZER).exists() else _SentencePiece(folder)


class _Tokenizer(Subwords):
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        super().__init__(folder)
        self._tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # `eng_Latn` in a text is text.

    def encode(self, text: str) -> list[str]:
        return self._tokenizer.encode(text, add_special_tokens=False).tokens

    def decode(self, tokens: list[str]) -> str:
        return self._tokenizer.decoder.decode(tokens).strip()


class _SentencePiece(Subwords):
    def __init__(self, folder: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        super().__init__(folder)
        self._processor = SentencePieceProcessor(model_file=str(folder / _SENTENCEPIECE))

    def encode(self, text: str) -> list[str]:
        return self._processor.encode(text, out_type=str)

    def decode(self, tokens: list[str]) -> str:
        return "".join(tokens).replace("▁", " ").strip()
