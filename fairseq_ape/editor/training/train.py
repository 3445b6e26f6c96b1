"""`fairseq-ape train`: from triplets to a tuned model folder, within the time given."""

import dataclasses
import hashlib
import logging
import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import batched
from operator import attrgetter
from pathlib import Path

import numpy as np

from fairseq_ape.data.prepare import learn_vocabulary, write_data
from fairseq_ape.editor.candidates import propose, tabulate
from fairseq_ape.editor.encoded_segment import EncodedSegment
from fairseq_ape.editor.known_words import KnownWords
from fairseq_ape.editor.model_folder import Member, Model, model_files
from fairseq_ape.editor.pretrained.scorer import Scorer
from fairseq_ape.editor.text_form import TextForm
from fairseq_ape.editor.training.data import TrainingData
from fairseq_ape.editor.training.fairseq_arguments import BEST, mend_checkpoints, plan_network, write_start
from fairseq_ape.editor.training.fine_tuning_data import (
    START,
    TUNED,
    new_scorers,
    plan_scorer,
    write_examples,
)
from fairseq_ape.editor.training.processes import run_trainers
from fairseq_ape.editor.training.split import MIN_VALID, usable
from fairseq_ape.editor.training.tuning import tune
from fairseq_ape.editor.training.workspace import workspace
from fairseq_ape.errors import InputError
from fairseq_ape.formats.nbest import Hypothesis
from fairseq_ape.formats.output import open_folder
from fairseq_ape.formats.triplets import SIDES, Triplet
from fairseq_ape.nn.network import best_device
from fairseq_ape.nn.stored import build_network, load_checkpoint
from fairseq_ape.nn.vocabulary import Vocabulary
from fairseq_ape.progress import Progress
from fairseq_ape.rerank.features import LanguageModel, OperationModel
from fairseq_ape.text.languages import name_pair

log = logging.getLogger(__name__)

BEAM = 6
DIRECTIONS = {"forward": False, "backward": True}  # Each network's name, and whether it reads right to left.
NGRAM_TRIPLETS = 300_000  # At most. The n-gram models are estimated in memory.
SCORERS_SHARE = 0.75  # Of the time for training. Beside them, better networks gain little.
TUNING_CHUNK = 150  # Validation segments to decode between two looks at the clock.

Example = tuple[EncodedSegment, str]  # A validation segment and its post-edit.


@dataclass(frozen=True)
class Options:
    """`artificial` is called for each pass over such triplets. `start` is a model folder to fine-tune."""

    minutes: float | None = None
    artificial: Callable[[], Iterable[Triplet]] | None = None
    oversample: int = 1
    start: str | None = None
    pretrained: str | None = None
    seed: int = 1
    started: float = field(default_factory=time.monotonic)
    langs: tuple[str, str] | None = None

    @property
    def deadline(self) -> float:
        return self.started + 60 * (self.minutes or math.inf)


def train(
    triplets: Iterable[Triplet],
    valid: Iterable[Triplet] | None,
    out: str | Path,
    options: Options | None = None,
) -> Model:
    """Train, tune and replace `out`. After an interruption, the same call resumes from a checkpoint.

    A model that edits does not give way to one that shows no gain.
    """
    options = options or Options()
    # The trainers import what we just have, but never as slowly as from a cold disk.
    start_up = min(10, 3 + 1.5 * (time.monotonic() - options.started))
    start = Model.load(options.start) if options.start else None
    data = TrainingData.of(list(triplets), None if valid is None else list(valid), options.langs, start)
    if data.langs:
        log.info("The languages are %s", name_pair(data.langs))
    else:
        log.warning("The data does not show its languages, so the model records none. --langs gives them")
    replaces_model = bool(model_files(Path(out)))
    with workspace(out, _fingerprint(data, start, options)) as work:
        if work.exists():
            log.info("Resuming from %s", work)
        else:
            log.info("Preparing %d triplets, and %d for validation", len(data.train), len(data.valid))
            with open_folder(work) as folder:
                _prepare(folder, data, start, options)
        model = _train(data, work, start, options, start_up)
        if model_files(Path(out)) and not replaces_model:
            raise InputError(
                f"another model was put in {out} meanwhile. Move it, and the same command finishes this one"
            )
        _save(model, out)
    return model


def _train(data: TrainingData, work: Path, start: Model | None, options: Options, start_up: float) -> Model:
    vocabulary = Vocabulary.load(work / "forward")
    examples = _encode(data.valid, TextForm(data.tokenised, vocabulary))

    # Tuning takes its time from the budget first. It makes do with fewer segments on a slow machine.
    scoring = sorted(work.glob("scorer*"))
    scorer_bytes = sum(file.stat().st_size for file in work.glob(f"scorer*/{START}/*.safetensors"))
    wanted = (0.04 + scorer_bytes / 1.5e9) * len(examples)  # On one core, with room for a busy machine.
    tuning = 4 + scorer_bytes / 3e7 + min(0.15 * (options.deadline - options.started), wanted)
    seconds = max(2, options.deadline - tuning - start_up * (3 if scoring else 1) - time.monotonic())
    plans = {}
    for number, name in enumerate(DIRECTIONS):
        mend_checkpoints(work / name)
        share = 1 - SCORERS_SHARE if scoring else 1
        member = start.members[number] if start else None
        plans[work / name] = plan_network(
            work / name, options.oversample, share * seconds, options.seed, member
        )
    log.info("Training. If it is interrupted, the same command resumes it")
    with run_trainers("Training" if options.minutes else "Training until it stops improving", plans):
        model = _without_networks(data, vocabulary, start.known_words if start else KnownWords())
        _warm_up(model, examples[:MIN_VALID])
    if waiting := [folder for folder in scoring if not (folder / TUNED).exists()]:
        plans = {folder: plan_scorer(folder, SCORERS_SHARE * seconds, options.seed) for folder in waiting}
        with run_trainers("Fine-tuning the pretrained model", plans):
            pass

    checkpoints = {name: load_checkpoint(work / name / BEST) for name in DIRECTIONS}
    members = [
        Member(each.architecture, each.network, DIRECTIONS[name]) for name, each in checkpoints.items()
    ]
    scorers = [Scorer.load(folder / TUNED) for folder in scoring]
    model = dataclasses.replace(model, members=members, scorers=scorers).to(best_device())
    lists: list[list[Hypothesis]] = []
    with Progress("Tuning", len(examples)) as progress:
        for chunk in batched(examples, TUNING_CHUNK):
            lists += propose(model, [segment for segment, _ in chunk])
            progress.advance(len(chunk))
            if time.monotonic() >= options.deadline - 3 - 0.1 * tuning:
                break
    return _tune(model, examples[: len(lists)], lists)


