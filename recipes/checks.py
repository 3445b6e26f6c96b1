"""Measure the checks of meaning on a memory with English sources, and print a row of docs/checks.md.

    python recipes/checks.py MEMORY DEV.SRC DEV.TGT

The development set must not be in the memory.
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from fairseq_ape import Translator
from fairseq_ape.formats.lines import read_parallel
from fairseq_ape.memory.memory import Memory
from fairseq_ape.pipeline.checks import Checks
from fairseq_ape.text.masking import plain_pair

FLIPS = 400

AUXILIARY = re.compile(r"\b(?:is|are|was|were|can|could|should|must|will|may|does|do|did|has|have)(?= [a-z])")
# The product's own lists are not used, so that they do not judge themselves. Some targets quote English.
NEGATIONS = {
    "en": re.compile(r"\b(?:not|no|never|cannot)\b|n't", re.IGNORECASE),
    "es": re.compile(r"\b(?:not|no|nunca|sin|ningún|ninguna?)\b", re.IGNORECASE),
    "de": re.compile(r"\b(?:not|nicht|weder|kein\w*|ohne|nie|niemals|ungültig\w*|ungleich)\b", re.IGNORECASE),
}


def flip(source: str) -> tuple[str, int] | None:
    """The source with one "not" dropped or added, and the change in its number of negations."""
    if source.count(" not ") == 1:
        return source.replace(" not ", " "), -1
    verb = None if NEGATIONS["en"].search(source) else AUXILIARY.search(source)
    return verb and (f"{source[: verb.end()]} not{source[verb.end() :]}", 1)


def flipped_entries(memory: Memory, seed: int) -> Iterator[tuple[str, int, str]]:
    """Each flipped source that the memory lacks, its change, and the old target."""
    for number in random.Random(seed).sample(range(len(memory)), len(memory)):
        source, target = memory[number]
        if (flipped := flip(source)) and not memory.matches(flipped[0], 100):
            yield *flipped, target


def count_flips(translator: Translator, size: int = FLIPS, seed: int = 0) -> Counter[str]:
    """How many plain lines are mended, are withheld, or keep the old sense."""
    negation = NEGATIONS[translator.memory.langs[1]]
    sources, changes, targets = zip(*islice(flipped_entries(translator.memory, seed), size), strict=True)
    outcomes: Counter[str] = Counter()
    for result, change, target in zip(translator.translate(sources), changes, targets, strict=True):
        shift = len(negation.findall(result.text)) - len(negation.findall(target))
        outcomes["withheld" if not result.safe_text else "mended" if shift * change > 0 else "old sense"] += 1
    return outcomes


def count_warnings(memory: Memory, pairs: Sequence[tuple[str, str]]) -> Counter[str]:
    """How many human translations get any warning, and one that is not about syntax."""
    checks = Checks(memory.langs, memory.statistics)
    counts: Counter[str] = Counter()
    for pair in pairs:
        kinds = {finding.kind for finding in checks(*plain_pair(*pair))}
        counts.update({"any": bool(kinds), "meaning": bool(kinds - {"syntax"})})
    return counts


def count_passes(translator: Translator, sources: Sequence[str]) -> tuple[int, int]:
    """How many of the sources' fuzzy matches pass the checks once repaired, and how many there are."""
    matched = [source for source in sources if translator.memory.matches(source)]
    return sum(bool(result.safe_text) for result in translator.translate(matched)), len(matched)


def main(memory: str, *dev: str) -> None:
    translator = Translator(memory)
    pairs = list(read_parallel(*dev))
    flips = count_flips(translator)
    warnings = count_warnings(translator.memory, pairs)
    passed, matches = count_passes(translator, [source for source, _ in pairs])
    cells = [flips["mended"], flips["withheld"], flips["old sense"]]
    cells += [f"{warnings[kind] / len(pairs):.1%}" for kind in ("any", "meaning")]
    print("| Mended | Withheld | Old sense | Human: any warning | Not of syntax | Matches that pass |")
    print("|", *(f"{cell} |" for cell in cells), f"{passed} of {matches}, {passed / matches:.0%} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
