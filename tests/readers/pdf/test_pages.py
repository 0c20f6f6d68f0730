"""Strikes, accents, turned pages, other directions of writing, slides, and what is left out."""

import pytest

from studybot.indexing.chunking import chunk
from tests.readers.pdf.drawing import LANDSCAPE, PORTRAIT, pdf, picture, reading, rule, text
from tests.readers.samples import read, texts

NOTICE = text("The test is on Monday Friday.", 72, 700)
MARKED = (
    PORTRAIT + "/Annots[<</Subtype/StrikeOut/Rect[0 0 1 1]/QuadPoints[162 709 198 709 162 697 198 697]>>]"
)


@pytest.mark.parametrize(
    "data",
    [pdf(NOTICE + rule(162, 703, 198)), pdf("162 702.5 36 0.6 re f\n" + NOTICE), pdf(NOTICE, shape=MARKED)],
    ids=["stroked", "filled", "annotated"],
)
def test_struck_out_text_is_left_out_and_counted(data):
    document = read(data)
    assert texts(document) == ["The test is on Friday."]
    assert document.warnings == ["Not read: 1 struck-out word (page 1)."]


@pytest.mark.parametrize(
    "line",
    [rule(162, 698.5, 198), rule(20, 703, 590), rule(169, 703, 173)],
    ids=["underline", "chart", "dash"],
)
def test_other_lines_strike_nothing_out(line):
    assert reading(NOTICE + line) == "The test is on Monday Friday."


def test_accents_drawn_apart_join_their_letters():
    page = (
        text("G¨", 72, 700)
        + text("odel and ", 78, 700)
        + text("´", 132, 702.5)
        + text("Emile ran `ls`", 132, 700)
    )
    assert reading(page) == "Gödel and Émile ran `ls`"


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("turn", ["1 0 0 1 0 0", "0 1 -1 0 600 0", "-1 0 0 -1 600 600", "0 -1 1 0 0 600"])
def test_a_turned_page_is_read_in_order(rotation, turn):
    lines = (
        text("The tide turns", 72, 500)
        + text("twice in 10", 72, 488)
        + text("5", 138, 492, 7)
        + text("seconds.", 72, 476)
    )
    shape = f"/MediaBox[0 0 600 600]/Rotate {rotation}"
    assert reading(f"{turn} cm\n{lines}", shape=shape) == "The tide turns twice in 10^5 seconds."


def test_writing_from_right_to_left():
    meanings = dict(zip("abcdefg", "שלוםבית", strict=True))
    assert reading(text(".gfe 25 dcba", 72, 700, font="Own"), meanings=meanings) == "שלום 25 בית."


def slide(number, *lines):
    drawn = (text(line, 72, 500 - 40 * at, 18) for at, line in enumerate(lines))
    return text("Tides", 72, 560, 28) + "".join(drawn) + text(f"{number} / 9", 700, 20)


def test_a_slide_that_builds_up_counts_once():
    points = ["The moon pulls.", "The sun helps.", "Wind adds a surge."]
    hidden = text(points[2], 2072, 2420, 18)
    steps = [slide(1, points[0]), slide(2, *points[:2]) + hidden, slide(3, *points), slide(4, *points)]
    document = read(pdf(*steps, slide(5, points[0], "Ice does not."), shape=LANDSCAPE))
    sentences = [sentence for passage in chunk(document, "tides.pdf") for sentence in passage.sentences]
    assert [(one.location.page, one.text) for one in sentences if one.kind == "prose"] == [
        *((4, point) for point in points),
        (5, points[0]),
        (5, "Ice does not."),
    ]
    assert points[2] not in [block.text for block in document.blocks if block.location.page == 2]


def test_pictures_are_counted_but_not_a_logo():
    pages = [text(f"Gauge {n} is dry.", 72, 500) + picture(500, 700, 40, 40) for n in range(6)]
    for number in (1, 2, 4):
        pages[number] += picture(72, 100, 200, 200)
    assert read(pdf(*pages)).warnings == ["Not read: 3 pictures (pages 2–3, 5)."]
