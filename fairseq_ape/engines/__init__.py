"""Black-box machine translation, named by a short specification."""

from collections.abc import Callable, Iterable
from importlib import import_module

from fairseq_ape.engines.backend import Options
from fairseq_ape.engines.engine import Engine
from fairseq_ape.engines.errors import EngineError
from fairseq_ape.engines.languages import language
from fairseq_ape.errors import InputError
from fairseq_ape.text.languages import name_pair

__all__ = ["SPECS", "Engine", "EngineError", "open_engine"]

SPECS = (
    "hf:MODEL, openai:MODEL, deepl, apertium:PAIR, command:COMMAND, fairseq:CHECKPOINT, nbest:FILE "
    "or a LibreTranslate URL"
)
# How a specification starts, and its backend's module and class. A module is imported only when it is used.
_BACKENDS = {
    "apertium:": ("apertium", "Apertium"),
    "command:": ("command", "LineCommand"),
    "deepl": ("deepl", "DeepL"),
    "fairseq:": ("checkpoint", "Checkpoint"),
    "hf:": ("hugging_face", "HuggingFaceModel"),
    "http:": ("libretranslate", "LibreTranslate"),
    "https:": ("libretranslate", "LibreTranslate"),
    "nbest:": ("nbest", "NbestList"),
    "openai:": ("openai", "ChatModel"),
}


def open_engine(
    spec: str,
    langs: tuple[str, str] | None = None,
    *,
    timeout: float | None = None,
    share_memory: bool = False,
    lines: Callable[[], Iterable[str]] | None = None,
) -> Engine:
    """Open an engine. One whose specification states no languages may need `langs`.

    `timeout` is the seconds that one batch may take. `share_memory` lets an HTTP engine see text from the
    memory. `lines` gives the lines that an n-best list answers, and is called at the first request.
    """
    kind, colon, argument = spec.partition(":")
    if kind + colon not in _BACKENDS or (colon and not argument):
        raise InputError(f"unknown engine {spec!r}: use {SPECS}")
    module, class_name = _BACKENDS[kind + colon]
    backend_class = getattr(import_module(f"{__name__}.{module}"), class_name)
    name = backend_class.name_of(spec)
    try:
        backend = backend_class(Options(spec, argument, langs, timeout, lines))
    except InputError as error:
        raise InputError(f"engine {name}: {error}") from None
    if backend.langs and langs and backend.langs != tuple(map(language, langs)):
        raise InputError(
            f"engine {name} translates {name_pair(backend.langs)}, but the languages are {name_pair(langs)}"
        )
    return Engine(name, backend, timeout=timeout, share_memory=share_memory)
