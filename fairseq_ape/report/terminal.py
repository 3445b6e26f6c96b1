"""A word diff in the terminal."""

import re

from rich.console import Console
from rich.text import Text

from fairseq_ape.text.diff import word_diff

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")


def show_diff(before: str, after: str) -> None:
    """Print the change to standard error: in colour on a terminal, else as `[-old-]{+new+}`."""
    console = Console(stderr=True, soft_wrap=True)
    coloured = console.color_system is not None and not console.no_color
    line = Text()
    for part in word_diff(_visible(before), _visible(after)):
        if isinstance(part, str):
            line.append(part)
            continue
        for text, style, marks in zip(
            part, ("red strike", "green underline"), ("[-%s-]", "{+%s+}"), strict=True
        ):
            if text:
                line.append(text if coloured else marks % text, style)
    console.print(line)


def _visible(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)
