"""LibreTranslate's `/translate` and `/languages`, which many CAT tools and scripts already speak."""

import json
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool

from fairseq_ape.server.guard import MAX_BODY_BYTES, check_key
from fairseq_ape.server.protocols.plain import bare_code, check_languages, serves, translate_texts
from fairseq_ape.server.service import Service
from fairseq_ape.text.languages import language_name

WEBLATE_PROBE = ("en", "de", ["test"])  # Weblate saves no service that refuses this, whatever its languages.

_FORMS = ("application/json", "application/x-www-form-urlencoded", "multipart/form-data")
_Text = Annotated[str, Field(max_length=MAX_BODY_BYTES)]


class TranslateRequest(BaseModel):
    q: _Text | list[_Text] = Field(description="Each line of plain text is a segment")
    source: _Text = Field(description="A language code, or auto")
    target: _Text
    format: Literal["text", "html", "", None] = Field("text", description="In HTML, a line break is a space")
    alternatives: int = Field(0, ge=0, description="How many other translations to give, at most")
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
        # A client that knows a language only without its region finds that too.
        sources, targets = (list(dict.fromkeys([code, bare_code(code)])) for code in langs)
        return [
            *(Language(code=code, name=language_name(code), targets=targets) for code in sources),
            *(Language(code=code, name=language_name(code), targets=[]) for code in targets),
        ]

    @router.post("/translate", openapi_extra={"requestBody": body})
    async def translate(request: Request) -> dict[str, Any]:
        """The best draft that passes the checks of meaning and syntax, or else an empty text.

        Parameters come as JSON, as a form or in the query string. The answer is in `translatedText`.
        """
        parameters = await _parameters(request)
        check_key(request, parameters.get("api_key"))
        try:
            query = TranslateRequest.model_validate(parameters)
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None
        texts = query.q if isinstance(query.q, list) else [query.q]
        source = langs[0] if langs and query.source == "auto" else query.source
        answers: dict[str, list[Any]]
        if (source, query.target, texts) == WEBLATE_PROBE and not serves(service, source, query.target):
            answers = {"translatedText": [""]}
        else:
            check_languages(service, source, query.target)
            answers = await run_in_threadpool(_answer, service, query, texts)
        if query.source == "auto" and langs:  # There is one source language, so nothing to detect.
            detected: Any = {"confidence": 100.0, "language": langs[0]}
            answers["detectedLanguage"] = [detected] * len(texts)
        return answers if isinstance(query.q, list) else {key: value[0] for key, value in answers.items()}

    return router


def _answer(service: Service, query: TranslateRequest, texts: list[str]) -> dict[str, list[Any]]:
    is_html = query.format == "html"
    translations = translate_texts(service, texts, is_html)
    if not query.alternatives:
        return {"translatedText": translations}
    rivals = [translate_texts(part, texts, is_html) for part in service.parts()]
    alternatives = [
        [text for text in dict.fromkeys(others) if text not in ("", best)][: query.alternatives]
        for best, *others in zip(translations, *rivals, strict=True)
    ]
    return {"translatedText": translations, "alternatives": alternatives}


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
