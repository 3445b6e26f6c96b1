"""The page, used in Chromium as a translator would."""

import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fairseq_ape.formats.jobs import read_segments
from fairseq_ape.formats.segments import Status

JOB = Path(__file__).parents[2] / "examples/job.po"
SCRIPT = "<script>document.title='hacked'</script> <img src=x onerror=alert(1)> Hello"
NEAR = "The document is larger than 777 MB."
REPAIRED = "El documento ocupa más de 777 MB."
DOUBTFUL = "You do not have permission to rename this chart."


@pytest.fixture
def page(browser):
    page = browser.new_page(permissions=["clipboard-read", "clipboard-write"])
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    expect.set_options(timeout=30_000)
    yield page
    page.close()
    assert not errors


def paste(page, server, sources, mts=()):
    page.goto(server.url)
    page.fill("[name=source]", "\n".join(sources))
    page.fill("[name=mt]", "\n".join(mts))
    page.keyboard.press("Control+Enter")
    return page.locator("#segments > li")


def card(page, number):
    return page.locator(f'[data-number="{number}"]')


def copied(page, button):
    button.click()
    return page.evaluate("navigator.clipboard.readText()")


def test_the_riskiest_come_first_with_their_places_marked(page, learning_server):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    cards = paste(page, learning_server, [NEAR, "", SCRIPT, DOUBTFUL])
    expect(cards.locator(".number")).to_have_text(["4", "3", "1"])
    expect(cards.locator(".badge")).to_contain_text(
        ["check the warning", "No translation", "% match, repaired"]
    )
    assert cards.evaluate_all("cards => cards.map(card => card.dataset.tone)")[:2] == ["bad", "warn"]
    expect(card(page, 4).locator(".source mark")).to_have_text("rename")
    expect(card(page, 4).locator(".target mark")).to_have_count(1)
    expect(card(page, 1).locator(".source ins")).to_have_text("777")
    expect(card(page, 3).locator(".source")).to_have_text(SCRIPT)
    assert (page.title(), page.locator("#segments script, #segments img").count()) == ("fairseq-ape", 0)
    assert all(url.startswith(learning_server.url) for url in requests)

    assert copied(page, card(page, 1).locator(".copy")) == REPAIRED
    assert copied(page, page.locator("#copy-all")) == f"{REPAIRED}\n\n\n"
    expect(page.locator("#status")).to_contain_text("1 draft with warnings left empty")


def test_a_confirmation_improves_its_neighbours_and_nothing_is_lost_by_going_away(page, learning_server):
    paste(page, learning_server, ["Polish the brass lamp 4 times.", "Polish the brass lamp 9 times.", NEAR])
    card(page, 1).locator(".target").fill("Pula la lámpara 4 veces.")
    page.keyboard.press("Control+Enter")
    expect(card(page, 2).locator(".target")).to_have_text("Pula la lámpara 9 veces.")
    card(page, 3).locator(".target").fill("A medias")

    for leave in (page.reload, lambda: (page.go_back(), page.click("#earlier a"))):
        leave()
        page.select_option("#order", "file")
        expect(page.locator(".target")).to_have_text(
            ["Pula la lámpara 4 veces.", "Pula la lámpara 9 veces.", "A medias"]
        )
        expect(page.locator(".badge")).to_contain_text(["Confirmed", "% match", "Edited"])

    page.go_back()
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("#earlier button")
    expect(page.locator("#earlier")).to_be_hidden()


