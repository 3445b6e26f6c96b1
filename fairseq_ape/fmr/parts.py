"""The parts of a store that are derived from its entries."""

from typing import Any

from fairseq_ape.fmr.concordance import Concordance
from fairseq_ape.fmr.corpus import Corpus
from fairseq_ape.fmr.evidence import Evidence, texts
from fairseq_ape.fmr.lexicon import Lexicon
from fairseq_ape.fmr.match import MatchIndex
from fairseq_ape.fmr.store import Store
from fairseq_ape.fmr.text import Text
from fairseq_ape.fmr.vocabulary import Vocabulary

_GROUPS: dict[str, Any] = {"source": Text, "target": Text, "index": MatchIndex, "lexicon": Lexicon}
_CONCORDANCES = ("sources", "targets", "endings")


def save_evidence(store: Store, evidence: Evidence) -> None:
    corpus = evidence.corpus
    parts = {
        "words": corpus.vocabulary.words,
        "forms": corpus.vocabulary.forms,
        "glued": corpus.glued,
        "inner_counts": corpus.inner_counts,
    }
    groups = corpus.source, corpus.target, corpus.index, evidence.lexicon
    for (name, kind), group in zip(_GROUPS.items(), groups, strict=True):
        parts |= {f"{name}.{field}": array for field, array in zip(kind._fields, group, strict=True)}
    for name, concordance in zip(_CONCORDANCES, evidence.concordances, strict=True):
        parts |= {f"{name}.suffixes": concordance.suffixes, f"{name}.first": concordance.first}
    for name, value in parts.items():
        store.write(name, value)


def load_evidence(store: Store) -> Evidence:
    read = store.read
    source, target, index, lexicon = (
        kind(*(read(f"{name}.{field}") for field in kind._fields)) for name, kind in _GROUPS.items()
    )
    vocabulary = Vocabulary(read("words"), read("forms"))
    corpus = Corpus(vocabulary, source, target, read("glued"), read("inner_counts"), index)
    concordances = (
        Concordance(text, read(f"{name}.suffixes"), read(f"{name}.first"))
        for name, text in zip(_CONCORDANCES, texts(corpus), strict=True)
    )
    return Evidence(corpus, lexicon, *concordances)
