"""Build a memory from the synthetic sample, and repair its matches for some new segments."""

import tempfile
from pathlib import Path

from fairseq_ape import TranslationMemory
from fairseq_ape.formats.lines import read_lines
from fairseq_ape.formats.pairs import read_pairs

HERE = Path(__file__).parent
LANGS = ("en", "es")

with tempfile.TemporaryDirectory() as folder:
    memory = TranslationMemory.build(Path(folder, "sample.tm"), read_pairs(HERE / "memory.tmx", LANGS), LANGS)
    for repair in memory.repair(read_lines(HERE / "queries.en")):
        print(f"\nsource      {repair.source}")
        if repair.match is None:
            print("no match")
            continue
        print(f"match {repair.match.score:3.0f}%  {repair.match.source}")
        print(f"stored      {repair.match.target}")
        print(f"repaired    {repair.text}  (confidence {repair.confidence:.2f})")
        for mismatch in repair.unrepaired:
            print(f"unrepaired  {mismatch.old!r} became {mismatch.new!r}")
