"""A server that speaks LibreTranslate's `/translate`."""

from collections.abc import Sequence

from fairseq_ape.engines.backend import Backend, Options
from fairseq_ape.engines.errors import EngineError, TooLarge
from fairseq_ape.engines.http import Client, Refused, checked_url, read_key
from fairseq_ape.engines.parcels import WITHOUT_MARKUP, as_raw_if_safe
from fairseq_ape.text.languages import subtags

KEY_VARIABLE = "LIBRETRANSLATE_API_KEY"
_VARIANTS = {"pt-br": "pt-BR", "zh-tw": "zt", "zh-hk": "zt", "zh-hant": "zt"}


class LibreTranslate(Backend):
    """Each text counts toward the server's request limit, so a batch can be too large to pass at any time."""

    batch_size = 50
    is_remote = True
    packings = (as_raw_if_safe, *WITHOUT_MARKUP)

    def __init__(self, options: Options) -> None:
        super().__init__()
        url = self.name_of(options.spec).removesuffix("/translate") + "/translate"
        source, target = map(_code, options.required_langs())
        self.identity = f"libretranslate {url} {source} {target}"
        self._fields = {"source": source, "target": target, "format": "text"}
        if key := read_key(KEY_VARIABLE):
            self._fields["api_key"] = key
        self._client = Client(url, key, {}, options.timeout, self.pending)

    @staticmethod
    def name_of(spec: str) -> str:
        return checked_url(spec, "the engine's URL", KEY_VARIABLE)

    def translate(self, texts: Sequence[str]) -> list[str]:
        divisible = len(texts) > 1
        try:
            answer = self._client.post(
                {"q": texts, **self._fields}, len(texts), shrink_when_limited=divisible
            )
        except Refused as error:
            # A limit gives 400, as does any other mistake. The message for one text tells them apart.
            if error.status == 400 and (divisible or "exceeds text limit" in str(error)):
                raise TooLarge from None
            raise
        match answer:
            case {"translatedText": [*translations]} if all(isinstance(text, str) for text in translations):
                return translations
        raise EngineError("its answer holds no list named translatedText")


def _code(lang: str) -> str:
    """LibreTranslate knows a language by its first subtag, but for a few variants."""
    parts = subtags(lang)
    return _VARIANTS.get("-".join(parts[:2]), parts[0])
