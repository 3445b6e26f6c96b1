"""Where spaces go around a patch's words: read from the texts at hand, not from a language's rules."""

from collections.abc import Sequence

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import is_prose, locate
from fairseq_ape.text.scripts import UNSPACED

_QUOTES = "\"'`*"
_WORD = "word"


class Spacing:
    """`examples` are texts whose spacing is followed, the most trusted first."""

    def __init__(self, statistics: Statistics, examples: Sequence[str]) -> None:
        self._statistics = statistics
        self._seen: dict[tuple[str, ...], str] = {}
        for text in examples:
            spans = locate(text)
            words = [text[start:end] for start, end in spans]
            kinds = shapes(words)
            for i in range(1, len(words)):
                gap = text[spans[i - 1][1] : spans[i][0]]
                self._seen.setdefault((kinds[i - 1], kinds[i], words[i - 1], words[i]), gap)
                if (kinds[i - 1], kinds[i]) != (_WORD, _WORD):
                    self._seen.setdefault((kinds[i - 1], kinds[i]), gap[-1:].replace("\n", " "))

    def between(self, words: Sequence[str], kinds: Sequence[str]) -> str:
        """The gap between two words with these shapes."""
        for key in ((*kinds, *words), tuple(kinds)):
            if key in self._seen:
                return self._seen[key]
        left, right = kinds
        hugs_right, hugs_left = self._statistics.hugs
        number = self._statistics.corpus.vocabulary.id
        if left.startswith("opening") or right.startswith("closing"):
            return "" if any(gap == "" for gap in self._seen.values()) or hugs_left.any() else " "
        if (left != _WORD and hugs_right[number(words[0])]) or (
            right != _WORD and hugs_left[number(words[1])]
        ):
            return ""
        return "" if "unspaced" in kinds else " "


def runs_together(words: Sequence[str], old_words: Sequence[str]) -> bool:
    """Whether two words need a space that the old two did without, as "%s para" does and "%s%s" did not."""
    return sum(map(is_prose, words)) > sum(map(is_prose, old_words))


def shapes(words: Sequence[str]) -> list[str]:
    """What matters of each word for spacing. A straight quote opens or closes by its place in the text."""
    result, inside = [], dict.fromkeys(_QUOTES, False)
    for position, word in enumerate(words):
        if word in inside:
            inside[word] ^= position == 0 or words[position - 1] != word  # A run counts as one quote.
            result.append(f"opening {word}" if inside[word] else f"closing {word}")
        elif UNSPACED.match(word):
            result.append("unspaced")
        elif len(word) > 2 and word[0] + word[-1] == "<>" and word[-2] != "/":
            result.append("closing tag" if word[1] == "/" else "opening tag")
        elif word in ("%<", "%>"):
            result.append("opening %" if word == "%<" else "closing %")
        elif len(word) > 1 or word.isalnum():
            result.append(_WORD)
        else:  # The full stop of a sentence is not the dot of ".profile".
            result.append(f"final {word}" if position == len(words) - 1 else word)
    return result
