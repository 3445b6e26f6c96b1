"""gettext's plural forms: which source each of them translates."""

import gettext
import re
from collections import defaultdict
from dataclasses import dataclass

from fairseq_ape.text.scanner import scan

MAX_FORMS = 20  # No language has more than 6.

_NUMBERS = range(1001)  # those that msgfmt tries
_MANY = 7
_MIN_NUMBERS_OF_COMMON_FORM = 5  # msgfmt lets a form that serves fewer numbers leave a placeholder out.


@dataclass(frozen=True, slots=True)
class PluralRule:
    """What the header's `Plural-Forms` says. A template has no rule yet, and is taken to follow English."""

    count: int | None = None
    singular: int = 0  # the form for 1. In Arabic, form 0 is for zero.
    plural: int = 1
    rare: frozenset[int] = frozenset({0})  # the forms that serve only a few numbers

    @classmethod
    def of(cls, header: str) -> PluralRule:
        rule = re.search(r"\bnplurals *= *(\d{1,4}) *;\s*plural *=([^;\n]*)", header)
        if not rule or not 0 < int(rule[1]) <= MAX_FORMS:
            return cls()
        served: dict[int, int] = defaultdict(int)
        try:
            form_of = gettext.c2py(rule[2])
            for number in _NUMBERS:
                served[form_of(number)] += 1
        except ValueError, SyntaxError, ZeroDivisionError:
            return cls()
        rare = frozenset(form for form, count in served.items() if count < _MIN_NUMBERS_OF_COMMON_FORM)
        return cls(int(rule[1]), form_of(1), form_of(_MANY), rare)

    def source(self, form: int, msgid: str, msgid_plural: str, dialect: str | None) -> str:
        """Russian's singular also serves 21, so `One file` cannot be its source where `%d file` can."""
        if form != self.singular or form == self.plural:
            return msgid_plural
        if form in self.rare or placeholders(msgid, dialect) == placeholders(msgid_plural, dialect):
            return msgid
        return msgid_plural


def placeholders(text: str, dialect: str | None) -> str:
    """`text` without all but its placeholders."""
    return " ".join(span.text for span in scan(text, dialect) if span.kind == "placeholder")
