"""Words that translators nearly always render in one way, such as "print" and "drucken"."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

MIN_COOCCURRENCE = 0.9  # Of the segments that have either word, the share that must have the other too.


def learn_term_pairs(segments: Iterable[tuple[Sequence[str], Sequence[str]]]) -> dict[str, list[str]]:
    """The source words that go with a target word, given the words of sources and of their post-edits."""
    source_counts: Counter[str] = Counter()
    sources_of: dict[str, list[list[str]]] = defaultdict(list)
    for source_words, target_words in segments:
        source = list(dict.fromkeys(source_words))
        source_counts.update(source)
        for word in dict.fromkeys(target_words):
            sources_of[word].append(source)
    pairs = defaultdict(list)
    for word, sources in sources_of.items():
        for partner, together in Counter(chain.from_iterable(sources)).items():
            # One more segment is counted than was seen, so that a few prove nothing.
            if together >= MIN_COOCCURRENCE * (1 + max(len(sources), source_counts[partner])):
                pairs[word].append(partner)
    return dict(pairs)
