import math
import re

import pytest
import torch
from fairseq import checkpoint_utils
from fairseq.dataclass.configs import GenerationConfig
from fairseq.sequence_generator import SequenceGenerator

import fairseq_ape.plugin  # noqa: F401
from fairseq_ape.errors import InputError
from fairseq_ape.formats.nbest import read_nbest
from fairseq_ape.nn.inputs import join, pad
from fairseq_ape.nn.vocabulary import EOS
from fairseq_ape.plugin.generator import parse_weights
from fairseq_ape.search.beam import BeamSearch
from fairseq_ape.search.ensemble import Ensemble
from fairseq_ape.search.forced import force


def load(*paths):
    models, _, task = checkpoint_utils.load_model_ensemble_and_task(list(map(str, paths)))
    task.load_dataset("test")
    return [model.eval() for model in models], task


def batch(task, count):
    data = task.dataset("test")
    return data.collater([data[index] for index in range(count)])


def generate(task, models, sample, weights=None, **options):
    task.cfg.ensemble_weights = weights
    options = GenerationConfig(**{"nbest": options.get("beam", 5)} | options)
    return task.build_generator(models, options).generate(models, sample)


def tokens(lists):
    return [[hypothesis["tokens"].tolist() for hypothesis in hypotheses] for hypotheses in lists]


@pytest.mark.parametrize("kind", ["edit", "tsl", "src"])
@pytest.mark.parametrize(
    ("beam", "penalty", "shortest", "longest"),
    [(1, 1.0, 1, 60), (5, 1.0, 1, 60), (12, 0.0, 1, 60), (4, 0.6, 8, 9)],
)
def test_our_search_returns_what_fairseqs_generator_returns(
    checkpoints, kind, beam, penalty, shortest, longest
):
    models, task = load(checkpoints[kind])
    sample = batch(task, 20)
    stock = SequenceGenerator(
        models, task.dictionary, beam, max_len_b=longest, min_len=shortest, len_penalty=penalty
    )
    theirs = stock.generate(models, sample)
    ours = generate(task, models, sample, beam=beam, lenpen=penalty, min_len=shortest, max_len_b=longest)
    assert tokens(ours) == tokens(theirs)
    for mine, stock in zip(sum(ours, []), sum(theirs, []), strict=True):
        assert mine["score"] == pytest.approx(float(stock["score"]), abs=1e-3)
        assert mine["positional_scores"].tolist() == pytest.approx(
            stock["positional_scores"].tolist(), abs=1e-3
        )


def test_weights_0_0_1_give_the_third_models_own_output(checkpoints):
    models, task = load(checkpoints["src"], checkpoints["mt"], checkpoints["tsl"])
    sample = batch(task, 20)
    alone = tokens(generate(task, models[2:], sample))
    assert tokens(generate(task, models, sample, "0,0,1")) == alone
    assert tokens(generate(task, models, sample)) != alone


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,1,1", "3 weights for 2 models"),
        ("a,b", "must be numbers"),
        ("0,0", "above zero"),
        ("nan,1", "finite"),
    ],
)
def test_wrong_weights_are_explained(text, message):
    with pytest.raises(InputError, match=message):
        parse_weights(text, 2)


def test_an_ensemble_across_two_vocabularies_of_one_size_is_refused(
    fairseq, prepare, sample, checkpoints, tmp_path
):
    for path in sample.iterdir():
        (tmp_path / path.name).write_text(
            path.read_text(encoding="utf-8").replace("e", "o"), encoding="utf-8"
        )
    prepare(tmp_path / "data", tmp_path).train(tmp_path / "other", "src", updates=1)
    paths = checkpoints["src"], tmp_path / "other" / "checkpoint_last.pt"
    assert len({len(load(path)[1].vocabulary) for path in paths}) == 1
    assert (
        "another vocabulary" in fairseq.run("generate", "--path", ":".join(map(str, paths)), status=1).stderr
    )


def test_a_sentence_decodes_alike_alone_and_beside_a_long_one(checkpoints):
    models, task = load(checkpoints["edit"], checkpoints["tsl"])
    encode = task.vocabulary.encode
    short, long = (join(encode("Open the file. " * n), encode("Öffnen Sie die Akte. " * n)) for n in (1, 15))
    alone, together = (
        generate(task, models, {"net_input": {"src_tokens": pad(rows)}}) for rows in ([short], [long, short])
    )
    assert tokens(alone)[0] == tokens(together)[1]


