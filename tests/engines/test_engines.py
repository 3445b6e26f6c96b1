import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from fairseq_ape import InputError
from fairseq_ape.engines import Engine, EngineError, open_engine


def python(code):
    return "command:" + shlex.join([sys.executable, "-c", f"import sys, time\n{code}"])


def test_the_backend_sees_each_line_once_in_batches():
    batches = []
    engine = Engine(
        "shout", lambda texts: batches.append(texts) or [[t.upper()] for t in texts], batch_size=2
    )
    assert engine.translate(["a", " b ", "a", "", "c\n\nb"]) == ["A", " B ", "A", "", "C\n\nB"]
    assert engine.translate(["c", "d"]) == ["C", "D"]
    assert batches == [["a", "b"], ["c"], ["d"]]


def test_a_command_stays_in_step_whatever_it_takes_for_a_line_end():
    engine = open_engine(python("for line in sys.stdin.read().splitlines(): print(line.upper())"))
    assert engine.translate(["a\rb", "c\u2028d", "é\x85f", "g; h"]) == ["A B", "C D", "É F", "G; H"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("print('half'); sys.exit('out of memory')", "status 1. out of memory"),
        ("print('one')", "returned 1 translations for 2 segments"),
        ("print('1\\n2\\n3')", "returned 3 translations for 2 segments"),
        ("sys.stdout.buffer.write(b'\\xe9\\n\\xe9\\n')", "not UTF-8"),
    ],
)
def test_a_failing_command_is_named_and_nothing_is_cached(code, cause):
    engine = open_engine(python(code))
    for _ in range(2):
        with pytest.raises(EngineError, match=rf"(?s)engine command:.*{cause}"):
            engine.translate(["a", "b"])


def test_a_hanging_pipeline_is_stopped_whole(tmp_path):
    engine = open_engine(f"command:sh -c '(sleep 0.6; touch {tmp_path}/alive) | cat'", timeout=0.2)
    with pytest.raises(EngineError, match="no answer within 0.2 seconds"):
        engine.translate(["a"])
    time.sleep(0.8)
    assert not (tmp_path / "alive").exists()


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("moses", "unknown engine"),
        ("command:", "unknown engine"),
        ("command:'open", "No closing quotation"),
        ("command:no-such-program", "cannot run no-such-program"),
        ("apertium:xx-yy", "no such pair|not installed"),
        ("hf:./no-such-model", "no such folder"),
        ("openai:", "unknown engine"),
        ("http://127.0.0.1", "name the two languages"),
        ("http://user:secret@127.0.0.1", "^(?!.*secret).*LIBRETRANSLATE_API_KEY"),
    ],
)
def test_a_bad_specification_is_explained(spec, cause):
    with pytest.raises(InputError, match=cause):
        open_engine(spec).translate(["a"])


@pytest.mark.needs("apertium")
def test_apertium_translates_each_segment_as_if_alone():
    # Rules would join "red" and "house". "Known" upsets the tagger's view of the unknown words after it.
    texts = ["the red", "house", "Known", "I fit", "interworking enabled", "R_V850_LONGCALL points to insn"]
    together = open_engine("apertium:eng-spa").translate(texts)
    assert together == [open_engine("apertium:eng-spa").translate([text])[0] for text in texts]
    assert together[:2] == ["el rojo", "casa"]


@pytest.mark.needs("apertium")
def test_apertium_keeps_markup_and_its_own_special_characters():
    kept = [
        "<b>",
        "</b>",
        "%1$s",
        "{count}",
        "[1]",
        "^",
        "\\",
        "$",
        "/",
        "@",
        "*",
        "#",
        "~",
        "https://a.example/dog",
    ]
    translations = open_engine("apertium:eng-spa").translate([f"The dog {mark}" for mark in kept])
    assert translations == [f"El perro {mark}" for mark in kept]


@pytest.mark.needs("apertium")
def test_a_pair_in_the_other_direction_is_refused():
    with pytest.raises(InputError, match="translates es:en, but the languages are en:es"):
        open_engine("apertium:spa-eng", ("en", "es"))


SHOUT = python("print(sys.stdin.read().upper(), end='')")
REVERSE = python("for line in sys.stdin: print(*reversed(line.split()))")
DROP_NON_WORDS = python("for line in sys.stdin: print(*filter(str.isalpha, line.upper().split()))")


@pytest.mark.parametrize(
    ("spec", "source", "translation"),
    [
        (SHOUT, 'open <a href="x">the file</a> %s', 'OPEN <a href="x">THE FILE</a> %s'),
        (SHOUT, "run `make clean` on max_size", "RUN `make clean` ON max_size"),
        (SHOUT, "<b>a</b> or <i>b</i> in X1", "<b>A</b> OR <i>B</i> IN X1"),
        (REVERSE, "{name} has {count}", "{count} has {name}"),
        (REVERSE, "%s has %d", "%2$d has %1$s"),
        (REVERSE, "copy %s to %s", "%2$s to %1$s copy"),
        (REVERSE, "copy {} to {}", "{1} to {0} copy"),
        (REVERSE, "copy %.*s to %d", "copy %.*s to %d"),
        (DROP_NON_WORDS, "copy %s to <b>the</b> {disk}", "COPY %s TO <b>THE</b> {disk}"),
    ],
    ids=lambda value: "" if value.startswith("command:") else value,
)
def test_a_command_that_damages_syntax_is_asked_again_without_it(spec, source, translation):
    assert open_engine(spec).translate([source]) == [translation]


def test_a_blank_answer_is_not_cached():
    answers = iter(["", "hola"])
    engine = Engine("flaky", lambda texts: [[next(answers)]])
    assert [engine.translate(["hello"]) for _ in range(3)] == [[""], ["hola"], ["hola"]]


def test_an_n_best_list_gives_every_hypothesis_and_must_fit_its_lines(tmp_path):
    path = tmp_path / "list"
    path.write_text("0 ||| rojo ||| ||| -1\n0 ||| roja ||| ||| -2\n1 ||| casa ||| ||| -1\n", encoding="utf-8")
    engine = open_engine(f"nbest:{path}", lines=lambda: ["red", "house", "red"])
    assert engine.hypotheses(["house", "red"]) == [["casa"], ["rojo", "roja"]]
    with pytest.raises(EngineError, match="holds 2 segments, but 1 are needed"):
        open_engine(f"nbest:{path}", lines=lambda: ["red"]).translate(["red"])


def test_sigterm_stops_the_engines_process_and_leaves_no_output(tmp_path):
    source, alive = tmp_path / "source.txt", tmp_path / "alive"
    source.write_text("Hello\n", encoding="utf-8")
    os.mkfifo(alive)
    engine = f"command:sh -c 'sleep 600 > {alive} | cat'"
    command = ["fairseq-ape", "translate", source, "--engine", engine, "-o", tmp_path / "out.txt"]
    with subprocess.Popen(command) as program, alive.open() as pipe:
        program.terminate()
        assert pipe.read() == ""  # The pipe ends when the engine does.
    assert program.returncode == 128 + signal.SIGTERM
    assert sorted(path.name for path in tmp_path.iterdir()) == ["alive", "source.txt"]


@pytest.mark.needs("apertium")
def test_apertium_keeps_the_padding_of_help_texts():
    sources = ["-y, --side-by-side      output in two columns", "The car is here.  It is old."]
    assert open_engine("apertium:eng-spa").translate(sources) == [
        "-y, --side-by-side      salida en dos columnas",
        "El coche es aquí.  Es viejo.",
    ]
