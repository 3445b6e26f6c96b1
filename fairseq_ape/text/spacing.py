"""The networks see single spaces. Any other spacing is set aside, and put back around the words that stay."""

import re

from fairseq_ape.text.diff import shared_words

# A lone no-break space is not in here: it is typography that translators correct.
_GAP = re.compile(r"(\s{2,}|[^\S\u00a0\u202f])")


def plain(text: str) -> str:
    return _GAP.sub(" ", text.strip())


def respace(edited: str, original: str) -> str:
    """Give `edited`, which has plain spacing, the spacing of `original`."""
    core = original.strip()
    lead, _, trail = original.partition(core)
    parts, new = _GAP.split(core), edited.split(" ")
    old, gaps = parts[::2], parts[1::2]
    if set(gaps) - {" "}:
        place = dict(shared_words(old, new))
        before = [""] + [" "] * (len(new) - 1)
        for left, gap in enumerate(gaps):
            # A gap stays in front of the word that followed it or, if that is gone, behind the one before.
            at = place.get(left + 1, place.get(left, -1) + 1)
            if gap != " " and 0 < at < len(new):
                before[at] = gap
        edited = "".join(gap + word for gap, word in zip(before, new, strict=True))
    return lead + edited + trail
