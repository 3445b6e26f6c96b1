"""Black-box machine translation, named by a short specification."""

from fairseq_ape.engines.engine import Engine, EngineError, one_best
from fairseq_ape.errors import InputError

__all__ = ["SPECS", "Engine", "EngineError", "open_engine"]

SPECS = "apertium:PAIR, command:COMMAND, fairseq:CHECKPOINT, nbest:FILE or a LibreTranslate URL"


def open_engine(spec: str, langs: tuple[str, str] | None = None, *, timeout: float | None = None) -> Engine:
    """Open an engine. A URL needs `langs`. `timeout` is the seconds that one batch may take."""
    kind, _, argument = spec.partition(":")
    if argument and kind == "apertium":
        from fairseq_ape.engines.apertium import Apertium

        return Engine(spec, one_best(Apertium(argument, timeout)), batch_size=20_000)
    if argument and kind == "command":
        from fairseq_ape.engines.process import LineCommand

        return Engine(spec, one_best(LineCommand(argument, timeout)), batch_size=20_000)
    if argument and kind == "fairseq":
        from fairseq_ape.engines.checkpoint import load_translator

        return Engine(spec, one_best(load_translator(argument)), batch_size=2000)
    if argument and kind == "nbest":
        from fairseq_ape.engines.nbest import NbestEngine

        return NbestEngine(argument)
    if kind in ("http", "https"):
        from fairseq_ape.engines.libretranslate import LibreTranslate

        client = LibreTranslate(spec, langs, timeout)
        return Engine(client.name, one_best(client), batch_size=50)
    raise InputError(f"unknown engine {spec!r}: use {SPECS}")
