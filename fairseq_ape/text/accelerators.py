"""The keyboard accelerator of a menu item or label: _Open, E&xit, ~Save, 開く(_O)."""

import re
from typing import NamedTuple

from fairseq_ape.text.scanner import scan

_CANDIDATE = re.compile(r"(?<!\S)[_&~](?=[^\W\d_])|(?<=[^\W_])[&~](?=[a-z])")


class Accelerator(NamedTuple):
    marker: str
    key: str
    start: int
    end: int


def find_accelerator(text: str, dialect: str | None = None) -> Accelerator | None:
    found = list(_CANDIDATE.finditer(text))
    if len(found) != 1 or any(span.start <= found[0].start() < span.end for span in scan(text, dialect)):
        return None
    return Accelerator(found[0][0], text[found[0].end()], *found[0].span())


def strip_accelerator(text: str, dialect: str | None = None) -> str:
    found = find_accelerator(text, dialect)
    return text[: found.start] + text[found.end :] if found else text


def strip_from_translation(text: str, source: Accelerator) -> str:
    return text.replace(source.marker, "", 1)


def add_accelerator(text: str, source: Accelerator, like: str | None = None) -> str:
    found = re.search(r"[^\W\d_]", text)
    return text[: found.start()] + source.marker + text[found.start() :] if found else text
