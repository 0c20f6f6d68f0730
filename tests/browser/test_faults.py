"""What a student meets when they stop an answer, or when something goes wrong."""

import pytest
from selenium.webdriver import ActionChains, Keys
from starlette.responses import PlainTextResponse

from tests.browser.student import answered, ask, draft, stop_the_clock

GATES = "How often are the oak gates replaced?"


def test_stop_stops_and_sends_nothing(sized_page, room, box):
    page = sized_page
    box()
    room.line.held_after = "passages"
    ask(page, GATES)
    page.find(".reading")
    page.click("Stop")
    page.find(".stopped", "Stopped.", whole=True)
    assert (draft(page), page.all(".reading")) == (GATES, [])

    room.line.held_after = "piece"
    ask(page, "What is the draught of the ferry?")
    page.find(".answer", "four metres")
    page.fill("Your question", "And in win" + Keys.ENTER)
    ActionChains(page.driver).double_click(page.find("button", "Stop")).perform()
    assert page.is_in_view(page.find(".stopped", "this answer is cut short"))
    page.find(".answer", "four metres")
    page.find(".card", "ferries.pdf")
    page.check("stopped")
    assert (draft(page), room.line.requests.count("/v1/ask")) == ("And in win", 2)

    page.click("Ask")
    page.find("button", "Stop")
    page.field("Your question").send_keys(Keys.ESCAPE)
    page.until(lambda: len(page.all(".stopped")) == 3)


def test_a_refusal_is_put_in_a_students_words(page, room, box, other_site, classrooms):
    def refusal():
        ask(page, GATES)
        words = page.find("[role=alert]").text
        assert draft(page) == GATES
        assert "teacher" in words
        assert not any(jargon in words for jargon in ("Bearer", "`", "connection", "origin"))
        return words

    room.revoke(revoked := room.new_key(other_site.origin))
    box(revoked)
    assert "no longer works" in refusal()
    page.check_every_look("refused")
    box("sb_site_…")
    assert "no longer works" in refusal()
    box("")
    assert "has no key" in refusal()
    box(room.new_key("https://school.example"))
    assert "isn't set up for this page" in refusal()
    with classrooms() as elsewhere:  # where no key lists this site, so that the browser hides the refusal
        key = elsewhere.new_key("https://school.example")
        page.open(other_site.publish(f'<script src="{elsewhere.url}/widget.js" data-key="{key}"></script>'))
        assert "isn't set up for this page" in refusal()


@pytest.mark.parametrize("fault", ["reset", 502, 504])
def test_a_failed_connection_is_not_taken_for_a_wrong_site(page, room, box, monkeypatch, fault):
    app = room.line._app

    async def failing(scope, receive, send):
        if not scope["path"].startswith("/v1/"):
            await app(scope, receive, send)
        elif fault == "reset":
            receive.__self__.transport.abort()  # uvicorn's
            while (await receive())["type"] != "http.disconnect":
                pass
        else:
            await PlainTextResponse("The proxy's own page", fault)(scope, receive, send)

    box()
    monkeypatch.setattr(room.line, "_app", failing)
    ask(page, GATES)
    assert "can't be reached" in page.find("[role=alert]").text


def test_the_question_outlasts_the_reload_that_brings_a_new_key(page, room, box, other_site):
    room.revoke(old := room.new_key(other_site.origin))
    box(old)
    ask(page, GATES)
    page.find("[role=alert]", "Reload the page")
    box()
    assert draft(page) == GATES


def test_a_reload_during_an_answer_keeps_the_question(page, room, study_page):
    study_page()
    room.line.held_after = "passages"
    ask(page, GATES)
    page.find(".reading")
    study_page()
    page.find("article", "This wasn't answered.")
    room.line.clear()
    page.click("Try again")
    page.find(".answer", "25 years")
    assert (len(page.all("article")), draft(page)) == (1, "")


def test_a_long_paste_is_kept_whole_and_not_sent(phone, room, box):
    page, pasted = phone, "lock " * 200 + "gates"
    box()
    page.field("Your question").click()
    page.run("document.execCommand('insertText', false, arguments[0])", pasted)
    assert page.is_in_view(page.find("[role=alert]", "over 1,000 characters. Shorten it by 5"))
    page.press(Keys.ENTER)
    page.click("Ask")
    page.check("too-long")
    assert (draft(page), page.all("article")) == (pasted, [])
    page.field("Your question").send_keys(Keys.END, Keys.BACKSPACE * 5)
    page.gone("[role=alert]")


