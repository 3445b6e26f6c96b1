import numpy as np
import pytest

from fairseq_ape.formats.lines import read_lines, write_lines
from fairseq_ape.formats.nbest import Hypothesis, format_moses, read_nbest, read_weights
from fairseq_ape.rerank.__main__ import main
from fairseq_ape.rerank.candidates import Candidates
from fairseq_ape.rerank.tuning import Tuner, search_weights, tune_ensemble

PLANTED = np.array([0.6, -0.3, 0.1, 0.0])
WORDS = [f"w{i}" for i in range(30)]
REFERENCE = " ".join(WORDS)


def spoilt(errors):
    return " ".join(WORDS[: len(WORDS) - errors] + ["x"] * errors)


def planted_lists(sentences, size, search=(0.25,) * 4, scale=1, planted=PLANTED):
    """The further a hypothesis is behind under the planted weights, the more wrong words it has."""
    random, lists = np.random.default_rng(0), []
    for _ in range(sentences):
        values = random.normal(size=(size, 4))
        errors = np.minimum(np.ceil(6 * ((values @ planted).max() - values @ planted)), 30).astype(int)
        entries = [
            Hypothesis(spoilt(count), {f"model{i}": value for i, value in enumerate(row)}, row @ search)
            for row, count in zip(values * scale, errors, strict=True)
        ]
        lists.append(sorted(entries, key=lambda entry: -entry.score))
    return lists


def tuner_for(lists, metric="ter"):
    return Tuner(Candidates.of(lists, [""] * len(lists), add_mt=False), [REFERENCE] * len(lists), metric)


def cosine(weights):
    return weights @ PLANTED / np.linalg.norm(weights) / np.linalg.norm(PLANTED)


@pytest.mark.parametrize("metric", ["ter", "bleu"])
@pytest.mark.parametrize("scale", [1, np.array([100, 0.01, 1, 1000])])
def test_mira_recovers_planted_weights_at_any_scale(metric, scale):
    weights = tuner_for(planted_lists(200, 20, scale=scale), metric).tune()
    assert cosine(np.array(list(weights.values())) * scale) > 0.999


def test_tuning_is_seeded_and_keeps_a_start_that_it_cannot_beat():
    tuner = tuner_for(planted_lists(50, 10))
    assert tuner.tune(seed=3) == tuner.tune(seed=3) != tuner.tune(seed=4)
    perfect = dict(zip(tuner.candidates.names, PLANTED, strict=True))
    assert tuner.tune(perfect) == perfect


def test_the_searchs_weights_are_read_off_the_totals():
    candidates = tuner_for(planted_lists(20, 5, search=(0.7, 0.3, 0, -1))).candidates
    assert search_weights(candidates).tolist() == [0.7, 0.3, 0, -1]


def test_cross_validation_gains_nothing_from_noise():
    random = np.random.default_rng(0)
    lists = [
        [
            Hypothesis(spoilt(errors), {f"f{i}": random.normal() for i in range(60)}, 0)
            for errors in random.permutation([0, 12])
        ]
        for _ in range(60)
    ]
    tuner = tuner_for(lists)
    assert tuner.evaluate(tuner.candidates.scores(tuner.tune())) < 5
    assert tuner.evaluate(tuner.cross_validate()) > 14  # Chance is 20.


def test_the_loop_finds_hypotheses_that_the_first_decoding_missed():
    def decode(weights):
        calls.append(weights)
        return [entries[:5] for entries in planted_lists(100, 40, search=weights)]

    calls = []
    ensemble = tune_ensemble(decode, [REFERENCE] * 100, [0.25] * 4, "ter")
    assert 2 <= len(calls) <= 4 and ensemble.weights in calls
    assert cosine(np.array(ensemble.weights)) > 0.99 and ensemble.score < 1
    assert sum(map(abs, ensemble.weights)) == pytest.approx(1)


