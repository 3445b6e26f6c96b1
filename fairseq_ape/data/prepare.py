"""From triplets in text to the data folder that `--task ape` reads."""

import logging
import random
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from pathlib import Path

import numpy as np
import torch
from fairseq.data.indexed_dataset import MMapIndexedDatasetBuilder, best_fitting_int_dtype

from fairseq_ape.errors import InputError
from fairseq_ape.formats.lines import read_parallel
from fairseq_ape.formats.output import open_folder, refuse_folder
from fairseq_ape.formats.triplets import SIDES, read_triplets
from fairseq_ape.nn.vocabulary import EOS, VOCABULARY_FILE, Vocabulary

log = logging.getLogger(__name__)

Rows = Iterable[Sequence[str]]  # Each holds a source, an MT and, if known, a post-edit.
VOCABULARY_SAMPLE = 100_000  # Rows of each training split from which the subwords are learnt.


def prepare(
    out: str | Path,
    training: Mapping[str, str],
    valid: str,
    test: str | None = None,
    *,
    vocabulary: str | int | None = None,
    encoding: str = "utf-8",
    overwrite: bool = False,
) -> None:
    """Write the data folder `out`.

    `training` maps split names to prefixes. `vocabulary` is a folder that holds one, or a size.
    """

    def rows(name: str, may_lack_post_edits: bool = False) -> Rows:
        if may_lack_post_edits and Path(f"{name}.src").exists() and not Path(f"{name}.pe").exists():
            return read_parallel(f"{name}.src", f"{name}.mt", encoding=encoding)
        return map(attrgetter(*SIDES), read_triplets(name, encoding))

    refuse_folder(out, _prepared_files, overwrite, [*training.values(), valid, test])
    if isinstance(vocabulary, str):
        subwords = Vocabulary.load(vocabulary)
    else:
        subwords = learn_vocabulary(map(rows, training.values()), vocabulary)
    splits = {"valid": rows(valid)} | ({"test": rows(test, True)} if test else {})
    with open_folder(out, _prepared_files) as folder:
        splits |= {name: rows(prefix) for name, prefix in training.items()}
        write_data({folder: False}, subwords, splits)
    log.info("Wrote %s, with %d subwords", out, len(subwords))


def _prepared_files(folder: Path) -> list[str]:
    """The files that `prepare` wrote in a folder, or none if it is not a data folder."""
    if not all((folder / name).is_file() for name in (VOCABULARY_FILE, "train.src.idx")):
        return []
    splits = [index.name.removesuffix(".src.idx") for index in folder.glob("*.src.idx")]
    binaries = [f"{split}.{side}.{kind}" for split in splits for side in SIDES for kind in ("bin", "idx")]
    return [VOCABULARY_FILE, *binaries]


def learn_vocabulary(splits: Iterable[Rows], size: int | None = None) -> Vocabulary:
    """Learn subwords, by default as many as the amount of text suits: rare ones cannot be trained."""
    texts = [text for rows in splits for row in _sample(rows) for text in row if text.strip()]
    if not texts:
        raise InputError("the training data holds no text")
    characters = len(set().union(*texts))
    suitable = min(8000, 64 * max(8, sum(map(len, texts)) // 20_000))
    least = 64 * (characters // 64 + 7)  # Bytes and letters need room.
    return Vocabulary.learn(texts, max(size or suitable, least))


def write_data(folders: Mapping[Path, bool], vocabulary: Vocabulary, splits: Mapping[str, Rows]) -> None:
    """Write the splits as tokens to each of `folders`, which says whether its rows run from right to left."""
    dtype = best_fitting_int_dtype(len(vocabulary))
    for folder in folders:
        folder.mkdir(exist_ok=True)
        (folder / VOCABULARY_FILE).write_bytes(vocabulary.model)
    for name, rows in splits.items():
        builders: dict[tuple[Path, str], MMapIndexedDatasetBuilder] = {}
        for row in rows:
            for side, text in zip(SIDES, row, strict=False):
                tokens = vocabulary.encode(text)
                for folder, right_to_left in folders.items():
                    if (folder, side) not in builders:
                        builders[folder, side] = MMapIndexedDatasetBuilder(
                            folder / f"{name}.{side}.bin", dtype
                        )
                    ordered = tokens[::-1] if right_to_left else tokens
                    builders[folder, side].add_item(torch.from_numpy(np.array([*ordered, EOS])))
        if not builders:
            raise InputError(f"the {name} data is empty")
        for (folder, side), builder in builders.items():
            builder.finalize(folder / f"{name}.{side}.idx")


def _sample(rows: Rows) -> list[Sequence[str]]:
    """A seeded reservoir sample, so that memory stays flat."""
    kept: list[Sequence[str]] = []
    draw = random.Random(0).randrange
    for seen, row in enumerate(rows):
        if seen < VOCABULARY_SAMPLE:
            kept.append(row)
        elif (at := draw(seen + 1)) < VOCABULARY_SAMPLE:
            kept[at] = row
    return kept
