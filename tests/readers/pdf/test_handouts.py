"""Syllabi, manuscripts, worksheets and exam papers."""

import pytest

from tests.readers.pdf.drawing import PORTRAIT, pdf, reading, rule, text
from tests.readers.samples import read

PROSE = [
    "The tide comes in twice on each day of",
    "the year, and it is highest when the sun",
    "and the moon pull on the sea in a line,",
    "which they do about twice in each month",
    "at the new moon and again at the full,",
    "as any sailor on this coast can tell.",
]


def lines(*rows, left=72, top=700, font="Courier"):
    return "".join(text(row, left, top - 12 * at, font=font) for at, row in enumerate(rows))


def headings(*pages):
    return [
        (block.location.heading, block.text) for block in read(pdf(*pages)).blocks if block.kind != "heading"
    ]


@pytest.mark.parametrize("left", [50, 330])
@pytest.mark.parametrize("step", [1, 5])
@pytest.mark.parametrize("is_drawn_apart", [False, True])
def test_line_numbers_stay_out_of_the_sentences(left, step, is_drawn_apart):
    numbers = [text(str(at + 95), left, 700 - 12 * at, 6) * (at % step == 0) for at in range(6)]
    words = [text(row, 72, 700 - 12 * at) for at, row in enumerate(PROSE)]
    drawn = words + numbers if is_drawn_apart else map(str.__add__, words, numbers)
    assert reading("".join(drawn)) == " ".join(PROSE)


def test_the_numbers_of_a_tables_rows_stay():
    page = "".join(
        text(str(n), 72, 700 - 12 * n) + text(f"Tides, part {n + 4}", 110, 700 - 12 * n) for n in (1, 2, 3)
    )
    assert reading(page).split("\n")[1] == "2 | Tides, part 6"


def test_a_line_that_was_ended_by_hand_ends_its_paragraph():
    page = lines(
        "Room 12", "Office hours on Friday", "90% to 100% A", "80% to 89% B", *PROSE[:2], "Moon and all."
    )
    assert reading(page).split("\n") == [
        "Room 12",
        "Office hours on Friday",
        "90% to 100% A",
        "80% to 89% B",
        f"{PROSE[0]} {PROSE[1]} Moon and all.",
    ]


def test_words_bullets_are_no_column_and_no_letters():
    circles = "".join(text("o", 72, y) + text("Write to me first.", 90, y) for y in (700, 688, 676))
    arrows = "".join(text("Ø", 72, y, font="Own") + text("Bring a pen", 90, y) for y in (664, 652))
    found = reading(circles + arrows, own_font="Wingdings-Regular", meanings={"Ø": "Ø"})
    assert found.split("\n") == ["◦ Write to me first."] * 3 + ["➢ Bring a pen"] * 2


def test_a_bold_line_is_a_heading_and_a_list_item_is_none():
    first = lines("Required Texts", font="Bold") + lines("1. Moby Dick", "2. Sea Stories", top=680)
    second = lines(*PROSE) + text("Grading:", 72, 600, font="Bold") + text("Two essays.", 126, 600)
    assert headings(first, second) == [
        ("Required Texts", "1. Moby Dick"),
        ("Required Texts", "2. Sea Stories"),
        ("Required Texts", " ".join(PROSE)),
        (None, "Grading: Two essays."),
    ]


def test_a_long_entry_before_a_tab_stop_keeps_its_column():
    rows = [("T", "9/7", "Waves"), ("Th", "9/9", "Tides"), ("T", "10/12", "Storms")]
    page = "".join(
        text(cell, left, 700 - 14 * at)
        for at, row in enumerate(rows)
        for cell, left in zip(row, (72, 100, 136), strict=True)
    )
    assert reading(page).split("\n") == [" | ".join(row) for row in rows]


def test_labels_outside_a_tables_borders_stay_with_their_rows():
    borders = "".join(rule(120, y, 220) for y in (711, 695, 679)) + "".join(
        rule(x, 679, x, 711) for x in (120, 170, 220)
    )
    values = text("17", 130, 700) + text("3", 180, 700) + text("42", 130, 684) + text("8", 180, 684)
    labels = text("200", 90, 700) + text("204", 90, 684) + text("value", 128, 716) + text("size", 180, 716)
    assert [row.strip() for row in reading(borders + values + labels).split("\n")] == [
        "| value | size",
        "200 | 17 | 3",
        "204 | 42 | 8",
    ]


def test_shading_that_is_one_wide_stroke_makes_no_table():
    shading = "0.9 G 300 w 200 600 m 200 720 l S 0 G "
    bars = "".join(rule(150, y, 250) for y in (620, 610, 605))
    assert reading(shading + lines(*PROSE) + bars) == " ".join(PROSE)


def test_a_charts_ticks_make_no_table():
    frame = "72 500 200 200 re S " + "".join(
        rule(68, y, 72) + rule(y - 428, 496, y - 428, 500) for y in (550, 600, 650)
    )
    assert reading(frame + text("High bias", 150, 600)) == "High bias"


def test_what_is_filled_into_a_form_is_read_in_its_place():
    fields = [
        "/T(a)/FT/Tx/V(methyl orange)/Rect[140 696 300 712]",
        "/T(b)/FT/Btn/V/Yes/AS/Yes/Rect[72 678 82 688]",
        "/T(c)/FT/Btn/V/Off/AS/Off/Rect[72 658 82 668]",
        "/T(d)/FT/Ch/Ff 131072/Opt[[(1)(weak)][(2)(strong)]]/V(2)/Rect[110 636 200 652]",
        "/T(e)/FT/Tx/Ff 8192/V(password)/Rect[300 636 400 652]",
        "/T(f)/FT/Tx/F 2/V(hidden)/Rect[300 600 400 616]",
    ]
    shape = f"{PORTRAIT}/Annots[{''.join(f'<</Subtype/Widget{field}>>' for field in fields)}]"
    page = (
        text("Indicator:", 72, 700)
        + text("Rinsed", 88, 680)
        + text("Dried", 88, 660)
        + text("Acid:", 72, 640)
    )
    assert reading(page, shape=shape, catalog="/AcroForm<</Fields[]>>").split("\n") == [
        "Indicator: methyl orange",
        "☒ Rinsed",
        "☐ Dried",
        "Acid: strong",
    ]


def test_a_tick_that_is_drawn_in_a_box_is_read():
    boxes = "0.4 w 72 699 8 8 re S 72 679 8 8 re S 73 683 m 75 680 l 79 687 l S\n"
    assert reading(boxes + text("Rinsed", 86, 700) + text("Dried", 86, 680)) == "☐ Rinsed\n☒ Dried"


def test_an_underscore_that_is_drawn_as_a_rule_is_read():
    assert reading(text("max", 72, 700) + rule(90.6, 700.2, 94) + text("len", 94, 700)) == "max_len"
