"""A server that speaks LibreTranslate's `/translate`."""

import json
import os
from collections.abc import Sequence
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from fairseq_ape.engines.engine import EngineError, time_limit
from fairseq_ape.errors import InputError
from fairseq_ape.text.languages import subtags

MAX_ANSWER_BYTES = 50_000_000
_VARIANTS = {"pt-br": "pt-BR", "zh-tw": "zt", "zh-hk": "zt", "zh-hant": "zt"}


class LibreTranslate:
    """The API key comes from LIBRETRANSLATE_API_KEY, so that it stands in no command line or message."""

    def __init__(self, url: str, langs: tuple[str, str] | None, timeout: float | None = None) -> None:
        try:
            parts = urlsplit(url)
        except ValueError as error:
            raise InputError(f"the engine's URL is malformed: {error}") from None
        if not parts.hostname or parts.username or parts.query:
            raise InputError(
                "the engine's URL must be like http://localhost:5000. Put a key in LIBRETRANSLATE_API_KEY"
            )
        if langs is None:
            raise InputError(f"engine {url}: name the two languages, such as --langs en:es")
        self.name = url
        self._url = url.rstrip("/").removesuffix("/translate") + "/translate"
        source, target = map(_code, langs)
        self._fields = {"source": source, "target": target, "format": "text"}
        if key := os.environ.get("LIBRETRANSLATE_API_KEY"):
            self._fields["api_key"] = key
        self._timeout = timeout

    def __call__(self, texts: Sequence[str]) -> list[str]:
        body = json.dumps({"q": list(texts), **self._fields}).encode()
        request = Request(self._url, body, {"Content-Type": "application/json"})
        try:
            with urlopen(request, timeout=time_limit(self._timeout, len(texts))) as response:
                answer = json.loads(response.read(MAX_ANSWER_BYTES))["translatedText"]
        except HTTPError as error:
            with error:
                reason = " ".join(error.read(300).decode(errors="replace").split())
            raise EngineError(f"HTTP status {error.code}. {reason}") from None
        except (OSError, HTTPException) as error:
            raise EngineError(f"no answer: {getattr(error, 'reason', error)}") from None
        except (ValueError, KeyError, TypeError):
            answer = None
        if not isinstance(answer, list) or not all(isinstance(text, str) for text in answer):
            raise EngineError("its answer holds no list named translatedText")
        return answer


def _code(lang: str) -> str:
    """LibreTranslate knows a language by its first subtag, but for a few variants."""
    parts = subtags(lang)
    return _VARIANTS.get("-".join(parts[:2]), parts[0])
