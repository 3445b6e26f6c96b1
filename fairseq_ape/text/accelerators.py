"""The keyboard accelerator of a menu item or label: _Open, E&xit, ~Save, 開く(_O).

The same marks stand in snake_case, R&D and ~/paths, where taking them out would change the meaning.
So a mark counts only in a label, and only in a word that is not spelt like an identifier.
"""

import re
from typing import NamedTuple

import regex

from fairseq_ape.text.scanner import blank, scan

MAX_LABEL = 200  # Characters. A longer text has no accelerator.
MAX_LABEL_WORDS = 8  # The same, for a lower-case word with an underscore inside.

_MARKER = re.compile(r"[_&~]")
_APPENDED = re.compile(r" ?[(（]([_&~])([A-Za-z\d])[)）]")
_MARKED_WORD = regex.compile(
    r"""(?<![^\s\0(\[¿¡-])(?<!(?<!\w)-)
    (?P<head>[\w'’/--_]{0,40})(?P<marker>[_&~])(?P<tail>[\w--_]+)
    (?=(?:['’/-]\p{L}+)*[-)\].,:;!?…：]*(?:[\s\0]|$))""".replace(r"[\w'’/--_]", r"[[\w'’/]--_]"),
    regex.VERBOSE | regex.V1,
)
_PLAIN_LABEL = regex.compile(r"[\p{L}\p{N}\s_'’()/°,-]+(?::|\.\.\.|…|\?)?\s*")
_ENDS_SENTENCE = re.compile(r"[^.]\.(?:\s|$)")
_CODE_NOUN = re.compile(r"\s+(?:attribute|class|function|member|method|module|prefix|suffix|symbol|variable)")
_C_KEYWORD = re.compile(r"Align(?:as|of)|Atomic|Bool|Complex|Noreturn|Pragma|(?:Float|Decimal)\d+|Py\w*")
_IDENTIFIER_PART = re.compile(
    r"id|ids|db|pg|ip|is|fd|max|min|num|key|dir|url|src|name|type|size|file|path|user|data|info|list|mode"
    r"|index|count|value|flags|axis|time|date|code"
)
_LAST_MARKS = re.compile(r"(?<![\s.:…：?？])[\s.:…：?？]*$")
_NO_KEYS = regex.compile(r"[\p{Lo}--[\p{Arabic}\p{Hebrew}]]", regex.V1)  # Letters that no one key types.
_WORD = regex.compile(r"(?<![\w&~])\p{L}[\p{L}\p{M}]*(?![\w&~])")


class Accelerator(NamedTuple):
    """`start` and `end` enclose what is not part of the label: the marker, or all of an appended (_O)."""

    marker: str
    key: str
    start: int
    end: int

    def remove_from(self, text: str) -> str:
        return text[: self.start] + text[self.end :]


def find_accelerator(text: str, dialect: str | None = None) -> Accelerator | None:
    """The accelerator of a text, if it has exactly one."""
    if len(text) > MAX_LABEL or not _MARKER.search(text):
        return None
    prose = _prose(text, dialect)
    if appended := _APPENDED.search(prose):
        return Accelerator(appended[1], appended[2], *appended.span())
    words = [word for word in _MARKED_WORD.finditer(prose) if _is_accelerated(word, prose)]
    return _accelerator_of(words[0]) if len(words) == 1 else None


def strip_from_translation(text: str, source: str, accelerator: Accelerator | None) -> str:
    """Take the accelerator out of a translation. `source` is without its own, which was `accelerator`."""
    found = _find_in_translation(text, source, accelerator)
    return found.remove_from(text) if found else text


def add_accelerator(text: str, source: str, accelerator: Accelerator, like: str | None = None) -> str:
    """Give a translation one accelerator, where the translation `like` has it or else on the source's key."""
    text = strip_from_translation(text, source, accelerator)
    prose = _prose(text, None)
    chosen = _find_in_translation(like, source, accelerator) if like else None
    position = _same_place(prose, like, chosen) if like and chosen else None
    if position is None and not _NO_KEYS.search(prose):
        position = _best_place(prose, accelerator.key)
    if position is not None:
        return text[:position] + accelerator.marker + text[position:]
    if not text.strip():
        return text
    end = last_marks.start() if (last_marks := _LAST_MARKS.search(text)) else len(text)
    return f"{text[:end]}({accelerator.marker}{(chosen or accelerator).key.upper()}){text[end:]}"


