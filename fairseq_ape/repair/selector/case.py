"""One query as the selector sees it."""

from collections.abc import Iterable

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.repair.patches import CLAIMS, Fills, Proposal, propose
from fairseq_ape.repair.query import REPAIRED, Query
from fairseq_ape.repair.selector.expectation import Expectation
from fairseq_ape.repair.selector.ngram_votes import gather_support
from fairseq_ape.repair.selector.table import Table


class Case:
    """The candidate patches for each neighbour that is repaired, and the claims that speak for them."""

    def __init__(self, statistics: Statistics, query: Query) -> None:
        self.statistics = statistics
        self.query = query
        self.matches = query.neighbours[:REPAIRED]
        self.proposals: list[list[Proposal]] = []
        self.claims: list[Table] = []
        self.phrases = phrases = statistics.phrases(query.words)
        fills = Fills(query, phrases)
        for match in self.matches:
            function_words = statistics.is_function_word[statistics.corpus.vocabulary.ids(match.target)]
            proposals, claims = propose(query, match, fills, function_words.tolist())
            self.proposals.append(proposals)
            self.claims.append(Table(CLAIMS, claims))
        self._support = gather_support(query, phrases)

    def expect(self, words: Iterable[str]) -> Expectation:
        return Expectation(self.statistics, self.query, self._support, words)
