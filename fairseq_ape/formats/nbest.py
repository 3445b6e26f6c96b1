"""N-best lists, in Moses's format or as `fairseq-generate` prints them, and Moses's weights."""

import itertools
import marshal
import math
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.lines import read_lines

MAX_HYPOTHESES = 10_000  # For one sentence.

# The text may itself hold " ||| ", so the fields after it are found from the right.
_MOSES = re.compile(
    r" *([0-9]{1,12}) \|\|\| (.*) \|\|\|([^|]*)\|\|\| ([-+]?[\w.]+(?:[eE][-+]\d+)?) *(?:\|\|\|.*)?"
)
_FAIRSEQ = re.compile(r"([HD])-([0-9]{1,12})\t([^\t]*)\t?(.*)")
_WEIGHT = re.compile(r"([^\W\d][^\s=:]*)[\s=:]+(.*)")
_FAIRSEQ_ID = re.compile(r"[HD]-[0-9]")

_Row = tuple[str, dict[str, float], float]


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """The neural scores among `features` are `model0`, `model1` and so on, in natural logs."""

    text: str
    features: dict[str, float]
    score: float


def read_nbest(*paths: str | Path, encoding: str = "utf-8") -> list[list[Hypothesis]]:
    """Each sentence's hypotheses, best first, in input order. Several files, such as shards, are merged."""
    return list(stream_nbest(*paths, encoding=encoding))


def stream_nbest(
    *paths: str | Path, encoding: str = "utf-8", sentences: int | None = None, allow_missing: bool = False
) -> Iterator[list[Hypothesis]]:
    """`read_nbest`, a sentence at a time. All is checked before the first, against `sentences` if given."""
    names = ", ".join(map(str, paths))
    # fairseq prints in order of length, so the lists wait on disk for their turn.
    with tempfile.TemporaryFile() as spool:
        places: dict[int, list[tuple[int, int]]] = defaultdict(list)
        sizes: dict[int, int] = defaultdict(int)
        for path in paths:
            for sentence, group in itertools.groupby(_read_rows(path, encoding), key=lambda row: row[0]):
                rows = [row for _, row in itertools.islice(group, MAX_HYPOTHESES + 1)]
                sizes[sentence] += len(rows)
                if sizes[sentence] > MAX_HYPOTHESES:
                    raise InputError(f"{path}: sentence {sentence} has over {MAX_HYPOTHESES:,} hypotheses")
                places[sentence].append((spool.tell(), spool.write(marshal.dumps(rows))))
        found = max(places, default=-1) + 1
        sentences = found if sentences is None else sentences
        if found > sentences:
            raise InputError(
                f"{names}: hypotheses for {found} sentences, but the input has {sentences} lines"
            )
        if len(places) < sentences and not allow_missing:
            first = next(sentence for sentence in range(sentences) if sentence not in places)
            raise InputError(
                f"{names}: hypotheses for only {len(places)} of {sentences} sentences, and none for "
                f"number {first} (counted from 0). Is a shard missing?"
            )
        for sentence in range(sentences):
            lists = []
            for offset, size in places.pop(sentence, ()):
                spool.seek(offset)
                lists.append([Hypothesis(*row) for row in marshal.loads(spool.read(size))])
            yield sorted(lists[0] if len(lists) == 1 else merge(*lists), key=lambda entry: -entry.score)


def merge(*lists: Iterable[Hypothesis]) -> list[Hypothesis]:
    """One sentence's lists as one. A hypothesis that came again with the same scores counts once."""
    merged: dict[tuple, Hypothesis] = {}
    for entry in itertools.chain(*lists):
        merged.setdefault((entry.text, *(round(value, 3) for value in entry.features.values())), entry)
    return list(merged.values())


def format_moses(sentence_id: int, hypothesis: Hypothesis) -> str:
    text = hypothesis.text.replace("\n", " ").replace("\r", " ")
    features = " ".join(format_weights(hypothesis.features))
    return f"{sentence_id} ||| {text} ||| {features} ||| {hypothesis.score:.9g}"


