"""Spans that an edit must not damage: tags, placeholders, URLs and numbers."""

import re
from collections import Counter

TAG = r"</?[A-Za-z][\w:.-]*(?:\s[^<>]*)?/?>"
PLACEHOLDER = (
    r"%(?:\d+\$|\(\w+\))?[-+#0]*(?:\d+|\*)?(?:\.(?:\d+|\*))?(?:hh|ll|[hlLqjzt])?[A-Za-z@]|%\d+"
    r"|\$?\{\{?[\w.:!]*\}\}?|\$\(\w+\)"
)
URL = r"(?:https?|ftp)://[^\s<>\"]*[^\s<>\".,;:!?)]"
NUMBER = r"\d+(?:[.,]\d+)*"
PROTECTED = re.compile("|".join((TAG, URL, PLACEHOLDER, NUMBER)))


def survives(source: str, before: str, after: str) -> bool:
    """Whether editing the translation `before` into `after` keeps what it took over from the source."""
    wanted, had, has = (Counter(PROTECTED.findall(text)) for text in (source, before, after))
    return (wanted & had) <= has
