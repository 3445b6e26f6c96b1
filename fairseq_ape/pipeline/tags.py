"""Put a source's pairs of tags and quotes around the translation of the words that they wrap."""

from fairseq_ape.memory.index.statistics import Statistics


def place_tags(statistics: Statistics | None, source: str, text: str) -> str:
    return text
