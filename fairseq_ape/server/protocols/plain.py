"""What the protocols share: the language pair, and translations as bare text."""

import re
from collections.abc import Sequence

from fastapi import HTTPException

from fairseq_ape.server.guard import check_size
from fairseq_ape.server.service import Service
from fairseq_ape.text.languages import same_language, shortest_code, subtags

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_DOCUMENT = re.compile(r"\S(?:.*\S)?", re.DOTALL)


def translate_texts(service: Service, texts: Sequence[str], is_html: bool = False) -> list[str]:
    """A text with no draft that passes the checks is empty, lest its source be taken for a translation.

    Where only some of its lines have one, the others stay as they are, so that none goes missing unseen.
    """
    pattern = _DOCUMENT if is_html else _LINE
    segments = [segment for text in texts for segment in pattern.findall(text)]
    check_size(segments)
    drafts = {draft.source: draft.safe_text for draft in service.translate(segments)}

    def answer(text: str) -> str:
        if not any(drafts[segment] for segment in pattern.findall(text)):
            return ""
        return pattern.sub(lambda segment: drafts[segment[0]] or segment[0], text)

    return list(map(answer, texts))


def serves(service: Service, source: str, target: str) -> bool:
    """Codes may have two letters or three. A server that does not know its languages takes any."""
    langs = service.translator.langs
    return not langs or all(map(_is_same, (source, target), langs, strict=True))


def check_languages(service: Service, source: str, target: str) -> None:
    if (langs := service.translator.langs) and not serves(service, source, target):
        asked = f"{source[:20]} to {target[:20]}"
        raise HTTPException(400, f"{asked} is not supported: this server translates {langs[0]} to {langs[1]}")


def bare_code(code: str) -> str:
    """`es` for `es-MX` and for `spa`."""
    return subtags(shortest_code(subtags(code)[0]))[0]


def _is_same(asked: str, own: str) -> bool:
    return same_language(*("-".join([bare_code(code), *subtags(code)[1:]]) for code in (asked, own)))
