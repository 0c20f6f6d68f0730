"""What the study page keeps in a student's browser, and what it makes of that."""

import json
from contextlib import contextmanager

import pytest
from selenium.webdriver import Keys

from tests.browser.drivers import Chromium, Firefox
from tests.browser.page import Page
from tests.browser.student import OAK, WINDLASS, answered, draft, quizzed, tapped, tick, turn_to
from tests.viewing.illustrated import room_with

pytestmark = pytest.mark.usefixtures("_two_questions")

CARGO = [f"What did the barge carry on voyage {n}?" for n in range(1, 11)]
DAYS_LATER = "() => {{ const now = Date.now; Date.now = () => now() + {} * 86400000 }}"
# The download is caught on its way, since each browser has its own way to a folder.
CATCH_THE_DOWNLOAD = """
URL.createObjectURL = (blob) => (blob.text().then((text) => { window.exported = text }), "");
HTMLAnchorElement.prototype.click = function () { window.exportedAs = this.download };"""


@contextmanager
def browser(kind, profile, size, days_later):
    page = Page(kind(profile))
    try:
        page.look(size)
        page.driver.script.pin(DAYS_LATER.format(days_later))
        yield page
    finally:
        page.driver.quit()


def miss(page):
    question = quizzed(page)
    page.fill("Your answer", "A kind of fish" + Keys.ENTER)
    page.find("nav button", "Cards 1 due")
    return question


def import_file(page, path, content):
    path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    page.driver.find_element("css selector", "input[type=file]").send_keys(str(path))


@pytest.mark.parametrize(("kind", "size"), [(Chromium, "phone"), (Firefox, "desktop")])
def test_ten_turns_a_miss_and_a_closed_browser_then_that_card_is_due_next_day(room, tmp_path, kind, size):
    link = f"{room.url}/#key={room.key}"
    with browser(kind, tmp_path, size, 0) as page:
        page.open(link)
        for question in CARGO:
            answered(page, question)
        missed = miss(page)
        turn_to(page, "Ask")

    with browser(kind, tmp_path, size, 1) as page, tapped(room, "/v1/ask") as asked:
        page.open(link)
        page.find("nav button", "Cards 1 due")
        assert [heading.text for heading in page.all(".question")] == CARGO
        assert page.is_in_view(page.find(".question"))
        page.check("next-day")
        answered(page, "Tell me more")
        assert [turn["question"] for turn in asked[0]["history"]] == CARGO[-6:]
        turn_to(page, "Cards")
        page.find("h3", missed)
        page.click("Show the answer")
        page.find(".card", "locks.md")
        page.check("card")
        page.click("Easy")
        page.find("p", "That is all for now")
        page.find(".note", "0 due of 1 card")
        assert {missed, quizzed(page)} == {OAK, WINDLASS}

        page.driver.script.pin(DAYS_LATER.format(30))
        page.open(link)
        page.find("nav button", "Cards 1 due")


def test_the_ticks_the_draft_and_the_open_quiz_question_are_kept(page, room, study_page):
    study_page()
    tick(page, "locks.md")
    page.fill("Your question", "Why do")
    question = quizzed(page)
    page.fill("Your answer", "I think")
    page.driver.refresh()
    page.find("h3", question)
    assert page.field("Your answer").get_property("value") == "I think"
    page.find("button", "Sources: 1 of 6")
    turn_to(page, "Ask")
    assert draft(page) == "Why do"


def test_earlier_conversations_reopen_and_can_be_deleted(phone, study_page):
    page = phone
    study_page()
    answered(page, WINDLASS)
    page.click("New conversation")
    answered(page, CARGO[0])
    page.click("Earlier conversations")
    assert [row.text for row in page.all("dialog .card b")] == [CARGO[0], WINDLASS]
    page.check("conversations")
    page.click(f"Delete “{CARGO[0]}”")
    page.click("Delete it for good")
    page.gone("dialog .card", CARGO[0])
    page.click(WINDLASS, "dialog .card")
    page.click("Citation 1")
    page.find("mark", "crank")
    assert "barge" not in page.run("return Object.values(localStorage).join()")


def test_cards_are_saved_made_and_dropped(page, room, study_page):
    study_page()
    answered(page, CARGO[0])
    page.click("Save as a card")
    turn_to(page, "Cards")
    page.find("h3", CARGO[0])
    page.click("Make a card from the course")
    page.find(".note", "2 due of 2 cards")
    page.click("Drop this card")
    page.find("h3", WINDLASS)
    page.click("Undo")
    page.find(".note", "2 due of 2 cards")


