import pytest
from reader_samples import pdf, read

from studybot.errors import UnreadableFileError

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
    assert warning.endswith(": 2.")


LOCK = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("data", "cause"),
    [(pdf("image"), "scan"), (pdf(FIRST, trailer=LOCK), "password"), (pdf(FIRST)[:60], "damaged")],
    ids=["scan", "password", "truncated"],
)
def test_refusals(data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(data)