@pytest.mark.needs("msgfmt")
def test_a_job_is_dropped_corrected_and_downloaded(page, learning_server, tmp_path):
    page.goto(learning_server.url)
    files = """text => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "es.po"));
        return transfer;
    }"""
    page.dispatch_event(
        "#drop", "drop", {"dataTransfer": page.evaluate_handle(files, JOB.read_text("utf-8"))}
    )
    expect(page.locator("#segments > li")).to_have_count(7)
    expect(page.locator("#counts")).to_contain_text("1 translated before")

    card(page, 1).locator(".target").fill("No se imprimió la plantilla.")
    card(page, 1).locator(".confirm").click()
    expect(page.locator("#error")).to_contain_text("must have the source's tags and placeholders")
    card(page, 1).locator(".target").fill("No se imprimió la plantilla «%s».")
    card(page, 1).locator(".confirm").click()
    expect(card(page, 1).locator(".badge")).to_have_text("Confirmed")
    card(page, 7).locator(".target").fill("Gracias")

    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(output := tmp_path / download.value.suggested_filename)
    subprocess.run(["msgfmt", "-c", "--use-fuzzy", "-o", "-", output], check=True, capture_output=True)
    first, second, *_, last, untouched = read_segments(output)
    assert (first.padded_target, first.finished) == ("No se imprimió la plantilla «%s».\n", True)
    assert (second.status, second.notes[0].is_score) == (Status.DRAFT, True)
    assert (last.target, last.status, untouched.target) == ("Gracias", Status.DRAFT, "Salir")

    page.go_back()
    page.set_input_files("[name=file]", output)
    expect(page.locator("#counts")).to_contain_text("2 translated before")
    expect(page.locator(".badge")).to_contain_text(["Draft in the file"] * 6)


def test_mt_is_paired_by_line_number_and_a_skipped_sentence_says_why(page, editing_server, raw_mt):
    sources, mts = zip(*raw_mt[:10], strict=True)
    paste(page, editing_server, [sources[0], "", sources[1]], [mts[0], mts[1]])
    expect(page.locator("#error")).to_contain_text("Line 2 has a machine translation but no source")
    paste(page, editing_server, [*sources, "file " * 400], [*mts, "Datei " * 400])
    expect(card(page, 11).locator(".badge")).to_contain_text("Not checked")
    expect(card(page, 11).locator(".warnings")).to_contain_text("too long for the model")
    assert page.locator(".badge:has-text('Post-edited')").count()


def test_each_failure_says_what_to_do(page, locked_server):
    paste(page, locked_server, [NEAR])
    expect(page.locator("#error")).to_contain_text("needs an API key")
    for key, advice in (("“s3cret”", "curly quote"), ("wrong", "refuses this API key")):
        page.fill("#key", key)
        page.click("#retry")
        expect(page.locator("#error")).to_contain_text(advice)
    page.fill("#key", "s3cret")
    page.route("**/review/draft", lambda route: route.abort(), times=1)
    page.click("#retry")
    expect(page.locator("#error")).to_contain_text("The server does not answer")
    page.click("#retry")
    expect(page.locator(".target")).to_have_text(REPAIRED)

    page.go_back()
    page.set_input_files("[name=file]", {"name": "a.docx", "mimeType": "text/plain", "buffer": b"PK"})
    expect(page.locator("#error")).to_contain_text("a.docx is no PO or XLIFF file")


def test_many_lines_show_progress_and_fit_a_phone(page, learning_server):
    held = []
    page.route("**/review/draft", lambda route: held.append(route), times=1)
    page.set_viewport_size({"width": 390, "height": 700})
    paste(page, learning_server, [NEAR] * 1001)
    expect(page.locator("#working")).to_contain_text("Drafting: 0 of 1001")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    expect(page.locator("#working")).to_be_hidden()
    expect(page.locator("#counts")).to_contain_text("1,001 segments")
    expect(card(page, 1).locator(".target")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_another_site_can_neither_read_nor_ask(page, server, locked_server):
    page.route(
        f"{locked_server.url}/other", lambda route: route.fulfill(body="<p>", content_type="text/html")
    )
    page.goto(f"{locked_server.url}/other")
    fetch = """url => fetch(url + "/translate?q=Quit&source=en&target=es", {method: "POST"})
        .then(answer => answer.text(), error => error.name)"""
    assert page.evaluate(fetch, server.url) == "TypeError"
    with page.expect_response("**/translate*") as answer:
        page.evaluate("url => { location = url; }", f"{server.url}/translate?q=Quit&langpair=en|es")
    assert answer.value.status == 403
