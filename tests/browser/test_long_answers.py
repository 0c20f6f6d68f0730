"""An answer that comes a sentence at a time, and what follows one that was cut."""

from queue import Queue

import pytest
from selenium.webdriver import Keys

from studybot.errors import ModelError
from studybot.types import AnswerPiece, Citation, Location, PassagesFound
from tests.browser.student import answered, ask, tapped
from tests.classroom import DRAUGHT

CITED = {"source": "ferries.pdf", "quote": DRAUGHT, "location": Location(page=2), "highlighted": False}


@pytest.fixture
def dictate(page, room, monkeypatch):
    """The answer to "Go on and on" has the points that the test gives it, and is cut by None."""
    assistant, points = room.service.courses["studybot"].assistant, Queue()
    usual = assistant.stream

    def dictated():
        yield PassagesFound(question="Go on and on", passages=[])
        for n in iter(points.get, None):
            text = f"\n- Point {n} fills more than a line of any screen. {DRAUGHT[:-1]} [{n}]."
            yield AnswerPiece(text=text, citations=[Citation(n=n, **CITED)])
        raise ModelError("The decoder failed.", "Restart it.")

    def give(*numbers):
        for n in numbers:
            points.put(n)
        page.find(".answer li", f"Point {n} ") if n else page.find("[role=alert]")

    monkeypatch.setattr(
        assistant,
        "stream",
        lambda asked, **how: dictated() if asked == "Go on and on" else usual(asked, **how),
    )
    yield give
    points.put(None)


def test_a_new_sentence_moves_neither_the_view_nor_the_focus(sized_page, study_page, dictate):
    page = sized_page
    study_page()
    ask(page, "Go on and on")
    dictate(*range(1, 21))
    marker, scroller = page.find("button", "Citation 14"), page.find(".conversation .scroller")
    page.run("arguments[0].focus(); arguments[0].scrollIntoView({ block: 'center' })", marker)
    place = scroller.get_property("scrollTop")
    dictate(21, 22)
    assert (page.focused(), scroller.get_property("scrollTop")) == (marker, place)
    assert place > 100
    page.press(Keys.ESCAPE)
    assert page.is_in_view(page.find(".stopped", "Stopped, so this answer is cut short."))


def test_the_reason_for_a_cut_is_in_view_on_a_phone(phone, box, dictate):
    page = phone
    box(head="<style>h1 { margin-bottom: 420px }</style>")
    ask(page, "Go on and on")
    dictate(*range(1, 21), None)
    for words in ("couldn't finish this answer", "Try again"):
        page.until(lambda words=words: page.is_in_view(page.find(".fault > *", words)), words)
    page.check("cut")


def test_a_follow_up_goes_on_from_a_cut_answer_and_a_retry_from_its_own_past(page, room, study_page, dictate):
    study_page()
    with tapped(room, "/v1/ask") as asked:
        answered(page, "What is a windlass?")
        ask(page, "Go on and on")
        dictate(1, None)
        room.line.broken = ("/v1/ask",)
        ask(page, "Tell me more")
        page.until(lambda: len(page.all("[role=alert]")) == 2)
        room.line.clear()
        answered(page, "What is the pilot fee?")
        page.click("Try again")
        page.until(lambda: len(page.all(".rating")) == 3)
        answered(page, "Give an example")
    before = ["What is a windlass?", "Go on and on"]
    assert [(body["question"], [turn["question"] for turn in body["history"]]) for body in asked[2:]] == [
        ("What is the pilot fee?", before),
        ("Tell me more", before),
        ("Give an example", [*before, "Tell me more"]),
    ]
