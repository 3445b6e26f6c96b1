"""Hold a draft against the evidence, word by word, however it was made.

Each new source word needs a translation among the words that are free for it. No translation of an old word
may stay. No word may be added without a source, or removed while its source is still there.
Tags, quotation marks and commas are left to the check of syntax.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from fairseq_ape.memory.index.phrase_table import Phrase, Window
from fairseq_ape.memory.index.tokens import NUMBER_CLASS, fold, is_literal, is_prose, spelling
from fairseq_ape.repair.answers import Answers, PhraseEvidence, is_inflection, is_layout
from fairseq_ape.repair.candidates import Draft
from fairseq_ape.repair.changes import SourceChanges, TargetChanges
from fairseq_ape.repair.concordance import SOURCE
from fairseq_ape.repair.evidence import Evidence
from fairseq_ape.repair.negation_audit import keeps_polarity
from fairseq_ape.repair.patches import occurrences
from fairseq_ape.repair.query import Query, Words
from fairseq_ape.repair.roles import CONTENT, FILLER

STRUCTURING_MARKS = frozenset(".:;?!()[]=")  # A draft may not add one of its own.

Kind = Literal["lost", "polarity", "number", "untranslated", "stale", "invented", "ambiguous", "wording"]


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
            *self._invented(),
            *self._ambiguous(),
            *self._wording(),
            *self._unsupported(),
        ]

    def _lost(self) -> Iterator[Fault]:
        """A word is removed whose source is still there, or may be."""
        source, stored = self._source, self._target.stored
        for j in self._answers.lost:
            yield Fault("lost", self._gap_near(j))
        kept_words = {fold(source.old[i]) for i in source.kept}
        for j in self._target.removed:
            for i in source.owners[j] & source.gone.keys():
                is_copy = fold(stored[j]) == fold(source.old[i])
                if (
                    self._role(stored[j]) == CONTENT
                    and not is_copy
                    and self._usage(source.old[i]).twins & kept_words
                ):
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
                is_number = fold(word) == NUMBER_CLASS or self._evidence.spelt_value(word, SOURCE)
                yield Fault("number" if is_number else "untranslated", gap)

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
        """A word is gone whose translation cannot be found, and all of the stored words stay."""
        source, target = self._source, self._target
        if any(
            self._role(target.stored[j]) == CONTENT or is_literal(target.stored[j]) for j in target.removed
        ):
            return
        for i, gap in source.gone.items():
            is_answered_in_place = any(
                self._answers.places[position] and not set(self._answers.places[position]) & set(target.added)
                for position in source.fresh_in(gap)
            )
            if (
                self._is_meaningful(source.old[i])
                and not source.translation_of(i)
                and not is_answered_in_place
            ):
                yield Fault("stale", gap)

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
                or any(form == other or is_inflection(form, other) for other in reusable)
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
            fates = {
                k in source.gone and tuple(source.new[p] for p in source.fresh_in(source.gone[k]))
                for k in equals
            }
            if (
                len(fates) > 1
                and copies
                and self._copy_beside_neighbours(i, copies) != source.translation_of(i)
            ):
                yield Fault("ambiguous", gap, tuple(map(target.place_of, copies)))

    def _copy_beside_neighbours(self, i: int, copies: list[int]) -> list[int]:
        """The copies that stand next to a sure translation of the word before or after the source's."""
        source = self._source
        anchors = [
            j
            for k in (i - 1, i + 1)
            if 0 <= k < len(source.old) and self._is_meaningful(source.old[k])
            for j in source.translation_of(k)
            if self._usage(source.old[k]).is_sure_of(source.match.target[j])
            and not self._usage(source.old[k]).twins
        ]
        return [j for j in copies if j - 1 in anchors or j + 1 in anchors]

    def _wording(self) -> Iterator[Fault]:
        """New words meet, and no translator has put their translations together in this way.

        Word by word, "file descriptor" comes out as "fichero de descriptor" as easily as the right way round.
        A single word that takes another's place also takes over its part in the sentence.
        """
        source, places = self._source, self._answers.places
        for left, right in pairwise(range(len(source.new))):
            gaps = [source.fresh[position] for position in (left, right) if position in source.fresh]
            pair = source.new[left], source.new[right]
            if not gaps or not all(is_prose(word) and self._is_meaningful(word) for word in pair):
                continue
            if not (places[left] and places[right]) or (len(gaps) == 1 and self._is_substitution(gaps[0])):
                continue
            span = range(min(places[left] + places[right]), max(places[left] + places[right]) + 1)
            if not self._is_attested(tuple(self._target.words[span.start : span.stop])):
                yield Fault("wording", gaps[0], tuple(span))

    def _unsupported(self) -> Iterator[Fault]:
        """Words are removed that may have stood for their neighbour too, as "término" does for "search term"."""
        source = self._source
        for i, gap in source.gone.items():
            is_removed = not self._target.kept.keys() >= set(source.translation_of(i))
            if not (is_removed and self._is_meaningful(source.old[i])) or self._is_substitution(gap):
                continue
            for k in source.kept.keys() & {i - 1, i + 1}:
                word = source.old[k]
                is_translated = not {fold(word), *self._usage(word).shares}.isdisjoint(self._target.forms)
                if is_prose(word) and self._is_meaningful(word) and not is_translated:
                    yield Fault("wording", gap)

    def _is_substitution(self, gap: int) -> bool:
        source = self._source
        olds = [i for i in source.gone_in(gap) if self._is_meaningful(source.old[i])]
        news = [position for position in source.fresh_in(gap) if self._is_meaningful(source.new[position])]
        if not len(olds) == len(news) == 1:
            return False
        slots = [self._target.place_of(j) for j in source.translation_of(olds[0])]
        return any(abs(slot - at) <= 1 for slot in slots for at in self._answers.places[news[0]])

    def _is_attested(self, words: Words) -> bool:
        translations = (list(each) for options in self._query.translations.values() for each in options)
        return self._evidence.has_target_phrase(words) or any(
            occurrences(words, each) for each in translations
        )

    def _is_meaningful(self, word: str) -> bool:
        return (is_prose(word) or is_literal(word)) and self._answers.needs_answer(word)

    def _gap_near(self, j: int) -> int:
        """The gap of the patch that is nearest to a stored word."""
        patches = self._draft.patches
        return min(patches, key=lambda patch: max(patch.start - j, j - patch.end + 1)).first if patches else 0