def test_a_failed_question_and_what_was_typed_ahead_are_both_kept(sized_page, room, box):
    page = sized_page
    box()
    room.line.stalled = ("/v1/ask",)
    ask(page, GATES)
    page.until(lambda: "/v1/ask" in room.line.requests)
    page.fill("Your question", "And why?")
    room.line.broken, room.line.stalled = ("/",), ()
    assert page.is_in_view(page.find("[role=alert]", "can't be reached"))
    assert (page.find("h3").text, draft(page)) == (GATES, "And why?")
    room.line.clear()
    page.click("Try again")
    page.find(".answer", "25 years")
    assert (len(page.all("article")), draft(page)) == (1, "And why?")


def test_a_server_that_hangs_is_given_up_on(page, room, box):
    box()
    stop_the_clock(page)
    room.line.stalled = ("/v1/ask",)
    ask(page, GATES)
    page.run("skip(29)")
    page.find(".working", "Searching")
    page.run("skip(1)")
    page.find("[role=alert]", "taking too long")

    room.line.stalled, room.line.held_after = (), "piece"
    page.click("Try again")
    page.find(".answer", "25 years")
    page.run("skip(30)")
    page.find("[role=alert]", "taking too long")
    page.find("article", "This answer is cut short.")
    page.find(".card", "locks.md")


def test_a_full_queue_is_waited_for(page, room, study_page):
    study_page()
    stop_the_clock(page)
    room.line.is_full = True
    ask(page, GATES)
    page.find(".working", "Waiting for a turn")
    page.run("skip(15)")
    page.find(".answer", "25 years")


def test_a_waiting_student_sees_their_place_and_can_read_the_best_passages(phone, room, box):
    page = phone
    box()
    with room.line_held():
        ask(page, GATES)
        page.find("[role=status]", "you are next in the line, about")
        page.find(".reading", "not the answer")
        assert page.is_in_view(page.find(".working", "you are next"))
        page.check("waiting")
        page.click("oak gates", ".card")
        page.find("mark", "25 years")
    page.find("[role=status]", "25 years")
    page.press(Keys.ESCAPE)
    page.find(".answer", "25 years")
    assert (page.focused().accessible_name, page.all(".reading")) == ("Conversation", [])


def test_slow_work_is_waited_for_while_the_server_shows_life(page, room, study_page):
    study_page()
    page.click("Search")
    stop_the_clock(page)
    room.line.stalled = ("/v1/search",)
    page.fill("Search the course", "gates" + Keys.ENTER)
    for _ in range(3):
        page.run("skip(15)")
        page.until(lambda: 30 in page.run("return dueTimes()"), "the health check")
    page.find(".working")
    room.line.stalled = ("/",)
    page.run("skip(30)")
    page.find("[role=alert]", "taking too long")


def test_a_no_takes_a_comment(sized_page, room, box):
    page = sized_page
    box()
    question = f"{GATES} I ask on a {page.size} in {page.driver.name}."
    answered(page, question)
    assert page.all("input", "What was wrong") == []

    def rated():
        return [(row.helpful, row.comment) for row in room.logged() if row.question == question]

    page.click("No")
    assert page.is_in_view(page.field("What was wrong or missing?"))
    assert rated() == [(False, None)]
    page.check("comment")
    room.line.broken = ("/",)
    page.press("It doesn't say <why>.", Keys.ENTER)
    page.find("[role=alert]")
    room.line.clear()
    page.click("Send")
    page.find(".note", "Your teacher will see")
    assert rated() == [(False, "It doesn't say <why>.")]
    page.click("Yes")
    page.find("[aria-pressed=true]", "Yes")
    assert rated()[0][0] is True


def test_a_changed_link_opens_its_own_course(page, room, study_page):
    study_page()
    page.find("h1", "Harbours")
    answered(page, GATES)
    page.run(f"location.hash = 'key={room.new_key(course='bees')}&course=bees'")
    page.find("h1", "bees")
    assert (page.driver.title, page.all("article")) == ("bees · Studybot", [])
    question = f"Why do bees dance, {page.driver.name}?"
    assert "flowers" in answered(page, question).text
    assert question in [row.question for row in room.logged("bees")]
    assert question not in [row.question for row in room.logged()]
    page.run(f"location.hash = 'key={room.new_key()}'")
    assert page.find("article", "25 years") == page.all("article")[0]
    page.run("location.hash = ''")
    page.find("[role=alert]", "has no key")
    page.check_every_look("page-without-a-key")


def test_the_api_docs_work_offline(page, classrooms):
    with classrooms() as keyless:
        page.open(f"{keyless.url}/docs")
        page.click("Ask", ".opblock-summary-description")
        page.click("Try it out")
        page.click("Execute")
        assert page.find(".live-responses-table .response .response-col_status").text == "200"
        page.find(".live-responses-table", '"citations"')
        assert page.origins_called() == {keyless.url}
