"""The parts of a store that are derived from its entries."""

from typing import Any

from fairseq_ape.fmr.concordance import Concordance
from fairseq_ape.fmr.corpus import Corpus
from fairseq_ape.fmr.evidence import Evidence
from fairseq_ape.fmr.lexicon import Lexicon
from fairseq_ape.fmr.match import MatchIndex
from fairseq_ape.fmr.store import Store
from fairseq_ape.fmr.text import Text
from fairseq_ape.fmr.vocabulary import Vocabulary

_GROUPS: dict[str, Any] = {"source": Text, "target": Text, "index": MatchIndex, "lexicon": Lexicon}


def save_evidence(store: Store, evidence: Evidence) -> None:
    corpus = evidence.corpus
    parts = {
        "words": corpus.vocabulary.words,
        "folds": corpus.vocabulary.folds,
        "stems": corpus.vocabulary.stems,
        "glued": corpus.glued,
        "inner_counts": corpus.inner_counts,
        "source.suffixes": evidence.sources.suffixes,
        "source.first": evidence.sources.first,
        "target.suffixes": evidence.targets.suffixes,
        "target.first": evidence.targets.first,
    }
    for name, group in zip(
        _GROUPS, (corpus.source, corpus.target, corpus.index, evidence.lexicon), strict=True
    ):
        parts |= {f"{name}.{field}": array for field, array in group._asdict().items()}
    for name, value in parts.items():
        store.write(name, value)


def load_evidence(store: Store) -> Evidence:
    read = store.read
    vocabulary = Vocabulary(read("words"), read("folds"), read("stems"))
    source, target, index, lexicon = (
        kind(*(read(f"{name}.{field}") for field in kind._fields)) for name, kind in _GROUPS.items()
    )
    sources, targets = (
        Concordance(vocabulary.folds[text.ids], read(f"{name}.suffixes"), read(f"{name}.first"))
        for name, text in (("source", source), ("target", target))
    )
    corpus = Corpus(vocabulary, source, target, read("glued"), read("inner_counts"), index)
    return Evidence(corpus, sources, targets, lexicon)
