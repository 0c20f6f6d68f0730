import pytest

from tests.readers.pdf.drawing import pdf, reading, rule, text
from tests.readers.samples import read

PORTS = [["Port", "Spring", "Neap"], ["Brest", "", "2.8 m"], ["Oslo", "0.4 m", ""], ["", "7.0 m", "3.1 m"]]
LEFTS = [72, 170, 270]


def cells(rows, step=16, top=700, to_the_right=False):
    return "".join(
        text(
            cell,
            left + (80 - 6 * len(cell)) * (to_the_right and number > 0 and left > 72),
            top - step * number,
        )
        for number, row in enumerate(rows)
        for cell, left in zip(row, LEFTS, strict=True)
        if cell
    )


def grid(heights, edges=(68, 166, 266, 366)):
    level = "".join(rule(edges[0], y, edges[-1]) for y in heights)
    return level + "".join(rule(x, heights[-1], x, heights[0]) for x in edges)


def table(*pages):
    return [
        (block.kind, [cell.strip() for cell in block.text.split("|")]) for block in read(pdf(*pages)).blocks
    ]


@pytest.mark.parametrize(
    "rules", ["", rule(68, 695, 366), grid([711, 695, 679, 663, 647])], ids=["bare", "ruled", "grid"]
)
@pytest.mark.parametrize("to_the_right", [False, True])
def test_empty_cells_keep_their_places(rules, to_the_right):
    page = rules + cells(PORTS, to_the_right=to_the_right)
    assert table(page) == [("columns", PORTS[0]), *(("row", row) for row in PORTS[1:])]


def test_a_merged_cell_belongs_to_each_row_and_column_that_it_covers():
    frame = grid([711, 695, 663, 647], (68, 166, 366)) + rule(166, 679, 366) + rule(266, 663, 266, 711)
    rows = [PORTS[0], ["Brest", "6 m", "3 m"], ["", "7 m", "4 m"], ["Oslo", "unknown", ""]]
    assert [row for _, row in table(frame + cells(rows))[2:]] == [
        ["Brest", "7 m", "4 m"],
        ["Oslo", "unknown", "unknown"],
    ]


def test_a_header_of_two_rows_becomes_one():
    header = text("Range", 225, 716) + cells(PORTS[:1]) + rule(68, 695, 366) + rule(170, 711, 300)
    page = text("Where", 72, 716) + header + cells(PORTS[1:], top=684)
    assert table(page)[0] == ("columns", ["Where Port", "Range Spring", "Range Neap"])


@pytest.mark.parametrize("rules", ["", grid([711, 695, 667, 649])], ids=["bare", "grid"])
def test_a_cell_that_wraps_is_one_cell(rules):
    wrapped = cells([["Brest", "high and", "3 m"], ["", "early", ""]], step=12, top=684)
    page = rules + cells(PORTS[:1]) + wrapped + cells([["Oslo", "low", "1 m"]], top=656)
    assert [row for _, row in table(page)[1:]] == [["Brest", "high and early", "3 m"], ["Oslo", "low", "1 m"]]


def test_a_table_that_runs_over_a_page_keeps_its_header():
    first = grid([411, 395, 379]) + cells(PORTS[:2], top=400)
    second = grid([711, 695, 679]) + cells([["Cork", "4 m", "2 m"], ["Hull", "", "3 m"]])
    assert [kind for kind, _ in table(first, second)] == ["columns", "row", "row", "row"]


def test_lists_and_boxes_side_by_side_are_no_tables():
    items = "".join(text(f"{n}.", 72, 700 - 14 * n) + text("Wait.", 100, 700 - 14 * n) for n in (1, 2, 3))
    boxes = "".join(
        text(words, x, 500 - 12 * n) for x in (72, 300) for n, words in enumerate(["Ebb", "and", "flow."])
    )
    assert reading(items + boxes) == "1. Wait.\n2. Wait.\n3. Wait.\nEbb and flow.\nEbb and flow."


def test_justified_lines_with_wide_spaces_are_no_table():
    lines = [("The tide comes in", 11), ("and then goes out", 12), ("twice in each day.", 10)]
    page = "".join(
        text(word, 72 + 6 * len("".join(words.split()[:at])) + space * at, 700 - 12 * number)
        for number, (words, space) in enumerate(lines)
        for at, word in enumerate(words.split())
    )
    assert reading(page) == "The tide comes in and then goes out twice in each day."
