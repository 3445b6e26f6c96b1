"""A memory at one moment, as the pipeline asks it: for exact matches, near matches and their repair."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import batched
from unicodedata import normalize

from fairseq_ape.engines import Engine
from fairseq_ape.errors import InputError
from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import fine_words, tokenize
from fairseq_ape.memory.journal import CONFIRMED
from fairseq_ape.memory.live_index import IndexedTexts, catch_up, takes_in
from fairseq_ape.memory.precedence import decide, is_as_new
from fairseq_ape.memory.records import Claim
from fairseq_ape.memory.store import Store
from fairseq_ape.memory.stored_index import has_plain_index, load_statistics
from fairseq_ape.memory.variants import in_form_of, variants
from fairseq_ape.repair.mismatches import Neighbour, compare
from fairseq_ape.repair.query import NEIGHBOURS, Query, nearest
from fairseq_ape.repair.repairer import Repairer
from fairseq_ape.repair.result import Match
from fairseq_ape.repair.selector.model import Selector
from fairseq_ape.text.masking import plain_pair

VARIANT_SCORE = 99.0  # Of a match that differs only in its capitals or its last colon.
MAX_VARIED_CHARACTERS = 300  # A longer source with such a difference is a near match, and is repaired.
MAX_RIVALS = 5
SOURCES_ASKED_TOGETHER = 500


@dataclass(frozen=True, slots=True)
class ExactMatch:
    """`text` is the match's target in the query's form. `rivals` are other targets with as good a claim."""

    match: Match
    text: str
    rivals: tuple[str, ...] = ()


@dataclass(frozen=True)
class Snapshot:
    """Threads may share one. Once a build or a removal has rewritten the file, it raises `MemoryChanged`."""

    store: Store
    statistics: Statistics
    _texts: IndexedTexts
    _selector: Callable[[], Selector | None]
    _last_record: int = 0

    @classmethod
    def load(cls, store: Store) -> Snapshot:
        statistics = load_statistics(store)
        texts = IndexedTexts(store, raw=0 if has_plain_index(store) else statistics.size)
        stored = store.read("selector")
        # LightGBM takes a second to import, so it waits for the first repair.
        selector = cache(lambda: Selector.from_json(stored) if stored else None)
        return cls(store, statistics, texts, selector).caught_up()

    def caught_up(self) -> Snapshot:
        """This snapshot, or a new one with what has been confirmed since."""
        last_record = self.store.last_record()
        if last_record == self._last_record:
            return self
        statistics, texts = self.statistics, self._texts
        total = len(self.store)
        if 0 < texts.raw < total and takes_in(texts.raw, total - texts.raw):
            # An index of format 1 has other words, so it is made again and not extended.
            statistics, texts = Statistics.gather(Corpus.empty()), IndexedTexts(self.store)
        return replace(
            self, statistics=catch_up(statistics, texts, total), _texts=texts, _last_record=last_record
        )

    def __len__(self) -> int:
        return self.statistics.size

    def __getitem__(self, entry: int) -> tuple[str, str]:
        """An entry's source and target, as stored."""
        return self.store[range(len(self))[entry]]

    def exact(self, source: str, context: str | None = None, plural: int | None = None) -> ExactMatch | None:
        """The winning target of this source, or else of one that differs from it only in form."""
        if claims := self.store.claims([source], self._last_record).get(source):
            winner, rivals = decide(source, claims, context, plural)
            others = tuple(rival.target for rival in rivals[:MAX_RIVALS])
            return ExactMatch(Match(source, winner.target, 100.0), winner.target, others)
        return self._variant(source, context, plural) if len(source) <= MAX_VARIED_CHARACTERS else None

    def matches(self, source: str, threshold: float = 60, k: int = 1) -> list[Match]:
        """The k entries with the best fuzzy-match scores, unrepaired. Of tied entries, the newer wins."""
        check_threshold(threshold)
        found = self._best_in_force(source, threshold, min(k, len(self))) if k > 0 else []
        return [Match(*self[entry], score) for entry, score in found]

    def near(self, source: str, threshold: float) -> Query | None:
        """A source with its nearest entries, if one reaches the threshold."""
        words = tokenize(source)
        found = self._in_force(nearest(partial(self._search, source), words, threshold))[:NEIGHBOURS]
        if not found:
            return None
        neighbours = [self._neighbour(words, entry, score) for entry, score in found]
        return Query(source, words, neighbours, is_confirmed=self._is_confirmed(neighbours[0].entry))

    def repairer(self, engine: Engine | None, paper: bool = False) -> Repairer:
        return Repairer(self.statistics, self._texts, self._selector(), engine, paper, self.store.langs)

    def _variant(self, source: str, context: str | None, plural: int | None) -> ExactMatch | None:
        forms = variants(source)
        stored = self.store.claims(forms, self._last_record)
        form = next((form for form in forms if form in stored), None)
        if form is None or (found := self.exact(form, context, plural)) is None:
            return None
        if normalize("NFC", form) == normalize("NFC", source):
            return found
        text = in_form_of(source, form, found.text, self.statistics.corpus, self.store.langs[1])
        return replace(found, match=replace(found.match, score=VARIANT_SCORE), text=text)

    def _search(self, source: str, words: list[str], threshold: float, k: int) -> list[tuple[int, float]]:
        return self.statistics.search(words, threshold, k, fine_words(source) if self._texts.raw else None)

    def _best_in_force(self, source: str, threshold: float, k: int) -> list[tuple[int, float]]:
        """Entries that were superseded take up places, so the search widens until k are left."""
        words = tokenize(plain_pair(source, "")[0])
        wanted = k
        while True:
            found = self._search(source, words, threshold, wanted)
            in_force = self._in_force(found)
            if len(in_force) >= k or len(found) < wanted:
                return in_force[:k]
            wanted *= 2

    def _in_force(self, found: list[tuple[int, float]]) -> list[tuple[int, float]]:
        """For each source that was found, its winning entry and those that are as new, but no older one."""
        scores = {self[entry][0]: (entry, score) for entry, score in found}
        claims: dict[str, list[Claim]] = {}
        for sources in batched(scores, SOURCES_ASKED_TOGETHER):
            claims |= self.store.claims(sources, self._last_record)
        in_force = []
        for source, (entry, score) in scores.items():
            entries = [entry]  # It stands if it was confirmed while this snapshot was made.
            if source in claims:
                winner, rivals = decide(source, claims[source])
                entries = [winner.entry, *(rival.entry for rival in rivals if is_as_new(rival, winner))]
            in_force += [(number, score) for number in entries]
        return in_force

    def _is_confirmed(self, entry: int) -> bool:
        source, _ = self[entry]
        claims = self.store.claims([source], self._last_record).get(source, [])
        return any(claim.entry == entry and claim.origin == CONFIRMED for claim in claims)

    def _neighbour(self, words: list[str], entry: int, score: float) -> Neighbour:
        corpus, number = self.statistics.find(entry)
        return replace(compare(corpus, words, number, score), entry=entry)


def check_threshold(threshold: float) -> None:
    if not 0 <= threshold <= 100:
        raise InputError(f"the threshold is a score from 0 to 100, not {threshold}")
