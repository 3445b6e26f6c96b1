"""Converting a Hugging Face model for CTranslate2, once. Only this needs transformers and torch."""

import json
import logging
import re
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from fairseq_ape.engines.languages import language
from fairseq_ape.engines.subwords import save_subwords
from fairseq_ape.errors import InputError, import_extra
from fairseq_ape.formats.output import replace_file
from fairseq_ape.text.languages import name_pair
from fairseq_ape.text.model_languages import set_languages, source_prefix, target_prefix

FAMILIES = ("marian", "m2m_100", "mbart", "t5", "mt5")  # NLLB is an m2m_100.
_T5_TASK = re.compile(r"translation_(\w+)_to_(\w+)")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Frame:
    """The tokens that ask a model for one pair of languages, and those that are no words."""

    before: list[str]
    after: list[str]
    target_prefix: list[str]
    end: str
    special: list[str]
    stated: list[str] | None  # The language codes that a Marian model's tokeniser states.


def prepare(model: str, langs: tuple[str, str] | None, folder: Path) -> Frame:
    """Make sure that `folder` holds the converted model and its frame for these languages."""
    path = folder / (re.sub(r"\W", "-", f"frame-{name_pair(langs or (None, None))}") + ".json")
    if path.exists():
        return Frame(**json.loads(path.read_text(encoding="utf-8")))
    try:
        config, tokenizer = _open(model)
        frame = _frame(config, tokenizer, langs)
        if not folder.exists():
            _convert(model, tokenizer, folder)
    except InputError:
        raise
    except Exception as error:  # Each of the many libraries that read a model fails in ways of its own.
        raise InputError(f"cannot load the model: {' '.join(str(error).split())[:300]}") from None
    with suppress(OSError, InputError), replace_file(path) as draft:
        draft.write_text(json.dumps(asdict(frame)), encoding="utf-8")
    return frame


def _open(model: str) -> tuple[Any, Any]:
    transformers = import_extra("transformers", "pretrained")
    transformers.logging.disable_progress_bar()
    transformers.logging.set_verbosity_error()
    config = transformers.AutoConfig.from_pretrained(model, trust_remote_code=False)
    if config.model_type not in FAMILIES:
        raise InputError(
            f"it is a {config.model_type}, not a Marian, M2M100, NLLB, mBART or T5 model. "
            "For an LLM, serve it and use openai:MODEL"
        )
    return config, transformers.AutoTokenizer.from_pretrained(model, trust_remote_code=False)


def _frame(config: Any, tokenizer: Any, langs: tuple[str, str] | None) -> Frame:
    set_languages(tokenizer, langs)
    prefix = source_prefix(tokenizer, langs) or _task_prefix(config, langs)
    # What the tokeniser puts around one word, it puts around any text.
    word = tokenizer.tokenize("a")
    tokens = tokenizer.convert_ids_to_tokens(tokenizer(f"{prefix}a").input_ids)
    specials = set(tokenizer.all_special_tokens)
    markers = specials - {tokenizer.unk_token}
    end = max(position for position, token in enumerate(tokens, 1) if token not in markers)
    stated = [getattr(tokenizer, side, "") for side in ("source_lang", "target_lang")]
    return Frame(
        before=tokens[: end - len(word)],
        after=tokens[end:],
        target_prefix=target_prefix(tokenizer),
        end=tokenizer.eos_token,
        special=sorted(specials),
        stated=stated if all(stated) else None,
    )


def _task_prefix(config: Any, langs: tuple[str, str] | None) -> str:
    """T5 translates only after the words that it was taught for a pair. A fine-tuned one may need none."""
    tasks = getattr(config, "task_specific_params", None) or {}
    prefixes = {
        (language(named[1]), language(named[2])): settings["prefix"]
        for task, settings in tasks.items()
        if (named := _T5_TASK.fullmatch(task)) and "prefix" in settings
    }
    if not prefixes:
        return ""
    pairs = ", ".join(map(name_pair, prefixes))
    if langs is None:
        raise InputError(f"name the two languages with --langs, as one of {pairs}")
    pair = language(langs[0]), language(langs[1])
    if pair not in prefixes:
        raise InputError(f"the model translates {pairs}, but the languages are {name_pair(langs)}")
    return prefixes[pair]


def _convert(model: str, tokenizer: Any, folder: Path) -> None:
    """The folder appears whole. If several processes convert at once, the first to finish wins."""
    from ctranslate2.converters import TransformersConverter

    class Converter(TransformersConverter):
        def load_tokenizer(self, *args: Any, **kwargs: Any) -> Any:
            return tokenizer  # Left to itself, it would offer to run the model's own code.

        def load_model(self, *args: Any, **kwargs: Any) -> Any:
            loaded = super().load_model(*args, **kwargs)
            _restore_old_attributes(loaded.config, tokenizer)
            return loaded

    log.info("Converting %s for CTranslate2. That is needed once.", model)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".") as scratch:
        draft = Path(scratch, "model")
        Converter(model).convert(str(draft), quantization="int8")
        save_subwords(tokenizer, draft)
        try:
            draft.rename(folder)
        except OSError:
            if not folder.exists():
                raise


def _restore_old_attributes(config: Any, tokenizer: Any) -> None:
    """CTranslate2's converter reads some attributes that transformers 5 no longer sets."""
    if config.model_type == "mbart":
        config.normalize_before = True
        config.tokenizer_class = type(tokenizer).__name__
        tokenizer.bos_token = tokenizer.bos_token or "<s>"
    if hasattr(tokenizer, "lang_code_to_token"):  # M2M100's languages can be missing from its vocabulary.
        tokenizer.add_tokens(list(tokenizer.lang_code_to_token.values()), special_tokens=True)
