"""N-gram models with interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998), as plain arrays."""

import itertools
import json
import math
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from fairseq_ape.errors import InputError
from fairseq_ape.formats.output import open_output

FORMAT = 1
SPECIALS = ("<unk>", "<s>", "</s>")  # In a text, these are unknown words like any other.
UNK, BOS, EOS = range(3)
FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # KenLM's, for text too small or too repetitive to estimate them.


@dataclass(frozen=True)
class Order:
    """The n-grams of one length, in natural logs.

    `keys` is sorted. A key is the last word's id, plus the vocabulary's size times the place of the words
    before it among the n-grams one shorter.
    """

    keys: np.ndarray
    log_prob: np.ndarray
    backoff: np.ndarray


@dataclass(frozen=True)
class NgramModel:
    """`kind` says what the tokens are and `tokenizer` how they were split, for whoever loads the model."""

    words: Sequence[str]
    orders: Sequence[Order]
    kind: str = "words"
    tokenizer: str = "none"

    @classmethod
    def estimate(
        cls, sentences: Iterable[Sequence[str]], order: int, kind: str = "words", tokenizer: str = "none"
    ) -> NgramModel:
        ids: dict[str, int] = defaultdict(
            itertools.count(len(SPECIALS)).__next__, dict.fromkeys(SPECIALS, UNK)
        )
        tokens = np.fromiter(_chain(map(ids.__getitem__, words) for words in sentences), np.int64)
        if not len(tokens):
            raise InputError("there is no text to estimate an n-gram model from")
        return cls(list(ids), _kneser_ney(tokens, len(ids), order), kind, tokenizer)

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.words[len(SPECIALS) :], itertools.count(len(SPECIALS))))

    def score(self, sentences: Iterable[Sequence[str]]) -> np.ndarray:
        """Each sentence's natural log probability, its end included."""
        unknown = itertools.repeat(UNK)
        tokens = np.fromiter(
            _chain(map(self.ids.get, words, unknown, strict=False) for words in sentences), np.int64
        )
        log_prob = self.orders[0].log_prob[tokens].astype(float)
        at, places = np.arange(len(tokens)), tokens  # Where the known n-grams end, and which they are.
        for shorter, order in itertools.pairwise(self.orders):
            goes_on = tokens[at] != EOS
            at = at[goes_on] + 1
            context = places[goes_on]
            log_prob[at] += shorter.backoff[context]
            keys = context * len(self.words) + tokens[at]
            places = np.minimum(order.keys.searchsorted(keys), len(order.keys) - 1)
            known = order.keys[places] == keys
            at, places = at[known], places[known]
            log_prob[at] = order.log_prob[places]
        starts = np.flatnonzero(tokens == BOS)
        log_prob[starts] = 0
        return np.add.reduceat(log_prob, starts)

    def save(self, path: str | Path) -> None:
        header = {"format": FORMAT, "kind": self.kind, "tokenizer": self.tokenizer, "order": len(self.orders)}
        arrays = {"header": np.frombuffer(json.dumps(header | {"words": self.words}).encode(), np.uint8)}
        for n, order in enumerate(self.orders, 1):
            arrays |= {f"{name}{n}": array for name, array in vars(order).items()}
        with open_output(path) as stream:
            np.savez(stream, **arrays)  # type: ignore[arg-type]

    @classmethod
    def load(cls, path: str | Path, kind: str = "words") -> NgramModel:
        with Path(path).open("rb") as stream:
            try:
                arrays = np.load(stream, allow_pickle=False)
                header = json.loads(arrays["header"].tobytes())
                if header["format"] > FORMAT:
                    raise InputError(f"{path}: written in format {header['format']} by a newer fairseq_ape")
                if header["kind"] != kind:
                    raise InputError(f"{path}: this is a model of {header['kind']}, not of {kind}")
                orders = [
                    Order(arrays[f"keys{n}"], arrays[f"log_prob{n}"], arrays[f"backoff{n}"])
                    for n in range(1, header["order"] + 1)
                ]
                return cls(header["words"], orders, kind, header["tokenizer"])
            except InputError:
                raise
            except ValueError, LookupError, TypeError, EOFError, OSError, RuntimeError, zipfile.BadZipFile:
                raise InputError(f"{path}: damaged, or not an n-gram model of fairseq_ape's") from None

    def arpa(self) -> Iterator[str]:
        """The lines of an ARPA file, which has logs in base 10."""
        yield "\\data\\"
        yield from (f"ngram {n}={len(order.keys)}" for n, order in enumerate(self.orders, 1))
        grams = [""]
        for n, order in enumerate(self.orders, 1):
            yield from ("", f"\\{n}-grams:")
            contexts, last = np.divmod(order.keys, len(self.words))
            grams = [f"{grams[c]} {self.words[w]}".lstrip(" ") for c, w in zip(contexts, last, strict=True)]
            logs = (
                (values.astype(float) / math.log(10)).tolist() for values in (order.log_prob, order.backoff)
            )
            for gram, log_prob, backoff in zip(grams, *logs, strict=True):
                yield f"{log_prob:.7g}\t{gram}" + (f"\t{backoff:.7g}" if backoff else "")
        yield from ("", "\\end\\")


