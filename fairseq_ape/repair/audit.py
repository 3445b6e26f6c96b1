"""Hold a draft against the evidence, word by word, however it was made.

Each new source word needs a translation among the words that are free for it. No translation of an old word
may stay. No word may be added without a source, or removed while its source is still there.
Tags, quotation marks and commas are left to the check of syntax.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from fairseq_ape.memory.index.phrase_table import Phrase, Window
from fairseq_ape.memory.index.tokens import NUMBER_CLASS, fold, is_code, is_literal, is_prose, spelling
from fairseq_ape.repair.answers import Answers, PhraseEvidence, is_form_of, is_layout
from fairseq_ape.repair.candidates import Draft
from fairseq_ape.repair.changes import SourceChanges, TargetChanges
from fairseq_ape.repair.concordance import SOURCE
from fairseq_ape.repair.evidence import Evidence
from fairseq_ape.repair.negation_audit import keeps_polarity
from fairseq_ape.repair.patches import Proposal
from fairseq_ape.repair.query import Query, Words
from fairseq_ape.repair.roles import CONTENT, FILLER
from fairseq_ape.repair.wording import doubtful_wordings

STRUCTURING_MARKS = frozenset(".:;?!()[]=")  # A draft may not add one of its own.
MAX_CLAIM_DISTANCE = 3  # In source words.

Kind = Literal[
    "lost", "polarity", "literal", "untranslated", "stale", "unclaimed", "invented", "ambiguous", "wording"
]


@dataclass(frozen=True, slots=True)
class Fault:
    """A reason why a gap is not answered on evidence, and the positions in the draft that show it."""

    kind: Kind
    gap: int
    positions: tuple[int, ...] = ()


class Auditor:
    """Audits the drafts of one query."""

    def __init__(self, evidence: Evidence, query: Query, phrases: dict[Window, list[Phrase]]) -> None:
        self.evidence = evidence
        self.query = query
        self._phrases = PhraseEvidence(evidence, query, phrases)
        self._changes: dict[int, SourceChanges] = {}
        self._faults: dict[tuple[int, Words], list[Fault]] = {}

    @property
    def is_only_negated(self) -> bool:
        """Whether the best match's source differs from the query in negations alone."""
        words = self.changes(0).words()
        return bool(words) and all(self.evidence.polarity.negates(word, SOURCE) for word, _ in words)

    def rewords(self, patch: Proposal) -> bool:
        """Whether a patch to the best match drops a content word although its source has not changed."""
        source = self.changes(0)
        unchanged = (j for j in range(patch.start, patch.end) if source.owners[j] <= source.kept.keys())
        olds = (fold(source.match.target[j]) for j in unchanged)
        content = (old for old in olds if self.evidence.roles.of_target(old) == CONTENT)
        return not all(any(is_form_of(old, fold(new)) for new in patch.words) for old in content)

    def changes(self, rank: int) -> SourceChanges:
        if rank not in self._changes:
            self._changes[rank] = SourceChanges(self.evidence, self.query.neighbours[rank], self.query.words)
        return self._changes[rank]

    def faults(self, draft: Draft) -> list[Fault]:
        key = draft.rank, tuple(draft.words)
        if key not in self._faults:
            source = self.changes(draft.rank)
            target = TargetChanges(source.match.target, draft.words)
            answers = Answers(self.evidence, self._phrases, source, target)
            self._faults[key] = _Audit(answers, self.query, draft).faults() if source.match.gaps else []
        return self._faults[key]


