import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
SCRIPT = "<script>document.title='hacked'</script> <img src=x onerror=alert(1)> Hello"


@pytest.fixture(scope="module")
def browser(need):
    need("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    page = browser.new_page()
    expect.set_options(timeout=30_000)
    yield page
    page.close()


def test_the_page_translates_with_nothing_from_elsewhere(page, server):
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(server.url)
    page.fill("[name=source]", f"The document is larger than 777 MB.\n\nMy cat drinks milk.\n{SCRIPT}")
    page.keyboard.press("Control+Enter")
    cards = page.locator("#results li")
    expect(cards.locator(".badge")).to_contain_text(["% match", "Machine translation", "Machine translation"])
    expect(cards.first.locator(".text")).to_have_text("El documento ocupa más de 777 MB.")
    expect(cards.first.locator("ins")).to_have_text("777")
    expect(cards.last.locator("dd").first).to_have_text(SCRIPT)
    assert (page.title(), page.locator("#results script, #results img").count()) == ("fairseq-ape", 0)
    assert all(url.startswith(server.url) for url in requests) and not errors


def test_the_page_post_edits(page, editing_server, raw_mt):
    page.goto(editing_server.url)
    page.fill("[name=source]", "\n".join(source for source, _ in raw_mt))
    page.fill("[name=mt]", "one line")
    page.click("button")
    expect(page.locator("#error")).to_contain_text("must match")
    page.fill("[name=mt]", "\n".join(mt for _, mt in raw_mt))
    page.click("button")
    expect(page.locator("#results li")).to_have_count(len(raw_mt))
    assert page.locator("#results li:has(.badge.good):has(ins, del)").count()
    expect(page.locator("#error")).to_be_hidden()


def test_the_page_asks_for_the_key(page, locked_server):
    page.goto(locked_server.url)
    page.fill("[name=source]", "My cat drinks milk.")
    page.fill("[name=key]", "wrong")
    page.click("button")
    expect(page.locator("#error")).to_have_text("Invalid API key")
    page.fill("[name=key]", "s3cret")
    page.click("button")
    expect(page.locator(".badge")).to_contain_text("No match")


def test_a_page_from_another_origin_cannot_read_the_memory(page, server, locked_server):
    page.route(
        f"{locked_server.url}/other", lambda route: route.fulfill(body="<p>", content_type="text/html")
    )
    page.goto(f"{locked_server.url}/other")
    fetch = """url => fetch(url + "/translate?q=Quit&source=en&target=es", {method: "POST"})
        .then(answer => answer.text(), error => error.name)"""
    assert page.evaluate(fetch, server.url) == "TypeError"