def format_weights(values: Mapping[str, float]) -> list[str]:
    """A line for each feature. Further values of one Moses feature are named `NAME#2`, `NAME#3`."""
    lines: list[str] = []
    following = None
    for name, value in values.items():
        if name == following:
            lines[-1] += f" {value:.9g}"
        else:
            lines.append(f"{name}= {value:.9g}")
            label, count = name, 1
        count += 1
        following = f"{label}#{count}"
    return lines


def read_weights(path: str | Path) -> dict[str, float]:
    """Lines of `name= value ...` or `name value`, alone or as the `[weight]` section of a moses.ini."""
    weights: dict[str, float] = {}
    section = "[weight]"
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if line.startswith("["):
            section = line
        elif line and not line.startswith("#") and section == "[weight]":
            try:
                if not (match := _WEIGHT.fullmatch(line)):
                    raise ValueError("expected a name and a weight, such as 'model0= 0.5'")
                values = _parse_features(f"{match[1]}= {match[2]}")
                if repeated := values.keys() & weights.keys():
                    raise ValueError(f"a second weight for {min(repeated)}")
            except ValueError as error:
                raise InputError(f"{path}, line {number}: {error}") from None
            weights |= values
    if not weights:
        raise InputError(f"{path}: no weights. Expected lines such as 'model0= 0.5'")
    return weights


def _read_rows(path: str | Path, encoding: str) -> Iterator[tuple[int, _Row]]:
    """Among fairseq's lines, `D-` has the plain text of the `H-` line before it. Its logs are skipped."""
    waiting = None  # An H- line, which stands only in a file that has no D- lines.
    kinds: set[str] = set()
    stray = number = 0
    try:
        for number, line in enumerate(read_lines(path, encoding), 1):
            if match := _FAIRSEQ.fullmatch(line):
                kind, sentence, score, text = match.groups()
                value = _number(score) * math.log(2)
                row = int(sentence), (text, {"model0": value}, value)
                if waiting and kind == "H":
                    if "D" in kinds:
                        raise ValueError("the H- line before this one has no D- line")
                    yield waiting
                kinds.add(kind)
                waiting = row if kind == "H" else None
                if kind == "D":
                    yield row
            elif match := _MOSES.fullmatch(line):
                kinds.add("Moses")
                yield int(match[1]), (match[2], _parse_features(match[3]), _number(match[4]))
            elif _FAIRSEQ_ID.match(line):
                raise ValueError("expected a score and a hypothesis, after tabs")
            elif line.strip():
                stray = stray or number
            if stray and "Moses" in kinds:
                break
        if stray and ("Moses" in kinds or not kinds):
            number = stray
            raise ValueError("expected 'id ||| text ||| features ||| score', or fairseq's H- and D- lines")
        if waiting and "D" in kinds:
            raise ValueError("the last H- line has no D- line. Was the file cut short?")
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"{path}, line {number}: {error}") from None
    if waiting:
        yield waiting


def _parse_features(text: str) -> dict[str, float]:
    """Values follow a `name=`, or a `name:` in older lists. Those before any name belong to `model`."""
    features: dict[str, float] = {}
    name, count = "model", -1
    for token in text.replace("=", "= ").split():
        if token[-1] in "=:" and len(token) > 1:
            if not count:
                break
            name, count = token[:-1], 0
        else:
            count = max(count, 0) + 1
            key = name if count == 1 else f"{name}#{count}"
            if key in features:
                raise ValueError(f"the feature {key} comes twice")
            features[key] = _number(token)
    if not count:
        raise ValueError(f"the feature {name} has no value")
    return features


def _number(text: str) -> float:
    try:
        if math.isfinite(value := float(text)):
            return value
    except ValueError:
        pass
    raise ValueError(f"expected a finite number, not {text[:40]!r}")
