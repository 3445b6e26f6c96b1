"""`PostEditor`: the pipeline with a model alone."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from fairseq_ape.editor.editor import Edit, Editor
from fairseq_ape.pipeline.result import Request
from fairseq_ape.pipeline.translator import Translator


class PostEditor(Editor):
    """Corrects machine translation with a folder from `fairseq-ape train`. Threads can share one."""

    def __init__(self, folder: str | Path, device: str | None = None) -> None:
        super().__init__(folder, device)
        self._translator = Translator(model=self)

    def edit(self, source: str, mt: str) -> str:
        return next(self.edit_all([(source, mt)])).text

    def edit_all(self, pairs: Iterable[tuple[str, str]]) -> Iterator[Edit]:
        """Stream an `Edit` for each (source, MT) pair, in order. Far faster than `edit` on each."""
        for result in self._translator.translate(Request(source, mt) for source, mt in pairs):
            yield Edit(result.text, result.mt or "", result.gain, result.too_long)
