"""Code on the study page, from a teacher's answer so that no decoder has a say."""

from selenium.webdriver import Keys

from studybot.indexing.teacher_notes import save_note
from tests.browser.student import answered

CODE = "def depth(x):\n    t = [1]\n\n    return '$x^2$   m'"
INLINE = r"sed 's/\(a_1\)  \(b_2\)/x/'"


def test_code_is_shown_as_written_in_the_answer_its_card_and_its_source(page, room, study_page):
    assistant, folder = room.service.courses["studybot"].assistant, room.root / "Harbours"
    source = save_note(folder, room.root / "Harbours.index", "How deep?", f"Run `{INLINE}` first.\n\n{CODE}")
    try:
        assistant.index()
        study_page()
        answered(page, "How deep?")
        shown = [one.get_property("innerText") for one in page.all(".answer code, .answer pre, .card code")]
        assert shown == [INLINE, CODE, f"Run `{INLINE}` first.\n{CODE}"]
        assert len(page.all(".answer .marker")) == 2
        page.check("code")
        page.click("Citation 1")
        assert page.find(".source-text pre").get_property("innerText") == CODE
        assert page.all("math") == []
    finally:
        (folder / source).unlink()
        assistant.index()


def test_a_search_shows_its_correction(page, study_page):
    study_page()
    page.click("Search")
    page.fill("Search the course", "dredgng" + Keys.ENTER)
    page.find(".results", "Taken as: dredging")
