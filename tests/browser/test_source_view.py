"""A citation opens its source at the quote."""

import pytest
from selenium.webdriver import Keys

from tests.browser.student import answered
from tests.classroom import DRAUGHT
from tests.readers.pdf.drawing import pdf, text
from tests.viewing.illustrated import illustrated, room_with

FERRY, LIGHTHOUSE = "What is the draught of the ferry?", "When was the lighthouse built?"
# The share of the picture's dark pixels, in the mark's rows, that the mark covers.
INK_COVERED = """
const [canvas, mark] = arguments, [sheet, box] = [canvas, mark].map((node) => node.getBoundingClientRect());
const scale = canvas.width / sheet.width, context = canvas.getContext("2d");
const ink = (left, top, width, height) => context
  .getImageData(...[left, top, width, height].map((length) => Math.round(scale * length)))
  .data.filter((value) => value < 200).length;
const lowerHalf = ink(0, sheet.height / 2, sheet.width, sheet.height / 2 - 2);
return ink(box.left - sheet.left, box.top - sheet.top, box.width, box.height) / lowerHalf;"""
# On a machine with no sound card, Firefox plays only what is muted.
MUTE = "arguments[0].addEventListener('loadstart', ({ target }) => { target.muted = true }, true)"


def player_state(page):
    return page.run("const [it] = arguments; return [it.currentTime, it.paused]", page.find("audio"))


def test_a_pdf_opens_as_a_picture_with_the_quote_marked(sized_page, room, study_page):
    page = sized_page
    room.share_files()
    study_page()
    answered(page, FERRY)
    page.click("Citation 1")
    canvas, mark = page.find("canvas", "Page 2 of ferries.pdf"), page.find(".sheet .line")
    assert page.run(INK_COVERED, canvas, mark) > 0.95
    assert mark.size["height"] < canvas.size["height"] / 40
    assert page.is_in_view(mark)
    assert page.is_in_view(page.find("blockquote", DRAUGHT))
    assert bool(page.all(".answer")) == (page.size == "desktop")
    page.check("pdf")
    page.click("Zoom")
    assert canvas.size["width"] >= 720
    page.click("Previous page")
    page.find("canvas", "Page 1 of")
    assert page.all(".sheet .line") == []
    page.click("Text")
    page.find("mark", DRAUGHT)
    page.click("Close the source")
    page.find(".answer")


def test_a_page_that_cant_be_drawn_gives_way_to_its_text(page, room, study_page):
    room.share_files()
    study_page()
    answered(page, FERRY)
    room.line.broken = ("/v1/view/page",)
    page.click("Citation 1")
    page.find(".viewer", "can't be shown")
    page.find("mark", DRAUGHT)


def test_a_transcript_opens_at_its_minute_and_the_recording_plays(sized_page, room, box, other_site):
    page = sized_page
    room.share_files()
    box()
    answered(page, LIGHTHOUSE)
    page.run(MUTE, page.find(".box"))
    page.click("Citation 1")
    assert page.is_in_view(page.find("mark", "built in 1962"))
    assert [turn.text.split()[:2] for turn in page.all(".turn")] == [
        ["Okafor", "0:05"],
        ["Ana", "1:09"],
        ["Okafor", "1:20"],
    ]
    page.until(lambda: player_state(page)[0] >= 69, "the recording to start")
    assert player_state(page)[1] is False
    page.check("recording")
    page.click("Play from 0:05")
    page.until(lambda: 5 <= player_state(page)[0] < 69)
    page.run("window.player = arguments[0]", page.find("audio"))
    page.click("Close the source")
    assert page.run("return player.paused")
    assert page.origins_called() - {other_site.origin} == {room.url}