def _chain(sentences: Iterable[Iterable[int]]) -> Iterator[int]:
    return itertools.chain.from_iterable(part for ids in sentences for part in ((BOS,), ids, (EOS,)))


def _kneser_ney(tokens: np.ndarray, size: int, length: int) -> list[Order]:
    """Estimate n-grams of up to `length` words from `tokens`, the sentences end to end, of `size` kinds."""
    keys = [np.arange(size)]
    counts = [np.bincount(tokens, minlength=size)]
    suffixes = [np.zeros(size, np.int64)]  # Each n-gram's place among the shorter ones, less its first word.
    at, places = np.arange(len(tokens)), tokens
    for _ in range(1, length):
        extends = np.flatnonzero(tokens[at] != EOS)
        if not len(extends):
            break
        at = at[extends] + 1
        suffix = places[extends + 1]
        grams, places, count = np.unique(
            places[extends] * size + tokens[at], return_inverse=True, return_counts=True
        )
        suffixes.append(np.empty_like(grams))
        suffixes[-1][places] = suffix
        # Shorter n-grams count the different words before them, unless they start a sentence.
        before = np.bincount(suffixes[-1], minlength=len(keys[-1]))
        counts[-1] = np.where(before > 0, before, counts[-1])
        keys.append(grams)
        counts.append(count)
    counts[0][BOS] = 0

    probabilities = [np.array([1 / (size - 1)])]
    weights = []
    for grams, count, suffix in zip(keys, counts, suffixes, strict=True):
        context = grams // size
        shorter = probabilities[-1]
        discount = _discounts(count)[np.minimum(count, 3)]
        total, freed = (np.bincount(context, values, len(shorter)) for values in (count, discount))
        weights.append(np.divide(freed, total, out=np.ones(len(total)), where=total > 0))
        probabilities.append((count - discount) / total[context] + weights[-1][context] * shorter[suffix])
    weights.append(np.ones(len(keys[-1])))
    orders = [
        Order(grams, np.log(probability).astype(np.float32), np.log(weight).astype(np.float32))
        for grams, probability, weight in zip(keys, probabilities[1:], weights[1:], strict=True)
    ]
    orders[0].log_prob[BOS] = -99 * math.log(10)  # ARPA's way to write zero.
    return orders


def _discounts(counts: np.ndarray) -> np.ndarray:
    """The discounts for counts of 0, 1, 2, and 3 or more, by Chen and Goodman's equation 26."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)[1:5]
    if n.all():
        k = np.arange(1, 4)
        discounts = k - (k + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:-1]
        if (discounts > 0).all():
            return np.array([0, *discounts])
    return np.array([0, *FALLBACK_DISCOUNTS])
