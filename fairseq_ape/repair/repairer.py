"""Repair from start to end: match, ask the engine, choose, and write out."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from fairseq_ape.engines import Engine
from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.repair import blackbox
from fairseq_ape.repair.audit import Auditor
from fairseq_ape.repair.candidates import Draft, by_rule, keep_undamaged
from fairseq_ape.repair.evidence import Evidence
from fairseq_ape.repair.query import Entries, Query, consult
from fairseq_ape.repair.render import render
from fairseq_ape.repair.result import Repair
from fairseq_ape.repair.selector.case import Case
from fairseq_ape.repair.selector.model import Selector

MAX_LISTED = 50


@dataclass(frozen=True)
class Repairer:
    """Without a selector, repairs go by rule and by the paper's method. `paper` asks for the latter alone."""

    statistics: Statistics
    entries: Entries
    selector: Selector | None = None
    engine: Engine | None = None
    paper: bool = False
    langs: tuple[str, str] | None = None
    _evidence: list[Evidence] = field(default_factory=list)

    @property
    def evidence(self) -> Evidence:
        if not self._evidence or self._evidence[0].statistics is not self.statistics:
            self._evidence[:] = [Evidence(self.statistics, self.langs)]
        return self._evidence[0]

    @property
    def anchored(self) -> bool:
        return self.paper or not (self.selector and self.selector.knows_engine)

    def repair(self, queries: Sequence[Query]) -> list[Repair]:
        if self.engine:
            consult(self.engine, self.statistics.corpus, self.entries, queries, self.anchored)
        return [self._repair(query) for query in queries]

    def _repair(self, query: Query) -> Repair:
        if self.paper:
            repair = self._render(query, blackbox.without_reference(query, Draft.of(query, 0, [])))
            drafts = blackbox.combinations(query)[:MAX_LISTED]
            return replace(repair, candidates=tuple(self._render(query, draft).text for draft in drafts))
        if self.selector and query.match.gaps:
            seen = replace(query, translations={}) if self.anchored else query
            case = Case(self.statistics, seen)
            auditor = Auditor(self.evidence, query, case.phrases)
            draft, confidence = self.selector.choose(case, auditor)
            if self.anchored and query.translations:
                helped = blackbox.for_unknown_words(query, draft, self.statistics.is_unknown)
                draft = keep_undamaged(query, [draft, helped])[-1]
            gaps = query.neighbours[draft.rank].gaps
            draft = replace(
                draft, open_gaps=[gaps[n] for n in sorted({f.gap for f in auditor.faults(draft)})]
            )
            return render(self.statistics, self.entries, query, draft, confidence)
        ruled = by_rule(query)
        return self._render(
            query, keep_undamaged(query, [ruled, blackbox.without_reference(query, ruled)])[-1]
        )

    def _render(self, query: Query, draft: Draft) -> Repair:
        """With nothing learnt, confidence counts an open gap as wrong and an engine's word as half so."""
        match = query.match
        wrong = draft.open_words + draft.origins.count("engine") / 2
        confidence = max(0, 1 - wrong / max(len(query.words), len(match.source)))
        return render(
            self.statistics, self.entries, query, draft, min(confidence, 0.99 if match.gaps else 1.0)
        )
