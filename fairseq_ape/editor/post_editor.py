"""Post-editing with a trained model folder."""

import itertools
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fairseq_ape.chunks import chunks
from fairseq_ape.editor.candidates import is_foreign, propose, tabulate
from fairseq_ape.editor.encoded_segment import EncodedSegment
from fairseq_ape.editor.model_folder import Model
from fairseq_ape.nn.network import best_device
from fairseq_ape.text.sentences import sentences
from fairseq_ape.text.syntax import survives

CHUNK = 1000  # Segments that are sorted by length and edited together.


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


class PostEditor:
    """Corrects machine translation with a folder from `fairseq-ape train`. Threads can share one."""

    def __init__(self, folder: str | Path, device: str | None = None) -> None:
        self.model = Model.load(folder).to(device or best_device())
        self._lock = threading.Lock()  # One call already uses every core.

    def edit(self, source: str, mt: str) -> str:
        return next(self.edit_all([(source, mt)])).text

    def edit_all(self, pairs: Iterable[tuple[str, str]]) -> Iterator[Edit]:
        """Stream an `Edit` for each (source, MT) pair, in order. Far faster than `edit` on each."""
        for chunk in chunks(pairs, CHUNK):
            if not self.model.weights:
                yield from (Edit(mt, mt) for _, mt in chunk)
                continue
            cuts = [self._cut(*pair) for pair in chunk]
            edits = itertools.chain.from_iterable(map(self._edit, chunks(itertools.chain(*cuts), CHUNK)))
            for (source, mt), cut in zip(chunk, cuts, strict=True):
                yield _join(source, mt, list(itertools.islice(edits, len(cut))))

    def _cut(self, source: str, mt: str) -> list[tuple[str, ...]]:
        """Foreign text stays whole, since a short sentence alone does not show its language."""
        cut = sentences(source, mt)
        return [(source, mt)] if len(cut) > 1 and is_foreign(self.model, mt) else cut

    def _edit(self, pairs: Sequence[tuple[str, ...]]) -> list[Edit]:
        model = self.model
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
        return [edits[source, mt] for source, mt in pairs]


def _join(source: str, mt: str, edits: Sequence[Edit]) -> Edit:
    """A tag can span sentences, or stand in different ones on the two sides, so the whole is checked too."""
    text = "".join(edit.text for edit in edits)
    if text != mt and survives(source, mt, text):
        return Edit(text, mt, sum(edit.gain for edit in edits))
    return Edit(mt, mt, too_long=all(edit.too_long for edit in edits))
