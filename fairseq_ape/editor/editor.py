"""A loaded model at work on sentences, as the pipeline asks it."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fairseq_ape.editor.candidates import is_foreign, propose, tabulate
from fairseq_ape.editor.encoded_segment import EncodedSegment
from fairseq_ape.editor.model_folder import Model
from fairseq_ape.nn.network import best_device


@dataclass(frozen=True, slots=True)
class Edit:
    """`gain` is how far `text` beat the raw MT and its margin. A segment that is `too_long` is left alone."""

    text: str
    mt: str
    gain: float = 0.0
    too_long: bool = False

    @property
    def changed(self) -> bool:
        return self.text != self.mt


class Editor:
    """Threads can share one."""

    def __init__(self, folder: str | Path, device: str | None = None) -> None:
        self.folder = folder
        self.model = Model.load(folder).to(device or best_device())
        self._lock = threading.Lock()  # One call already uses every core.

    @property
    def langs(self) -> tuple[str, str] | None:
        """None for a model that does not state them."""
        return None

    def is_foreign(self, mt: str) -> bool:
        return is_foreign(self.model, mt)

    def edit_sentences(self, pairs: Sequence[tuple[str, str]]) -> list[Edit]:
        """The best post-edit of each (source, MT) pair, which may be the MT."""
        model = self.model
        if not model.weights:
            return [Edit(mt, mt) for _, mt in pairs]
        segments = {pair: EncodedSegment.of(model.vocabulary, *pair) for pair in pairs}
        edits = {
            (source, mt): Edit(mt, mt, too_long=bool(source.strip() and mt.strip()))
            for source, mt in segments
        }
        if readable := list(filter(None, segments.values())):
            with self._lock:
                candidates = tabulate(model, readable, propose(model, readable))
            scores = candidates.scores(model.weights)
            for segment, best, raw in zip(readable, candidates.best(scores), candidates.starts, strict=False):
                gain = float(scores[best] - scores[raw])
                edits[segment.source, segment.mt] = Edit(candidates.texts[best], segment.mt, gain)
        return [edits[pair] for pair in pairs]
