"""Telling the language of a text from the text itself."""

from collections import Counter
from collections.abc import Iterable

import py3langid

from fairseq_ape.text.languages import shortest_code, subtags

SHORTEST_PASSAGE = 100  # Characters.
LONGEST_PASSAGE = 300
MIN_PASSAGES = 3
MAX_PASSAGES = 20
MIN_AGREEMENT = 0.9
# Each is too like another language to be told from it, or has another code in translators' files.
CONFUSABLE = frozenset(("bs", "hr", "sr", "no", "nn", "id", "ms", "tl"))
MAX_REGION_LENGTH = 3  # A longer subtag names a script or a variant, which the identifier may not know.


def language_scores(words: Iterable[str]) -> dict[str, float]:
    """In nats, for each language that the identifier knows. The likeliest comes first."""
    return dict(py3langid.rank(" ".join(words)))


def identify(words: Iterable[str]) -> str | None:
    """The two-letter code on which nearly all passages of the text agree, if there is one."""
    text = " ".join(words)
    if len(text) < MIN_PASSAGES * SHORTEST_PASSAGE:
        return None
    size = min(LONGEST_PASSAGE, len(text) // MIN_PASSAGES)
    passages = [text[start : start + size] for start in range(0, len(text) - size + 1, size)]
    sample = passages[:: 1 + len(passages) // MAX_PASSAGES]
    [(code, votes)] = Counter(py3langid.classify(passage)[0] for passage in sample).most_common(1)
    is_sure = votes >= MIN_AGREEMENT * len(sample) and len(code) == 2 and code not in CONFUSABLE
    return code if is_sure else None


def rules_out(identified: str, stated: str) -> bool:
    """Whether a text that was `identified` as one language cannot be in the `stated` one."""
    language, *details = subtags(stated)
    language = shortest_code(language)
    if language in (identified, *CONFUSABLE) or any(len(each) > MAX_REGION_LENGTH for each in details):
        return False
    return language in language_scores(())
