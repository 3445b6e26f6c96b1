"""Repair from start to end: match, ask the engine, choose, audit, and write out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fairseq_ape.engines import Engine
from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import is_prose
from fairseq_ape.repair import blackbox
from fairseq_ape.repair.audit import Auditor, Fault
from fairseq_ape.repair.candidates import Draft, by_rule, keep_undamaged, with_local_numbers
from fairseq_ape.repair.evidence import Evidence
from fairseq_ape.repair.mending import cost
from fairseq_ape.repair.query import Entries, Query, consult
from fairseq_ape.repair.render import render
from fairseq_ape.repair.result import Repair
from fairseq_ape.repair.selector.case import Case
from fairseq_ape.repair.selector.model import Selector
from fairseq_ape.repair.selector.untrained import choose_untrained
from fairseq_ape.repair.unrepaired import describe

MAX_LISTED = 50
MAX_CONFIDENCE = 0.99  # Of anything but an exact match.
DOUBT_OF_MENDED_PROSE = 0.5  # Where no selector has learnt better. Repair halves a match's errors.


@dataclass(frozen=True)
class Repairer:
    """Without a selector, the evidence alone chooses the patches. `paper` asks for the paper's method."""

    statistics: Statistics
    entries: Entries
    selector: Selector | None = None
    engine: Engine | None = None
    paper: bool = False
    langs: tuple[str, str] | None = None

    @property
    def anchored(self) -> bool:
        """Whether the engine is used as in the paper, since no selector knows how far to trust it."""
        return self.paper or not (self.selector and self.selector.knows_engine)

    def repair(self, queries: Sequence[Query]) -> list[Repair]:
        queries = [query.in_words_of(self.entries) for query in queries]
        if self.engine:
            consult(self.engine, self.statistics.corpus, self.entries, queries, self.anchored)
        return [self._by_paper(query) if self.paper else self._repair(query) for query in queries]

    def _repair(self, query: Query) -> Repair:
        if not query.match.gaps:
            return self._write(query, Draft.of(query, 0, []), [], 1.0)
        case = Case(self.statistics, replace(query, translations={}) if self.anchored else query)
        auditor = Auditor(Evidence.of(self.statistics, self.langs), query, case.phrases)
        if self.selector:
            draft, confidence = self.selector.choose(case, auditor)
        else:
            draft, confidence = choose_untrained(case, auditor), None
        faults = auditor.faults(draft)
        if self.anchored and query.translations and faults:
            starts = [draft, by_rule(query)] if draft.rank else [draft]  # It patches only the best match.
            helped = (_helped_by_engine(auditor, start) for start in starts)
            draft, faults = min(helped, key=lambda pair: cost(pair[1]))
        if confidence is None:
            confidence = _counted_confidence(query, draft, faults)
        confidence = min(confidence, _answered_share(query, draft, faults))
        return self._write(query, with_local_numbers(query, draft, self.langs), faults, confidence)

    def _by_paper(self, query: Query) -> Repair:
        draft = blackbox.without_reference(query, Draft.of(query, 0, []))
        faults = _open_gaps(query, draft)
        listed = blackbox.combinations(query)[:MAX_LISTED]
        candidates = tuple(render(self.statistics, self.entries, query, each).text for each in listed)
        repair = self._write(query, draft, faults, _counted_confidence(query, draft, faults))
        return replace(repair, candidates=candidates)

    def _write(self, query: Query, draft: Draft, faults: list[Fault], confidence: float) -> Repair:
        repair = render(self.statistics, self.entries, query, draft)
        base = query.neighbours[draft.rank]
        old_source, _ = self.entries[base.entry]
        described = describe(base.gaps, faults, old_source, query.text, repair.text, is_match=not draft.rank)
        return replace(
            repair,
            unrepaired=tuple(mismatch for mismatch, _ in described),
            warnings=tuple(warning for _, warning in described),
            confidence=round(min(confidence, MAX_CONFIDENCE if query.match.gaps else 1.0), 3),
        )


def _helped_by_engine(auditor: Auditor, draft: Draft) -> tuple[Draft, list[Fault]]:
    """The engine patches the gaps that the memory cannot. That it finds the old words is its evidence."""
    query = auditor.query
    faults = auditor.faults(draft)
    helped = blackbox.for_gaps(query, draft, {fault.gap for fault in faults if fault.kind != "wording"})
    if keep_undamaged(query, [draft, helped])[-1] is draft:
        return draft, faults
    by_engine = {
        gap
        for patch in helped.patches
        if patch.origin == "engine"
        for gap in range(patch.first, patch.last + 1)
    }
    return helped, [
        each for each in auditor.faults(helped) if each.gap not in by_engine or each.kind == "polarity"
    ]


def _open_gaps(query: Query, draft: Draft) -> list[Fault]:
    """The gaps that no patch covers. A change of case alone needs none."""
    match = query.match
    return [
        Fault("untranslated", number)
        for number, gap in enumerate(match.gaps)
        if gap in draft.open_gaps
        and " ".join(match.source[gap.old_start : gap.old_end]).lower()
        != " ".join(query.words[gap.new_start : gap.new_end]).lower()
    ]


def _answered_share(query: Query, draft: Draft, faults: list[Fault]) -> float:
    """The share of the source's words outside the gaps that lack a translation."""
    gaps = query.neighbours[draft.rank].gaps
    unanswered = {gaps[fault.gap] for fault in faults if fault.kind in ("untranslated", "literal")}
    return 1 - sum(gap.new_size for gap in unanswered) / len(query.words)


def _counted_confidence(query: Query, draft: Draft, faults: list[Fault]) -> float:
    """With nothing learnt, an open gap counts as wrong, and a mended one as half so if it holds prose."""
    match = query.neighbours[draft.rank]
    open_gaps = {match.gaps[fault.gap] for fault in faults}
    wrong = 0.0
    for gap in match.gaps:
        words = match.source[gap.old_start : gap.old_end] + query.words[gap.new_start : gap.new_end]
        doubt = 1 if gap in open_gaps else DOUBT_OF_MENDED_PROSE * any(map(is_prose, words))
        wrong += doubt * max(gap.old_size, gap.new_size)
    return max(0, 1 - wrong / max(len(query.words), len(match.source)))
