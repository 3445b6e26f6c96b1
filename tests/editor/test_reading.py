"""What `train` reads, and what it refuses before any training."""

import csv
from dataclasses import astuple, replace

import openpyxl
import pytest

from fairseq_ape import InputError
from fairseq_ape.cli import main
from fairseq_ape.editor.training.reading import Corpus, common_languages, read_datasets, triplets_of
from fairseq_ape.formats.folders import Failures
from fairseq_ape.formats.triplets import Triplet, find_datasets

HEADER = "Source", "MT", "Post-edit"
SPANISH = [
    Triplet(f"Please open the {english} and wait.", *[f"Por favor, abra {spanish} y espere un momento."] * 2)
    for english, spanish in [("file", "el archivo"), ("folder", "la carpeta"), ("window", "la ventana")] * 20
]


def write_table(path, triplets, header=HEADER):
    rows = [header, *map(astuple, triplets)]
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".xlsx":
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(path)
    else:
        with path.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream, delimiter="\t" if path.suffix == ".tsv" else ",").writerows(rows)
    return path


def read(*names, langs=None):
    datasets = find_datasets(names)
    failures = Failures(len(datasets))
    return read_datasets(datasets, langs, "utf-8", failures), failures.count


@pytest.fixture
def refusal(tmp_path, capsys):
    def run(*options):
        assert main(["train", "--out", str(tmp_path / "model"), *map(str, options)]) == 2
        assert not list(tmp_path.glob("*model*"))
        return capsys.readouterr().err

    return run


def test_a_folder_gives_its_tables_and_prefixes_at_any_depth(triplets, write_prefix, tmp_path):
    write_table(tmp_path / "a.csv", triplets[:50])
    write_table(tmp_path / "b" / "b.tsv", triplets[50:100])
    write_table(tmp_path / "c.xlsx", triplets[100:150])
    write_prefix(tmp_path / "d", triplets[150:200])
    (tmp_path / "notes.txt").write_text("Not data.")
    corpora, failed = read(tmp_path)
    assert (triplets_of(corpora), failed) == (triplets[:200], 0)
    assert common_languages(corpora) == ("en", "de")


def test_a_bad_file_does_not_cost_the_others(triplets, tmp_path):
    (tmp_path / "a.xlsx").write_text("No workbook.")
    write_table(tmp_path / "b.csv", triplets[:50])
    write_table(tmp_path / "c.csv", SPANISH)
    corpora, failed = read(tmp_path, langs=("en", "de"))
    assert (triplets_of(corpora), failed) == (triplets[:50], 2)


def test_a_header_states_the_languages(triplets, tmp_path):
    table = write_table(tmp_path / "a.csv", triplets[:5], ("Source (en-US)", "MT", "Post-edit (de-AT)"))
    assert common_languages(read(table)[0]) == ("en-US", "de-AT")
    with pytest.raises(InputError, match="a.csv: it is en-US:de-AT, not en:fr"):
        read(table, langs=("en", "fr"))


def test_a_few_words_do_not_show_their_languages(triplets):
    assert common_languages([Corpus("few", triplets[:5])]) is None


@pytest.mark.parametrize("langs", [("en-GB", "de_CH"), ("eng", "deu"), ("en", "gsw"), ("en", "kk-Latn")])
def test_languages_that_the_text_cannot_rule_out_are_believed(triplets, langs):
    assert Corpus("sample", triplets).is_in(langs)


@pytest.mark.parametrize("langs", ["de:en", "en:es", "fr:de"])
def test_languages_that_the_text_rules_out_are_refused(refusal, sample, langs):
    assert f"train: it is en:de, not {langs}" in refusal("--train", sample / "train", "--langs", langs)


@pytest.mark.parametrize("option", ["--train", "--valid"])
def test_data_of_two_language_pairs_is_refused(refusal, sample, tmp_path, option):
    message = refusal("--train", sample / "train", option, write_table(tmp_path / "a.csv", SPANISH))
    assert "train is en:de, but" in message and "a.csv is en:es. Choose with --langs" in message


def test_a_model_of_other_languages_is_not_fine_tuned(refusal, model_of_each_format, tmp_path):
    message = refusal("--train", write_table(tmp_path / "a.csv", SPANISH), "--start", model_of_each_format)
    assert "the model to start from" in message


def test_swapped_sides_are_refused(refusal, triplets, write_prefix, tmp_path):
    swapped = [Triplet(each.mt, each.src, each.pe) for each in triplets]
    assert "data: source and MT seem swapped" in refusal("--train", write_prefix(tmp_path / "data", swapped))


@pytest.mark.parametrize(("side", "pair"), [("src", "source and MT"), ("pe", "MT and post-edit")])
def test_a_side_that_is_shifted_by_a_line_is_refused(refusal, triplets, write_prefix, tmp_path, side, pair):
    late = zip(triplets[500:], triplets[501:], strict=False)
    shifted = triplets[:500] + [replace(own, **{side: getattr(next_one, side)}) for own, next_one in late]
    message = refusal("--train", write_prefix(tmp_path / "data", shifted))
    assert f"data, {pair}: the lines are shifted from about line 50" in message


def test_a_mistyped_name_stops_the_run_at_once(refusal, sample, tmp_path):
    assert "missing.src: No such file" in refusal("--train", sample / "train", tmp_path / "missing")


def test_data_must_be_named(refusal):
    assert "--train or --memory" in refusal()


def test_a_memory_without_triplets_says_where_they_come_from(refusal, stored_model):
    message = refusal("--memory", stored_model.parent / "format-1.tm")
    assert "holds 0 triplets: confirmations that brought their MT" in message
    assert "training needs at least 40" in message
