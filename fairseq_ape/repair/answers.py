"""Which words of a draft translate each word of the query, as far as there is evidence."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from os.path import commonprefix

from fairseq_ape.memory.index.phrase_table import Phrase, Window
from fairseq_ape.memory.index.tokens import (
    NUMBER_CLASS,
    fold,
    is_capitalised,
    is_code,
    is_literal,
    is_prose,
    is_quote_or_tag,
    letters,
)
from fairseq_ape.repair.changes import SourceChanges, TargetChanges
from fairseq_ape.repair.concordance import SOURCE, TARGET
from fairseq_ape.repair.evidence import MAX_RARE_COUNT, Evidence
from fairseq_ape.repair.ownership import MIN_COMPOUND_PART, is_part
from fairseq_ape.repair.patches import occurrences
from fairseq_ape.repair.query import Query, Words
from fairseq_ape.repair.roles import CONTENT, FILLER
from fairseq_ape.text.numbers import unmatched_numbers

MIN_PHRASE_CHANCE = 0.15
MIN_IDIOM_COUNT = 3  # Of a phrase whose translation has none of a word's usual ones.
MIN_ANSWER_SHARE = 0.04
MIN_COPIED_SHARE = 0.3
MIN_SHARED_LETTERS = 4  # At the start of two forms of one word.
MAX_ENDING = 3
_BEFORE_NAMES = ("-", ".", '"', "'", "`", "%<")


class PhraseEvidence:
    """For each word of a query, the content words of each translation of a phrase that holds it."""

    def __init__(self, evidence: Evidence, query: Query, phrases: dict[Window, list[Phrase]]) -> None:
        self._evidence = evidence
        self._query = query
        self._phrases = phrases
        self._found: dict[int, list[Words]] = {}

    def at(self, position: int) -> list[Words]:
        if position not in self._found:
            word = fold(self._query.words[position])
            found = (*self._from_memory(position), *self._from_engine(position))
            self._found[position] = [
                content for content in dict.fromkeys(found) if content and word not in content
            ]
        return self._found[position]

    def _from_memory(self, position: int) -> Iterator[Words]:
        for (start, end), phrases in self._phrases.items():
            if not (start <= position < end and end - start > 1):
                continue
            window = {fold(word) for word in self._query.words[start:end] if is_prose(word)}
            usages = [usage for usage in map(self._evidence.usage, window) if not usage.is_optional]
            if any(usage.twins - window or set(usage.disputed.values()) - window for usage in usages):
                continue
            for phrase in phrases:
                content = self._content(phrase.words)
                is_whole = phrase.count > 1 or len(content) >= len(usages)
                is_borne_out = phrase.count >= MIN_IDIOM_COUNT or self._may_translate(position, content)
                if phrase.chance >= MIN_PHRASE_CHANCE and is_whole and is_borne_out and not phrase.loose:
                    yield content

    def _may_translate(self, position: int, forms: Words) -> bool:
        """Whether some form is a known translation of the word, or too few of those are known to tell."""
        usage = self._evidence.usage(self._query.words[position])
        if usage.count <= MAX_RARE_COUNT or usage.is_optional:
            return True
        return any(
            is_form_of(known, form) or is_part(known, form) for known in usage.shares for form in forms
        )

    def _from_engine(self, position: int) -> Iterator[Words]:
        for start, end, translations in self._engine_windows:
            if start <= position < end:
                yield from map(self._content, translations)

    @cached_property
    def _engine_windows(self) -> list[tuple[int, int, list[Words]]]:
        return [
            (start, start + len(source), translations)
            for source, translations in self._query.translations.items()
            for start in occurrences(source, self._query.words)
        ]

    def _content(self, words: Words) -> Words:
        return tuple(fold(word) for word in words if self._evidence.roles.of_target(word) == CONTENT)


class Answers:
    """`places` has the draft's positions for each word of the query.

    `used` has those that were changed or taken over, and `lost` the stored words that were removed although
    nothing else translates their source.
    """

    def __init__(
        self, evidence: Evidence, phrases: PhraseEvidence, source: SourceChanges, target: TargetChanges
    ) -> None:
        self.evidence = evidence
        self.source = source
        self.target = target
        self._phrases = phrases
        self.places: list[list[int]] = [[] for _ in source.new]
        self.used: set[int] = set()
        self.lost: list[int] = []
        for j, at in target.kept.items():
            for i in source.owners[j] & source.kept.keys():
                self.places[source.kept[i]].append(at)
        for j in target.removed:
            self._replace(j)
        for position, gap in source.fresh.items():
            self._answer_fresh(position, gap)
        for position in source.kept.values():  # Its translation may have been part of one that is gone.
            if not self.places[position] and not self.used.issuperset(target.added):
                self._take(position, self._rendering(source.new[position], ()))

    def needs_answer(self, word: str) -> bool:
        """Articles and the like do not. Nor do mere negations, which are counted."""
        return not (is_layout(word) or self.evidence.usage(word).is_optional)

    def is_meaningful(self, word: str) -> bool:
        return (is_prose(word) or is_literal(word)) and self.needs_answer(word)

    def is_content(self, word: str) -> bool:
        return is_prose(word) and self.needs_answer(word)

    def is_translated(self, word: str) -> bool:
        """Whether the draft has a source word or any known translation of it, also inside a compound."""
        forms = self.target.forms
        text = " ".join(forms)
        usage, role = self.evidence.usage(word), self.evidence.roles.of_target
        translations = [
            fold(word),
            *(form for form in usage.shares if role(form) == CONTENT or usage.is_sure_of(form)),
        ]
        return any(each in (text if len(each) >= MIN_COMPOUND_PART else forms) for each in translations)

    def may_translate_fresh_word(self, form: str) -> bool:
        forms = set(self.target.forms)
        return any(
            form in self.evidence.usage(self.source.new[position]).shares
            or any(form in content and forms.issuperset(content) for content in self._phrases.at(position))
            for position in self.source.fresh
        )

    def _answer_fresh(self, position: int, gap: int) -> None:
        """A stored word is free for it if it had no source, or one in the same gap."""
        source = self.source
        word = source.new[position]
        if is_layout(word):
            return
        free = [
            at
            for j, at in self.target.kept.items()
            if not source.owners[j] or any(source.gone.get(i) == gap for i in source.owners[j])
        ]
        found = self._copy(word, free) if self._may_copy(position, gap) else []
        found = found or self._number(word) or self._rendering(word, free) or self._phrase(position, free)
        self._take(position, found)

    def _replace(self, j: int) -> None:
        """Find what now stands for the source of a removed word."""
        source, target = self.source, self.target
        word = target.stored[j]
        role = self.evidence.roles.of_target(word)
        if role == FILLER or is_layout(word):
            return
        if role == CONTENT and not source.owners[j] and not any(is_prose(source.old[i]) for i in source.gone):
            self.lost += [] if self.same_word(word) else [j]
        for i in source.owners[j] & source.kept.keys():
            position = source.kept[i]
            own = source.old[i]
            found = self.same_word(word) or self._number(own)
            if not found and not is_literal(own):
                free = [at for k, at in target.kept.items() if i in source.owners[k] or not source.owners[k]]
                found = self._copy(own, free) if is_code(own) or not is_prose(own) else []
                found = found or self._spare(self._rendering(own, free) or self._phrase(position, ()))
            self._take(position, found)
            if is_literal(own):
                is_its_word = is_literal(word)
            else:
                is_its_word = role == CONTENT or self.evidence.usage(own).is_sure_of(word)
            if not found and is_its_word and (self.needs_answer(own) or self._leaves_a_hole(j)):
                self.lost.append(j)

    def _spare(self, places: list[int]) -> list[int]:
        """Of a kept word's places, those that no fresh word is sure to need, or else all."""
        usages = [self.evidence.usage(self.source.new[position]) for position in self.source.fresh]
        words = self.target.words
        return [at for at in places if not any(usage.is_sure_of(words[at]) for usage in usages)] or places

    def _leaves_a_hole(self, j: int) -> bool:
        """Whether a stored word is removed with nothing in its place, though its neighbours' sources stay."""
        source, target = self.source, self.target
        start = max((k for k in target.kept if k < j), default=-1) + 1
        end = min((k for k in target.kept if k > j), default=len(target.stored))
        is_part_of_change = any(source.owners[k] & source.gone.keys() for k in range(start, end))
        return not is_part_of_change and not target.slot_of(j)

    def _take(self, position: int, found: list[int]) -> None:
        self.places[position] += found
        self.used.update(found)

    def _may_copy(self, position: int, gap: int) -> bool:
        """Code, a word that translators copy, or a name in the place of one that they copied."""
        source = self.source
        word = source.new[position]
        if is_code(word) or not is_prose(word):
            return True
        usage = self.evidence.usage(word)
        replaces_copy = any(source.old[i] in self.target.stored for i in source.gone_in(gap))
        if usage.count and len(word) > 1:
            return (
                usage.is_sure_of(word)
                if replaces_copy
                else usage.shares.get(fold(word), 0) >= MIN_COPIED_SHARE
            )
        before = source.new[position - 1] if position else ""
        is_name = before in _BEFORE_NAMES or (is_capitalised(word) and before not in ":?!")
        return is_name and replaces_copy

    def _copy(self, word: str, free: Sequence[int]) -> list[int]:
        words = self.target.words
        copies = (at for at in (*self.target.added, *free) if words[at].lower() == word.lower())
        return [at for at in copies if at not in self.used and (words[at] == word or not is_code(word))][:1]

    def _number(self, word: str) -> list[int]:
        """An added word with the same value, in any format or spelt out."""
        digits = self.evidence.spelt_value(word, SOURCE) or word
        if fold(digits) != NUMBER_CLASS:
            return []
        old_letters = {letters(old) for old in self.source.old if fold(old) == NUMBER_CLASS}
        for at in self.target.added:
            other = self.evidence.spelt_value(self.target.words[at], TARGET) or self.target.words[at]
            has_its_letters = letters(digits) in ("", letters(other), *old_letters)
            if at not in self.used and has_its_letters and unmatched_numbers(digits, other) == ([], []):
                return [at]
        return []

    def same_word(self, word: str) -> list[int]:
        """An added word that is a removed one in another place or form."""
        words, forms = self.target.words, self.target.forms
        if is_literal(word):
            return [at for at in self.target.added if words[at] == word and at not in self.used][:1]
        return [at for at in self.target.added if is_form_of(forms[at], fold(word))][:1]

    def _rendering(self, word: str, free: Sequence[int]) -> list[int]:
        """A stored word serves only as a usual translation. An added one may be a rarer one, or inflected."""
        usage = self.evidence.usage(word)
        if is_literal(word) or usage.twins - {fold(each) for each in self.source.new}:
            return []
        found: list[int] = []
        for rendering in usage.renderings:
            is_usual = min(map(usage.shares.__getitem__, rendering.words)) >= MIN_ANSWER_SHARE
            is_piece = len(rendering.words) == 1 and rendering.words[0] in fold(word).split("-")
            if is_usual and not is_piece and fold(word) not in rendering.words:
                places = [
                    self._find(form, free if usage.is_sure_of(form) else ()) for form in rendering.words
                ]
                if all(places):
                    found += [at for at, *_ in places]
        return sorted({at for at in found if self.target.forms[at] != fold(word)})  # A copy is no inflection.

    def _find(self, form: str, free: Sequence[int]) -> list[int]:
        forms, added = self.target.forms, self.target.added
        return (
            [at for at in (*added, *free) if forms[at] == form and at not in self.used]
            or [at for at in added if is_inflection(form, forms[at]) and at not in self.used]
            or [at for at in added if is_part(form, forms[at])]
        )

    def _phrase(self, position: int, free: Sequence[int]) -> list[int]:
        if is_literal(self.source.new[position]):
            return []
        forms = self.target.forms
        for content in self._phrases.at(position):
            places = [at for at in (*self.target.added, *free) if forms[at] in content]
            if places and set(forms).issuperset(content):
                return places
        return []


def is_layout(word: str) -> bool:
    return word == "," or is_quote_or_tag(word)


def is_form_of(one: str, other: str) -> bool:
    """Whether two folded words are the same, or differ only in their endings."""
    return one == other or is_inflection(one, other)


def is_inflection(one: str, other: str) -> bool:
    shared = len(commonprefix([one, other]))
    return one.isalpha() and shared >= max(MIN_SHARED_LETTERS, len(one) - MAX_ENDING, len(other) - MAX_ENDING)