def test_the_map_shows_a_miss_and_a_topic_can_be_read_explained_or_quizzed(sized_page, room, study_page):
    page = sized_page
    room.share_files()
    study_page()
    missed = miss(page)
    turn_to(page, "Course")
    weak = page.find(".weak .topics > li", "Needs work · 1 missed · 1 card due · locks.md")
    title = weak.text.partition("\n")[0]
    assert missed in weak.text
    assert len(page.all("summary")) == 6
    page.find("summary", "1 to work on")
    page.check("map")
    page.click(f"Read: {title}", ".weak button")
    page.find(".source-text", "A windlass is a crank")
    page.check("reading")
    page.run("history.back()")
    with tapped(room, "/v1/ask") as asked, tapped(room, "/v1/quiz") as set_:
        page.click(f"Explain: {title}", ".weak button")
        page.find(".rating")
        turn_to(page, "Course")
        page.click(f"Quiz: {title}", ".weak button")
        page.field("Your answer")
    page.find(".note", "From locks.md only")
    assert (asked[0]["question"], asked[0]["sources"]) == (f"Explain {title}", ["locks.md"])
    assert (set_[0]["topic"], set_[0]["sources"], set_[0]["exclude"]) == (title, ["locks.md"], [missed])


def test_a_long_course_starts_folded_and_its_files_and_topics_can_be_found(page, room, study_page):
    holds = [f"## Hold {n}\n\nHold {n} of the ship is kept for dry cargo.\n\n" for n in range(10, 30)]
    with room_with(room, {f"ship{n}.md": "".join(holds[n::5]).encode() for n in range(5)}):
        study_page()
        turn_to(page, "Course")
        page.find("summary", "ship4.md")
        assert page.all(".topics") == []
        page.fill("Find a file or a topic", "hold 27")
        assert [row.text for row in page.all(".topics p:first-child")] == ["Hold 27"]
        page.click("Sources: all")
        page.fill("Find a source", "ship3")
        assert [row.text for row in page.all("dialog label")] == ["ship3.md"]


def test_the_library_says_when_the_files_are_not_shared(page, study_page):
    study_page()
    turn_to(page, "Course")
    page.click("Read: Voyage 3")
    page.find(".viewer", "files aren't shared on this server")
    assert (len(page.all(".source-text .heading")), page.all("button", "Read on")) == (1, [])


def test_work_is_exported_cleared_and_brought_in_again(page, room, study_page, tmp_path):
    study_page()
    answered(page, CARGO[0])
    miss(page)
    page.run(CATCH_THE_DOWNLOAD)
    page.click("Saved work")
    page.find("dialog", "1 conversation, and 1 quiz question or card")
    page.check_every_look("saved")
    page.click("Export")
    work = json.loads(page.until(lambda: page.run("return window.exported")))
    assert page.run("return exportedAs") == "studybot-Harbours.json"
    assert room.key not in json.dumps(work) + page.run("return Object.entries(localStorage).join()")
    page.click("Clear")
    page.click("Clear it all for good")
    page.find(".welcome")

    page.click("Saved work")
    (item,), file = work["records"]["item"], tmp_path / "work.json"
    for damaged in ({"citations": [7]}, {"schedule": {"due": "soon"}}, None):
        import_file(
            page, file, work | {"records": work["records"] | {"item": [item | damaged]}} if damaged else "{"
        )
        page.find("[role=alert]", "Nothing was changed")
        page.click("Done")
        page.click("Saved work")
    import_file(page, file, work | {"course": {"id": "other", "title": "Bees"}})
    page.find("dialog", "from another course, “Bees”")
    assert page.run("return localStorage.length") == 0
    for outcome in ("It is imported", "here already"):
        import_file(page, file, work)
        page.find("dialog", outcome)
    page.click("Done")
    page.find("nav button", "Cards 1 due")
    page.click("Earlier conversations")
    page.click(CARGO[0], "dialog .card")
    page.find(".answer", "coal")


def test_a_full_browser_says_so_and_the_page_goes_on(page, room, study_page):
    study_page()
    page.run("""for (let size = 1 << 22, n = 0; size; n++) {
      try { localStorage.setItem(n, "x".repeat(size)) } catch { size >>= 1 } }""")
    miss(page)
    page.find("[role=alert]", "new work will be lost")
