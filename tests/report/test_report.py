import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_ape.cli import main
from fairseq_ape.formats.lines import write_lines
from fairseq_ape.report.terminal import show_diff
from fairseq_ape.text.diff import word_diff

texts = st.lists(st.sampled_from(["a", "b", "ab", ".", " ", "  ", "\n", "\xa0", "文"])).map("".join)
HOSTILE = "</script><script>window.ran=1</script> <img src=x onerror=window.ran=1> <!-- &amp; {{7*7}}"


@given(texts, texts)
def test_a_diff_holds_both_texts(before, after):
    parts = word_diff(before, after)
    for side, text in enumerate((before, after)):
        assert "".join(part if isinstance(part, str) else part[side] for part in parts) == text
    assert any(isinstance(part, tuple) for part in parts) == (before != after)


def test_words_added_at_the_end_are_one_change():
    assert word_diff("a b", "a b c d") == ["a b", ("", " c d")]


def test_the_terminal_diff_marks_whole_words_and_disarms_escapes(capsys, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.delenv("NO_COLOR", raising=False)
    show_diff("Die Akte, [red] \x1b[2J", "Die Datei, [red] \x1b[2J")
    assert capsys.readouterr() == ("", "Die [-Akte-]{+Datei+}, [red] \\x1b[2J\n")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    show_diff("Akte", "Datei")
    assert "32mDatei\x1b[0m" in capsys.readouterr().err


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def report(browser, tmp_path):
    """Score the given lines and open the page, which must raise no error and ask for nothing else."""
    page, problems, requests = browser.new_page(), [], []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    path = tmp_path / "report.html"

    def open_report(**files):
        for name, lines in files.items():
            write_lines(tmp_path / name, lines)
        assert main(["score", f"--html={path}", *(f"--{name}={tmp_path / name}" for name in files)]) == 0
        page.goto(path.as_uri())
        return page

    yield open_report
    page.close()
    assert not problems and requests == [path.as_uri()]


def lines(page):
    return page.locator("li .line").all_inner_texts()


def test_scores_corrections_filters_and_search(report):
    page = report(
        mt=["die Akte hier", "eine Akte", "guter Satz", "so lassen"],
        hyp=["die Datei hier", "eine Datei", "guter Sitz", "so lassen"],
        ref=["die Datei hier", "eine Datei", "guter Satz", "so lassen"],
    )
    assert page.inner_text("#ter .figure").split() == ["11.11", "-11.11"]
    assert page.inner_text("#precision .figure") == "66.7%"
    assert page.locator("#edits .bars").first.locator("div").all_inner_texts() == ["2", "1"]
    assert page.locator("#corrections td").all_inner_texts()[:4] == ["Akte → Datei", "2", "2", "0"]
    assert (page.inner_text("li del"), page.inner_text("li ins")) == ("Akte", "Datei")
    for show, expected in {"Better": "12", "Worse": "3", "Changed": "123", "All": "1234"}.items():
        page.click(f"label:has-text('{show}')")
        assert lines(page) == list(expected)
    page.select_option("select", "loss")
    assert lines(page) == list("3412")
    page.click("#corrections button")
    assert lines(page) == list("12")
    page.fill("[type=search]", "EINE akte")
    assert lines(page) == ["2"]


def test_markup_in_a_segment_shows_as_text(report):
    page = report(src=[HOSTILE], mt=["x"], hyp=[HOSTILE], ref=[HOSTILE])
    assert page.locator("dd").all_inner_texts() == [HOSTILE, "x", HOSTILE, HOSTILE]
    assert page.text_content("#corrections ins") == HOSTILE
    assert page.evaluate("window.ran") is None and page.locator("img").count() == 0


def test_repairs_stand_beside_their_matches(report):
    page = report(repairs=[json.dumps({"text": "abre 2", "match": {"target": "abre 1"}})], ref=["abre 2"])
    assert page.inner_text("h1") == "Repaired compared with match"
    assert page.locator("dd").all_inner_texts() == ["abre 1", "abre 2", "abre 2"]


def test_twenty_thousand_segments_come_a_page_at_a_time_and_all_can_be_found(report):
    page = report(hyp=[f"Satz {i} alt" for i in range(20_000)], ref=[f"Satz {i} neu" for i in range(20_000)])
    assert page.locator("li").count() == 100 and not page.is_visible("fieldset")
    page.click("#more")
    assert page.locator("li").count() == 200
    page.fill("[type=search]", "19999")
    assert lines(page) == ["20000"] and page.inner_text("output") == "1 of 20,000"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(18, 21, 27)"