def test_a_note_opens_round_its_line(page, room, study_page):
    room.share_files()
    study_page()
    answered(page, "How often are the oak gates replaced?")
    page.click("Citation 1")
    page.find("mark", "every 25 years")
    page.find(".source-text", "Passing through A boat first enters")
    assert ([cell.text for cell in page.all("td")], len(page.all("pre"))) == (["Foxton", "23 m"], 1)
    page.check_every_look("note")

    answered(page, "On which voyage did the barge carry coal?")
    page.click("Citation 1")
    page.find("mark", "coal")
    assert page.all(".source-text", "tea") == []
    page.click("Read on")
    page.find(".source-text", "ice")
    assert (len(page.all(".source-text .heading")), page.all("button", "Read on")) == (10, [])
    answered(page, "On which voyage did the barge carry ice?")
    page.click("Citation 1")
    page.click("Show what comes before")
    page.until(lambda: [one.text for one in page.all(".heading")] == [f"Voyage {n}" for n in range(1, 11)])


def test_back_closes_the_source_and_a_closed_one_leaves_no_step(phone, box, other_site):
    page = phone
    page.open(before := other_site.publish("The page before"))
    box()
    page.run("history.replaceState({ route: 7 }, '')")
    answered(page, FERRY)
    page.click("Citation 1")
    page.find("mark")
    assert page.run("return history.state.route") == 7
    page.run("history.back()")
    page.gone(".viewer")
    assert page.focused().accessible_name == "Citation 1"

    marker = page.find("button", "Citation 1")
    page.click("Citation 1")
    page.run("arguments[0].click(); arguments[1].click()", page.find("button", "Close the source"), marker)
    page.find("mark")
    page.click("Close the source")
    page.until(lambda: page.run("return history.state") == {"route": 7})
    page.driver.back()
    assert page.driver.current_url == before


def test_a_quote_is_marked_on_both_sides_of_a_page_break(page, room, study_page):
    room.share_files()
    first = text("The towpath was laid for the horses that drew the barges along.", 72, 112)
    first += text("It is kept clear by the trust, which mows it twice a year. Otters", 72, 100)
    second = text("hunt below the weir at dusk and sleep in the willow roots by day.", 72, 700)
    with room_with(room, {"towpath.pdf": pdf(first, second)}):
        room.writer.replies["otters"] = "Otters hunt below the weir at dusk."
        study_page()
        answered(page, "When do otters hunt?")
        page.click("Citation 1")
        canvas = page.find("canvas", "Page 1 of towpath.pdf")
        assert page.find(".sheet .line").size["width"] < canvas.size["width"] / 10
        page.find(".viewer .note", "The quote ends on a later page.")
        page.click("Next page")
        page.find("canvas", "Page 2 of")
        assert len(page.all(".sheet .line")) == 1
        assert page.all(".viewer-body .note") == []


def test_a_passage_under_a_decline_opens(sized_page, room, study_page):
    page = sized_page
    room.writer.refused = ["painted"]
    study_page()
    assert "No answer was found" in answered(page, "Who painted the lighthouse?").text
    page.find(".card", "1:09, Ana")
    page.check("decline")
    page.click("built in 1962")
    assert page.is_in_view(page.find("mark", "built in 1962"))
    page.find(".viewer-head", "1:09, Ana")


def test_without_share_files_only_the_servers_own_machine_gets_more_than_the_passage(page, room, study_page):
    study_page()
    for question, quote in ((FERRY, DRAUGHT), (LIGHTHOUSE, "1962"), ("Which voyage carried coal?", "coal")):
        answered(page, question)
        page.click("Citation 1")
        page.find("mark", quote)
        assert page.all("canvas, audio, .tools, .viewer-body button") == []
    assert page.all(".source-text", "salt") == []
    assert "/v1/view/page" not in room.line.requests

    study_page(room.new_key(admin=True))
    answered(page, FERRY)
    page.click("Citation 1")
    page.find("canvas")


def test_a_figure_is_shown(page, room, study_page):
    room.share_files()
    with illustrated(room):
        study_page()
        page.click("Search")
        page.fill("Search the course", "hull of a trawler" + Keys.ENTER)
        page.click("hull of a trawler")
        canvas, frame = page.find("canvas", "Page 1 of trawlers.pdf"), page.find(".sheet .figure")
        assert frame.size["width"] == pytest.approx(canvas.size["width"] / 2, abs=2)
        assert page.is_in_view(frame)
        page.click("Close the source")
        page.fill("Search the course", "cross section of the sluice" + Keys.ENTER)
        page.click("A cross section")
        page.find("canvas", "The picture in sluice.pptx")
        page.check("figure")
