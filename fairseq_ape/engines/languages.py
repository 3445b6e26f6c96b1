"""The language pairs that engines' names state."""

from fairseq_ape.text.languages import language_name, shortest_code, subtags

_SYNONYMS = {"no": "nb"}


def language(code: str) -> str:
    """One code for a language, whatever its variant: `es` for `spa` and for `es-MX`."""
    shortest = shortest_code(subtags(code)[0])
    return _SYNONYMS.get(shortest, shortest)


def stated_pair(source: str, target: str) -> tuple[str, str] | None:
    """The pair, unless a code stands for several languages, as `mul`, `ROMANCE` and `hbs` do."""
    pair = language(source), language(target)
    is_single = (code.isalpha() and code != "mul" and language_name(code) != code for code in pair)
    return pair if all(is_single) else None
