"""`fairseq-ape train`: from triplets to a tuned model folder, within the time given."""

import hashlib
import logging
import math
import shutil
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path

from filelock import FileLock, Timeout

from fairseq_ape.editor import keep_rule
from fairseq_ape.editor.examples import MIN_VALID, divide, usable
from fairseq_ape.editor.model import MANIFEST, Member, Model
from fairseq_ape.editor.plan import Plan, write_start
from fairseq_ape.editor.prepare import learn_vocabulary, write_data
from fairseq_ape.editor.proposals import Draft, propose, tabulate
from fairseq_ape.editor.trainer import BEST, run_trainers
from fairseq_ape.errors import InputError
from fairseq_ape.formats.nbest import Hypothesis
from fairseq_ape.formats.output import open_folder, refuse_folder
from fairseq_ape.formats.triplets import SIDES, Triplet
from fairseq_ape.nn.network import best_device
from fairseq_ape.nn.stored import load_checkpoint
from fairseq_ape.nn.vocabulary import Vocabulary
from fairseq_ape.rerank.features import LanguageModel, OperationModel

log = logging.getLogger(__name__)

BEAM = 6
DIRECTIONS = {
    "forward": False,
    "backward": True,
}  # Each member's name, and whether it reads from right to left.


@dataclass(frozen=True)
class Options:
    """`artificial` is called for each pass over such triplets. `start` is a model folder to fine-tune."""

    minutes: float | None = None
    artificial: Callable[[], Iterable[Triplet]] | None = None
    oversample: int = 1
    start: str | None = None
    seed: int = 1
    overwrite: bool = False
    started: float = field(default_factory=time.monotonic)

    @property
    def deadline(self) -> float:
        return self.started + 60 * (self.minutes or math.inf)


def train(
    triplets: Iterable[Triplet],
    valid: Iterable[Triplet] | None,
    out: str | Path,
    options: Options | None = None,
) -> Model:
    """Train, tune and save. After an interruption, the same call goes on from the last checkpoint."""
    options = options or Options()
    refuse_folder(out, MANIFEST, options.overwrite)
    start_up = 3 + 1.5 * (
        time.monotonic() - options.started
    )  # The trainers import what we have just imported.
    real, held = divide(triplets, valid)
    start = Model.load(options.start) if options.start else None
    workspace = Path(out).resolve().with_name(f".{Path(out).resolve().name}.training")
    workspace.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(workspace / "lock", timeout=0):
            model = _train(
                real, held, workspace / _fingerprint(real, held, start, options), start, options, start_up
            )
            model.save(out)
    except Timeout:
        raise InputError(f"another process is training {out}") from None
    shutil.rmtree(workspace)
    _report(model, out)
    return model


def _train(
    real: list[Triplet],
    held: list[Triplet],
    work: Path,
    start: Model | None,
    options: Options,
    start_up: float,
) -> Model:
    if work.exists():
        log.info("Resuming from %s", work)
    else:
        log.info("Preparing %d triplets, and %d for validation", len(real), len(held))
        with open_folder(work) as folder:
            _prepare(folder, real, held, start, options)
    vocabulary = Vocabulary.load(work / "forward")
    drafts = [
        (draft, triplet.pe) for triplet in held if (draft := Draft.of(vocabulary, triplet.src, triplet.mt))
    ]
    if len(drafts) < MIN_VALID:
        raise InputError("the validation segments are too long to edit. Split them into sentences")

    # Tuning takes its time from the budget first. It makes do with fewer segments on a slow machine.
    tuning = 4 + min(0.15 * (options.deadline - options.started), 0.06 * len(drafts))
    seconds = options.deadline - tuning - start_up - time.monotonic()
    plans = {
        work / name: Plan.of(
            work / name, options.oversample, seconds, options.seed, start.members[number] if start else None
        )
        for number, name in enumerate(DIRECTIONS)
    }
    with run_trainers(plans):
        post_edits = [triplet.pe for triplet in real]
        language_model = LanguageModel.estimate(post_edits)
        operation_model = OperationModel.estimate([triplet.mt for triplet in real], post_edits)
        # Tuning once on nothing but the MT has numba compile its loops now, and not against the deadline.
        model = Model(vocabulary, [], language_model, operation_model, BEAM)
        _tune(model, drafts[:MIN_VALID], [[Hypothesis(draft.mt, {}, 0.0)] for draft, _ in drafts[:MIN_VALID]])

    log.info("Tuning")
    checkpoints = {name: load_checkpoint(work / name / BEST) for name in DIRECTIONS}
    members = [
        Member(checkpoint.architecture, checkpoint.network.to(best_device()), DIRECTIONS[name])
        for name, checkpoint in checkpoints.items()
    ]
    model = Model(vocabulary, members, language_model, operation_model, BEAM)
    lists: list[list[Hypothesis]] = []
    while len(lists) < len(drafts) and (not lists or time.monotonic() < options.deadline - 0.3 * tuning):
        lists += propose(model, [draft for draft, _ in drafts[len(lists) : len(lists) + 200]])
    return _tune(model, drafts[: len(lists)], lists)


def _prepare(
    folder: Path, real: list[Triplet], held: list[Triplet], start: Model | None, options: Options
) -> None:
    """A data folder for each member, which will also hold its checkpoints."""
    sources: dict[str, Callable[[], Iterable[Triplet]]] = {"train": lambda: real}
    if artificial := options.artificial:
        sources["artificial"] = lambda: usable(artificial())

    def rows() -> dict[str, Iterable[Sequence[str]]]:
        return {name: map(attrgetter(*SIDES), read()) for name, read in sources.items()}

    vocabulary = start.vocabulary if start else learn_vocabulary(rows().values())
    for number, (name, right_to_left) in enumerate(DIRECTIONS.items()):
        (folder / name).mkdir()
        write_data(
            folder / name, vocabulary, rows() | {"valid": map(attrgetter(*SIDES), held)}, right_to_left
        )
        if start:
            write_start(folder / name, start.members[number], vocabulary)


def _tune(model: Model, drafts: Sequence[tuple[Draft, str]], lists: Sequence[Sequence[Hypothesis]]) -> Model:
    segments, post_edits = zip(*drafts, strict=True)
    return keep_rule.tune(model, tabulate(model, segments, lists), post_edits)


def _fingerprint(real: list[Triplet], held: list[Triplet], start: Model | None, options: Options) -> str:
    """Only a run on the same data and with the same options is resumed. Its minutes may change."""
    settings = options.minutes is None, options.oversample, options.seed, start and start.validation
    digest = hashlib.sha256(repr(settings).encode())
    for triplets in (real, held, options.artificial() if options.artificial else ()):
        for triplet in triplets:
            digest.update(repr(triplet).encode())
        digest.update(b"\n")
    return digest.hexdigest()[:12]


def _report(model: Model, out: str | Path) -> None:
    figures = model.validation
    log.info(
        "Cross-validated on %(segments)d segments: TER %(ter).2f against the raw MT's %(mt_ter).2f, "
        "%(better)d better and %(worse)d worse",
        figures,
    )
    if model.weights:
        log.info("Wrote %s", out)
    else:
        log.warning("That is no sure gain, so %s changes nothing: it passes the MT through", out)
