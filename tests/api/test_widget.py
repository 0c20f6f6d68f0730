import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.programs import program

MARKUP = "<img src=x onerror=window.hacked=1>"
NOTES = {
    "fees [1] &amp; <b>.txt": f"The pilot fee is 90 crowns {MARKUP} for each crossing.",
    "Talk [aB3dE5gH7jk].vtt": "WEBVTT\n\n01:09.000 --> 01:12.000\n<v Ana>The lighthouse was built in 1962.\n",
}
PAGE = """<!doctype html><meta http-equiv="Content-Security-Policy" content="style-src 'nonce-n'">
<link rel="icon" href="data:,">
<style nonce="n">* {{ color: red !important; font-size: 40px }} input {{ display: none }}</style>
<h2>Harbours</h2><script src="{url}/widget.js" data-key="{key}"></script>"""


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        expect.set_options(timeout=60_000)
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def site(browser, school, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    pages = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    with pages, school(notes=NOTES) as running:
        running.site = f"http://127.0.0.1:{pages.server_port}"
        running.key = running.new_key("--origin", running.site)
        for name, key in (("index", running.key), ("stale", "sb_site_old")):
            (folder / f"{name}.html").write_text(PAGE.format(url=running.url, key=key))
        threading.Thread(target=pages.serve_forever).start()
        yield running
        pages.shutdown()


def ask(page, question):
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")


def test_a_conversation_by_keyboard_from_another_origin(browser, site):
    page, requested = browser.new_page(), []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(site.site)
    page.keyboard.press("Tab")
    page.keyboard.type(f"What is the pilot fee? {MARKUP}\n")
    expect(page.get_by_role("status")).to_contain_text(f"90 crowns {MARKUP}")
    expect(page.get_by_role("heading", level=3)).to_contain_text(MARKUP)
    expect(page.get_by_role("heading", level=3)).to_have_css("color", "rgb(27, 31, 36)")
    expect(page.get_by_role("heading", name="Harbours")).to_have_css("font-size", "40px")
    page.get_by_role("button", name="Citation 1").press("Enter")
    expect(page.locator("summary:focus")).to_have_text("[1] fees [1] &amp; <b>.txt, line 1")
    expect(page.locator("blockquote").first).to_be_visible()
    page.get_by_role("button", name="No", exact=True).press("Space")
    expect(page.get_by_role("button", pressed=True)).to_have_text("No")

    ask(page, "What is the lighthouse?")
    expect(page.get_by_role("group", name="Did this help?")).to_have_count(2)
    ask(page, "When was it built?")
    last = page.get_by_role("article").last
    expect(last).to_contain_text("Taken as: When was lighthouse built?")
    last.locator("summary", has_text="1:09, Ana").click()
    expect(last.get_by_role("link")).to_have_attribute(
        "href", "https://www.youtube.com/watch?v=aB3dE5gH7jk&t=69s"
    )
    assert (page.evaluate("window.hacked"), page.locator("img").count()) == (None, 0)
    assert all(url.startswith((site.site, site.url)) for url in requested)


def test_a_refusal_is_shown_and_the_question_given_back(browser, site):
    page = browser.new_page()
    page.goto(f"{site.site}/stale.html")
    ask(page, "When does the sluice open?")
    expect(page.get_by_role("status")).to_contain_text("unknown or revoked")
    expect(page.get_by_label("Your question")).to_have_value("When does the sluice open?")


def test_the_servers_own_page(browser, site):
    page = browser.new_page()
    page.goto(f"{site.url}/#key={site.key}")
    ask(page, "When does the sluice open?")
    expect(page.get_by_role("article")).to_contain_text("dawn")


# Lets the server's first event through, and holds the rest until the test calls release().
HOLD_THE_ANSWER = """
const fetchAtOnce = window.fetch;
window.fetch = async (url, request) => {
  const reply = await fetchAtOnce(url, request);
  const text = await reply.text(), cut = text.indexOf("event:", text.indexOf("event: passages") + 1);
  const body = new ReadableStream({ start(stream) {
    stream.enqueue(text.slice(0, cut));
    window.release = () => { stream.enqueue(text.slice(cut)); stream.close(); };
    request.signal.onabort = () => stream.error(request.signal.reason);
  } });
  return new Response(body.pipeThrough(new TextEncoderStream()), reply);
};"""


def test_the_best_passage_is_shown_until_the_answer_a_decline_or_a_stop(browser, site):
    page = browser.new_page()
    page.add_init_script(HOLD_THE_ANSWER)
    page.goto(site.site)
    reading, last = page.locator(".reading"), page.get_by_role("article").last
    ask(page, f"What is the pilot fee? {MARKUP}")
    expect(reading).to_contain_text("Reading this passage (not the answer): fees [1] &amp; <b>.txt, line 1")
    expect(reading.get_by_text(f"90 crowns {MARKUP}")).to_be_visible()
    page.evaluate("release()")
    expect(last.get_by_role("button", name="Citation 1")).to_be_visible()
    assert reading.count() == 0

    ask(page, "Who painted the Mona Lisa?")
    expect(reading).to_be_visible()
    page.evaluate("release()")
    expect(last).to_contain_text("Nearest: ")
    assert reading.count() == 0

    ask(page, "When does the sluice open?")
    expect(reading).to_contain_text("dawn")
    page.keyboard.press("Escape")
    expect(page.get_by_role("status")).to_have_text("Stopped.")
    assert (reading.count(), page.locator("img").count()) == (0, 0)
