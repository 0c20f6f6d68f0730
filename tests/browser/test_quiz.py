"""The study page's quiz."""

import pytest
from selenium.webdriver import Keys

from studybot.types import Mark
from tests.browser.student import ANSWERS, quizzed, tapped

pytestmark = pytest.mark.usefixtures("_two_questions")


def test_a_quiz_whose_marks_the_student_may_overrule(phone, room, study_page):
    page = phone
    study_page()
    first = quizzed(page)
    page.check("quiz-question")
    page.fill("Your answer", ANSWERS[first] + Keys.ENTER)
    page.find(".verdict", "Right", whole=True)
    page.find(".note", "1 of 1 right")
    page.click("I was wrong")
    page.find(".verdict", "Not right, by your own mark")
    page.find("nav button", "Cards 1 due")
    page.click("I was right")
    page.find("nav button", "Cards", whole=True)
    page.click("Citation 1")
    page.find("mark")
    page.click("Close the source")
    page.click("Next question")
    page.fill("Your answer", "Each spring" + Keys.ENTER)
    page.find(".note", "1 of 2 right")
    page.click("I was right")
    page.find(".note", "2 of 2 right")
    page.click("Next question")
    page.find(".note", "no more questions")
    page.click("Go through them again")
    page.find("h3", first)


def test_a_partly_right_reply_gets_each_line_of_its_feedback(phone, room, study_page, monkeypatch):
    page, assistant = phone, room.service.courses["studybot"].assistant
    lines = ["You have: “a crank” [1].", "Still needed: “winds the paddles up” [1]."]
    lines += ["The whole answer: A windlass is a crank that winds the paddles up [1]."]
    study_page()
    citations = assistant.mark(quizzed(page), "A crank").citations
    mark = Mark(verdict="partly", feedback="\n".join(["Partly right.", *lines]), citations=citations)
    monkeypatch.setattr(assistant, "mark", lambda *_: mark)
    page.fill("Your answer", "A crank" + Keys.ENTER)
    page.find(".reply", "Partly rightA crank")
    assert [label.text for label in page.all(".feedback b")] == [
        "You have:",
        "Still needed:",
        "The whole answer:",
    ]
    page.find(".feedback button", "Citation 1")
    page.check("quiz-partly")


def test_a_mark_is_always_that_of_the_reply_beside_it(page, room, study_page):
    study_page()
    right = ANSWERS[quizzed(page)]
    room.line.stalled = ("/v1/quiz/mark",)
    page.fill("Your answer", right + Keys.ENTER)
    page.until(lambda: "/v1/quiz/mark" in room.line.requests)
    page.press(" or not")
    assert page.field("Your answer").get_property("value") == right
    room.line.broken, room.line.stalled = ("/v1/quiz/mark",), ()
    page.find("[role=alert]")
    room.line.clear()
    page.fill("Your answer", "A kind of fish")
    with tapped(room, "/v1/quiz/mark") as marked:
        page.click("Try again")
        page.find(".reply", "A kind of fish")
    assert ([body["reply"] for body in marked], page.all(".verdict.right")) == (["A kind of fish"], [])
