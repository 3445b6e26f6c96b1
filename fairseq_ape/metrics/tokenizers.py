"""What counts as a word. A tokeniser puts spaces between the words of a text."""

import functools
import re
from collections.abc import Callable, Sequence

from fairseq_ape.text.scripts import UNSPACED

TOKENIZERS = ("none", "13a", "char")

_LOOSE_PUNCTUATION = re.compile(r"\s[.,](?!\S)")
_ATTACHED_PUNCTUATION = re.compile(r"[^\s.][.,](?!\S)")


def tokenize(texts: Sequence[str], tokenizer: str) -> Sequence[str]:
    if tokenizer == "none":
        return texts
    if tokenizer == "char":
        return [" ".join(text) for text in texts]
    # 13a looks no further than the next space, so its cache serves far better word by word.
    split = _mteval()
    return [" ".join(map(split, text.split())) for text in texts]


def choose_tokenizer(texts: Sequence[str]) -> str:
    """`char` for scripts without spaces, `none` for tokenised text and `13a` for other raw text."""
    sample = "\n".join(text[:1000] for text in texts[:1000])
    if len(UNSPACED.findall(sample)) > 4 * len(sample.split()):
        return "char"
    loose, attached = (len(mark.findall(sample)) for mark in (_LOOSE_PUNCTUATION, _ATTACHED_PUNCTUATION))
    return "13a" if attached > loose else "none"


@functools.cache
def _mteval() -> Callable[[str], str]:
    from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

    return functools.lru_cache(2**16)(Tokenizer13a())
