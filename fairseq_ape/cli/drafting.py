"""What `translate`, `edit` and `repair` show while they work: progress, changes and a summary."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator

from fairseq_ape.pipeline.documents import Document, Output, write_records
from fairseq_ape.pipeline.result import Translation
from fairseq_ape.pipeline.translator import Translator
from fairseq_ape.progress import Progress

log = logging.getLogger(__name__)

_OUTCOMES = {
    "exact": "exact",
    "memory": "repaired",
    "source": "copied",
    "engine": "machine-translated",
    "given": "left as their MT",
    "model": "post-edited",
    "corrections": "corrected as before",
    "none": "without a translation",
    "warned": "with warnings",
    "too_long": "too long for the model",
}


class Drafting(Progress):
    """Counts its progress in files, by their weights. With `record`, it writes JSON lines."""

    def __init__(
        self, total: float = 1, diff: bool = False, record: Callable[[Translation], dict] | None = None
    ) -> None:
        super().__init__("Translating", total)
        self.counts: Counter[str] = Counter()
        self._diff = diff
        self._record = record

    def draft(self, document: Document, translator: Translator, output: Output, weight: float = 1) -> None:
        counts: Counter[str] = Counter()

        def watched(translations: Iterator[Translation]) -> Iterator[Translation]:
            for translation in translations:
                counts.update(_outcomes(translation))
                self._show(translation)
                self.advance(weight * document.share_of(translation))
                yield translation

        translations = watched(document.translate(translator))
        if self._record:
            write_records(map(self._record, translations), output)
        else:
            document.write(translations, output)
        self.counts += counts + document.losses

    def summarise(self) -> None:
        names = _OUTCOMES | {name: name for name in self.counts if name not in _OUTCOMES}
        parts = [f"{self.counts[key]} {name}" for key, name in names.items() if self.counts[key]]
        log.info("%s", ", ".join(parts) or "Nothing to translate")

    def _show(self, translation: Translation) -> None:
        before = translation.match.target if translation.repair and translation.match else translation.mt
        if self._diff and before and before != translation.text:
            from fairseq_ape.report.terminal import show_diff

            show_diff(before, translation.text)


def _outcomes(translation: Translation) -> Iterator[str]:
    if not translation.source.strip():
        return
    if translation.repair and translation.match and translation.match.score == 100:
        yield "exact"
    elif translation.origin == "engine" and translation.mt_is_given:
        yield "given"
    else:
        yield translation.origin
    if translation.warnings:
        yield "warned"
    if translation.too_long:
        yield "too_long"
