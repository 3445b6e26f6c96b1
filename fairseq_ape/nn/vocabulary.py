"""One SentencePiece vocabulary for the source, the MT and the post-edit. It loses no character."""

import io
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import sentencepiece

from fairseq_ape.errors import InputError

# fairseq's numbering. Its start symbol, which it never uses, separates the source from the MT.
SEPARATOR, PAD, EOS, UNKNOWN = range(4)
VOCABULARY_FILE = "vocabulary.model"
_SPACE_MARK = "▁"


class Vocabulary:
    def __init__(self, model: bytes) -> None:
        self.model = model
        self._pieces = sentencepiece.SentencePieceProcessor(model_proto=model)
        # SentencePiece would read its own space mark as a space, so that one is spelt in bytes.
        self._space_mark = [self._pieces.piece_to_id(f"<0x{byte:02X}>") for byte in _SPACE_MARK.encode()]

    @classmethod
    def load(cls, folder: str | Path) -> Vocabulary:
        """The vocabulary of a data folder or a model folder."""
        path = Path(folder) / VOCABULARY_FILE
        if not path.is_file():
            raise InputError(
                f"{path} is missing: `fairseq-ape prepare` and `fairseq-ape train` make such folders"
            )
        try:
            return cls(path.read_bytes())
        except RuntimeError:
            raise InputError(f"{path} is damaged") from None

    @classmethod
    def learn(cls, texts: Iterable[str], size: int) -> Vocabulary:
        """Learn at most `size` subwords; little text gives fewer."""
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=(f" {text}" for text in texts),
            model_writer=model,
            model_type="bpe",
            vocab_size=size,
            hard_vocab_limit=False,
            byte_fallback=True,
            normalization_rule_name="identity",
            remove_extra_whitespaces=False,
            add_dummy_prefix=False,
            bos_id=SEPARATOR,
            pad_id=PAD,
            eos_id=EOS,
            unk_id=UNKNOWN,
            unk_surface="",
            minloglevel=2,
        )
        return cls(model.getvalue())

    def __len__(self) -> int:
        return len(self._pieces)

    def pieces(self) -> list[str]:
        return self._pieces.id_to_piece(list(range(len(self))))

    def strange(self, text: str) -> str:
        """The characters of `text` that were too rare in training to get a token of their own."""
        return text.translate(self._known)

    @cached_property
    def _known(self) -> dict[int, None]:
        return {ord(piece.replace(_SPACE_MARK, " ")): None for piece in self.pieces() if len(piece) == 1}

    def encode(self, text: str) -> list[int]:
        first, *others = f" {text}".split(_SPACE_MARK) if text else [""]
        tokens = self._pieces.encode(first)
        for part in others:
            tokens += self._space_mark + self._pieces.encode(part)
        return tokens

    def decode(self, tokens: Sequence[int]) -> str:
        return self._pieces.decode(list(tokens)).removeprefix(" ") if len(tokens) else ""
