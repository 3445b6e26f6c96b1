"""What the pipeline has learnt of the MT: how good it is, and what translators correct in it."""

import random
import threading
from collections import defaultdict, deque
from typing import TYPE_CHECKING

from fairseq_ape.engines import Engine
from fairseq_ape.formats.entries import Entry
from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.pipeline.checks import Checks
from fairseq_ape.pipeline.corrections import Corrections
from fairseq_ape.pipeline.quality import MIN_SAMPLE, RECENT, Quality
from fairseq_ape.text.masking import plain_pair

if TYPE_CHECKING:
    from fairseq_ape.editor.editor import Editor
    from fairseq_ape.memory.memory import Memory

TRIAL = 50  # Entries that an engine translates to be judged.
MAX_TRIAL_CHARACTERS = 500  # In one of them.
MAX_TRIPLETS = 10_000  # The latest confirmations, from which corrections are learnt at the start.


class Experience:
    """Follows a memory, if there is one. Threads may share it."""

    def __init__(self, memory: Memory | None, langs: tuple[str, str] | None) -> None:
        self._memory = memory
        self._lock = threading.Lock()
        self._generation: object = None
        self._checks = Checks(langs)
        self._forget()

    def _forget(self) -> None:
        self._corrections = Corrections()
        self._unlearnt: deque[Entry] = deque(maxlen=MAX_TRIPLETS)
        self._last_triplet = 0
        self._confirmed = Quality()
        self._engines: dict[str, Quality] = defaultdict(Quality)
        self._tried: set[str] = set()

    def refresh(self) -> None:
        """Take in what any process has confirmed or removed since the last call."""
        if (memory := self._memory) is None:
            return
        with self._lock:
            if memory.generation != self._generation:
                self._generation = memory.generation
                self._forget()
            records = memory.triplets(after=self._last_triplet)
            self._unlearnt.extend(record.entry for record in records)
            for record in records[-RECENT:]:
                self._confirmed.add(record.entry.mt or "", record.entry.target)
                self._last_triplet = record.number

    @property
    def corrections(self) -> Corrections:
        """They are learnt only when there is MT to correct."""
        with self._lock:
            while self._unlearnt:
                entry = self._unlearnt.popleft()
                source, post_edit = plain_pair(entry.source, entry.target)
                _, mt = plain_pair(entry.source, entry.mt or "")
                self._corrections.learn(source, mt, post_edit)
            return self._corrections

    def checks(self, statistics: Statistics | None) -> Checks:
        """The same for as long as the statistics are, since they keep what they learn of each word."""
        checks = self._checks
        if checks.statistics is not statistics:
            checks = self._checks = Checks(checks.langs, statistics)
        return checks

    def mt_confidence(self, editor: Editor | None, observed: Quality) -> float | None:
        """Of raw MT: by the latest confirmations, else as `observed`, else by a model's validation."""
        validated = _share_unedited(editor.model.validation["mt_ter"]) if editor else None
        known = self._confirmed.confidence, observed.confidence, validated
        return next((confidence for confidence in known if confidence is not None), None)

    def edited_confidence(self, editor: Editor, observed: Quality) -> float:
        """Of the model's output."""
        figures = editor.model.validation
        saved = _share_unedited(figures["ter"]) - _share_unedited(figures["mt_ter"])
        return round(min((self.mt_confidence(editor, observed) or 0) + saved, 0.99), 3)

    def quality_of(self, engine: Engine) -> Quality:
        return self._engines[engine.name]

    def try_out(self, engine: Engine) -> None:
        """Have an engine of unknown quality translate some of the memory's own entries."""
        quality = self.quality_of(engine)
        if (
            self._memory is None
            or self.mt_confidence(None, quality) is not None
            or engine.name in self._tried
        ):
            return
        numbers = random.Random(0).sample(range(len(self._memory)), min(TRIAL, len(self._memory)))
        pairs = [plain_pair(*self._memory[number]) for number in numbers]
        pairs = [(source, target) for source, target in pairs if len(source) <= MAX_TRIAL_CHARACTERS]
        if len(pairs) >= MIN_SAMPLE:
            for mt, (_, target) in zip(engine.translate(source for source, _ in pairs), pairs, strict=True):
                quality.add(mt, target)
            self._tried.add(engine.name)


def _share_unedited(ter: float) -> float:
    return round(max(0.0, 1 - ter / 100), 3)
