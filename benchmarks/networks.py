"""Training and decoding beside CTranslate2 and fairseq, on en-de-smt.

The peers train only long enough to be timed. Their output is held to the MT's length.
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import ctranslate2
import numpy as np
import torch
from fairseq.sequence_generator import SequenceGenerator

from benchmarks.measure import Row, best_time, en_de_model
from fairseq_ape.data.prepare import prepare
from fairseq_ape.editor.model_folder import Model
from fairseq_ape.formats.lines import write_lines
from fairseq_ape.formats.triplets import SIDES, read_triplets
from fairseq_ape.nn.inputs import join, pad
from fairseq_ape.nn.network import Network
from fairseq_ape.plugin.models import EditModel
from fairseq_ape.plugin.task import ApeConfig, ApeTask
from fairseq_ape.search.batches import by_length
from fairseq_ape.search.beam import BeamSearch
from fairseq_ape.search.ensemble import Ensemble

# 3 + 3 layers of this size have as many parameters as ape_edit; the table states both counts.
TRANSFORMER = "--arch transformer --share-all-embeddings " + " ".join(
    f"--{part}-layers 3 --{part}-embed-dim 192 --{part}-ffn-embed-dim 576 --{part}-attention-heads 4"
    for part in ("encoder", "decoder")
)


def measure(data: Path) -> Iterator[Row]:
    folder, model = data / "ape/en-de-smt", en_de_model(data)
    with tempfile.TemporaryDirectory() as scratch:
        work = Path(scratch)
        prepare(work / "ours", {"train": f"{folder}/train"}, f"{folder}/dev", vocabulary=str(model))
        task = ApeTask(ApeConfig(data=str(work / "ours")))
        # The peers read our subwords, as numbers.
        train, dev = (
            [
                [task.vocabulary.encode(getattr(triplet, side)) for side in SIDES]
                for triplet in read_triplets(folder / name)
            ]
            for name in ("train", "dev")
        )
        network = Model.load(model).members[0].network
        yield from _beside_transformer(work, network, train, dev, len(task.vocabulary))
        yield from _beside_fairseq(task, network, dev)


def _words(tokens: Sequence[int]) -> str:
    return " ".join(f"t{token}" for token in tokens)


def _run(*command: object) -> str:
    words = [word for part in command for word in (part.split() if isinstance(part, str) else [str(part)])]
    return subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=True
    ).stdout


def _fairseq_train(data: Path, save: Path, options: str) -> float:
    """Target tokens a second, after the first updates have warmed up."""
    log = _run(
        Path(sys.executable), "-m fairseq_cli.train", data, "--save-dir", save, options,
        "--cpu --lr 1e-3 --max-update 60 --disable-validation --num-workers 0",
        "--log-format json --log-interval 20",
    )  # fmt: skip
    reports = [json.loads(line) for line in re.findall(r"train_inner \| (.*)", log)][1:]
    return sum(float(report["wpb"]) for report in reports) / sum(
        float(report["wpb"]) / float(report["wps"]) for report in reports
    )


def _train_ours(work: Path, name: str, options: str) -> float:
    plugin = f"--user-dir {Path(__file__).parents[1] / 'fairseq_ape'} --task ape"
    return _fairseq_train(
        work / "ours", work / name, f"{plugin} --optimizer fused_adamw --max-tokens 1500 {options}"
    )


def _decode(network: Network, dev: list, beam: int) -> None:
    rows = [join(source, mt) for source, mt, _ in dev]
    for batch in by_length(list(map(len, rows)), beam):
        search = BeamSearch([1.0], beam)
        search(Ensemble.reading([network], pad([rows[at] for at in batch])), [len(rows[at]) for at in batch])


def _compare(work: str, count: int, ours: float, peer: str, theirs: float, target: float) -> Row:
    return Row(
        work, f"{count / ours:,.0f} segments/s", f"{peer} {count / theirs:,.1f}", theirs / ours, target
    )


def _beside_transformer(work: Path, network: Network, train: list, dev: list, size: int) -> Iterator[Row]:
    write_lines(work / "train.in", (_words([*source, 0, *mt]) for source, mt, _ in train[::4]))
    write_lines(work / "train.out", (_words(post_edit) for _, _, post_edit in train[::4]))
    write_lines(work / "dict", (f"t{token} 1" for token in (0, *range(5, size))))
    _run(
        Path(sys.executable), "-m fairseq_cli.preprocess -s in -t out --joined-dictionary",
        "--srcdict", work / "dict", "--trainpref", work / "train", "--destdir", work / "joined",
    )  # fmt: skip
    # Its batches count the joined input, so 3,000 tokens hold as many sentences as our 1,500.
    theirs = _fairseq_train(
        work / "joined", work / "transformer", f"{TRANSFORMER} --optimizer adam --max-tokens 3000"
    )
    checkpoint = work / "transformer/checkpoint_last.pt"
    weights = {tensor.data_ptr(): tensor.numel() for tensor in torch.load(checkpoint)["model"].values()}
    sizes = (
        f"{sum(p.numel() for p in network.parameters()) / 1e6:.1f}M",
        f"{sum(weights.values()) / 1e6:.1f}M",
    )
    for label, option in (("", ""), (", float32", "--full-precision")):
        ours = _train_ours(work, f"edit{option}", f"--arch ape_edit --criterion ape_edit {option}")
        peer = f"fairseq's Transformer ({sizes[1]}) {theirs:,.0f}"
        yield Row(
            f"`ape_edit` ({sizes[0]}) training{label}",
            f"{ours:,.0f} tokens/s",
            peer,
            ours / theirs,
            None if option else 2.5,
        )

    converter = ctranslate2.converters.FairseqConverter(str(checkpoint), str(work / "joined"))
    translator = ctranslate2.Translator(
        converter.convert(str(work / "ct2"), quantization="int8"), intra_threads=1
    )
    ordered = sorted(dev, key=lambda triplet: len(triplet[0]) + len(triplet[1]))

    def translate(beam: int, batch_size: int) -> None:
        for start in range(0, len(ordered), batch_size):
            batch = ordered[start : start + batch_size]
            length = round(np.mean([len(mt) for _, mt, _ in batch]))
            rows = [_words([*source, 0, *mt]).split() for source, mt, _ in batch]
            translator.translate_batch(
                rows, beam_size=beam, min_decoding_length=length, max_decoding_length=length + 1
            )

    for beam in (1, 5):
        ours = best_time(lambda beam=beam: _decode(network, dev, beam))
        theirs = min(
            best_time(lambda beam=beam, size=size: translate(beam, size), 1) for size in (16, 32, 64)
        )
        yield _compare(f"`ape_edit` decoding, beam {beam}", len(dev), ours, "CTranslate2 int8", theirs, 2)


def _beside_fairseq(task: ApeTask, network: Network, dev: list) -> Iterator[Row]:
    models = [EditModel(network, task)]
    for beam, some in ((5, dev[::2]), (50, dev[::20])):
        generator = SequenceGenerator(models, task.dictionary, beam, max_len_a=1, max_len_b=10)
        rows = [join(source, mt) for source, mt, _ in some]
        batches = [pad([rows[at] for at in batch]) for batch in by_length(list(map(len, rows)), beam)]
        start = time.perf_counter()
        for batch in batches:
            generator.generate(models, {"net_input": {"src_tokens": batch}})
        theirs = time.perf_counter() - start
        ours = best_time(lambda some=some, beam=beam: _decode(network, some, beam), 2)
        yield _compare(
            f"The same checkpoint, beam {beam}", len(some), ours, "fairseq's `SequenceGenerator`", theirs, 5
        )
