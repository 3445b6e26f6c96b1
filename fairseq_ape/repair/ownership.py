"""Which source words each word of a stored target translates. The lexicon corrects the aligner's slips."""

import numpy as np

from fairseq_ape.memory.index.tokens import fold, is_literal, spelling
from fairseq_ape.repair.evidence import Evidence, attach
from fairseq_ape.repair.mismatches import Neighbour
from fairseq_ape.repair.roles import CONTENT, NEGATION

MIN_SURE_SHARE = 0.1
MIN_COMPOUND_PART = 4  # Letters.


def find_owners(evidence: Evidence, match: Neighbour) -> list[set[int]]:
    """For each target word, its source positions. Negations have none: the aligner often crosses them."""
    roles = [evidence.roles.of_target(word) for word in match.target]
    owners: list[set[int]] = [set() for _ in match.target]
    for i, positions in enumerate(match.links):
        for j in positions:
            owners[j].add(i)

    usages = [evidence.usage(word) for word in match.source]
    forms = [fold(word) for word in match.target]
    sure = [
        [j for j in links if usage.shares.get(forms[j], 0) >= MIN_SURE_SHARE]
        for usage, links in zip(usages, match.links, strict=True)
    ]
    claimed = {j for positions in sure for j in positions}
    for i, usage in enumerate(usages):
        word = match.source[i]
        if is_literal(word):
            if not any(spelling(match.target[j]) == spelling(word) for j in match.links[i]):
                for j, other in enumerate(match.target):
                    if spelling(other) == spelling(word):
                        owners[j].add(i)
            continue
        if usage.is_optional:
            continue
        likely = [form for form, share in usage.shares.items() if share >= MIN_SURE_SHARE]
        for j, form in enumerate(forms):
            if roles[j] != CONTENT:
                continue
            if j not in claimed and form in likely and not (sure[i] and owners[j]):
                owners[j] = {i}
            elif not sure[i] and any(is_part(part, form) for part in likely):
                owners[j].add(i)

    links = np.array([min(each, default=-1) for each in owners], np.int16)
    role_array = np.array(roles, np.int8)
    for j, role in enumerate(roles):
        if role == NEGATION:
            owners[j] = set()
        elif role == CONTENT and not owners[j] and (head := attach(links, role_array, j)) >= 0:
            owners[j] = set(owners[head])
    return owners


def is_part(part: str, word: str) -> bool:
    """Whether a word may be a compound with this part, and no mere inflection or prefix of it."""
    return len(part) >= MIN_COMPOUND_PART and len(word) >= len(part) + MIN_COMPOUND_PART and part in word
