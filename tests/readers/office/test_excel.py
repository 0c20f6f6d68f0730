import datetime

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Font

from studybot.readers.office.number_formats import shown_number
from tests.readers.samples import read, saved


def test_sheets_are_tables_of_what_is_shown():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Survey"
    area = CellRichText("40 m", TextBlock(InlineFont(vertAlign="superscript"), "2"))
    rows = [
        ["Harbour survey"],
        ["Sea", "Day", "Ice", "Note"],
        ["Baltic", datetime.date(2025, 3, 4), 0.4, "closed"],
        [],
        [None, datetime.datetime(2025, 3, 5, 9, 30), None, area],
        [],
        ["Item", "Cost"],
        ["Rope", 12, "=B8*2"],
    ]
    for row in rows:
        sheet.append(row)
    sheet.merge_cells("A3:A5")
    sheet["C3"].number_format, sheet["D3"].font = "0%", Font(strike=True)
    sheet["B8"].comment = Comment("Per metre", "Ana")
    book.create_sheet("Old").sheet_state = "hidden"
    document = read(saved(book))
    assert [(block.kind, block.location.line, block.text) for block in document.blocks] == [
        ("heading", None, "Survey"),
        ("prose", 1, "Harbour survey"),
        ("columns", 2, "Sea | Day | Ice | Note"),
        ("row", 3, "Baltic | 2025-03-04 | 40% |"),
        ("row", 5, "Baltic | 2025-03-05 09:30 | | 40 m^2"),
        ("columns", 7, "Item | Cost"),
        ("row", 8, "Rope | 12"),
        ("prose", 8, "Comment: Per metre"),
    ]
    assert document.warnings == ["Not read: 1 uncalculated formula, 1 struck-out passage, 1 hidden sheet."]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.1 + 0.2, "General", "0.3"),
        (0.125, "0.0%", "12.5%"),
        (2.675, "0.00", "2.68"),
        (-1234.5, '"$"#,##0.00;[Red]("$"#,##0.00)', "-$1,234.50"),
        (3, "#,##0.00\\ [$€-407]", "3.00 €"),
        (50, '0" mg"', "50 mg"),
        (-3, '0" up";0" down"', "3 down"),
        (3, '0" up";0" down"', "3 up"),
        (0, '0" up";0" down";"level"', "level"),
        (-3, '0" m;s";[Red]0" m;s"', "-3 m;s"),
        (-0.25, "+0%;-0%", "-25%"),
        (0, '#,##0_);(#,##0);"-"??_)', "0"),
        (7, "000", "007"),
        (6.02e23, "0.00E+00", "6.02e+23"),
        (1_500_000, '0.0,,"M"', "1500000"),
        (0.75, "# ?/?", "0.75"),
        (45000, "d/m/yy", "2023-03-15"),
    ],
)
def test_number_formats(value, code, shown):
    assert shown_number(value, code) == shown


def test_a_line_break_in_a_cell_is_a_space():
    book = openpyxl.Workbook()
    book.active["A1"] = "High_x000D_\nwater"
    assert read(saved(book)).blocks[-1].text == "High water"
