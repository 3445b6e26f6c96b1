import math

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fairseq_ape import InputError
from fairseq_ape.formats.lines import write_lines
from fairseq_ape.formats.nbest import (
    MAX_HYPOTHESES,
    Hypothesis,
    format_moses,
    format_weights,
    read_nbest,
    read_weights,
)

reuses_the_file = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)


@pytest.fixture
def save(tmp_path):
    def write(lines, name="list"):
        (tmp_path / name).write_bytes("".join(f"{line}\n" for line in lines).encode())
        return tmp_path / name

    return write


def generate_output(ids):
    yield "2027-01-01 10:00:00 | INFO | fairseq_cli.generate | loading model(s) from a.pt"
    for i in ids:
        yield from (f"S-{i}\tsource ||| {i}", f"T-{i}\ttarget")
        for rank in range(3):
            yield from (
                f"H-{i}\t{-1.0 - rank}\t▁s {i}",
                f"D-{i}\t{-1.0 - rank}\ts\t{i} r{rank}",
                f"P-{i}\t-1 -2",
            )
    yield "Generate test with beam=3: BLEU4 = 1.00"


def test_fairseq_output_comes_in_input_order_best_first_in_natural_logs(save):
    lists = read_nbest(save(generate_output([10, 3, 9, 11, 0, 1, 2, 8, 7, 6, 5, 4])))
    assert [[h.text for h in entries] for entries in lists] == [
        [f"s\t{i} r{r}" for r in range(3)] for i in range(12)
    ]
    assert lists[0][1].features == {"model0": pytest.approx(-2 * math.log(2))}


def test_shards_merge_and_a_missing_one_is_noticed(save):
    shards = [save(generate_output(ids), f"shard{ids[0]}") for ids in ([2, 0], [3, 1])]
    assert read_nbest(*shards) == read_nbest(*shards, *shards) == read_nbest(save(generate_output(range(4))))
    with pytest.raises(InputError, match="only 2 of 3 sentences, and none for number 1"):
        read_nbest(shards[0])


def test_h_lines_stand_where_there_are_no_d_lines(save):
    assert [[h.text for h in entries] for entries in read_nbest(save(["H-1\t-1", "H-0\t-1\ta"]))] == [
        ["a"],
        [""],
    ]


@pytest.mark.parametrize(
    "line",
    [
        "0 ||| a b ||| LM0= -3 TM0= 1 2e-1 ||| -1.5",
        "0 ||| a b |||  LM0: -3 TM0: 1 0.2  ||| -15e-1 ||| 0-0 1-1",
        "0 ||| a b ||| LM0=-3 TM0=1 .2 ||| -1.5 ",
    ],
)
def test_the_dialects_of_moses_lists(save, line):
    ((hypothesis,),) = read_nbest(save([line, ""]))
    assert format_moses(0, hypothesis) == "0 ||| a b ||| LM0= -3 TM0= 1 0.2 ||| -1.5"


@reuses_the_file
@given(st.lists(st.sampled_from([" ||| ", "|||", " ", "\t", "\u2028", "f= 1", "-2", "<unk>", "a@@", "&"])))
def test_any_text_survives_a_moses_list(save, pieces):
    hypothesis = Hypothesis("".join(pieces), {"model0": -1.5, "model1": 1e-12}, -2e20)
    assert read_nbest(save([format_moses(0, hypothesis)])) == [[hypothesis]]


def test_a_line_break_in_a_hypothesis_becomes_a_space():
    assert format_moses(0, Hypothesis("a\rb\nc", {"f": 1}, 2)) == "0 ||| a b c ||| f= 1 ||| 2"


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["plain text"], "line 1: expected 'id"),
        (["0 ||| a ||| f= 1 ||| 1", "0 ||| cut sho"], "line 2: expected 'id"),
        (["0 ||| a ||| f= nan ||| 1"], "line 1: expected a finite number"),
        (["0 ||| a ||| f= g= 1 ||| 1"], "f has no value"),
        (["0 ||| a ||| f= 1 f= 2 ||| 1"], "f comes twice"),
        (["H-0\t-1\ta", "D-0\t-1\ta", "H-0\t-2\tb"], "cut short"),
        (["999999999999 ||| a ||| f= 1 ||| 1"], "only 1 of"),
        (["0 ||| a ||| f= 1 ||| 1"] * (MAX_HYPOTHESES + 1), "over 10,000 hypotheses"),
    ],
)
def test_bad_lists_are_refused(save, lines, message):
    with pytest.raises(InputError, match=message):
        read_nbest(save(lines))


@reuses_the_file
@given(
    st.lists(st.sampled_from([*"01 \n\t=:#[-.e²", " ||| ", "H-0\t", "D-0\t", "f= 1", "inf", "0 ||| a ||| "]))
)
def test_fuzzed_files_are_read_or_refused(save, pieces):
    path = save(["".join(pieces)])
    for read in (
        lambda: [h.score for entries in read_nbest(path) for h in entries],
        lambda: read_weights(path).values(),
    ):
        try:
            assert all(map(math.isfinite, read()))
        except InputError as error:
            assert str(path) in str(error)


def test_weights_round_trip_and_come_from_moses_ini(save, tmp_path):
    weights = {"model0": 0.5, "TM0": -1.0, "TM0#2": 2.0}
    write_lines(tmp_path / "weights", format_weights(weights))
    ini = ["[feature]", "KENLM name=LM0", "[weight]", "# tuned", "model0 0.5", "", "TM0 = -1 2"]
    assert read_weights(tmp_path / "weights") == read_weights(save(ini)) == weights
    for line in ("0.5 0.5", "0.5", "model0= 0,5"):
        with pytest.raises(InputError, match="line 1"):
            read_weights(save([line]))
