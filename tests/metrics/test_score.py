import json
import random
import subprocess
import sys

import numpy as np
import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from fairseq_ape.cli import main
from fairseq_ape.metrics.bleu import BLEU
from fairseq_ape.metrics.bootstrap import UNITS
from fairseq_ape.metrics.comparison import ScoredSegment, compare
from fairseq_ape.metrics.tokenizers import tokenize

sentences = st.lists(st.sampled_from("abc"), max_size=9).map(" ".join)


@pytest.fixture
def score(tmp_path, capsys):
    """Run the command on files made from lines or bytes. Gives its JSON, its text, or its error."""

    def run(*options, status=0, **files):
        for name, lines in files.items():
            data = lines if isinstance(lines, bytes) else "".join(f"{line}\n" for line in lines).encode()
            (tmp_path / name).write_bytes(data)
        assert main(["score", *options, *(f"--{name}={tmp_path / name}" for name in files)]) == status
        out, err = capsys.readouterr()
        return err if status else json.loads(out) if "--json" in options else out

    return run


@given(st.lists(st.tuples(sentences, sentences, sentences), min_size=1, max_size=4), st.integers(1, 2))
def test_bleu_equals_sacrebleu(rows, count):
    hypotheses, *references = list(zip(*rows, strict=True))[: 1 + count]
    expected = sacrebleu.corpus_bleu(hypotheses, references, tokenize="none").score
    assert BLEU.corpus_score(hypotheses, *references) == pytest.approx(expected)


@given(st.lists(st.sampled_from([*"a1.,-( \xa0", "&amp;", "<skipped>"])).map("".join))
def test_13a_word_by_word_equals_13a(text):
    assert tokenize([text], "13a")[0].split() == Tokenizer13a()(text).split()


def test_empty_against_empty_is_zero_and_ter_can_pass_100(score):
    assert score("--json", hyp=[""], ref=[""])["ter"] == 0
    assert score("--json", hyp=["x y z"], ref=["a"])["ter"] == 300


def test_case_counts_by_default_and_the_signature_says_so(score):
    strict, loose = (score("--json", *flag, hyp=["Haus"], ref=["haus"]) for flag in ([], ["--ignore-case"]))
    assert (strict["edits"]["substitutions"], loose["ter"]) == (1, 0)
    assert "case:mixed" in strict["signature"] and "case:lc" in loose["signature"]


def test_the_mt_gets_its_row_and_segments_are_counted(score):
    files = {"ref": ["a b"] * 5, "mt": ["a x", "x y", "a b", "a x", "a b"]}
    files["hyp"] = ["a b", "a b", "a x", "a y", "a b"]
    result = score("--json", **files)
    assert (result["ter"], result["mt"]["ter"]) == (20, 40)
    assert [result[key] for key in ("better", "worse", "unchanged", "reworded")] == [2, 1, 2, 1]
    text = score(**files)
    assert "Raw MT      40.00" in text and "2 better, 1 worse, 2 unchanged" in text and "66.67%" in text


def test_raw_text_gets_sacrebleus_default_scores(score):
    ref = ["Open the file, then save it.", "It costs 1,000.50 (or less)."]
    hyp = ["Open the file and save it.", "It costs 1,000.50 (or more)."]
    result = score("--json", hyp=hyp, ref=ref)
    assert result["bleu"] == pytest.approx(sacrebleu.corpus_bleu(hyp, [ref]).score)
    assert result["ter"] == pytest.approx(sacrebleu.corpus_ter(hyp, [ref], case_sensitive=True).score)
    assert "ter-tok:none|bleu-tok:13a" in result["signature"]
    assert "ter-tok:13a" in score("--tokenize=13a", hyp=hyp, ref=ref)


def test_scripts_without_spaces_are_scored_by_character(score):
    result = score("--json", hyp=["请打开这个文件夹。"], ref=["请关闭这个文件夹。"])
    assert result["ter"] == pytest.approx(200 / 9) and "ter-tok:char" in result["signature"]


def test_files_as_people_save_them_score_the_same(score):
    ref = ["a b", "", "c\u2028d\re"]
    assert score(hyp="\ufeffa b\r\n  \r\nc\x85d x".encode(), ref=ref) == score(
        hyp=["a b", "", "c d x"], ref=ref
    )


def test_decomposed_accents_are_no_edit(score):
    assert score("--json", hyp=["wa\u0308hlen"], ref=["wählen"])["ter"] == 0


def test_bad_input_is_named(score):
    assert "has 1 lines but" in score(hyp=["a"], ref=["a", "b"], status=2)
    assert "is empty" in score(hyp=[], ref=[], status=2)
    assert "--encoding" in score(hyp="Größe".encode("cp1252"), ref=["a"], status=2)
    late = ["a"] * (UNITS + 1)
    assert f"line {UNITS + 2}: a segment has more" in score(
        hyp=[*late, "a " * 5001], ref=[*late, "a"], status=2
    )
    assert "line 1: not a line of" in score(repairs=["plain text"], ref=["a"], status=2)


def test_repairs_are_compared_with_their_matches(score):
    repairs = [{"text": "a b", "match": {"target": "a x"}}, {"text": "c y", "match": None}]
    result = score("--json", repairs=map(json.dumps, repairs), ref=["a b", "c d"])
    assert (result["wer"], result["mt"]["wer"], result["better"], result["not_scored"]) == (0, 50, 1, 1)
    assert "no segment has a match" in score(repairs=[json.dumps(repairs[1])], ref=["c d"], status=2)


def noisy_segments(count, rate, baseline_rate, seed=0):
    rng, words = random.Random(seed), list("abcdefghij")

    def spoil(chance):
        return " ".join("x" if rng.random() < chance else word for word in words)

    return [ScoredSegment(spoil(rate), [" ".join(words)], spoil(baseline_rate)) for _ in range(count)]


def test_the_bootstrap_tells_a_real_gain_from_chance():
    assert max(compare(noisy_segments(300, 0.2, 0.3)).changes.p_values.values()) < 0.01
    chance = [compare(noisy_segments(50, 0.3, 0.3, seed)).changes.p_values["ter"] for seed in range(20)]
    assert sum(p < 0.05 for p in chance) <= 3
    assert set(
        compare([ScoredSegment("a", ["b"], "a"), ScoredSegment("b", ["b"], "b")]).changes.p_values.values()
    ) == {1}
    assert compare([ScoredSegment("b", ["b"], "a")]).changes.p_values["ter"] == 1


@pytest.mark.parametrize("count", [500, 3 * UNITS + 500])
def test_the_interval_has_the_binomial_width_at_any_size(count):
    low, high = compare(noisy_segments(count, 0.3, 0.3)).system.intervals["wer"]
    assert high - low == pytest.approx(2 * 196 * np.sqrt(0.3 * 0.7 / (10 * count)), rel=0.15)


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "fairseq_ape", "score", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "argparse" in imports and "numpy" not in imports


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("en-de-smt", (24.81, 62.92)),
        ("de-en-smt", (15.58, 79.46)),
        ("en-de-nmt", (14.12, 78.02)),
        ("mlqe-en-de", (19.14, 68.72)),
        ("mlqe-ro-en", (21.43, 70.41)),
    ],
)
def test_the_published_baselines(real_data, score, name, expected):
    dev = real_data / "ape" / name / "dev"
    result = score("--json", f"--ref={dev}.pe", f"--hyp={dev}.mt")
    assert (round(result["ter"], 2), round(result["bleu"], 2)) == expected
