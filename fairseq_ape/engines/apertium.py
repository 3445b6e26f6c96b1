"""Apertium, the paper's rule-based engine, spoken to in its own stream format."""

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from fairseq_ape.engines.apertium_stream import from_stream, to_stream
from fairseq_ape.engines.backend import Backend, Options, time_limit
from fairseq_ape.engines.errors import EngineError
from fairseq_ape.engines.languages import stated_pair
from fairseq_ape.engines.parcels import as_pieces, as_tokens
from fairseq_ape.engines.process import run_filter
from fairseq_ape.errors import InputError

_LETTERS = re.compile(r"[^\W\d_]+")
_PAIR = re.compile(r"([a-z]{2,3})(?:_\w+)?-([a-z]{2,3})(?:_\w+)?")  # eng-spa, or with a variant: spa-eng_US


class Apertium(Backend):
    """Each segment ends in NUL, at which every stage flushes: after a mere line end, rules reach across."""

    batch_size = 20_000
    packings = (as_tokens, as_pieces)

    def __init__(self, options: Options) -> None:
        super().__init__()
        program = shutil.which("apertium")
        if program is None:
            raise InputError("Apertium is not installed")
        data = os.environ.get("APERTIUM_DATADIR") or Path(program).resolve().parents[1] / "share/apertium"
        modes = {path.stem: path for path in sorted(Path(data, "modes").glob("*.mode"))}
        if options.argument not in modes:
            raise InputError(f"no such pair in {data}. Installed: {', '.join(modes)}")
        if pair := _PAIR.fullmatch(options.argument):
            self.langs = stated_pair(*pair.groups())
        self._timeout = options.timeout
        argv = ["apertium-wblank-mode", "-z", str(modes[options.argument])]
        pipeline = run_filter(argv, "", time_limit(None, 0), self.pending)
        self._stages = re.split(r"\|\s*(apertium-tagger [^|]*)\|", pipeline.strip(), maxsplit=1)

    def translate(self, texts: Sequence[str]) -> list[str]:
        hidden = list(map(to_stream, texts))
        # The number after each segment proves that the answers are in step.
        segments = [f"{text}[n{number}]" for number, (text, _) in enumerate(hidden)]
        for position, stage in enumerate(self._stages):
            segments = self._tag(stage, segments) if position == 1 else self._run(stage, segments)
        translations = []
        for number, (answer, (text, spans)) in enumerate(zip(segments, hidden, strict=True)):
            if f"[n{number}]" not in answer:
                raise EngineError(f"lost its place at {texts[number]!r}")
            translation = _keep_initial(text, answer.replace(f"[n{number}]", ""))
            translations.append(from_stream(translation, spans))
        return translations

    def _tag(self, tagger: str, segments: list[str]) -> list[str]:
        """A word of a new ambiguity class changes how the tagger treats all later unknown words.

        Its debugging output shows which segments hold one. Each of those gets a tagger of its own.
        """
        remarks = self._run(f"{tagger} -d 2>&1", segments)
        upsets = ["new ambiguity class" in remark for remark in remarks]
        calm = iter(
            self._run(tagger, [text for text, upset in zip(segments, upsets, strict=True) if not upset])
        )
        return [
            self._run(tagger, [text])[0] if upset else next(calm)
            for text, upset in zip(segments, upsets, strict=True)
        ]

    def _run(self, stage: str, segments: list[str]) -> list[str]:
        argv = ["bash", "-o", "pipefail", "-c", stage, "apertium", "-n"]  # -n: no marks on unknown words
        stream = "".join(f"{segment}\0" for segment in segments)
        seconds = time_limit(self._timeout, len(segments))
        answers = run_filter(argv, stream, seconds, self.pending).split("\0")
        if len(answers) < len(segments):
            raise EngineError(f"returned {len(answers)} translations for {len(segments)} segments")
        return answers[: len(segments)]


def _keep_initial(source: str, translation: str) -> str:
    """Apertium takes every input for a sentence, and capitalises the first word that it knows."""
    old, new = _LETTERS.findall(source), _LETTERS.findall(translation)
    first = next((found for found in _LETTERS.finditer(translation) if found[0] not in old), None)
    if first is None or (len(first[0]) > 1 and first[0].isupper()):
        return translation
    opens = first[0] == new[0]
    if (old and old[0][0].islower()) or (not opens and all(word in new for word in old if word[0].isupper())):
        at = first.start()
        return translation[:at] + translation[at].lower() + translation[at + 1 :]
    return translation
