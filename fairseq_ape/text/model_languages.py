"""Telling a multilingual Hugging Face model which languages to read and write.

Each family spells German its own way: `de` in M2M100, `deu_Latn` in NLLB, `de_DE` in mBART and `>>deu<<` in
a Marian model with several targets.
"""

import re
from collections.abc import Collection
from typing import Any

from fairseq_ape.errors import InputError
from fairseq_ape.text.languages import shortest_code, subtags

_NLLB_CODE = re.compile("[a-z]{3}_[A-Z][a-z]{3}")
_LOCALE_SCRIPTS = {"latin": "latn", "cyrillic": "cyrl"}  # As in `sr@latin`.
_SAME_LANGUAGE = {"no": "nb"}  # Norwegian with no further detail is Bokmål.


def set_languages(tokenizer: Any, langs: tuple[str, str] | None) -> None:
    """Set a multilingual tokeniser's languages. Without `langs`, it must have been saved with them."""
    if not hasattr(tokenizer, "src_lang"):
        return
    codes = _language_codes(tokenizer)
    if tokenizer.tgt_lang and not (langs and codes):
        return
    if not langs:
        raise _languages_needed()
    source, target = (model_code(language, codes) for language in langs)
    tokenizer.src_lang = source
    tokenizer.tgt_lang = target
    tokenizer.init_kwargs.update(src_lang=source, tgt_lang=target)  # What `save_pretrained` stores.


def target_prefix(tokenizer: Any) -> list[str]:
    """The tokens that a translation must start with: the target language's, or none."""
    if not _language_codes(tokenizer):
        return []
    tokens = tokenizer.convert_ids_to_tokens(tokenizer(text_target="").input_ids)
    return [token for token in tokens if token != tokenizer.eos_token]


def source_prefix(tokenizer: Any, langs: tuple[str, str] | None) -> str:
    """The text that a source must start with: `>>deu<< ` for a Marian model with several targets, or none."""
    codes = [token.strip("<>") for token in getattr(tokenizer, "supported_language_codes", ())]
    if len(codes) < 2:
        return ""
    if not langs:
        raise _languages_needed()
    return f">>{model_code(langs[1], codes)}<< "


def model_code(language: str, codes: Collection[str]) -> str:
    """The one of a model's `codes` that stands for `language`, such as `zho_Hant` for `zh-TW`."""
    if language in codes:
        return language
    name, script, region = _parts(language)
    usual_script = _parts(name)[1]

    def fits(code: str) -> bool:
        own_name, own_script, _ = _parts(code)
        return own_name == name and script in (own_script, usual_script)

    def distance(code: str) -> tuple[bool, bool]:
        _, own_script, own_region = _parts(code)
        return own_script != script, own_region != region

    if not (fitting := list(filter(fits, codes))):
        raise InputError(f"the model does not know the language {language}")
    return min(fitting, key=distance)


def _language_codes(tokenizer: Any) -> list[str]:
    if not hasattr(tokenizer, "src_lang"):
        return []
    if hasattr(tokenizer, "lang_code_to_id"):
        return list(tokenizer.lang_code_to_id)
    return list(filter(_NLLB_CODE.fullmatch, tokenizer.get_added_vocab()))


def _parts(code: str) -> tuple[str, str, str]:
    """The language, script and region. What the code leaves out is what Unicode's CLDR finds likeliest."""
    from babel.core import get_global

    language, *details = subtags(code)
    language, *implied = subtags(shortest_code(language))  # `prs` is `fa_AF`.
    language = _SAME_LANGUAGE.get(language, language)
    details = [_LOCALE_SCRIPTS.get(detail, detail) for detail in details + implied]
    script = next((detail for detail in details if len(detail) == 4), "")
    region = next((detail for detail in details if len(detail) == 2), "")

    likeliest = get_global("likely_subtags")
    whole = likeliest.get(f"{language}_{region.upper()}") or likeliest.get(language, "und__")
    _, likely_script, likely_region = subtags(whole)
    return language, script or likely_script, region or likely_region


def _languages_needed() -> InputError:
    return InputError("the model is multilingual, so give the languages, as in --langs en:de")
