"""Files to translate, as requests, and their translations written out: plain lines, JSON lines or a job."""

import json
import logging
import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import batched
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.jobs import open_job
from fairseq_ape.formats.lines import read_lines, read_parallel, write_lines
from fairseq_ape.formats.segments import Segment
from fairseq_ape.pipeline.jobs import request_for, write_back
from fairseq_ape.pipeline.result import Request, Translation
from fairseq_ape.pipeline.translator import Translator
from fairseq_ape.text.parallel import refuse_shifted

log = logging.getLogger(__name__)

CHECKED_TOGETHER = 5000  # Lines that are searched for a shift.
FIT_SAMPLE = 1000  # Segments that show whether a file suits a model.
NAMED_LINES = 10

Output = str | Path | None


class Document(ABC):
    """`langs` are those that the file states. `losses` counts the drafts that its format could not take."""

    langs: tuple[str | None, str | None] = (None, None)
    requests: Iterable[Request]

    def __init__(self, path: str | Path) -> None:
        self.path = path
        self.losses: Counter[str] = Counter()

    @abstractmethod
    def translate(self, translator: Translator) -> Iterator[Translation]: ...

    @abstractmethod
    def write(self, translations: Iterable[Translation], output: Output) -> None: ...

    @abstractmethod
    def share_of(self, translation: Translation) -> float:
        """The part of the file's work that a translation is, or 0 if that is not known."""

    def _refuse_misfit(self, translator: Translator, requests: Iterable[Request]) -> None:
        pairs = [(request.source, request.mt) for request in requests if request.mt]
        if translator.editor is None:
            return
        try:
            translator.editor.refuse_misfit(pairs[:FIT_SAMPLE], self.langs[1])
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from None


class Lines(Document):
    """One segment a line, perhaps with a file of their machine translation."""

    def __init__(self, path: str, mt: str | None = None, encoding: str = "utf-8") -> None:
        super().__init__(path)
        self._mt = mt
        self._size = Path(path).stat().st_size if Path(path).is_file() else 0
        if mt is None and path == "-":
            self.requests = map(Request, read_lines(path, encoding))
        else:
            rows = read_parallel(*filter(None, (path, mt)), encoding=encoding)
            self.requests = (Request(*row) for row in rows)  # type: ignore[arg-type]

    def translate(self, translator: Translator) -> Iterator[Translation]:
        return translator.translate(self.requests if self._mt is None else self._checked(translator))

    def write(self, translations: Iterable[Translation], output: Output) -> None:
        doubtful: list[int] = []

        def lines() -> Iterator[str]:
            for number, translation in enumerate(translations, 1):
                if translation.failures and translation.mt_is_given:
                    doubtful.append(number)
                elif translation.failures:
                    self.losses["left empty for failing a check (--jsonl shows them)"] += 1
                yield re.sub(r"\r?\n", " ", translation.safe_text)

        write_lines(output, lines())
        if doubtful:
            numbers = ", ".join(map(str, doubtful[:NAMED_LINES])) + ", ..." * (len(doubtful) > NAMED_LINES)
            place = f"line {numbers}" if len(doubtful) == 1 else f"{len(doubtful)} lines: {numbers}"
            log.warning("%s: a check of meaning or syntax fails on %s", self._mt, place)

    def share_of(self, translation: Translation) -> float:
        return self._size and (len(translation.source.encode(errors="replace")) + 1) / self._size

    def _checked(self, translator: Translator) -> Iterator[Request]:
        for number, chunk in enumerate(batched(self.requests, CHECKED_TOGETHER)):
            if not number:
                self._refuse_misfit(translator, chunk)
            skipped = f", after line {number * CHECKED_TOGETHER}" if number else ""
            pairs = [(request.source, request.mt or "") for request in chunk]
            refuse_shifted(pairs, f"{self.path} and {self._mt}{skipped}")
            yield from chunk


class JobFile(Document):
    """Those segments of an XLIFF or PO job that may be changed and are `wanted`."""

    requests: list[Request]

    def __init__(
        self, path: str | Path, wanted: Callable[[Segment], bool], all_targets: bool = False
    ) -> None:
        super().__init__(path)
        self._job = open_job(path, all_targets)
        self._segments = list(filter(wanted, self._job.segments))
        self.langs = self._job.langs
        self.requests = list(map(request_for, self._segments))
        passed_over = sum(bool(each.target) and not wanted(each) for each in self._job.segments)
        self.withheld = self._job.withheld + passed_over

    def translate(self, translator: Translator) -> Iterator[Translation]:
        if translator.langs:
            self._job.expect(translator.langs)
        self._refuse_misfit(translator, self.requests)
        return translator.translate(self.requests)

    def write(self, translations: Iterable[Translation], output: Output) -> None:
        for translation, segment in zip(translations, self._segments, strict=True):
            if not write_back(self._job, segment, translation):
                self.losses["not used because tags or placeholders would break"] += 1
        self._job.save(output)

    def share_of(self, translation: Translation) -> float:
        return 1 / len(self._segments)


def write_records(records: Iterable[dict], output: Output) -> None:
    """A JSON object a line, escaped so that no reader can take one for two lines."""
    lines = (json.dumps(record, ensure_ascii=False) for record in records)
    write_lines(output, (re.sub("[\x85\u2028\u2029]", _escaped, line) for line in lines))


def _escaped(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"