def _prose(text: str, dialect: str | None) -> str:
    return blank(text, scan(text, dialect), "\0")


def _accelerator_of(word: regex.Match[str]) -> Accelerator:
    return Accelerator(word["marker"], word["tail"][0], *word.span("marker"))


def _is_accelerated(word: regex.Match[str], prose: str) -> bool:
    head, marker, tail = word["head"], word["marker"], word["tail"]
    if marker == "_":
        return prose.count("_") == 1 and _is_underlined(word, prose)
    if head:  # Not R&D, Date&Time or drag&drop.
        return tail[0].islower() and not (head.islower() and min(len(head), len(tail)) > 3)
    if marker == "~":  # Not ~5 minutes, ~user/bin or Lisp's ~a.
        is_path = prose.startswith("/", word.end()) and tail.islower()
        return tail[0].isalpha() and not is_path and tail.lower() not in ("a", "s", "d")
    return not _CODE_NOUN.match(prose, word.end())


def _is_underlined(word: regex.Match[str], prose: str) -> bool:
    """Whether an underscore marks a key, and is not part of an identifier."""
    head, tail = word["head"], word["tail"]
    if _CODE_NOUN.match(prose, word.end()) and _ENDS_SENTENCE.search(
        prose + "." * (not head and word.start() > 0 and tail.islower())
    ):
        return False
    label = prose.replace("_", "").lstrip("\0 <.0123456789¿¡(")
    opens_label = label.startswith(head + tail)
    is_capitalised = label[:1].isalpha() and not label[0].islower()
    if not is_capitalised and not prose.rstrip().endswith(":"):
        return False
    if _ENDS_SENTENCE.search(prose) and not (opens_label and not head):
        return False
    if not head:
        return not _C_KEYWORD.fullmatch(tail) and (tail[0].isalpha() or len(tail) == 1)
    if (
        head.isupper()
        and len(head) > 1
        or any(map(str.isdigit, head + tail))
        or tail.isupper()
        or head == "Py"
    ):
        return False
    if head[0].isupper():
        return not (_IDENTIFIER_PART.fullmatch(head.lower()) and _IDENTIFIER_PART.fullmatch(tail.lower()))
    if min(len(head), len(tail)) > 2 or any(map(_IDENTIFIER_PART.fullmatch, (head, tail))):
        return False
    return len(prose.split()) <= MAX_LABEL_WORDS and _PLAIN_LABEL.fullmatch(prose) is not None


def _find_in_translation(text: str, source: str, accelerator: Accelerator | None) -> Accelerator | None:
    """If the source has an accelerator, its marker is one wherever the source does not explain it."""
    if not _MARKER.search(text):
        return None
    if accelerator and accelerator.marker not in source:
        prose = _prose(text, None)
        if prose.count(accelerator.marker) == 1 and not _APPENDED.search(prose):
            start = prose.index(accelerator.marker)
            is_adrift = prose.startswith(" ", start + 1) and not prose[:start].strip()  # "& Edit"
            if is_adrift or prose[start + 1 : start + 2].isalnum():
                end = start + 1 + is_adrift
                return Accelerator(accelerator.marker, text[end : end + 1], start, end)
    found = find_accelerator(text)
    return found if found and (accelerator or found.marker not in source) else None


def _same_place(prose: str, like: str, chosen: Accelerator) -> int | None:
    """Where the key stands that a translator chose in `like`, if its word is still there."""
    if chosen.end - chosen.start > 1:
        return None
    for old in _WORD.finditer(chosen.remove_from(like)):
        if old.start() <= chosen.start < old.end():
            for new in _WORD.finditer(prose):
                if new[0].lower() == old[0].lower():
                    return new.start() + chosen.start - old.start()
    return None


def _best_place(prose: str, key: str) -> int | None:
    """The source's key, best at the start of a word, since no other label of its dialogue has that key.

    Failing that, the first letter that needs no dead key.
    """
    words = list(_WORD.finditer(prose))
    initials = [word.start() for word in words]
    letters = [position for word in words for position in range(*word.span())]
    for position in initials + letters:
        if prose[position].lower() == key.lower():
            return position
    if key.isdigit() and key in prose:
        return prose.index(key)
    if words and not regex.match(r"\p{Latin}", words[0][0]):
        return initials[0]
    return next((position for position in letters if prose[position].isascii()), min(initials, default=None))
