"""On real sets, the choice between a repair and the MT follows how good that MT is."""

import pytest

from fairseq_ape import Translator
from fairseq_ape.formats.lines import read_parallel
from fairseq_ape.memory.build import build
from fairseq_ape.metrics.ter import TER


@pytest.mark.parametrize(
    ("folder", "target_lang", "memory", "dev", "mt_is_beaten"),
    [
        ("ape/maia-en-fr", "fr", "train.src train.pe", "dev.src dev.mt dev.pe", False),
        ("tm/chat-en-de", "de", "memory.en memory.de", "dev.en dev.mt dev.de", True),
    ],
    ids=["strong engine", "generic engine"],
)
def test_fuzzy_matches_are_no_worse_than_the_mt(
    real_data, brief_training, tmp_path, folder, target_lang, memory, dev, mt_is_beaten
):
    def rows(names):
        return list(read_parallel(*(real_data / folder / name for name in names.split())))

    with brief_training():
        build(tmp_path / "memory", rows(memory), ("en", target_lang))
    translator = Translator(tmp_path / "memory")
    stored = {source for source, _ in rows(memory)}
    sources, mts, references = zip(*rows(dev), strict=True)
    fuzzy = [
        (draft.text, mt, reference)
        for draft, mt, reference in zip(translator.translate(sources, mts), mts, references, strict=True)
        if draft.source not in stored and translator.memory.matches(draft.source)
    ]
    drafts, mts, references = zip(*fuzzy, strict=True)
    ours, raw = TER.corpus_score(drafts, references), TER.corpus_score(mts, references)
    assert len(fuzzy) > 100
    assert ours < raw if mt_is_beaten else ours <= raw
