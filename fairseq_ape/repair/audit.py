"""Hold a draft against the evidence, word by word, however it was made.

Each new source word needs a translation among the words that are free for it. No translation of an old word
may stay. No word may be added without a source, or removed while its source is still there.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix

from fairseq_ape.memory.index.phrase_table import Phrase, Window
from fairseq_ape.memory.index.tokens import (
    MARKUP_CLASS,
    fold,
    is_capitalised,
    is_code,
    is_literal,
    is_prose,
    is_quote_or_tag,
    spelling,
)
from fairseq_ape.repair.candidates import Draft
from fairseq_ape.repair.evidence import Evidence
from fairseq_ape.repair.ownership import MIN_SURE_SHARE, find_owners, is_part
from fairseq_ape.repair.query import Query, Words
from fairseq_ape.repair.roles import CONTENT, FILLER, SOURCE, TARGET
from fairseq_ape.text.diff import shared_words
from fairseq_ape.text.negation import count_negations
from fairseq_ape.text.numbers import unmatched_numbers

MIN_PHRASE_CHANCE = 0.15
MIN_COPIED_SHARE = 0.2


@dataclass(frozen=True, slots=True)
class Fault:
    """`kind` is untranslated, stale, invented, lost, polarity or ambiguous. `at` is a position in the draft."""

    kind: str
    gap: int
    at: int | None = None
    word: str = ""


class Auditor:
    """Audits the drafts of one query."""

    def __init__(self, evidence: Evidence, query: Query, phrases: dict[Window, list[Phrase]]) -> None:
        self.evidence = evidence
        self.query = query
        self._phrases = phrases
        self._owners: dict[int, list[set[int]]] = {}
        self._faults: dict[tuple[int, Words], list[Fault]] = {}

    def faults(self, draft: Draft) -> list[Fault]:
        key = draft.rank, tuple(draft.words)
        if key not in self._faults:
            match = self.query.neighbours[draft.rank]
            if draft.rank not in self._owners:
                self._owners[draft.rank] = find_owners(self.evidence, match)
            self._faults[key] = (
                list(_Audit(self, draft, self._owners[draft.rank]).faults()) if match.gaps else []
            )
        return self._faults[key]

    def phrases_at(self, position: int) -> list[Words]:
        return self._window_renderings.get(position, [])

    @cached_property
    def _window_renderings(self) -> dict[int, list[Words]]:
        """For each query word, the content words of each translation of a phrase that holds it."""
        words, role, usage = self.query.words, self.evidence.roles.of_target, self.evidence.usage
        found: dict[int, dict[Words, None]] = {}

        def add(start: int, end: int, translation: Words, is_sure: bool) -> None:
            content = tuple(fold(word) for word in translation if role(word) == CONTENT)
            needed = sum(
                is_prose(word)
                and not usage(word).is_optional
                and not self.evidence.roles.negates(word, SOURCE)
                for word in words[start:end]
            )
            if content and (is_sure or len(content) >= needed):
                for position in range(start, end):
                    if fold(words[position]) not in content:
                        found.setdefault(position, {})[content] = None

        for (start, end), phrases in self._phrases.items():
            if end - start > 1 or not usage(words[start]).count:
                for phrase in phrases:
                    if phrase.chance >= MIN_PHRASE_CHANCE and not phrase.loose:
                        add(start, end, phrase.words, phrase.count > 1)
        for source, translations in self.query.translations.items():
            for start in range(len(words)):
                if tuple(words[start : start + len(source)]) == source:
                    for translation in translations:
                        add(start, start + len(source), translation, True)
        return {position: list(each) for position, each in found.items()}


class _Audit:
    def __init__(self, auditor: Auditor, draft: Draft, owners: list[set[int]]) -> None:
        self.auditor, self.draft, self.owners = auditor, draft, owners
        self.usage = auditor.evidence.usage
        self.roles = auditor.evidence.roles
        self.new = auditor.query.words
        self.match = match = auditor.query.neighbours[draft.rank]
        self.words = draft.words
        self.forms = [fold(word) for word in draft.words]
        lower = [[word.lower() for word in side] for side in (match.target, draft.words)]
        self.place = dict(shared_words(*lower))
        stored = set(self.place.values())
        self.added = [at for at in range(len(draft.words)) if at not in stored]
        self.removed = [j for j in range(len(match.target)) if j not in self.place]
        self.used: set[int] = set()
        self.gone: dict[int, int] = {}
        self.fresh: dict[int, int] = {}
        for number, gap in enumerate(match.gaps):
            olds, news = range(gap.old_start, gap.old_end), range(gap.new_start, gap.new_end)
            same = list(
                shared_words([_plain(match.source[i]) for i in olds], [_plain(self.new[i]) for i in news])
            )
            self.gone |= {i: number for i in olds if i - gap.old_start not in {a for a, _ in same}}
            self.fresh |= {i: number for i in news if i - gap.new_start not in {b for _, b in same}}
        self.must_negate = 0
        self.may_negate = 0
        self.reworded = 0

    def faults(self) -> Iterator[Fault]:
        yield from self.untranslated()
        yield from self.lost()
        yield from self.stale()
        yield from self.invented()
        yield from self.polarity()
        yield from self.ambiguous()

    def stale_of(self, gap: int) -> list[int]:
        return [at for j, at in self.place.items() if any(self.gone.get(i) == gap for i in self.owners[j])]

    def untranslated(self) -> Iterator[Fault]:
        loose = [at for j, at in self.place.items() if not self.owners[j]]
        for position, gap in self.fresh.items():
            word = self.new[position]
            if is_quote_or_tag(word):
                continue
            stored = self.stale_of(gap) + loose
            if self.answer(word, stored, self.may_copy(position, gap)):
                continue
            if self.answer_in_phrase(position, stored):
                continue
            if word == "," or (self.usage(word).is_optional and not is_literal(word) and is_prose(word)):
                continue
            yield Fault("untranslated", gap, None, word)

    def may_copy(self, position: int, gap: int) -> bool:
        word = self.new[position]
        if is_code(word) or not is_prose(word):
            return True
        usage = self.usage(word)
        if usage.count:
            return usage.shares.get(fold(word), 0) >= MIN_COPIED_SHARE
        olds = [self.match.source[i] for i, number in self.gone.items() if number == gap]
        is_name = position and is_capitalised(word) and self.new[position - 1] not in ".:?!"
        is_marked = position and self.new[position - 1] in ("-", ".", '"', "'", "`", "%<")
        return bool(is_name or is_marked) and any(old in self.match.target for old in olds)

    def answer(self, word: str, stored: Sequence[int], may_copy: bool) -> bool:
        found = False
        if may_copy:
            for at in (*self.added, *stored):
                if at not in self.used and (
                    self.words[at] == word or (at in self.added and _same_literal(word, self.words[at]))
                ):
                    self.used.add(at)
                    return True
        if is_literal(word):
            return False
        usage = self.usage(word)
        self.may_negate += usage.may_negate
        for rendering in usage.renderings:
            if fold(word) in rendering.words and not may_copy:
                continue
            places = [
                self.find(form, stored if usage.shares[form] >= MIN_SURE_SHARE else ())
                for form in rendering.words
            ]
            if None not in places:
                if not found and rendering.is_negated and not self.roles.negates(word, SOURCE):
                    self.must_negate += 1
                    self.may_negate += not usage.may_negate
                self.used.update(at for at in places if at is not None)
                found = True
        return found

    def find(self, form: str, stored: Sequence[int]) -> int | None:
        for at in (*self.added, *stored):
            if self.forms[at] == form:
                return at
        return next(
            (
                at
                for at in self.added
                if _is_inflection(form, self.forms[at]) or is_part(form, self.forms[at])
            ),
            None,
        )

    def answer_in_phrase(self, position: int, stored: Sequence[int]) -> bool:
        free = {*self.added, *stored}
        for content in self.auditor.phrases_at(position):
            if all(form in self.forms for form in content):
                places = [at for at in free if self.forms[at] in content]
                if places:
                    self.used.update(places)
                    return True
        return False

    def lost(self) -> Iterator[Fault]:
        source, target = self.match.source, self.match.target
        for j in self.removed:
            role = self.roles.of_target(target[j])
            if role == FILLER or is_quote_or_tag(target[j]) or target[j] == ",":
                continue
            moved = next(
                (
                    at
                    for at in self.added
                    if self.forms[at] == fold(target[j])
                    and (not is_literal(target[j]) or self.words[at] == target[j])
                ),
                None,
            )
            for i in self.owners[j] - self.gone.keys():
                word = source[i]
                usage = self.usage(word)
                if moved is not None:
                    self.used.add(moved)
                    continue
                if is_literal(word):
                    if is_literal(target[j]):
                        yield Fault("lost", self.gap_near(j), None, word)
                    continue
                if usage.is_optional or self.roles.negates(word, SOURCE):
                    continue
                inflected = next(
                    (at for at in self.added if _is_inflection(fold(target[j]), self.forms[at])), None
                )
                if inflected is not None:
                    self.used.add(inflected)
                    continue
                own = [at for k, at in self.place.items() if i in self.owners[k] or not self.owners[k]]
                if self.answer(word, own, is_code(word) or not is_prose(word)):
                    self.reworded += usage.may_negate
                    continue
                if self.answer_in_phrase(self.new_position(i), ()):
                    continue
                if role == CONTENT or usage.shares.get(fold(target[j]), 0) >= MIN_SURE_SHARE:
                    yield Fault("lost", self.gap_near(j), None, word)

    def new_position(self, i: int) -> int:
        shift = sum(gap.new_size - gap.old_size for gap in self.match.gaps if gap.old_end <= i)
        return min(i + shift, len(self.new) - 1)

    def stale(self) -> Iterator[Fault]:
        source = self.match.source
        swapped = set(self.fresh.values())
        for j, at in self.place.items():
            gone = self.owners[j] & self.gone.keys()
            word = self.words[at]
            role = self.roles.of_target(word)
            if not gone or at in self.used or role == FILLER or is_quote_or_tag(word) or word == ",":
                continue
            i = min(gone)
            if role != CONTENT and is_prose(word):
                if all(self.usage(source[i]).shares.get(self.forms[at], 0) < MIN_SURE_SHARE for i in gone):
                    continue
                if all(
                    self.usage(source[i]).is_optional and not self.swaps_function_word(self.gone[i])
                    for i in gone
                ):
                    continue
            kept = self.owners[j] - gone
            if is_literal(word):
                if any(spelling(source[k]) == spelling(word) for k in kept) and not any(
                    spelling(source[k]) == spelling(word) for k in gone
                ):
                    continue
            elif any(self.usage(source[k]).shares.get(self.forms[at], 0) >= MIN_SURE_SHARE for k in kept):
                continue
            yield Fault("stale", self.gone[i], at, word)
        traced = {i for owners in self.owners for i in owners}
        for i, gap in self.gone.items():
            word = source[i]
            if (
                i in traced
                or self.removed
                or gap in swapped
                or not (is_prose(word) or is_literal(word))
                or is_quote_or_tag(word)
            ):
                continue
            if not (self.usage(word).is_optional or self.roles.negates(word, SOURCE)):
                yield Fault("stale", gap, None, word)

    def swaps_function_word(self, gap: int) -> bool:
        return any(number == gap and self.usage(self.new[i]).is_optional for i, number in self.fresh.items())

    def invented(self) -> Iterator[Fault]:
        removed = {fold(self.match.target[j]) for j in self.removed if not self.owners[j]}
        for at in self.added:
            word, form = self.words[at], self.forms[at]
            if (
                at in self.used
                or is_quote_or_tag(word)
                or not (is_literal(word) or self.roles.of_target(word) == CONTENT)
            ):
                continue
            if not is_literal(word):
                if form in removed or any(form in self.usage(self.new[i]).shares for i in self.fresh):
                    continue
                if any(
                    form in content and all(f in self.forms for f in content)
                    for i in self.fresh
                    for content in self.auditor.phrases_at(i)
                ):
                    continue
                if any(
                    _is_inflection(form, fold(self.match.target[j])) and not self.owners[j] & self.gone.keys()
                    for j in self.removed
                ):
                    continue
            before = max((j for j, other in self.place.items() if other < at), default=-1)
            yield Fault("invented", self.gap_near(before + 1), at, word)

    def gap_near(self, j: int) -> int:
        patches = self.draft.patches
        return min(patches, key=lambda p: max(p.start - j, j - p.end + 1, 0)).first if patches else 0

    def polarity(self) -> Iterator[Fault]:
        if not self.roles.knows_negations:
            return

        def count(words: Sequence[str], side: int) -> int:
            return count_negations([word for word in words if self.roles.negates(word, side)])

        source = self.match.source
        old, new = count(source, SOURCE), count(self.new, SOURCE)
        surplus = count(self.match.target, TARGET) - old
        negating = [i for i, word in enumerate(source) if is_prose(word) and self.usage(word).may_negate]
        gone = sum(i in self.gone for i in negating)
        low = high = surplus
        if surplus > 0:
            low -= min(surplus, gone + self.reworded)
            high -= min(surplus, gone) if gone == len(negating) else 0
        if surplus < 0 and new < old:  # The old negation may hide in a word such as "inválido".
            has_reworded = any(self.roles.of_target(self.match.target[j]) == CONTENT for j in self.removed)
            low = high = surplus + min(old - new, -surplus) * has_reworded
        low += self.must_negate
        high += self.may_negate
        if low <= count(self.words, TARGET) - new <= high:
            return
        changed = [(self.new[i], gap) for i, gap in self.fresh.items()] + [
            (source[i], gap) for i, gap in self.gone.items()
        ]
        gaps = [gap for word, gap in changed if self.roles.negates(word, SOURCE)]
        gaps = gaps or [gap for word, gap in changed if self.usage(word).may_negate]
        yield Fault("polarity", gaps[0] if gaps else self.gap_near(self.removed[0] if self.removed else 0))

    def ambiguous(self) -> Iterator[Fault]:
        return iter(())


def _plain(word: str) -> str:
    return word if is_code(word) else word.lower()


def _same_literal(source_word: str, word: str) -> bool:
    return (
        is_literal(word)
        and MARKUP_CLASS not in (fold(word), fold(source_word))
        and unmatched_numbers(source_word, word) == ([], [])
        and is_literal(source_word)
    )


def _is_inflection(one: str, other: str) -> bool:
    return one.isalpha() and len(commonprefix([one, other])) >= max(4, len(one) - 3, len(other) - 3)
