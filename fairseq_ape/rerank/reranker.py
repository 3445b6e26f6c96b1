"""Reranking files: n-best lists beside their MT, read a few sentences at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.lines import read_parallel
from fairseq_ape.formats.nbest import Hypothesis, format_moses, stream_nbest
from fairseq_ape.metrics.comparison import Settings
from fairseq_ape.rerank.candidates import IS_MT, UNSCORED, Candidates
from fairseq_ape.rerank.features import EditFeatures, Feature, Total
from fairseq_ape.text.syntax import survives

CHUNK = 10_000  # Hypotheses that are scored together.


@dataclass(frozen=True)
class Sentence:
    mt: str
    hypotheses: Sequence[Hypothesis]


def read_sentences(
    nbest: Sequence[str | Path],
    mt: str | Path,
    source: str | Path | None = None,
    encoding: str = "utf-8",
    allow_missing: bool = False,
) -> Iterator[Sentence]:
    """Each MT with its hypotheses, less those that damage the tags, placeholders or numbers of `source`."""
    rows = list(read_parallel(mt, *([source] if source else []), encoding=encoding))
    lists = stream_nbest(*nbest, encoding=encoding, sentences=len(rows), allow_missing=allow_missing)
    for entries, row in zip(lists, rows, strict=True):
        yield Sentence(
            row[0], [entry for entry in entries if not source or survives(row[1], row[0], entry.text)]
        )


@dataclass(frozen=True)
class Reranker:
    """Features for n-best lists. `sets` is the paper's "A", "B" or "AB", or "models" for the lists' own.

    Set A sees the models only through their total. `extra` holds set B's n-gram and operation models.
    """

    sets: str = "AB"
    extra: Sequence[Feature] = ()
    add_mt: bool = True

    def candidates(self, sentences: Sequence[Sentence]) -> Candidates:
        mts = [sentence.mt for sentence in sentences]
        lists = [sentence.hypotheses for sentence in sentences]
        features: list[Feature] = [Total(), *self.extra]
        if "A" in self.sets:
            features.insert(1, EditFeatures(Settings.suited_to(mts).tokenizer))
        return Candidates.of(lists, mts, features, add_mt=self.add_mt and self.sets != "models")

    def tunable(self, sentences: Sequence[Sentence]) -> Candidates:
        """The candidates, with only the columns that belong to `sets`."""
        candidates = self.candidates(sentences)
        if self.sets == "A":
            wanted = {*Total.names, *EditFeatures.names, IS_MT, UNSCORED}
        else:
            own = {name for sentence in sentences for entry in sentence.hypotheses for name in entry.features}
            wanted = set(candidates.names) - set(Total.names if own else ())
        return candidates.only([name for name in candidates.names if name in wanted])

    def annotate(self, sentences: Iterable[Sentence]) -> Iterator[str]:
        """The lines of a Moses list with the features added."""
        done = 0
        for chunk in _chunks(sentences):
            table = self.tunable(chunk)
            rows = zip(
                table.sentence.tolist(),
                table.texts,
                table.values.tolist(),
                table.totals.tolist(),
                strict=True,
            )
            for sentence, text, values, total in rows:
                yield format_moses(
                    done + sentence, Hypothesis(text, dict(zip(table.names, values, strict=True)), total)
                )
            done += len(chunk)

    def apply(self, sentences: Iterable[Sentence], weights: Mapping[str, float]) -> Iterator[str]:
        """Each sentence's best candidate."""
        used = {name for name, weight in weights.items() if weight}
        reranker = replace(self, sets="AB" if used & set(EditFeatures.names) else "B")
        known = {IS_MT, UNSCORED}
        for chunk in _chunks(sentences):
            candidates = reranker.candidates(chunk)
            known.update(candidates.names)
            if used - known and any(sentence.hypotheses for sentence in chunk):
                raise InputError(
                    f"there are weights for {', '.join(sorted(used - known))}, but the features here are "
                    f"{', '.join(candidates.names)}. Give the same kind of list, --lm and --osm as in tuning"
                )
            yield from candidates.best_texts(candidates.scores(weights))


def _chunks(sentences: Iterable[Sentence]) -> Iterator[list[Sentence]]:
    chunk, size = [], 0
    for sentence in sentences:
        chunk.append(sentence)
        size += len(sentence.hypotheses) + 1
        if size >= CHUNK:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
