import random
from pathlib import Path
from statistics import mean

import pytest

from fairseq_ape import ter
from fairseq_ape.cli import main
from fairseq_ape.data.synthesize import select, write_triplets
from fairseq_ape.formats.lines import read_parallel, write_lines
from fairseq_ape.formats.triplets import Triplet, read_triplets


@pytest.fixture
def synthesize(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_lines("en", ["the house", "", "a dog"])
    write_lines("es", ["La casa es grande.", " ", "El perro come."])

    def run(*arguments, status=0):
        assert main(["synthesize", "--out=out", *arguments]) == status
        return capsys.readouterr().err if status else list(read_triplets("out"))

    return run


def noisy(count, rates, seed):
    rng = random.Random(seed)
    for number in range(count):
        words, rate = [f"w{i}" for i in range(rng.randint(5, 25))], rng.choice(rates)
        mt = [rng.choice(["x", "", f"{word} y"]) if rng.random() < rate else word for word in words]
        yield Triplet(str(number), " ".join(mt), " ".join(words))


def mean_ter(triplets):
    return mean(ter(triplet.mt, triplet.pe).score for triplet in triplets)


def test_a_parallel_corpus_gives_its_reference_or_an_engines_translation_as_the_mt(synthesize):
    assert synthesize("--pair", "en", "es")[1] == Triplet("a dog", "El perro come.", "El perro come.")
    translated = synthesize("--pair", "en", "es", "--engine=command:tr a-z A-Z")
    assert [triplet.mt for triplet in translated] == ["THE HOUSE", "A DOG"]


@pytest.mark.needs("apertium")
def test_a_round_trip_through_apertium(synthesize):
    first, _ = synthesize("--round-trip=es", "--back-engine=apertium:spa-eng", "--engine=apertium:eng-spa")
    assert "house" in first.src and "casa" in first.mt and first.pe == "La casa es grande."


def test_the_selection_matches_the_real_ter_from_a_much_worse_pool(synthesize):
    real, pool = list(noisy(300, [0, 0.1, 0.4], 0)), list(noisy(12_000, [0.2, 0.5, 0.7, 0.9], 1))
    write_triplets("real", real)
    write_triplets("pool", pool)
    chosen = synthesize("--triplets=pool", "--like=real", "--count=1000")
    assert len(set(chosen)) == 1000 and set(chosen) <= set(pool)
    assert mean_ter(pool) > 50 and abs(mean_ter(chosen) - mean_ter(real)) < 1
    assert chosen == list(select(pool, real, 1000)) != list(select(pool, real, 1000, seed=2))


def test_a_pool_that_cannot_match_is_reported(synthesize, capsys):
    write_triplets("real", noisy(20, [0.5], 0))
    assert len(synthesize("--pair", "en", "es", "--like=real", "--count=2")) == 2
    assert "Too few triplets are like the real ones" in capsys.readouterr().err
    assert "3 triplets out of 2" in synthesize("--pair", "en", "es", "--like=real", "--count=3", status=2)


def test_a_failure_leaves_earlier_files_whole(synthesize):
    before = synthesize("--pair", "en", "es")
    assert "head" in synthesize("--pair", "en", "es", "--engine=command:head -n 1", status=2)
    assert "overwrite" in synthesize("--pair", "out.src", "out.pe", status=2)
    assert "--back-engine" in synthesize("--round-trip=es", status=2)
    assert list(read_triplets("out")) == before and len(list(Path().iterdir())) == 5


def test_independent_references_can_be_selected_to_look_like_post_edits(real_data):
    train = real_data / "ape/en-de-smt/train"
    real = list(read_triplets(train))
    pool = [Triplet(*row) for row in read_parallel(f"{train}.src", f"{train}.mt", f"{train}.ref")]
    assert abs(mean_ter(select(pool, real, 1000)) - mean_ter(real)) < 3
