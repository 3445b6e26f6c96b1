"""Automatic post-editing and fuzzy-match repair. The names in `__all__` are the stable API."""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from fairseq_ape.errors import InputError
from fairseq_ape.numba_cache import allow_missing_cache

if TYPE_CHECKING:
    from fairseq_ape.editor.post_editor import PostEditor
    from fairseq_ape.memory.translation_memory import TranslationMemory
    from fairseq_ape.metrics.ter import ter
    from fairseq_ape.pipeline.translator import Translator

__all__ = ["InputError", "PostEditor", "TranslationMemory", "Translator", "ter"]

_HOMES = {
    "PostEditor": "editor.post_editor",
    "TranslationMemory": "memory.translation_memory",
    "Translator": "pipeline.translator",
    "ter": "metrics.ter",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that scoring never waits for torch."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]


allow_missing_cache()

if "fairseq" in sys.modules:  # As it is when fairseq imports this package for --user-dir.
    importlib.import_module(f"{__name__}.plugin")
