"""The server's own page."""

from selenium.webdriver import Keys

from tests.browser.student import answered, style, tick, turn_to
from tests.viewing.illustrated import room_with

STEPS = """1. A boat first enters the lock chamber through the lower gates.
2. The keeper then opens the paddles to let water in."""


def test_a_conversation_with_an_explanation(sized_page, room, study_page):
    page = sized_page
    room.writer.replies["step"] = STEPS
    study_page()
    page.check("welcome")
    suggestion = page.all(".welcome button")[0].text
    page.click(suggestion)
    page.find(".rating")
    assert page.find(".question").text == suggestion
    answered(page, "Walk me through passing through a lock")
    assert [step.text.split()[:2] for step in page.all("ol li")] == [["A", "boat"], ["The", "keeper"]]
    assert page.is_in_view(page.find("ol li"))
    assert page.is_in_view(page.field("Your question"))
    page.check("conversation")
    page.click("Tell me more")
    page.find("article", "Taken as: Tell me more: ")
    page.click("New conversation")
    assert "Say which topic" in answered(page, "Tell me more").text
    assert len(page.all("article")) == 1
    assert page.origins_called() == {room.url}


def test_the_page_follows_the_devices_theme(page, study_page):
    study_page()
    page.look(theme="dark")
    page.until(lambda: style(page, page.find("body"), "backgroundColor") == "rgb(28, 31, 36)")
    page.check("welcome")
    page.look(theme="light")
    page.until(lambda: style(page, page.find("body"), "backgroundColor") == "rgb(255, 255, 255)")


def test_search_and_the_choice_of_sources(sized_page, study_page):
    page = sized_page
    study_page()
    page.click("Search")
    page.fill("Search the course", "ferry draught" + Keys.ENTER)
    page.find(".card")
    assert page.all(".card b")[0].text == "ferries.pdf"
    page.check("search")
    page.click("four metres")
    page.find("mark", "four metres")
    page.click("Close the source")

    page.click("Sources: all")
    page.click("locks.md")
    page.check("sources")
    page.click("Done")
    page.until(lambda: {name.text for name in page.all(".card b")} == {"locks.md"})
    page.click("Ask", "nav button")
    answered(page, "What should I revise?")
    assert {name.text for name in page.all(".card b")} == {"locks.md"}
    page.click("Sources: 1 of 6")
    page.click("Use all")
    page.click("Done")
    page.find("button", "Sources: all")


def test_a_decline_says_what_was_searched_and_offers_the_rest(phone, room, study_page):
    page = phone
    room.writer.needed = "draught"
    try:
        study_page()
        tick(page, "locks.md")
        assert "Only locks.md was searched." in answered(page, "What is the draught of the ferry?").text
        page.check("narrowed")
        page.click("Ask the whole course")
        page.find(".answer", "four metres")
    finally:
        room.writer.needed = ""


def test_the_sources_and_the_results_follow_the_course(page, room, study_page):
    def found():
        return {name.text for name in page.all(".card b")}

    study_page()
    with room_with(room, {"otters.md": b"Otters hunt below the weir."}):
        turn_to(page, "Search")
        page.fill("Search the course", "weir" + Keys.ENTER)
        page.until(lambda: len(found()) > 1)
        tick(page, "otters.md")
        page.until(lambda: found() == {"otters.md"})
    page.run("document.dispatchEvent(new Event('visibilitychange'))")
    page.find("button", "Sources: all")
    page.until(lambda: found() and "otters.md" not in found())


def test_formulas_are_typeset_or_left_as_written(sized_page, room, study_page):
    page = sized_page
    study_page()
    answered(page, "What is the speed of a shallow wave?")
    top, bottom = page.until(lambda: page.all(".answer msqrt > mfrac > *"))
    assert top.rect["y"] + top.rect["height"] <= bottom.rect["y"]
    assert [part.get_property("textContent") for part in (top, bottom)] == ["gh", "2"]
    page.find(".answer", "costs $5 or $10")
    page.click("Citation 1")
    page.find(".viewer mark mfrac")
    page.find(".source-text", r"$\cancel{h} + 1$")
    page.check("formula")
