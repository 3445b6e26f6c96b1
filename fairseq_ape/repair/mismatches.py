"""A query set against one entry: where the sources differ, and what that touches in the target."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import accumulate

from fairseq_ape.memory.index.corpus import Corpus, first_prose
from fairseq_ape.memory.index.tokens import is_literal, tokenize
from fairseq_ape.text.diff import Gap, differences


@dataclass(frozen=True, slots=True)
class Neighbour:
    entry: int
    score: float
    source: list[str]
    target: list[str]
    gaps: list[Gap]
    links: list[list[int]]  # For each source word, the target positions that translate it.
    kept: list[bool]  # For each target word, whether it translates a word that the query has too.
    stale: list[bool]  # For each target word, whether it translates a word in a gap.

    def project(self, start: int, end: int) -> list[int]:
        """The target positions that translate some source words, in order."""
        return sorted({position for links in self.links[start:end] for position in links})


def compare(corpus: Corpus, query: list[str], entry: int, score: float) -> Neighbour:
    source, target = corpus.words(corpus.source, entry), corpus.words(corpus.target, entry)
    links = [[j] if j >= 0 else [] for j in corpus.source.links[corpus.source.span(entry)].tolist()]
    for j, i in enumerate(corpus.target.links[corpus.target.span(entry)].tolist()):
        if i >= 0 and j not in links[i]:
            links[i].append(j)
    return _neighbour(query, entry, score, source, target, links)


def retokenised(match: Neighbour, query: list[str], pair: tuple[str, str]) -> Neighbour:
    """The match in today's words, where an index of format 1 cut its texts into others."""
    source, target = map(tokenize, pair)
    if not match.source or (len(source), len(target)) == (len(match.source), len(match.target)):
        return match
    source_places, target_places = _places(match.source, source), _places(match.target, target)
    links: list[list[int]] = [[] for _ in source]
    for i, positions in enumerate(match.links):
        own = links[source_places[i]]
        own += sorted({target_places[j] for j in positions}.difference(own))
    if (old := first_prose(match.target)) is not None and match.target[old].lower() == target[
        target_places[old]
    ].lower():
        target[target_places[old]] = match.target[old]  # In the case that it has inside a sentence.
    return _neighbour(query, match.entry, match.score, source, target, links)


def _places(old: list[str], new: list[str]) -> list[int]:
    """For each old word, the new word that holds its first character."""
    new_ends = list(accumulate(len("".join(word.split())) for word in new))
    old_starts = accumulate((len("".join(word.split())) for word in old[:-1]), initial=0)
    return [min(bisect_right(new_ends, start), len(new) - 1) for start in old_starts]


def _neighbour(
    query: list[str], entry: int, score: float, source: list[str], target: list[str], links: list[list[int]]
) -> Neighbour:
    gaps = _find_gaps(source, query)
    changed = {i for gap in gaps for i in range(gap.old_start, gap.old_end)}
    kept, stale = [False] * len(target), [False] * len(target)
    for i, positions in enumerate(links):
        for j in positions:
            (stale if i in changed else kept)[j] = True
    return Neighbour(entry, score, source, target, gaps, links, kept, stale)


def _find_gaps(old: list[str], new: list[str]) -> list[Gap]:
    if len(old) == len(new):
        changed = [i for i in range(len(old)) if old[i] != new[i]]
        if all(is_literal(old[i]) and is_literal(new[i]) for i in changed):  # Even if they only trade places.
            return [Gap(i, i + 1, i, i + 1) for i in changed]
    return [part for gap in differences(old, new) for part in _split_literals(gap, old, new)]


def _split_literals(gap: Gap, old: list[str], new: list[str]) -> list[Gap]:
    """A number or placeholder that faces another is a gap of its own."""
    a, b, c, d = gap.old_start, gap.old_end, gap.new_start, gap.new_end
    olds, news = (
        [i for i in span if is_literal(words[i])] for words, span in ((old, range(a, b)), (new, range(c, d)))
    )
    pairs = list(zip(olds, news, strict=False))
    if len(olds) != len(news):
        pairs = [pair for pair in pairs[:1] if pair == (a, c)] or [
            (i, j) for i, j in zip(olds[-1:], news[-1:], strict=False) if (i, j) == (b - 1, d - 1)
        ]
    parts = []
    for i, j in pairs:
        parts += [Gap(a, i, c, j), Gap(i, i + 1, j, j + 1)]
        a, c = i + 1, j + 1
    return [part for part in (*parts, Gap(a, b, c, d)) if part.old_size or part.new_size]
