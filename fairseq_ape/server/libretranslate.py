"""LibreTranslate's `/translate` and `/languages`, which many CAT tools and scripts already speak."""

import json
import re
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool

from fairseq_ape.server.guard import MAX_BODY_BYTES, check_key, check_size
from fairseq_ape.server.service import Service
from fairseq_ape.text.languages import language_name, same_language

_FORMS = ("application/json", "application/x-www-form-urlencoded", "multipart/form-data")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_DOCUMENT = re.compile(r"\S(?:.*\S)?", re.DOTALL)
_Text = Annotated[str, Field(max_length=MAX_BODY_BYTES)]


class TranslateRequest(BaseModel):
    q: _Text | list[_Text] = Field(description="Each line of plain text is a segment")
    source: _Text = Field(description="A language code, or auto")
    target: _Text
    format: Literal["text", "html", "", None] = Field("text", description="In HTML, a line break is a space")
    api_key: str | None = None


class Language(BaseModel):
    code: str
    name: str
    targets: list[str]


def routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["LibreTranslate"])
    langs = service.translator.langs
    body = {"content": {form: {"schema": TranslateRequest.model_json_schema()} for form in _FORMS}}

    @router.get("/languages")
    async def languages() -> list[Language]:
        if not langs:
            return []
        source, target = langs
        return [
            Language(code=source, name=language_name(source), targets=[target]),
            Language(code=target, name=language_name(target), targets=[]),
        ]

    @router.post("/translate", openapi_extra={"requestBody": body})
    async def translate(request: Request) -> dict[str, Any]:
        """The best draft that passes the checks of meaning and syntax, or else the source.

        Parameters come as JSON, as a form or in the query string. The answer is in `translatedText`.
        """
        parameters = await _parameters(request)
        check_key(request, parameters.get("api_key"))
        try:
            query = TranslateRequest.model_validate(parameters)
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None
        _check_languages(query, langs)
        texts = query.q if isinstance(query.q, list) else [query.q]
        pattern = _DOCUMENT if query.format == "html" else _LINE
        segments = [segment for text in texts for segment in pattern.findall(text)]
        check_size(segments)
        drafts = await run_in_threadpool(service.translate, segments)
        translations = (draft.safe_text or draft.source for draft in drafts)
        answers = {"translatedText": [pattern.sub(lambda _: next(translations), text) for text in texts]}
        if query.source == "auto" and langs:  # There is one source language, so nothing to detect.
            detected: Any = {"confidence": 100.0, "language": langs[0]}
            answers["detectedLanguage"] = [detected] * len(texts)
        return answers if isinstance(query.q, list) else {key: value[0] for key, value in answers.items()}

    return router


async def _parameters(request: Request) -> dict[str, Any]:
    if "json" in request.headers.get("content-type", "") and await request.body():
        try:
            fields = json.loads(await request.body())
        except ValueError, RecursionError:
            fields = None
        if not isinstance(fields, dict):
            raise HTTPException(400, "Invalid request: the body is not a JSON object")
        return {**request.query_params, **fields}
    async with request.form(max_files=0, max_part_size=MAX_BODY_BYTES) as form:
        texts = form.getlist("q") or request.query_params.getlist("q")
        return {**request.query_params, **form, **({"q": texts} if len(texts) > 1 else {})}


def _check_languages(query: TranslateRequest, langs: tuple[str, str] | None) -> None:
    if langs and not (
        (query.source == "auto" or same_language(query.source, langs[0]))
        and same_language(query.target, langs[1])
    ):
        asked = f"{query.source[:20]} to {query.target[:20]}"
        raise HTTPException(400, f"{asked} is not supported: this server translates {langs[0]} to {langs[1]}")