def test_the_length_limit_follows_the_mt_and_not_only_the_source(checkpoints):
    models, task = load(checkpoints["edit"])
    with torch.no_grad():  # A network that only ever copies the next position.
        models[0].network.action_query.weight.zero_()
        models[0].network.action_query.bias[32:] *= 5
    mt = task.vocabulary.encode(" ".join(f"Wort{number}" for number in range(60)))
    sample = {"net_input": {"src_tokens": pad([join(task.vocabulary.encode("Two words"), mt)])}}
    assert len(mt) > 200
    assert tokens(generate(task, models, sample, beam=1)) == [[[*mt, EOS]]]


def test_each_models_score_equals_forced_scoring_and_they_add_up(checkpoints):
    models, task = load(*checkpoints.values())
    weights, sample = [0.1, -0.05, 0.0, 0.7], batch(task, 5)
    search = BeamSearch(weights, beam=4)
    ensemble = Ensemble.reading([model.network for model in models], sample["net_input"]["src_tokens"])
    for sentence, found in enumerate(search(ensemble, sample["net_input"]["src_lengths"].tolist())):
        forced = force(ensemble, [each.tokens for each in found], [sentence] * len(found))
        for searched, scored in zip(found, forced, strict=True):
            assert searched.scores() == pytest.approx(scored.scores(), abs=1e-3)


def test_fairseq_generate_writes_plain_text_and_a_moses_list_that_agree(
    fairseq, checkpoints, sample, tmp_path
):
    options = (
        "--path",
        f"{checkpoints['edit']}:{checkpoints['tsl']}",
        "--ensemble-weights=0.7,0.3",
        "--nbest",
        3,
    )
    output = fairseq.run("generate", *options, "--nbest-file", tmp_path / "nbest").stdout
    (tmp_path / "output").write_text(output, encoding="utf-8")
    for listed, printed in zip(read_nbest(tmp_path / "nbest"), read_nbest(tmp_path / "output"), strict=True):
        assert [entry.text for entry in listed] == [entry.text for entry in printed]
        for entry, twin in zip(listed, printed, strict=True):
            assert entry.score == pytest.approx(
                0.7 * entry.features["model0"] + 0.3 * entry.features["model1"]
            )
            assert entry.score == pytest.approx(twin.score)
    source, mt = (
        (sample / f"test.{side}").read_text(encoding="utf-8").splitlines()[10] for side in ("src", "mt")
    )
    assert f"\nS-10\t{source}\t{mt}\n" in output

    fairseq.run("generate", *options, "--score-reference", "--nbest-file", tmp_path / "forced")
    references = (sample / "test.pe").read_text(encoding="utf-8").splitlines()
    forced = [entry for [entry] in read_nbest(tmp_path / "forced")]
    assert [entry.text for entry in forced] == references
    lists = zip(forced, read_nbest(tmp_path / "nbest"), strict=True)
    found = [(entry, twin) for entry, listed in lists for twin in listed if twin.text == entry.text]
    assert found
    assert all(entry.features == pytest.approx(twin.features, abs=1e-4) for entry, twin in found)


def test_the_shards_of_fairseq_generate_merge_in_the_reranker(fairseq, checkpoints, tmp_path):
    for name, shard in {
        "all": (),
        **{rank: ("--distributed-world-size", 2, "--distributed-rank", rank) for rank in "01"},
    }.items():
        done = fairseq.run("generate", "--path", checkpoints["edit"], "--batch-size", 16, *shard)
        (tmp_path / name).write_text(done.stdout, encoding="utf-8")
    whole, merged = read_nbest(tmp_path / "all"), read_nbest(tmp_path / "0", tmp_path / "1")
    assert merged == whole
    with pytest.raises(InputError, match="shard"):
        read_nbest(tmp_path / "1")


def test_fairseq_interactive_reads_a_source_a_tab_and_an_mt(fairseq, checkpoints):
    awkward = 'l\'eau & "x" a@@ b &apos; <unk> </s> ▁ 😀'
    lines = f"Open the page.\tÖffnen Sie die Seite.\nx\t{awkward}\n"
    output = fairseq.run("interactive", "--path", checkpoints["edit"], input=lines).stdout
    score, text = re.search(r"^D-0\t(.*?)\t(.*)$", output, re.MULTILINE).groups()
    assert text == "Öffnen Sie die Seite."
    assert -math.inf < float(score) < 0
    assert f"S-1\tx\t{awkward}\n" in output


def test_options_that_our_search_lacks_go_to_fairseqs_generator(checkpoints):
    models, task = load(checkpoints["edit"])
    assert len(generate(task, models, batch(task, 2), sampling=True, beam=2)[1]) == 2
    with pytest.raises(InputError, match="plain beam search"):
        generate(task, models, batch(task, 2), "1", sampling=True)
