"""A word diff in the terminal."""

import re

from rich.console import Console
from rich.text import Text

from fairseq_ape.text.diff import marked_diff, word_diff

_CONTROL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f]")


def show_diff(before: str, after: str) -> None:
    """Print the change to standard error: in colour on a terminal, else as `[-old-]{+new+}`."""
    console = Console(stderr=True, soft_wrap=True)
    before, after = _visible(before), _visible(after)
    if console.color_system is None or console.no_color:
        console.print(Text(marked_diff(before, after)))
        return
    line = Text()
    for part in word_diff(before, after):
        if isinstance(part, str):
            line.append(part)
        else:
            line.append(part[0], "red strike")
            line.append(part[1], "green underline")
    console.print(line)


def _visible(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], text)
