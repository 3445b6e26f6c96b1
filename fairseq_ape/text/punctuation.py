"""Pretrained models know text as people write it. Tokenised text is changed to that for them, and back."""

import re

_QUOTED = re.compile(r'" ([^"]*) "')
_LOOSE = re.compile(r" (?=[.,:;!?)\]%/]|'s\b|n't\b)|(?<=[(\[/]) ")
_ATTACHED = re.compile(
    r"""["()\[\]%/] | [,:;!?](?!\w) | (?<=\w)(?:'s|n't)\b
    # Full stops. One after a short word is taken for an abbreviation's, unless it ends the text.
    | (?:(?<=\w{4}) | (?<=[")\]]))\.+(?![.\w]) | (?<!\.)\.+(?!\.)(?=\W*$)""",
    re.VERBOSE,
)


def attach(text: str) -> str:
    return _LOOSE.sub("", _QUOTED.sub(r'"\1"', text))


def detach(text: str) -> str:
    return " ".join(filter(None, _ATTACHED.sub(r" \g<0> ", text).split(" ")))