def _encode(valid: Sequence[Triplet], form: TextForm) -> list[Example]:
    examples = []
    for triplet in valid:
        source, mt, post_edit = form.read(triplet.src, triplet.mt, triplet.pe)
        if segment := EncodedSegment.of(form.vocabulary, source, mt):
            examples.append((segment, post_edit))
    if len(examples) < MIN_VALID:
        raise InputError("the validation segments are too long to edit. Split them into sentences")
    return examples


def _without_networks(data: TrainingData, vocabulary: Vocabulary, known_words: KnownWords) -> Model:
    """All of the model that can be had while the trainers run."""
    sample = data.train[:: 1 + len(data.train) // NGRAM_TRIPLETS]
    post_edits = [triplet.pe for triplet in sample]
    return Model(
        vocabulary,
        members=[],
        language_model=LanguageModel.estimate(post_edits),
        operation_model=OperationModel.estimate([triplet.mt for triplet in sample], post_edits),
        beam=BEAM,
        learnt=np.array(sorted(data.learnt), np.uint64),
        langs=data.langs,
        tokenised=data.tokenised,
        known_words=known_words.learn(sample),
    )


def _prepare(folder: Path, data: TrainingData, start: Model | None, options: Options) -> None:
    """Write a data folder for each network and scorer, which will also hold its checkpoints."""
    scorers = start.scorers if start else ()
    if options.pretrained:
        scorers = new_scorers(options.pretrained, data.train, data.langs)
    for number, scorer in enumerate(scorers):
        write_examples(folder / f"scorer{number}", scorer, data.train)

    sources: dict[str, Callable[[], Iterable[Triplet]]] = {"train": lambda: data.train}
    if artificial := options.artificial:
        sources["artificial"] = lambda: usable(artificial(), data.tokenised)

    def rows() -> dict[str, Iterable[Sequence[str]]]:
        return {name: map(attrgetter(*SIDES), read()) for name, read in sources.items()}

    vocabulary = start.vocabulary if start else learn_vocabulary(rows().values())
    folders = {folder / name: right_to_left for name, right_to_left in DIRECTIONS.items()}
    write_data(folders, vocabulary, rows() | {"valid": map(attrgetter(*SIDES), data.valid)})
    for network_folder, member in zip(folders, start.members if start else (), strict=False):
        write_start(network_folder, member, vocabulary)


def _warm_up(model: Model, examples: Sequence[Example]) -> None:
    """Tune an untrained network, so that numba compiles its loops now and not against the deadline."""
    network = build_network("ape_edit", {"embed_dim": 8, "hidden_dim": 8}, model.vocabulary).eval()
    members = [Member("ape_edit", network, right_to_left) for right_to_left in DIRECTIONS.values()]
    model = dataclasses.replace(model, members=members, beam=2)
    _tune(model, examples, propose(model, [segment for segment, _ in examples]))


def _tune(model: Model, examples: Sequence[Example], lists: Sequence[Sequence[Hypothesis]]) -> Model:
    segments, post_edits = zip(*examples, strict=True)
    return tune(model, tabulate(model, segments, lists), post_edits)


def _fingerprint(data: TrainingData, start: Model | None, options: Options) -> str:
    """Only a run on the same data and with the same options is resumed. Its minutes may change."""
    settings = options.minutes is None, options.oversample, options.seed, options.pretrained, data.langs
    checksum = hashlib.sha256(repr((settings, start and start.validation)).encode())
    for triplets in (data.train, data.valid, options.artificial() if options.artificial else ()):
        for triplet in triplets:
            checksum.update(repr(triplet).encode())
        checksum.update(b"\n")
    return checksum.hexdigest()[:12]


def _save(model: Model, out: str | Path) -> None:
    """Say how good the model is, and write it unless it would displace a better one."""
    log.info(
        "Cross-validated on %(segments)d segments: TER %(ter).2f against the raw MT's %(mt_ter).2f, "
        "BLEU %(bleu).2f against %(mt_bleu).2f, %(better)d better and %(worse)d worse",
        model.validation,
    )
    if model.weights:
        model.save(out)
        log.info("Wrote %s", out)
    elif _is_working_model(out):
        log.warning("That is no sure gain, so the working model in %s stays as it was", out)
    else:
        model.save(out)
        log.warning("That is no sure gain, so %s changes nothing: it passes the MT through", out)


def _is_working_model(path: str | Path) -> bool:
    try:
        return bool(Model.load(path).weights)
    except InputError:
        return False
