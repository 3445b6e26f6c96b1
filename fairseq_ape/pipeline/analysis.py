"""How much work a job is: its words by match band, and the edits that their drafts are expected to need."""

from collections.abc import Iterable
from dataclasses import dataclass

from fairseq_ape.pipeline.result import Translation
from fairseq_ape.text.scanner import blank, scan
from fairseq_ape.text.scripts import UNSPACED

REPETITION = "Repetitions"
NO_MATCH = "No match"
MATCH_BANDS = {
    "100%": 100,
    "95-99%": 95,
    "85-94%": 85,
    "75-84%": 75,
    "Under 75%": 0,
}  # With the lowest score.
BANDS = (REPETITION, *MATCH_BANDS, NO_MATCH)


@dataclass
class Count:
    """`expected_edits` is in words."""

    segments: int = 0
    words: int = 0
    expected_edits: float = 0.0

    def __add__(self, other: Count) -> Count:
        edits = self.expected_edits + other.expected_edits
        return Count(self.segments + other.segments, self.words + other.words, edits)


Bands = dict[str, Count]


class Analysis:
    """Takes one file after another. A source that has come up in any of them is a repetition."""

    def __init__(self) -> None:
        self.files: dict[str, Bands] = {}
        self._seen: set[str] = set()

    def add(self, name: str, translations: Iterable[Translation]) -> None:
        """A file that fails half-way leaves no trace."""
        bands = {band: Count() for band in BANDS}
        sources: set[str] = set()
        for translation in translations:
            if source := translation.source.strip():
                band = _band(translation, is_repeated=source in sources or source in self._seen)
                words = count_words(source)
                unsure_share = 0 if band == REPETITION else 1 - (translation.confidence or 0)
                bands[band] += Count(1, words, words * unsure_share)
                sources.add(source)
        self._seen |= sources
        self.files[name] = bands

    @property
    def bands(self) -> Bands:
        return {band: sum((each[band] for each in self.files.values()), Count()) for band in BANDS}


def count_words(text: str) -> int:
    """Tags, placeholders and marks do not count. In a script without spaces, each character does."""
    prose = UNSPACED.sub(r" \g<0> ", blank(text, scan(text), "\0"))
    return sum(any(map(str.isalnum, word)) for word in prose.split())


def _band(translation: Translation, is_repeated: bool) -> str:
    score = translation.match.score if translation.match else None
    if is_repeated and score != 100:
        return REPETITION
    if score is None:
        return NO_MATCH
    return next(band for band, lowest in MATCH_BANDS.items() if round(score, 6) >= lowest)
