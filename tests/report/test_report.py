import json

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
    assert not problems and set(requests) == {path.as_uri()}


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


def test_placeholders_and_emoji_stay_whole_in_a_diff():
    assert word_diff("Open %s.", "Open %d.") == ["Open ", ("%s", "%d"), "."]
    assert word_diff("Hi 👍🏻", "Hi 👍🏿") == ["Hi ", ("👍🏻", "👍🏿")]


def test_the_verdict_comes_first_and_nfd_is_no_correction(report):
    page = report(mt=["schön hier alt"] * 30, hyp=["scho\u0308n hier neu"] * 30, ref=["schön hier neu"] * 30)
    assert page.inner_text("#verdict") == (
        "Better. Output: 0.0 edits are needed for every 100 words, against 33.3 for the raw MT."
    )
    assert "for every 100 of the reference" in page.inner_text("#ter")
    assert page.locator("#corrections button").all_inner_texts() == ["alt → neu"]


def test_repairs_without_a_match_are_listed_apart(report):
    repairs = [
        {"source": "far", "text": "", "match": None},
        {"text": "abre 2", "match": {"target": "abre 1"}},
    ]
    page = report(repairs=map(json.dumps, repairs), ref=["lejos de aquí", "abre 2"])
    assert (page.inner_text("#ter .figure").split(), lines(page)) == (["0.00", "-50.00"], ["2"])
    assert page.locator("#apart td").all_text_contents() == ["1", "far", "lejos de aquí"]


def test_a_filter_shows_its_first_result_and_survives_a_reload(report):
    outputs = [f"Satz {i} {'neu' if i % 2 else 'alt'}" for i in range(300)]
    page = report(mt=[f"Satz {i} alt" for i in range(300)], hyp=outputs, ref=outputs)
    page.click("#corrections button")
    assert (page.inner_text("output"), page.locator("[name=show]:checked").count()) == ("150 of 300", 0)
    page.click("label:has-text('All')")
    assert page.inner_text("output") == "300 of 300"

    page.locator("li").last.scroll_into_view_if_needed()
    page.click("label:has-text('Better')")
    page.fill("[type=search]", "1 NEU")
    assert 0 < page.locator("li").first.bounding_box()["y"] < 200
    hits = """[...CSS.highlights.get("hit")].map(hit => hit.endContainer.data.slice(0, hit.endOffset))"""
    assert set(page.evaluate(hits)) == {"neu", "Satz 1 neu", *(f"Satz {i}1 neu" for i in range(1, 30))}

    page.reload()
    assert (page.input_value("[type=search]"), page.input_value("[name=show]:checked")) == ("1 NEU", "better")
    assert page.inner_text("output") == "30 of 300"
