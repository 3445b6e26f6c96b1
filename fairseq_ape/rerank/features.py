"""The rerankers' features (section 4.4). A new one is any class with `names` and a `__call__` like these."""

import itertools
import math
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np

from fairseq_ape.errors import InputError, import_optional
from fairseq_ape.formats.nbest import Hypothesis
from fairseq_ape.metrics.bleu import BLEU, MATCHED
from fairseq_ape.metrics.ter import BY_TYPE, EDIT_TYPES, align
from fairseq_ape.metrics.tokenizers import choose_tokenizer, tokenize
from fairseq_ape.metrics.words import Words
from fairseq_ape.rerank.ngram import SPECIALS, NgramModel
from fairseq_ape.rerank.operations import operation_sequences

ORDER = 4


@dataclass(frozen=True)
class Batch:
    """The hypotheses of many sentences in one row. `sentence[i]` is hypothesis i's place in `mts`."""

    hypotheses: Sequence[Hypothesis]
    texts: Sequence[str]
    sentence: np.ndarray
    mts: Sequence[str]
    sources: Sequence[str] | None = None


class Feature(Protocol):
    @property
    def names(self) -> Sequence[str]: ...

    def __call__(self, batch: Batch) -> np.ndarray:
        """A row for each hypothesis, a column for each name."""


class Total:
    """The search's own score, which sums up the models."""

    names = ("total",)

    def __call__(self, batch: Batch) -> np.ndarray:
        return np.array([hypothesis.score for hypothesis in batch.hypotheses])


@dataclass(frozen=True)
class EditFeatures:
    """Set A: how a hypothesis departs from the MT."""

    tokenizer: str = "none"
    names = (*EDIT_TYPES, "length_ratio", "precision", "recall")

    def __call__(self, batch: Batch) -> np.ndarray:
        words = Words.of(tokenize(batch.texts, self.tokenizer))
        mt = Words.of(tokenize(batch.mts, self.tokenizer)).take(batch.sentence)
        shared = BLEU.count(words, mt)[:, MATCHED.start]
        length = np.maximum(words.lengths, 1)
        mt_length = np.maximum(mt.lengths, 1)
        edits = align(words, mt)[0][:, BY_TYPE]
        return np.column_stack([edits, words.lengths / mt_length, shared / length, shared / mt_length])


class KenLM:
    """A user's own ARPA or binary file, read by KenLM. It sees the words between whitespace."""

    tokenizer = "none"

    def __init__(self, path: str | Path) -> None:
        kenlm = import_optional("kenlm", "scripts/install-kenlm.sh")
        config = kenlm.Config()
        config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
        try:
            self._model = kenlm.Model(str(path), config)
        except (OSError, UnicodeError) as error:
            cause = str(error).rpartition("threw ")[2][:300]
            raise InputError(f"{path}: not a language model that KenLM can read: {cause}") from None

    def score(self, sentences: Iterable[Sequence[str]]) -> np.ndarray:
        texts = (" ".join("<unk>" if word in SPECIALS else word for word in words) for words in sentences)
        return math.log(10) * np.array([self._model.score(text) for text in texts])


@dataclass(frozen=True)
class LanguageModel:
    """Of set B: the log probability, and the log of the perplexity, which is normalised by length."""

    model: NgramModel | KenLM
    name: str = "lm"

    @classmethod
    def estimate(
        cls, texts: Sequence[str], order: int = ORDER, tokenizer: str | None = None
    ) -> LanguageModel:
        tokenizer = tokenizer or choose_tokenizer(texts)
        return cls(
            NgramModel.estimate(map(str.split, tokenize(texts, tokenizer)), order, tokenizer=tokenizer)
        )

    @classmethod
    def load(cls, path: str | Path, name: str = "lm") -> LanguageModel:
        with Path(path).open("rb") as stream:
            ours = Path(path).suffix == ".npz" or stream.read(4) == b"PK\x03\x04"
        return cls(NgramModel.load(path) if ours else KenLM(path), name)

    def save(self, path: str | Path) -> None:
        if not isinstance(self.model, NgramModel):
            raise TypeError("a KenLM model is already a file: copy that")
        self.model.save(path)

    @property
    def names(self) -> tuple[str, str]:
        return self.name, f"{self.name}_perplexity"

    def __call__(self, batch: Batch) -> np.ndarray:
        sentences = [text.split() for text in tokenize(batch.texts, self.model.tokenizer)]
        log_prob = self.model.score(sentences)
        return np.column_stack([log_prob, -log_prob / [len(words) + 1 for words in sentences]])


@dataclass(frozen=True)
class OperationModel:
    """Of set B: an n-gram model over the operations from MT to hypothesis, and two counts that support it."""

    model: NgramModel
    names = ("osm", "osm_gaps", "osm_unseen")

    @classmethod
    def estimate(
        cls, mts: Sequence[str], post_edits: Sequence[str], order: int = ORDER, tokenizer: str | None = None
    ) -> OperationModel:
        tokenizer = tokenizer or choose_tokenizer(post_edits)
        sequences = list(operation_sequences(tokenize(mts, tokenizer), tokenize(post_edits, tokenizer)))
        counts = Counter(itertools.chain.from_iterable(sequences))
        common = {operation for operation, count in counts.items() if count > 1}
        return cls(NgramModel.estimate(_generalize(sequences, common), order, "operations", tokenizer))

    @classmethod
    def load(cls, path: str | Path) -> OperationModel:
        return cls(NgramModel.load(path, "operations"))

    def save(self, path: str | Path) -> None:
        self.model.save(path)

    def __call__(self, batch: Batch) -> np.ndarray:
        mts, texts = (tokenize(side, self.model.tokenizer) for side in (batch.mts, batch.texts))
        exact = operation_sequences([mts[i] for i in batch.sentence.tolist()], texts)
        sequences = list(_generalize(exact, self.model.ids))
        counts = [
            (ops.count("gap"), ops.count("swap") + ops.count("insert") + ops.count("delete"))
            for ops in sequences
        ]
        return np.column_stack([self.model.score(sequences), np.reshape(counts, (-1, 2))])


def _generalize(sequences: Iterable[list[str]], known: Container[str]) -> Iterator[list[str]]:
    """Strip rare operations of their words, so that keeping a new word is likelier than changing one."""
    for sequence in sequences:
        yield [operation if operation in known else operation.partition(" ")[0] for operation in sequence]
