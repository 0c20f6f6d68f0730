"""A paper and a deck with a figure each."""

import io
from contextlib import contextmanager

import pptx
from PIL import Image
from pptx.util import Inches

from tests.readers.pdf.drawing import pdf, picture, text
from tests.readers.samples import saved

CAPTION = "Figure 1: The hull of a trawler."
PAPER = pdf(
    text("Trawlers are built of steel.", 72, 700) + picture(153, 99, 306, 198) + text(CAPTION, 160, 80)
)


def deck(description="A cross section"):
    """Its picture is red, with a blue half that is cropped off."""
    image, slides = Image.new("RGB", (200, 100), "red"), pptx.Presentation()
    image.paste("blue", (100, 0, 200, 100))
    image.save(file := io.BytesIO(), "PNG")
    slide = slides.slides.add_slide(slides.slide_layouts[5])
    slide.shapes.title.text = "The sluice"
    shown = slide.shapes.add_picture(file, Inches(1), Inches(1.5), Inches(4), Inches(4.5))
    shown.crop_right = 0.5
    shown._element.nvPicPr.cNvPr.set("descr", description)
    slide.shapes.add_picture(file, 0, 0, Inches(0.5), Inches(0.5))
    for words, left in (("Paddle", 2), ("Keep it greased.", 7)):
        slide.shapes.add_textbox(Inches(left), Inches(3), Inches(2), Inches(1)).text = words
    return saved(slides)


def illustrated(room):
    return room_with(room, {"trawlers.pdf": PAPER, "sluice.pptx": deck()})


@contextmanager
def room_with(room, contents):
    """Those files are in the room's course meanwhile."""
    folder, assistant = room.root / "Harbours", room.service.courses["studybot"].assistant
    files = {folder / name: content for name, content in contents.items()}
    try:
        for path, content in files.items():
            path.write_bytes(content)
        assistant.index(folder)
        yield room
    finally:
        for path in files:
            path.unlink()
        assistant.index(folder)
