"""The parts of a store that are derived from its entries."""

from typing import Any

from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.fuzzy_search import MatchIndex
from fairseq_ape.memory.index.lexicon import Lexicon
from fairseq_ape.memory.index.statistics import Statistics, texts
from fairseq_ape.memory.index.suffix_array import SuffixArray
from fairseq_ape.memory.index.text import Text
from fairseq_ape.memory.index.word_ids import WordIds
from fairseq_ape.memory.store import Store

_GROUPS: dict[str, Any] = {"source": Text, "target": Text, "index": MatchIndex, "lexicon": Lexicon}
_SUFFIX_ARRAYS = ("sources", "targets", "endings")


def save_statistics(store: Store, statistics: Statistics) -> None:
    corpus = statistics.corpus
    parts = {
        "words": corpus.vocabulary.words,
        "forms": corpus.vocabulary.forms,
        "glued": corpus.glued,
        "inner_counts": corpus.inner_counts,
    }
    groups = corpus.source, corpus.target, corpus.index, statistics.lexicon
    for (name, kind), group in zip(_GROUPS.items(), groups, strict=True):
        parts |= {f"{name}.{field}": array for field, array in zip(kind._fields, group, strict=True)}
    for name, suffix_array in zip(_SUFFIX_ARRAYS, statistics.suffix_arrays, strict=True):
        parts |= {f"{name}.suffixes": suffix_array.suffixes, f"{name}.first": suffix_array.first}
    for name, value in parts.items():
        store.write(name, value)
    store.update_about(is_plain=True)


def has_plain_index(store: Store) -> bool:
    """Format 1 indexed entries with their accelerators. Its index stays until the next build."""
    return store.about.get("is_plain", False)


def indexed_entries(store: Store) -> int:
    return len(store.read("source.starts")) - 1


def load_statistics(store: Store) -> Statistics:
    read = store.read
    source, target, index, lexicon = (
        kind(*(read(f"{name}.{field}") for field in kind._fields)) for name, kind in _GROUPS.items()
    )
    vocabulary = WordIds(read("words"), read("forms"))
    corpus = Corpus(vocabulary, source, target, read("glued"), read("inner_counts"), index)
    suffix_arrays = (
        SuffixArray(text, read(f"{name}.suffixes"), read(f"{name}.first"))
        for name, text in zip(_SUFFIX_ARRAYS, texts(corpus), strict=True)
    )
    return Statistics(corpus, lexicon, *suffix_arrays)
