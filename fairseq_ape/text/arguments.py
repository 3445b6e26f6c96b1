"""Placeholders that take their arguments in turn, such as %s, {} and ~a. A swap can crash the program."""

import re
from collections.abc import Iterable, Iterator

# Format strings in which a placeholder cannot say which argument it takes.
UNNUMBERED_DIALECTS = ("python", "lua", "ocaml", "modula2", "go", "object-pascal")

_NO_ARGUMENT = re.compile(r"%[%m]|\{\{|\}\}|''|~\d*[%&~\n]")
_IN_TURN = re.compile(
    r"%(?![A-Z][A-Z_]{2}|L\d)[-+#'\d .*]*(?:q[+#]*)?(?:[A-Za-z@]{1,3}|<PRI\w+>)"
    r"|\{(?:[:!][^{}]*)?\}"
    r"|~[\d,:@]*[AaSsDdFf]"
)
_NUMBERED = re.compile(r"%\d+\$")
_GO_TO = re.compile(r"~(\d+)@\*")
_LAYOUT = re.compile(r"^(%(?:\d+\$|\(\w+\)))q?[-+#'\d .]*")


def takes_turn(placeholder: str) -> bool:
    """Whether a placeholder takes the next argument, whichever that is."""
    return bool(_IN_TURN.fullmatch(placeholder)) and not _NO_ARGUMENT.fullmatch(placeholder)


def is_numbered(placeholder: str) -> bool:
    """Whether a placeholder is printf's with a number, such as %2$s."""
    return _NUMBERED.match(placeholder) is not None


def with_position(placeholder: str, position: int) -> str:
    """Make a placeholder take the argument at `position`, counted from 0, wherever it stands."""
    if placeholder[0] == "%":
        return f"%{position + 1}${placeholder[1:]}"
    if placeholder[0] == "{":
        return f"{{{position}{placeholder[1:]}"
    return f"~{position}@*{placeholder}"


def argument_keys(placeholders: Iterable[str]) -> Iterator[str]:
    """For each placeholder, the argument that it takes and as what type, or "" if it takes none.

    So `%s %d` has the keys of `%2$d %1$s`. A width is the translator's to change.
    """
    position = 0
    for placeholder in placeholders:
        if go_to := _GO_TO.fullmatch(placeholder):
            position = int(go_to[1])
            yield ""
        elif takes_turn(placeholder):
            yield _LAYOUT.sub(r"\1", with_position(placeholder, position))
            position += 1
        else:
            yield "" if _NO_ARGUMENT.fullmatch(placeholder) else _LAYOUT.sub(r"\1", placeholder)
