"""Apertium, the paper's rule-based engine, spoken to in its own stream format."""

import re
from collections.abc import Sequence

from fairseq_ape.engines.engine import EngineError, time_limit
from fairseq_ape.engines.process import run_filter
from fairseq_ape.errors import InputError
from fairseq_ape.formats.protected import PLACEHOLDER, TAG, URL

# Text that Apertium must not touch travels as a numbered superblank, `[3]`, which it keeps in place.
_OPAQUE = re.compile(rf"{TAG}|{URL}|{PLACEHOLDER}|[\0~*#+]")
_RESERVED = re.compile(r"[][\\^$/@<>{}]")
_HIDE = re.compile(rf"(?P<opaque>{_OPAQUE.pattern})|{_RESERVED.pattern}")
_SHOW = re.compile(r"\\(.)|\[(\d+)\]|\[\]", re.DOTALL)
_LETTER = re.compile(r"[^\W\d_]")


class Apertium:
    """Each segment ends in NUL, at which every stage flushes: after a mere line end, rules reach across."""

    def __init__(self, pair: str, timeout: float | None = None) -> None:
        try:
            pairs = run_filter(["apertium", "-l"], "", time_limit(timeout, 0)).split()
        except EngineError as error:
            raise EngineError(f"engine apertium:{pair}: {error}. Is Apertium installed?") from None
        if pair not in pairs:
            raise InputError(f"engine apertium:{pair}: no such pair. Installed: {', '.join(pairs)}")
        self._argv = ["apertium", "-z", "-u", "-f", "none", pair]
        self._timeout = timeout

    def __call__(self, texts: Sequence[str]) -> list[str]:
        hidden = [_hide(text) for text in texts]
        # The number after each segment proves that the answers are in step.
        stream = "".join(f"{text}[n{number}]\0" for number, (text, _) in enumerate(hidden))
        answers = run_filter(self._argv, stream, time_limit(self._timeout, len(texts))).rstrip("\0")
        translations = []
        for number, (answer, (text, spans)) in enumerate(zip(answers.split("\0"), hidden, strict=False)):
            if f"[n{number}]" not in answer:
                raise EngineError(f"lost its place at {texts[number]!r}")
            translations.append(_show(_keep_initial(text, answer.replace(f"[n{number}]", "")), spans))
        return translations


def _hide(text: str) -> tuple[str, list[str]]:
    spans: list[str] = []

    def replace(found: re.Match[str]) -> str:
        if not found["opaque"]:
            return "\\" + found[0]
        spans.append(found[0])
        return f"[{len(spans) - 1}]"

    return _HIDE.sub(replace, text), spans


def _show(text: str, spans: list[str]) -> str:
    text = re.sub("  +", " ", text)  # A word that has no translation leaves its space behind.
    return _SHOW.sub(lambda found: spans[int(found[2])] if found[2] else found[1] or "", text)


def _keep_initial(source: str, translation: str) -> str:
    """Apertium takes every input for the start of a sentence, and gives it a capital."""
    first = _LETTER.search(source)
    if first and first[0].islower():
        return _LETTER.sub(lambda letter: letter[0].lower(), translation, count=1)
    return translation
