import pytest

from tests.readers.samples import read, texts

KINDLE = """Tides (Li, Ana)
- Your Highlight on page 7 | Location 90-91 | Added on Monday, 3 May 2021 10:00:00

The moon pulls on
==========
Tides (Li, Ana)
- Your Highlight on page 7 | Location 90-92 | Added on Monday, 3 May 2021 10:00:09

The moon pulls on the sea.
==========
Tides (Li, Ana)
- Your Bookmark on page 9 | Location 120 | Added on Monday, 3 May 2021 10:01:00


==========
Tides (Li, Ana)
- Ihre Notiz auf Seite 7 | Position 92 | Hinzugefügt am Montag, 3. Mai 2021 10:02:00

And the sun?
==========
"""
READWISE = """Highlight,Book Title,Book Author,Note,Location Type,Location,Highlighted at
The moon pulls on the sea.,"Tides (Li, Ana)",Ana Li,And the sun?,page,7,2021-05-03 10:00:09+00:00
"""
ANNOTATION = {
    "uri": "https://example.org/tides.pdf",
    "text": "And the sun?",
    "document": {"title": ["Tides (Li, Ana)"]},
    "target": [
        {
            "selector": [
                {"type": "TextQuoteSelector", "exact": "The moon pulls on the sea.", "prefix": "Before. "},
                {"type": "PageSelector", "index": 6, "label": "vii"},
            ]
        }
    ],
}


@pytest.mark.parametrize(
    "content",
    [
        KINDLE,
        "\ufeff" + KINDLE.replace("\n", "\r\n"),
        READWISE,
        "My highlights\n\n" + READWISE.replace("Highlight,Book Title", "HIGHLIGHT,book_title"),
        ANNOTATION,
        {"rows": [ANNOTATION], "total": 1},
        {"annotations": [ANNOTATION]},
    ],
)
def test_every_export_gives_the_highlight_once_with_its_page_and_comment(content):
    document = read(content)
    assert document.title == "Tides (Li, Ana)"
    assert [(block.text, block.location.page, block.highlighted) for block in document.blocks] == [
        ("The moon pulls on the sea.", 7, True),
        ("Comment: And the sun?", 7, True),
    ]


def test_a_position_is_not_a_page():
    assert read(READWISE.replace(",page,", ",order,")).blocks[0].location.page is None


@pytest.mark.parametrize("wrapping", ["```csv\n{}\n```\n", "Details,,Values\n{}\n"])
def test_readwise_rows_are_found_in_a_code_block_or_under_a_second_header(wrapping):
    rows = "Highlight,Book Title,Note\nTides rise.,Sea,\nSilt settles.,Sea,"
    assert texts(read(wrapping.format(rows), "a.csv")) == ["Tides rise.", "Silt settles."]
