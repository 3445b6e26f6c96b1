"""Spans that an edit must not damage: tags, placeholders, URLs and numbers.

Every repeat that could backtrack is bounded or ends at the next possible match, so search time is linear.
No pattern has a capturing group, so each can be embedded in another.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from fairseq_ape.text.findings import Finding
from fairseq_ape.text.scanner import scan as scan

# Attributes need their `=`, or "a <b and c> d" would hold a tag.
TAG = r"</?[A-Za-z][\w:.-]{0,63}(?:\s[^<>=]*=[^<>]*|\s?/?)>"

# C's conversions, with Python's names, and GCC's and binutils' extensions (%qs, %q+D, %wu, %pB).
_PRINTF = (
    r"%(?:\d{1,2}\$|\(\w{1,64}\))?(?:q(?=[+#A-Za-z]))?[-+#]{0,3}(?:\d{1,4}|\*)?(?:\.(?:\d{1,4}|\*))?"
    r"(?:p[ABT]|(?:hh|ll|[hlLjztw])[diouxXfeEgGcs]|[A-Za-z@])"
)
_PERCENT_IN_PROSE = r"(?<=\d)%-?[^\W\d]{2}"  # 50%ig, 50%-Marke
PLACEHOLDER = "|".join(
    (
        r"%[%<>]",
        r"%[A-Z][A-Z_]{2,63}\d?(?:%(?!\w))?",  # %PRODUCTNAME, %PATH%
        r"%L[1-9]\d?",
        rf"(?!{_PERCENT_IN_PROSE}){_PRINTF}",
        r"%[1-9]\d?",  # Qt
        r"\{\{ ?[\w.]{1,64} ?\}\}",
        r"[$%#]?\{[\w.\[\]]{0,64}(?:![rsa])?(?:[:,][^\s{}]{1,32})?\}",
        r"\$(?:\(\w{1,64}\)|[A-Za-z_]\w{0,63}\$?|[1-9](?![.,]?\d))",
    )
)
URL = r"(?:(?:https?|ftp)://|\bwww\.)[^\s<>\"]*[^\s<>\".,;:!?)'`»”“]"
EMAIL = r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}"
ENTITY = r"&(?:[A-Za-z]{2,8}|#\d{1,7}|#x[\dA-Fa-f]{1,6});"
NUMBER = r"\d+(?:[.,]\d+|[\u00a0\u202f]\d{3}(?!\d))*"

MARKUP = re.compile(f"{TAG}|{PLACEHOLDER}")
PROTECTED = re.compile("|".join((TAG, URL, EMAIL, PLACEHOLDER, ENTITY, NUMBER)))

_MAY_HOLD_SPANS = re.compile(r"[<%{$@&\d]|://|www\.")
_NUMBER = re.compile(NUMBER)
_THOUSANDS = re.compile(r"(?<=\d)[.,\s](?=\d{3}(?!\d))")
_UNNUMBERED = re.compile(rf"(?!%\d+\$|%\(){_PRINTF}")
_NO_ARGUMENT = ("%%", "%<", "%>", "\n")
_TAG_NAME = re.compile(r"</?([\w:.-]+)")


@dataclass(frozen=True, slots=True)
class _Spans:
    markup: Counter[str]
    literals: Counter[str]
    numbers: Counter[str]
    arguments: tuple[str, ...]  # printf takes these by position, so a swap can crash the program
    nested: bool


def survives(source: str, before: str, after: str) -> bool:
    """Whether editing the translation `before` into `after` does no damage to protected spans.

    What `before` took over from the source is still there, though a number may take its local form.
    No tag, placeholder or line break is invented or doubled, tags still nest, and printf's arguments keep
    their order.
    """
    wanted, had, has = _spans(source), _spans(before), _spans(after)
    return had == has or (
        (wanted.markup & had.markup) <= has.markup <= (wanted.markup | had.markup)
        and (wanted.literals & had.literals) <= has.literals
        and ((wanted.numbers & had.numbers) <= has.numbers or _regrouped(source, before, after))
        and (has.nested or not had.nested)
        and (has.arguments == had.arguments or _is_subsequence(has.arguments, wanted.arguments))
    )


def syntax_findings(source: str, translation: str, dialect: str | None = None) -> list[Finding]:
    if same_markup(source, translation, dialect):
        return []
    return [Finding("syntax", "The tags or placeholders differ from the source's.")]


def same_markup(source: str, translation: str, dialect: str | None = None) -> bool:
    """Whether a translation has the source's tags and placeholders and no others, in an order that works."""
    wanted, has = _spans(source), _spans(translation)
    return _contract(wanted.markup, wanted.arguments) == _contract(has.markup, has.arguments) and (
        has.nested or not wanted.nested
    )


def nests(tags: Iterable[str]) -> bool:
    """Whether the tags that have a partner are well nested. `<br>` or a lone `</b>` does not count."""
    named = [
        (match[1], tag[1] == "/") for tag in tags if tag[-2:] != "/>" and (match := _TAG_NAME.match(tag))
    ]
    present = set(named)
    stack: list[str] = []
    for name, closes in named:
        if (name, not closes) not in present:
            continue
        if not closes:
            stack.append(name)
        elif not stack or stack.pop() != name:
            return False
    return not stack


@lru_cache(maxsize=256)  # A sentence's source and MT come back with each of its candidates.
def _spans(text: str) -> _Spans:
    markup, literals, numbers = ["\n"] * text.count("\n"), [], []
    for span in PROTECTED.findall(text) if _MAY_HOLD_SPANS.search(text) else ():
        if _NUMBER.fullmatch(span):
            numbers.append(_value(span))
        elif MARKUP.fullmatch(span):
            markup.append(span)
        else:
            literals.append(span)
    arguments = tuple(filter(_UNNUMBERED.fullmatch, markup))
    return _Spans(Counter(markup), Counter(literals), Counter(numbers), arguments, nests(markup))


def _contract(markup: Counter[str], arguments: tuple[str, ...]) -> set[str]:
    """What a program relies on. `%s %d` equals `%2$d %1$s`, and a lone `<file>` is a word to translate."""
    closed = {span[2:-1] for span in markup if span.startswith("</")} | {"br", "hr", "img"}
    contract = {f"%{position}${span[1:]}" for position, span in enumerate(arguments, 1)}
    for span, count in markup.items():
        if not (name := _TAG_NAME.match(span)):
            contract.update(() if _UNNUMBERED.fullmatch(span) or span in _NO_ARGUMENT else (span,))
        elif name[1] in closed or span.endswith("/>"):
            contract.add(f"{count} {span}")
    return contract


def _value(number: str) -> str:
    """One spelling for 1,000.5 and 1.000,5, and for 2 and 02."""
    digits = _THOUSANDS.sub("", number).replace(",", ".")
    return digits[1] if len(digits) == 2 and digits[0] == "0" else digits


def _regrouped(source: str, before: str, after: str) -> bool:
    """Whether the numbers are kept if "10 000", with a plain space, is read as one."""
    wanted, had, has = (_spans(_THOUSANDS.sub("", text)).numbers for text in (source, before, after))
    return (wanted & had) <= has and bool(wanted & had)


def _is_subsequence(part: Iterable[str], whole: Iterable[str]) -> bool:
    rest = iter(whole)
    return all(item in rest for item in part)
