import pytest

from tests.readers.pdf.drawing import LANDSCAPE, pdf, picture, text
from tests.readers.samples import read

SQUARE = "/MediaBox[0 0 1000 1000]"
ARROWS = "".join(f"{x} 300 m {x + 40} 360 l S\n" for x in (100, 150, 200, 250))


def figures(*pages, **options):
    blocks = read(pdf(*pages, **options)).blocks
    return [(block.text, block.location.figure) for block in blocks if block.location.figure]


def test_a_caption_has_its_pictures_place_and_a_mention_has_none():
    page = (
        text("Figure 1 shows a lock.", 100, 920)
        + picture(100, 700, 300, 200)
        + text("Figure 1: A lock.", 100, 680)
    )
    assert figures(page, shape=SQUARE) == [("Figure 1: A lock.", (0.1, 0.1, 0.4, 0.3))]


@pytest.mark.parametrize(("rotation", "region"), [(90, (0.7, 0.1, 0.9, 0.4)), (180, (0.6, 0.7, 0.9, 0.9))])
def test_the_place_is_on_the_page_as_it_is_shown(rotation, region):
    page = picture(100, 700, 300, 200) + text("Figure 1: A lock.", 100, 680)
    assert figures(page, shape=f"{SQUARE}/Rotate {rotation}")[0][1] == region


def test_a_drawing_on_a_slide_is_found_by_the_title_and_its_labels():
    page = (
        text("The architecture", 72, 560, 28) + ARROWS + text("Encoder", 100, 340) + text("Decoder", 240, 305)
    )
    document = read(pdf(page + text("It has two halves.", 400, 100), shape=LANDSCAPE))
    assert [(block.text, str(block.location)) for block in document.blocks[1:]] == [
        ("[figure] The architecture · Encoder · Decoder", "page 1, “The architecture”, figure"),
        ("It has two halves.", "page 1, “The architecture”"),
    ]


def test_a_logo_is_no_figure():
    slides = [
        text(f"Lesson {name}", 72, 560, 28) + picture(600, 400, 100, 100) + text("Some words. " * 5, 72, 100)
        for name in "ABCDE"
    ]
    slides[1] += picture(100, 200, 200, 200)
    assert [name for name, _ in figures(*slides, shape=LANDSCAPE)] == ["[figure] Lesson B"]
