"""Apertium's APy, which OmegaT and Weblate speak."""

from typing import Any

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import JSONResponse

from fairseq_ape.server.guard import check_key
from fairseq_ape.server.protocols.plain import bare_code, check_languages, translate_texts
from fairseq_ape.server.service import Service


def routes(service: Service) -> APIRouter:
    router = APIRouter(tags=["Apertium APy"])

    @router.get("/listPairs")
    async def list_pairs() -> dict[str, Any]:
        langs = service.translator.langs
        pairs = [langs, tuple(map(bare_code, langs))] if langs else []
        return _envelope(
            [{"sourceLanguage": one, "targetLanguage": other} for one, other in dict.fromkeys(pairs)]
        )

    @router.get("/translate", response_model=None)
    def translate(
        request: Request, q: str, langpair: str, key: str = "", format: str = "txt"
    ) -> dict[str, Any] | JSONResponse:
        """`langpair` is such as `eng|spa` or `en|es`."""
        source, _, target = langpair.partition("|")
        try:
            check_key(request, key)
            check_languages(service, source, target)
            [text] = translate_texts(service, [q], is_html=format.startswith("html"))
        except HTTPException as error:
            words = dict.fromkeys(("message", "explanation", "error"), error.detail)
            return JSONResponse({"status": "error", "code": error.status_code, **words}, error.status_code)
        return _envelope({"translatedText": text})

    return router


def _envelope(data: object) -> dict[str, Any]:
    return {"responseData": data, "responseDetails": None, "responseStatus": 200}
