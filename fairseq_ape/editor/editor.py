"""A loaded model at work on sentences, as the pipeline asks it."""

import itertools
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from fairseq_ape.editor.candidates import propose, tabulate
from fairseq_ape.editor.encoded_segment import EncodedSegment
from fairseq_ape.editor.fit import is_familiar, is_foreign, refuse_language, refuse_misfit
from fairseq_ape.editor.model_folder import Model
from fairseq_ape.nn.network import best_device
from fairseq_ape.text.syntax import survives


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
        return self.model.langs

    def is_foreign(self, mt: str) -> bool:
        return is_foreign(self.model, mt)

    def why_unchecked(self, source: str, mt: str) -> str | None:
        """Why the model leaves this MT as it is without judging it, if it does."""
        model = self.model
        if not model.weights:
            return "The model showed no sure gain in training, so it passes all MT through."
        read = model.form.read(source, mt)
        if not EncodedSegment.of(model.vocabulary, *read):
            return "The sentence is too long for the model."
        return (
            None if is_familiar(model, *read) else "The text is unlike that which the model has learnt from."
        )

    def refuse_misfit(self, pairs: Sequence[tuple[str, str]], target_lang: str | None = None) -> None:
        """Raise `InputError` if these (source, MT) pairs are swapped, or their MT is in another language.

        A model that does not state its languages is also held against the file's `target_lang`.
        """
        if target_lang and not self.langs:
            refuse_language(self.model, target_lang)
        refuse_misfit(self.model, pairs)

    def edit_sentences(self, pairs: Sequence[tuple[str, str]]) -> list[Edit]:
        """The best post-edit of each (source, MT) pair, which may be the MT."""
        model = self.model
        edits = {(source, mt): Edit(mt, mt) for source, mt in pairs}
        segments = {}
        for source, mt in edits if model.weights else ():
            if segment := EncodedSegment.of(model.vocabulary, *model.form.read(source, mt)):
                segments[source, mt] = segment
            elif source.strip() and mt.strip():
                edits[source, mt] = Edit(mt, mt, too_long=True)
        for (source, mt), winners in zip(segments, self._beat_the_mt(list(segments.values())), strict=True):
            for gain, edited in winners:
                text = model.form.write(edited, source, mt)
                if survives(source, mt, text):  # The guards have not seen line breaks.
                    edits[source, mt] = Edit(text, mt, gain if text != mt else 0.0)
                    break
        return [edits[pair] for pair in pairs]

    def _beat_the_mt(self, segments: Sequence[EncodedSegment]) -> list[list[tuple[float, str]]]:
        """For each segment the gain and text of each candidate that scores above its MT, the best first."""
        if not segments:
            return []
        with self._lock:
            candidates = tabulate(self.model, segments, propose(self.model, segments))
        scores = candidates.scores(self.model.weights)
        winners = []
        for mt_row, end in itertools.pairwise(candidates.starts):
            gains = scores[mt_row:end] - scores[mt_row]
            rivals = zip(gains.tolist(), candidates.texts[mt_row:end], strict=True)
            winners.append(sorted((rival for rival in rivals if rival[0] > 0), reverse=True))
        return winners
