"""OPUS-CAT's API, which its plugins for Trados, memoQ and OmegaT speak, and Wordfast."""

import re
from itertools import count
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, Field

from fairseq_ape.formats.inline import TOKEN
from fairseq_ape.server.guard import Text, check_key
from fairseq_ape.server.protocols.plain import bare_code, check_languages, translate_texts
from fairseq_ape.server.service import Service

PREFIXES = ("/MTRestService", "/MtRestService")
TAG_KINDS = "gx"  # Pairs and lone tags.

# Trados's plugin writes each tag as a word, with a space on either side.
_TAG_WORD = re.compile(r" ?\b(PLACEHOLDER|TAGPAIRSTART|TAGPAIREND)\b ?")


class Pair(BaseModel):
    source: Text = Field(alias="Source")
    target: Text = Field(alias="Target")


class FineTuningBatch(BaseModel):
    training: list[Pair] = Field(alias="Input")
    validation: list[Pair] | None = Field(None, alias="Validation")


def routes(service: Service) -> APIRouter:
    def authorise(request: Request, token: Annotated[str, Query(alias="tokenCode")] = "") -> None:
        check_key(request, token)

    def check_pair(
        source: Annotated[str, Query(alias="srcLangCode")], target: Annotated[str, Query(alias="trgLangCode")]
    ) -> None:
        check_languages(service, source, target)

    router = APIRouter(tags=["OPUS-CAT"], dependencies=[Depends(authorise)])
    for_the_pair = [Depends(check_pair)]

    @router.get("/TranslateJson", dependencies=for_the_pair)
    @router.post("/TranslatePost", dependencies=for_the_pair)
    def translate(text: Annotated[str, Query(alias="input")]) -> dict[str, str]:
        source = _with_tokens(text)
        [translation] = translate_texts(service, [source])
        if source != text:
            translation = _with_tag_words(translation, source)
        return {"translation": translation, "Translation": translation}

    @router.get("/ListSupportedLanguagePairs")
    async def list_pairs() -> list[str]:
        langs = service.translator.langs
        return ["-".join(map(bare_code, langs))] if langs else []

    @router.get("/GetLanguagePairModelTags")
    async def list_models() -> list[str]:
        return []

    @router.get("/CheckModelStatus", dependencies=for_the_pair)
    async def model_status() -> str:
        return "fairseq-ape is ready."

    @router.post("/PreOrderBatch")
    async def pre_order() -> None:
        """Nothing is made ahead, since a confirmation may change any draft."""

    @router.post("/Customize", dependencies=for_the_pair)
    def customize(batch: FineTuningBatch) -> None:
        """Confirm the batch's pairs."""
        for pair in [*batch.training, *(batch.validation or ())]:
            if pair.source.strip() and pair.target.strip():
                source = _with_tokens(pair.source)
                service.confirm(source, _numbered_like(_with_tokens(pair.target), source), None, None)

    return router


def _with_tokens(text: str) -> str:
    """The tag words as the tokens that a memory has for a job's tags."""
    numbers = count(1)
    opened: list[int] = []

    def token(word: re.Match[str]) -> str:
        if word[1] == "TAGPAIREND":
            return f"</g{opened.pop()}>" if opened else word[0]
        number = next(numbers)
        if word[1] == "PLACEHOLDER":
            return f"<x{number}/>"
        opened.append(number)
        return f"<g{number}>"

    return _TAG_WORD.sub(token, text)


def _numbered_like(target: str, source: str) -> str:
    """The words do not say which tag is which, so each kind is taken to keep the source's order."""
    numbers: dict[str, str] = {}
    for kind in TAG_KINDS:
        numbers.update(zip(_numbers(target, kind), _numbers(source, kind), strict=False))
    return TOKEN.sub(lambda token: re.sub(r"\d+", lambda old: numbers.get(old[0], old[0]), token[0]), target)


def _numbers(text: str, kind: str) -> list[str]:
    return re.findall(rf"<{kind}(\d+)/?>", text)


def _with_tag_words(translation: str, source: str) -> str:
    """Trados gives out its tags in the source's order, so a translation that reorders them is withheld."""
    if any(_numbers(translation, kind) != _numbers(source, kind) for kind in TAG_KINDS):
        return ""
    return TOKEN.sub(_as_tag_word, translation)


def _as_tag_word(token: re.Match[str]) -> str:
    """The plugin drops the spaces inside a pair. Elsewhere one is added only where the word would be lost."""
    before = " " if re.match(r"[\w>]", token.string[: token.start()][-1:]) else ""
    after = " " if re.match(r"\w", token.string[token.end() :]) else ""
    if token[0].startswith("</"):
        return f" TAGPAIREND{after}"
    return f"{before}TAGPAIRSTART " if token[0].startswith("<g") else f"{before}PLACEHOLDER{after}"
