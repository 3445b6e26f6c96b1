"""The networks see single spaces. Any other spacing is set aside, and put back around the words that stay."""

from typing import NamedTuple

import regex

from fairseq_ape.text.diff import shared_words

# A lone no-break space is not in here: it is typography that translators correct.
_ODD_GAP = regex.compile(r"\s{2,}|[^\S\u00a0\u202f]")
_GAP_AND_TOKEN = regex.compile(r"(\s*+)(\w+|\S)")


class _Token(NamedTuple):
    gap: str  # The spaces before it.
    text: str
    offset: int  # The characters before it, spaces not counted.


def plain(text: str) -> str:
    return _ODD_GAP.sub(" ", text.strip())


def respace(edited: str, unedited: str, original: str) -> str:
    """Give `edited` the spacing by which `original` differs from `unedited`: a three-way merge.

    `unedited` is what became of `original` without any edit. It has as many characters, but for spaces.
    """
    old, new = _tokens(unedited), _tokens(edited)
    lead, core, trail = original.partition(original.strip())
    own_gaps = {token.offset: token.gap for token in _tokens(core)}
    new_position = dict(shared_words([token.text for token in old], [token.text for token in new]))
    gaps = [token.gap for token in new]
    for right in range(1, len(old)):
        gap, own_gap = old[right].gap, own_gaps.get(old[right].offset, "")
        if gap == own_gap:
            continue
        # A gap stays in front of the token that followed it or, if that is gone, behind the one before.
        for neighbour, step in ((right, 0), (right - 1, 1)):
            at = new_position[neighbour] + step if neighbour in new_position else 0
            if 0 < at < len(new) and new[at].gap == gap and _may_stand(own_gap, new[at - 1], new[at]):
                gaps[at] = own_gap
                break
    return lead + "".join(gap + token.text for gap, token in zip(gaps, new, strict=True)) + trail


def _may_stand(gap: str, left: _Token, right: _Token) -> bool:
    """Two words must not run together."""
    return bool(gap) or not (left.text[-1].isalnum() and right.text[0].isalnum())


def _tokens(text: str) -> list[_Token]:
    tokens = []
    offset = 0
    for gap, token in _GAP_AND_TOKEN.findall(text.strip()):
        tokens.append(_Token(gap, token, offset))
        offset += len(token)
    return tokens
