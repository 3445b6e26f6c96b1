"""DeepL's `/v2/translate`."""

import os
import re
from collections.abc import Sequence
from html import escape, unescape

from fairseq_ape.engines.backend import Backend, Options
from fairseq_ape.engines.errors import EngineError
from fairseq_ape.engines.http import Client, Refused, checked_url, read_key
from fairseq_ape.engines.languages import language
from fairseq_ape.engines.parcels import as_pieces, as_tokens
from fairseq_ape.errors import InputError
from fairseq_ape.text.languages import subtags
from fairseq_ape.text.masking import TOKEN

KEY_VARIABLE = "DEEPL_AUTH_KEY"
QUOTA_EXCEEDED = 456
# The variants that DeepL writes, by the subtags that ask for them. The last is the language's default.
_VARIANTS = {
    "en": {"EN-GB": {"gb", "uk", "ie", "au", "nz", "in", "za"}, "EN-US": set()},
    "es": {"ES-419": {"419", "mx", "ar", "cl", "co", "pe", "ve", "us"}, "ES": set()},
    "pt": {"PT-BR": {"br"}, "PT-PT": set()},
    "zh": {"ZH-HANT": {"hant", "tw", "hk", "mo"}, "ZH-HANS": set()},
}
_NOT_XML = re.compile("[\0-\x08\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SPELT_OUT = re.compile(r"<(x\d+)></\1>")


class DeepL(Backend):
    batch_size = 50  # DeepL's limit. One of more than 128 KiB gets status 413, and is halved.
    workers = 4
    is_remote = True
    packings = (as_tokens, as_pieces)

    def __init__(self, options: Options) -> None:
        super().__init__()
        source, target = options.required_langs()
        key = read_key(KEY_VARIABLE)
        if not key:
            raise InputError(f"put your key in {KEY_VARIABLE}")
        url = server_url(key)
        self._fields = {
            "source_lang": language(source).upper(),
            "target_lang": _target_code(target),
            "tag_handling": "xml",
            "outline_detection": False,  # Or a tag could be taken for the end of a sentence.
            "preserve_formatting": True,
        }
        self.identity = f"deepl {url} {self._fields}"
        headers = {"Authorization": f"DeepL-Auth-Key {key}"}
        self._client = Client(url, key, headers, options.timeout, self.pending)

    def translate(self, texts: Sequence[str]) -> list[str]:
        try:
            answer = self._client.post({"text": list(map(_to_xml, texts)), **self._fields}, len(texts))
        except Refused as error:
            if error.status == QUOTA_EXCEEDED:
                raise EngineError(f"HTTP status {error.status}. The account's quota is used up") from None
            raise
        try:
            return [_from_xml(translation["text"]) for translation in answer["translations"]]
        except KeyError, TypeError:
            raise EngineError("its answer holds no list named translations") from None


def server_url(key: str) -> str:
    """The keys of free accounts end in `:fx`, and have a host of their own."""
    default = "https://api-free.deepl.com" if key.endswith(":fx") else "https://api.deepl.com"
    url = checked_url(os.environ.get("DEEPL_SERVER_URL") or default, "DEEPL_SERVER_URL", KEY_VARIABLE)
    return url.removesuffix("/translate").removesuffix("/v2") + "/v2/translate"


def _target_code(code: str) -> str:
    for variant, details in _VARIANTS.get(language(code), {}).items():
        if not details or details & set(subtags(code)[1:]):
            return variant
    return language(code).upper()


def _to_xml(text: str) -> str:
    parts = re.split(f"({TOKEN.pattern})", _NOT_XML.sub(" ", text))
    parts[::2] = [escape(part, quote=False) for part in parts[::2]]
    return "".join(parts)


def _from_xml(text: str) -> str:
    return unescape(_SPELT_OUT.sub(r"<\1/>", text))
