"""Post-editing with a trained model folder."""

import itertools
import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from fairseq_ape.editor.draft import Draft
from fairseq_ape.editor.model import Model
from fairseq_ape.editor.proposals import propose, tabulate
from fairseq_ape.nn.network import best_device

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
        return self._edit([(source, mt)])[0].text

    def edit_all(self, pairs: Iterable[tuple[str, str]]) -> Iterator[Edit]:
        """Stream an `Edit` for each (source, MT) pair, in order. Far faster than `edit` on each."""
        stream = iter(pairs)
        while chunk := list(itertools.islice(stream, CHUNK)):
            yield from self._edit(chunk)

    def _edit(self, pairs: Sequence[tuple[str, str]]) -> list[Edit]:
        model = self.model
        if not model.weights:
            return [Edit(mt, mt) for _, mt in pairs]
        drafts = {pair: Draft.of(model.vocabulary, *pair) for pair in map(tuple, pairs)}
        edits = {
            (source, mt): Edit(mt, mt, too_long=bool(source.strip() and mt.strip())) for source, mt in drafts
        }
        if readable := list(filter(None, drafts.values())):
            with self._lock:
                candidates = tabulate(model, readable, propose(model, readable))
            scores = candidates.scores(model.weights)
            for draft, best, raw in zip(readable, candidates.best(scores), candidates.starts, strict=False):
                gain = float(scores[best] - scores[raw])
                edits[draft.source, draft.mt] = Edit(candidates.texts[best], draft.mt, gain)
        return [edits[source, mt] for source, mt in pairs]
