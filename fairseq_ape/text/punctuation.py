"""Tokenised text, which has spaces around its punctuation, and text as people type it. Only spaces differ."""

import regex

from fairseq_ape.text.scanner import scan

QUOTES = '"„“”«»'

_CLITIC = "'(?:s|t|d|m|re|ve|ll)"  # English ones, as Moses cuts them off.
_LEANS_LEFT = regex.compile(rf"[.,:;!?)\]%/]+|{_CLITIC}")
_LEANS_RIGHT = regex.compile(r"[(\[/¿¡]")
_ATTACHED = regex.compile(
    rf"""[{QUOTES}()\[\]%/¿¡] | [,:;!?](?!\w) | (?<=\w){_CLITIC}\b
    # Full stops. One after a short word is taken for an abbreviation's, unless it ends the text.
    | (?<=\w{{4}}|[{QUOTES})\]])\.+(?![.\w]) | (?<!\.)\.+(?!\.)(?=\W*$)""",
    regex.VERBOSE,
)
_SURELY_LOOSE = regex.compile(r"(?<= )[.,)](?!\S)|(?<!\S)\((?= )")
_PERHAPS_LOOSE = regex.compile(r" [?!:;](?!\S)")  # French is typed so.
_SURELY_TIGHT = regex.compile(r"\w[,)?!](?!\S)|\(\w|\w{4}\.(?!\S)")


def is_tokenised(source: str, translation: str) -> bool:
    """Whether the pair's punctuation mostly stands alone. A pair without any counts as typed."""
    sides = source, translation
    loose = sum(len(_SURELY_LOOSE.findall(side)) for side in sides)
    loose += min(len(_PERHAPS_LOOSE.findall(side)) for side in sides)
    return loose > sum(len(_SURELY_TIGHT.findall(side)) for side in sides)


def attach(text: str) -> str:
    """Tokenised text as people would type it."""
    tokens = text.split(" ")
    pieces = []
    in_quotes = False
    joins_next = True
    for position, token in enumerate(tokens, 1):
        if len(token) == 1 and token in QUOTES:
            in_quotes = not in_quotes and position < len(tokens)
            leans_left, leans_right = not in_quotes, in_quotes
        else:
            leans_left, leans_right = bool(_LEANS_LEFT.fullmatch(token)), bool(_LEANS_RIGHT.fullmatch(token))
        pieces.append(token if joins_next or leans_left else f" {token}")
        joins_next = leans_right
    return "".join(pieces)


def detach(text: str) -> str:
    """Typed text as a tokeniser would leave it. Tags, placeholders and addresses stay whole."""
    protected = {position for span in scan(text) for position in range(span.start, span.end)}
    spaced = _ATTACHED.sub(lambda mark: mark[0] if mark.start() in protected else f" {mark[0]} ", text)
    return " ".join(filter(None, spaced.split(" ")))
