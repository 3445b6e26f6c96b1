"""Input past a stated limit is refused within 1.5 GB of memory and a minute of processor time."""

import resource
import sys
from pathlib import Path

import pytest

MEMORY = Path(__file__).parent / "fixtures/format-1.tm"
DEEP = "<g id='1'>" * 100_000 + "x" + "</g>" * 100_000
ENTITIES = "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(12))


def caps():
    resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60, 60))


def xliff(source, doctype=""):
    unit = f"<trans-unit id='1'><source>{source}</source></trans-unit>"
    return f"{doctype}<xliff version='1.2'><file source-language='en'><body>{unit}</body></file></xliff>"


@pytest.fixture
def refuse(shell, tmp_path):
    def run(name, text, *command):
        """A file of gigabytes starts with `text`. Its rest is a hole that takes no disk."""
        with (tmp_path / name).open("w", encoding="utf-8") as file:
            file.write(text)
            file.truncate(4 << 30 if name.startswith("huge") else None)
        message = shell(sys.executable, "-m", *command, status=2, cwd=tmp_path, preexec_fn=caps).stderr
        assert "Traceback" not in message
        return message

    return run


@pytest.mark.parametrize("command", ["edit", "score", "repair", "build"])
def test_an_endless_line(refuse, stored_model, command):
    arguments = {
        "edit": ("edit", stored_model, "--src=huge", "--mt=huge"),
        "score": ("score", "--ref=huge", "--hyp=huge"),
        "repair": ("repair", MEMORY, "huge"),
        "build": ("memory", "build", "new", "--langs=en:es", "--pair", "huge", "huge"),
    }
    assert "huge, line 1: over the limit" in refuse("huge", "a b ", "fairseq_ape", *arguments[command])


def test_a_segment_too_long_to_align(refuse):
    assert "5,000" in refuse("long", "a b " * 500_000, "fairseq_ape", "score", "--ref=long", "--hyp=long")


@pytest.mark.parametrize("name", ["huge.xlf", "huge.po"])
def test_a_job_of_gigabytes(refuse, name):
    assert "at most 500 MB" in refuse(name, "", "fairseq_ape", "repair", MEMORY, name)


@pytest.mark.parametrize("command", [("repair", MEMORY), ("memory", "build", "new", "--langs=en:es")])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (xliff(DEEP), "depth"),
        (xliff("&e12;", f"<!DOCTYPE xliff [<!ENTITY e0 'ha'>{ENTITIES}]>"), "amplification"),
    ],
    ids=["nesting", "entities"],
)
def test_xml_that_nests_or_expands_without_end(refuse, command, text, cause):
    assert cause in refuse("job.xlf", text, "fairseq_ape", *command, "job.xlf")


def test_a_million_hypotheses_for_one_sentence(refuse, tmp_path):
    (tmp_path / "mt").write_text("a\n")
    command = "fairseq_ape.rerank", "features", "nbest", "--mt=mt"
    assert "over 10,000 hypotheses" in refuse(
        "nbest", "0 ||| a ||| model0= -1 ||| -1\n" * 1_000_000, *command
    )
