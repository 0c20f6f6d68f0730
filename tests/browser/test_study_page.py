"""The server's own page."""

from selenium.webdriver import Keys

from tests.browser.student import answered, style

STEPS = """1. A boat first enters the lock chamber through the lower gates.
2. The keeper then opens the paddles to let water in."""


def test_a_conversation_with_an_explanation(sized_page, room, study_page):
    page = sized_page
    room.writer.replies["step"] = STEPS
    study_page()
    page.check("welcome")
    page.click("What is a windlass?")
    page.find(".answer", "crank")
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
    page.click("Find")
    page.until(lambda: {name.text for name in page.all(".card b")} == {"locks.md"})
    page.click("Ask", "nav button")
    answered(page, "What should I revise?")
    assert {name.text for name in page.all(".card b")} == {"locks.md"}
    page.click("Sources: 1 of 6")
    page.click("Use all")
    page.click("Done")
    page.find("button", "Sources: all")


def test_a_quiz(sized_page, room, study_page):
    page = sized_page
    room.writer.replies = {
        "Fact: The oak gates": "How often are a lock's oak gates replaced?",
        "Fact: A windlass": "What is a windlass?",
    }
    study_page()
    page.click("Quiz", "nav button")
    page.fill("Topic of the quiz", "locks.md" + Keys.ENTER)
    page.find("h3", "What is a windlass?")
    page.check("quiz-question")
    page.fill("Your answer", "A crank that winds the paddles up" + Keys.ENTER)
    page.find(".verdict", "Right", whole=True)
    page.find(".note", "1 of 1 right")
    page.click("Citation 1")
    page.find("mark", "windlass")
    page.click("Close the source")
    page.click("Next question")
    page.find("h3", "oak gates")
    page.fill("Your answer", "Each spring" + Keys.ENTER)
    page.find(".note", "1 of 2 right")
    page.find(".answer", "25 years")
    page.check("quiz-marked")
    page.click("I was right")
    page.find(".note", "2 of 2 right")
    page.click("Next question")
    page.find(".note", "no more questions")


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