class _Audit:
    def __init__(self, answers: Answers, query: Query, draft: Draft) -> None:
        self._answers = answers
        self._query = query
        self._draft = draft
        self._source = answers.source
        self._target = answers.target
        self._evidence = answers.evidence
        self._usage = answers.evidence.usage
        self._role = answers.evidence.roles.of_target

    def faults(self) -> list[Fault]:
        return [
            *self._lost(),
            *self._polarity(),
            *self._untranslated(),
            *self._stale(),
            *self._untraced(),
            *self._unclaimed(),
            *self._invented(),
            *self._ambiguous(),
            *self._wording(),
        ]

    def _lost(self) -> Iterator[Fault]:
        """A word is removed whose source is still there, or may be."""
        source, stored = self._source, self._target.stored
        for j in self._answers.lost:
            yield Fault("lost", self._gap_near(j))
        kept_words = {fold(source.old[i]) for i in source.kept}
        for j in self._target.removed:
            for i in source.owners[j] & source.gone.keys():
                word = source.old[i]
                is_plain = fold(stored[j]) == fold(word) or self._evidence.spelt_value(word, SOURCE)
                if self._role(stored[j]) == CONTENT and not is_plain and self._usage(word).twins & kept_words:
                    yield Fault("lost", source.gone[i])

    def _polarity(self) -> Iterator[Fault]:
        if keeps_polarity(self._answers):
            return
        source, polarity = self._source, self._evidence.polarity
        changed = source.words()
        gaps = [gap for word, gap in changed if polarity.negates(word, SOURCE)]
        gaps += [gap for word, gap in changed if polarity.may_hide(word, SOURCE)]
        yield Fault("polarity", gaps[0] if gaps else self._gap_near(min(self._target.removed, default=0)))

    def _untranslated(self) -> Iterator[Fault]:
        for position, gap in self._source.fresh.items():
            word = self._source.new[position]
            if not self._answers.places[position] and self._answers.needs_answer(word):
                is_carried_over = is_code(word) or self._evidence.spelt_value(word, SOURCE)
                yield Fault("literal" if is_carried_over else "untranslated", gap)

    def _stale(self) -> Iterator[Fault]:
        """A word stays that translates only words that are gone."""
        source = self._source
        for j, at in self._target.kept.items():
            word = self._target.words[at]
            gone = source.owners[j] & source.gone.keys()
            if not gone or at in self._answers.used or is_layout(word) or self._role(word) == FILLER:
                continue
            if is_literal(word):
                is_stale = gone == source.owners[j]
            else:
                is_stale = not any(
                    self._usage(source.old[i]).is_sure_of(word) for i in source.owners[j] - gone
                )
            if is_stale and not self._is_mere_grammar(word, gone):
                yield Fault("stale", source.gone[min(gone)], (at,))

    def _is_mere_grammar(self, word: str, gone: set[int]) -> bool:
        """Whether a function word may outlive its source. It may not if "to" has become "from"."""
        source = self._source
        if not is_prose(word) or self._role(word) == CONTENT:
            return False
        for i in gone:
            usage = self._usage(source.old[i])
            is_swapped = any(self._usage(source.new[p]).is_optional for p in source.fresh_in(source.gone[i]))
            if usage.is_sure_of(word) and (is_swapped or not usage.is_optional):
                return False
        return True

    def _untraced(self) -> Iterator[Fault]:
        """Words are gone whose translation cannot be found, so it may still be there."""
        source, answers = self._source, self._answers
        for gap in set(source.gone.values()):
            olds = [i for i in source.gone_in(gap) if answers.is_meaningful(source.old[i])]
            places = {at for position in source.fresh_in(gap) for at in answers.places[position]}
            is_reused = places and places.isdisjoint(self._target.added)
            if olds and not any(map(source.translation_of, olds)) and not is_reused:
                yield Fault("stale", gap)

    def _unclaimed(self) -> Iterator[Fault]:
        """A word is removed that no gone word is known to have, and a word that stays has no translation."""
        source, target, answers = self._source, self._target, self._answers
        gone = [source.old[i] for i in source.gone]
        for j in target.removed:
            word = target.stored[j]
            is_claimed = any(self._usage(each).is_sure_of(word) for each in gone)
            if self._role(word) != CONTENT or is_claimed or answers.same_word(word):
                continue
            kept = (source.old[i] for i in source.kept if abs(i - self._source_of(j)) <= MAX_CLAIM_DISTANCE)
            if any(answers.is_content(each) and not answers.is_translated(each) for each in kept):
                yield Fault("unclaimed", self._gap_near(j))

    def _source_of(self, j: int) -> int:
        source = self._source
        return min(source.owners[j], default=j * len(source.old) // len(self._target.stored))

    def _invented(self) -> Iterator[Fault]:
        source, target = self._source, self._target
        reusable = [
            fold(target.stored[j]) for j in target.removed if not source.owners[j] & source.gone.keys()
        ]
        for at in target.added:
            word, form = target.words[at], target.forms[at]
            if at in self._answers.used or is_layout(word):
                continue
            if not (is_literal(word) or self._is_surplus_mark(word)) and (
                self._role(word) != CONTENT
                or self._answers.may_translate_fresh_word(form)
                or any(is_form_of(form, other) for other in reusable)
            ):
                continue
            before = max((j for j, other in target.kept.items() if other < at), default=-1)
            yield Fault("invented", self._gap_near(before + 1), (at,))

    def _is_surplus_mark(self, word: str) -> bool:
        source, target = self._source, self._target
        stored_surplus = max(target.stored.count(word) - source.old.count(word), 0)
        return (
            word in STRUCTURING_MARKS and target.words.count(word) - source.new.count(word) > stored_surplus
        )

    def _ambiguous(self) -> Iterator[Fault]:
        """One of two equal numbers has changed, and the words around them do not show which."""
        source, target = self._source, self._target
        for i, gap in source.gone.items():
            word = source.old[i]
            if fold(word) != NUMBER_CLASS:
                continue
            copies = [j for j, other in enumerate(target.stored) if spelling(other) == spelling(word)]
            equals = [k for k, other in enumerate(source.old) if other == word]
            if not copies or len(set(map(source.replacement, equals))) == 1:
                continue
            if self._copy_beside_neighbours(i, copies) != source.translation_of(i):
                yield Fault("ambiguous", gap, tuple(at for j in copies for at in target.slot_of(j)))

    def _copy_beside_neighbours(self, i: int, copies: list[int]) -> list[int]:
        """The copies that stand next to a sure translation of the word before or after the source's."""
        source = self._source
        anchors = []
        for k in (k for k in (i - 1, i + 1) if 0 <= k < len(source.old)):
            usage = self._usage(source.old[k])
            if is_prose(source.old[k]) and not (usage.is_optional or usage.twins):
                anchors += [j for j in source.translation_of(k) if usage.is_sure_of(self._target.stored[j])]
        return [j for j in copies if j - 1 in anchors or j + 1 in anchors]

    def _wording(self) -> Iterator[Fault]:
        for gap, positions in doubtful_wordings(self._answers, self._query):
            yield Fault("wording", gap, tuple(positions))

    def _gap_near(self, j: int) -> int:
        """The gap of the patch that is nearest to a stored word."""
        patches = self._draft.patches
        return min(patches, key=lambda patch: max(patch.start - j, j - patch.end + 1)).first if patches else 0
