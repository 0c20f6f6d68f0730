import pytest

from studybot.errors import UnreadableFileError
from tests.readers.samples import pdf, read, texts

FIRST = [
    ("Tides", 740, 20),
    ("1 Causes", 700, 10),
    ("The moon pulls on the sea, and its gravi-", 680, 10),
    ("tation raises two bulges.", 668, 10),
    ("The sun does the same, but it is much", 640, 10),
    ("A footnote about the sun.", 80, 8),
    ("1", 40, 10),
]
SECOND = [("farther away.", 740, 10), ("2", 40, 10)]


def test_paragraphs_headings_and_pages():
    document = read(pdf(FIRST, SECOND))
    assert document.title == "Tides"
    assert [(block.kind, block.text, block.location.page, block.continues) for block in document.blocks] == [
        ("heading", "Tides", 1, False),
        ("heading", "1 Causes", 1, False),
        ("prose", "The moon pulls on the sea, and its gravitation raises two bulges.", 1, False),
        ("prose", "The sun does the same, but it is much", 1, False),
        ("prose", "farther away.", 2, True),
        ("prose", "A footnote about the sun.", 1, False),
    ]
    assert document.blocks[4].location.heading == "1 Causes"


def test_an_exponent_stays_apart_from_its_base():
    raised = "It took 10) Tj /F 7 Tf 4 Ts (19) Tj /F 10 Tf 0 Ts ( steps in 2017, on pages 12-14."
    (block,) = read(pdf([(raised, 700, 10)])).blocks
    assert block.text == "It took 10^19 steps in 2017, on pages 12-14."


def test_table_rows_keep_their_lines():
    (table,) = read(pdf([("Port Range", 700, 10), ("Brest 6.1", 688, 10), ("Oslo 0.3", 676, 10)])).blocks
    assert (table.kind, table.text) == ("lines", "Port Range\nBrest 6.1\nOslo 0.3")


@pytest.mark.parametrize(("stated", "title"), [("Oceans", "Oceans"), ("draft3.docx", "Tides")])
def test_title_from_metadata(stated, title):
    assert read(pdf(FIRST, title=stated)).title == title


def test_image_pages_are_reported():
    (warning,) = read(pdf(FIRST, "image", [])).warnings
    assert " page 2." in warning


@pytest.mark.parametrize("order", ["by column", "right first", "by row"])
def test_two_columns_are_read_down_whatever_order_they_were_drawn_in(order):
    def column(name, left):
        return [
            (f"the {name} column goes on in its own line number {n} and", 700 - 12 * n, 10, left)
            for n in range(6)
        ]

    left, right = column("left", 60), column("right", 320)
    drawn = {
        "by column": left + right,
        "right first": right + left,
        "by row": sum(zip(left, right, strict=True), ()),
    }
    assert " ".join(texts(read(pdf(list(drawn[order]))))) == " ".join(line[0] for line in left + right)


def test_running_headers_are_read_once_and_repeated_text_stays():
    pages = [
        [(f"Journal of Tides {n}", 760, 9), ("The sea rises.", 600, 10), ("Draft, do not cite", 30, 9)]
        for n in range(1, 4)
    ]
    assert texts(read(pdf(*pages))) == ["The sea rises."] * 3 + ["Journal of Tides", "Draft, do not cite"]


def test_highlights_mark_the_text_itself_and_comments_follow_it():
    page = [
        ("Tides are long. The moon pulls on the gravi-", 680, 10),
        ("tating sea. The sun helps.", 668, 10),
        "/Subtype/Highlight/Rect[0 0 1 1]/Contents(Why?)/QuadPoints"
        "[143 690 270 690 143 678 270 678 72 678 120 678 72 666 120 666]",
    ]
    assert [(block.text, block.highlighted, block.continues) for block in read(pdf(page)).blocks] == [
        ("Tides are long.", False, False),
        ("The moon pulls on the gravitating sea.", True, True),
        ("The sun helps.", False, True),
        ("Comment: Why?", True, False),
    ]


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(pdf("image"), "scan"), (pdf(FIRST, trailer=LOCK), "password"), (pdf(FIRST)[:60], "damaged")],
    ids=["scan", "password", "truncated"],
)
def test_refusals(data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(data)
