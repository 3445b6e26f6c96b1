"""`analyze` before a job, and `score` after it."""

import json
from pathlib import Path

import pytest

from fairseq_ape.cli import main
from fairseq_ape.formats.jobs import open_job
from fairseq_ape.pipeline.analysis import count_words

EXAMPLES = Path(__file__).parents[2] / "examples"
STORED = "The document is larger than 5 MB."
NEAR = "The document is larger than 777 MB."
FAR = "My cat drinks milk."


def write_job(path, *entries):
    path.parent.mkdir(exist_ok=True)
    rows = [
        f'msgctxt "{at}"\nmsgid "{source}"\nmsgstr "{target}"\n'
        for at, (source, target) in enumerate(entries)
    ]
    header = 'msgid ""\nmsgstr "Language: es\\nContent-Type: text/plain; charset=UTF-8\\n"\n'
    path.write_text("\n".join([header, *rows]), "utf-8")


@pytest.mark.parametrize(
    ("text", "words"), [("Open <b>%s</b> - now!", 2), ("%d", 0), ("文件を開く", 5), ("It's 5 o'clock", 3)]
)
def test_words_are_counted_without_syntax(text, words):
    assert count_words(text) == words


def test_a_folder_is_counted_by_band_and_a_bad_file_costs_no_other(example_memory, tmp_path, capsys):
    write_job(tmp_path / "a.po", (STORED, ""), (NEAR, ""), (FAR, ""), ("Quit", "Salir"))
    write_job(tmp_path / "sub/b.po", (FAR, ""), (STORED, ""))
    (tmp_path / "bad.xlf").write_text("<xliff")
    assert main(["analyze", str(tmp_path), "--memory", str(example_memory), "--json"]) == 2
    output = capsys.readouterr()
    result = json.loads(output.out)
    bands = {band: tuple(count.values()) for band, count in result["bands"].items() if count["segments"]}
    segments, words, edits = bands.pop("85-94%")
    assert (segments, words) == (1, 7) and 0 < edits < 1
    assert bands == {"Repetitions": (1, 4, 0), "100%": (2, 14, 0), "No match": (1, 4, 4)}
    assert (result["words"], result["already_translated"]) == (29, 1)
    assert [each["segments"] for each in result["files"].values()] == [3, 2]
    assert "bad.xlf" in output.err

    assert main(["analyze", str(tmp_path / "sub/b.po"), "--memory", str(example_memory)]) == 0
    assert capsys.readouterr().out.splitlines()[-1].split() == ["Total", "2", "11", "100%", "4"]


def test_score_shows_what_the_drafts_of_a_folder_saved(example_memory, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_job(Path("jobs/a.po"), (NEAR, ""), (FAR, ""), ("Quit", "Salir"), (STORED, ""))
    assert main(["translate", "jobs", "--memory", str(example_memory), "-o", "drafts"]) == 0
    job = open_job("drafts/a.po", all_targets=True)
    near, far, _, _ = job.segments
    assert job.enter(near, "El archivo ocupa más de 777 MB.", True) and job.enter(far, "Mi gato bebe.", True)
    Path("final").mkdir()
    job.save("final/a.po")

    capsys.readouterr()
    assert main(["score", "--hyp", "drafts", "--ref", "final", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["segments"], result["not_scored"], result["ter"]) == (1, 1, pytest.approx(100 / 7))
    assert main(["score", "--hyp", "drafts/a.po", "--ref", "final/a.po", "--html", "report.html"]) == 0
    output = capsys.readouterr()
    assert "saves 86% of writing them all" in output.out and "1 segments without a draft" in output.out
    assert "1 of 3 segments are missing or unfinished" in output.err

    assert main(["score", "--hyp", "drafts/a.po", "--ref", str(EXAMPLES / "queries.en")]) == 2
    assert "versions of one job" in capsys.readouterr().err