@pytest.fixture
def rerank(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    lists = planted_lists(60, 8)
    write_lines("nbest", (format_moses(i, entry) for i, entries in enumerate(lists) for entry in entries))
    write_lines("mt", ["  y " + spoilt(9)] * 60)
    write_lines("ref", [REFERENCE] * 60)

    def run(command, status=0):
        assert main(command.split()) == status
        return capsys.readouterr()[status != 0]

    return run


@pytest.mark.parametrize("lm", ["lm.npz", "lm.arpa"])
def test_tune_then_apply_with_every_feature(rerank, lm):
    if lm == "lm.arpa":
        pytest.importorskip("kenlm")
    rerank(f"lm ref -o {lm}")
    rerank("osm --mt mt --ref ref -o osm")
    inputs = f"nbest --mt mt --lm {lm} --osm osm"
    rerank(f"tune {inputs} --ref ref -o weights --cross-validate held-out")
    assert {"model3", "shifts", "lm_perplexity", "osm", "is_mt"} <= read_weights("weights").keys()
    output = rerank(f"apply {inputs} --weights weights")
    assert output.splitlines() == [REFERENCE] * 60
    assert list(read_lines("held-out")).count(REFERENCE) >= 57
    rerank(f"features {inputs} -o annotated")
    assert [len(entries) for entries in read_nbest("annotated")] == [9] * 60
    assert rerank("apply annotated --mt mt --weights weights") == output
    assert "weights for lm, " in rerank("apply nbest --mt mt --weights weights", status=2)


def test_set_a_sees_the_models_only_through_their_total(rerank):
    weights = rerank("tune nbest --mt mt --ref ref --features A")
    assert "total= " in weights and "recall= " in weights and "model0" not in weights


def test_the_value_for_fairseq_generate(rerank):
    printed = rerank("tune nbest nbest --mt mt --ref ref --metric bleu --ensemble-weights -o first")
    assert cosine(np.array(printed.split(","), float)) > 0.99
    again = rerank("tune nbest --mt mt --ref ref --ensemble-weights --start first")
    assert cosine(np.array(again.split(","), float)) > 0.99


def test_the_mt_wins_by_its_weights_and_comes_back_as_it_was(rerank):
    write_lines("weights", ["model0= 1"])
    assert "y" not in rerank("apply nbest --mt mt --weights weights")
    write_lines("weights", ["model0= 1", "is_mt= 100"])
    assert rerank("apply nbest --mt mt --weights weights").splitlines() == list(read_lines("mt"))


def test_given_the_source_its_placeholders_survive(rerank):
    write_lines("nbest", ["0 ||| Datei ||| model0= -1 ||| -1", "0 ||| Datei %s ||| model0= -2 ||| -2"])
    for name, line in {"src": "File %s", "mt": "Akte %s", "weights": "model0= 1"}.items():
        write_lines(name, [line])
    assert rerank("apply nbest --mt mt --src src --weights weights") == "Datei %s\n"


def test_inputs_that_do_not_belong_together_are_refused(rerank):
    write_lines("weights", ["model0= 1"])
    write_lines("short", ["a"])
    write_lines("long", ["a"] * 61)
    assert "60 sentences, but the input has 1" in rerank("apply nbest --mt short --weights weights", status=2)
    assert "only 60 of 61" in rerank("apply nbest --mt long --weights weights", status=2)
    assert rerank("apply nbest --mt long --weights weights --allow-missing").endswith("\na\n")
    assert "60 lines but short has 1" in rerank("tune nbest --mt mt --ref short", status=2)
    assert "overwrite" in rerank("tune nbest --mt mt --ref ref -o ref", status=2)
    assert "overwrite" in rerank("tune nbest --mt mt --ref ref --cross-validate mt", status=2)


def test_where_every_edit_is_a_gamble_tuning_does_no_worse_than_the_mt():
    random = np.random.default_rng(0)
    lists = [
        [
            Hypothesis(spoilt(errors), {"model0": -rank}, -rank)
            for rank, errors in enumerate(random.choice([3, 8, 20], 20))
        ]
        for _ in range(100)
    ]
    tuner = Tuner(Candidates.of(lists, [spoilt(6)] * 100), [REFERENCE] * 100)
    assert (
        tuner.evaluate(tuner.candidates.scores(tuner.tune())) <= 20 < tuner.evaluate(tuner.candidates.totals)
    )
