import io

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps

from studybot.errors import UnreadableFileError
from studybot.indexing.sync import sync
from studybot.readers.pdf import recognition
from studybot.settings import load_settings
from tests.indexing.test_live_index import hashed
from tests.programs import missing
from tests.readers.pdf.drawing import pdf, picture, text
from tests.readers.samples import read, texts

LINES = [
    "The sluice opens at dawn to flush the",
    "channel, and the keeper counts",
    "about 35 barges in each week of the year.",
]
SENTENCE = " ".join(LINES)
needs_ocr = pytest.mark.usefixtures("_tesseract")


@pytest.fixture
def _tesseract():
    if recognition.missing_for_ocr():
        missing("Tesseract, or the ocr extra,")


def handout(rows):
    image = Image.new("L", (1000, 400), "white")
    for number, row in enumerate(rows):
        for column, words in enumerate(row):
            ImageDraw.Draw(image).text(
                (60 + 300 * column, 90 + 52 * number), words, font=ImageFont.load_default(40)
            )
    return image


HANDOUT = handout([line] for line in LINES)
SCAN = picture(0, 200, 612, 245, HANDOUT)


def saved(image, form, **options):
    image.save(file := io.BytesIO(), form, **options)
    return file.getvalue()


@pytest.fixture
def without_the_extra(monkeypatch):
    monkeypatch.setattr(recognition, "has_extra", lambda _: False)


@needs_ocr
def test_a_scanned_page_is_cited_by_its_number_and_marked():
    document = read(pdf(text("Harbour notes.", 72, 700), SCAN))
    assert [(block.text, str(block.location)) for block in document.blocks] == [
        ("Harbour notes.", "page 1"),
        (SENTENCE, "page 2, recognised text"),
    ]
    assert document.warnings == ["The text of page 2 was recognised by OCR: check its numbers and formulas."]


@needs_ocr
@pytest.mark.parametrize("kind", ["shadowed and tilted", "dark", "on its side"])
def test_photos(kind):
    shadow = Image.linear_gradient("L").rotate(90).resize(HANDOUT.size).point(lambda level: 70 + level * 0.7)
    photo = {
        "shadowed and tilted": ImageChops.multiply(
            HANDOUT.rotate(6, Image.Resampling.BICUBIC, fillcolor=255), shadow
        ),
        "dark": ImageOps.invert(HANDOUT),
        "on its side": HANDOUT.rotate(90, expand=True),
    }[kind]
    (block,) = read(saved(photo, "JPEG")).blocks
    assert (block.text, str(block.location)) == (SENTENCE, "page 1, recognised text")


@needs_ocr
def test_a_scanned_table_keeps_its_empty_cells():
    rows = [["Harbour", "Spring", "Winter"], ["Brest", "", "28 boats"], ["Bergen", "14 boats", "17 boats"]]
    assert texts(read(saved(handout(rows), "PNG"))) == [
        "Harbour | Spring | Winter",
        "Brest | | 28 boats",
        "Bergen | 14 boats | 17 boats",
    ]


@needs_ocr
@pytest.mark.parametrize(
    ("data", "cause"),
    [(saved(Image.radial_gradient("L"), "PNG"), "no text"), (saved(HANDOUT, "PNG")[:900], "damaged")],
    ids=["wordless", "truncated"],
)
def test_refusals(data, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(data)


def test_a_scanners_own_text_is_marked_too():
    (block,) = read(pdf(picture(0, 0, 612, 792) + "3 Tr " + text(SENTENCE, 20, 700, 8))).blocks
    assert (block.text, block.location.recognised) == (SENTENCE, True)


@pytest.mark.parametrize("data", [pdf(SCAN), saved(HANDOUT, "PNG")], ids=["pdf", "picture"])
def test_without_the_extra_the_refusal_names_it(without_the_extra, data):
    with pytest.raises(UnreadableFileError, match=r"(scan|image).*\[ocr\]"):
        read(data)


def test_without_the_extra_a_scanned_page_is_reported(without_the_extra):
    (warning,) = read(pdf(text("Harbour notes.", 72, 700), SCAN)).warnings
    assert "page 2" in warning
    assert "[ocr]" in warning


@needs_ocr
def test_a_refused_scan_is_read_once_the_extra_is_installed(course, tmp_path, monkeypatch):
    monkeypatch.setattr("studybot.indexing.folder._COARSEST_CLOCK_SECONDS", 0)
    folder = course({"bees.txt": "Bees dance.", "board.png": saved(HANDOUT, "PNG")})

    def skipped():
        report = sync(load_settings(index=tmp_path / "index"), folder, hashed, False, lambda *_: None)
        return [problem.source for problem in report.skipped]

    with monkeypatch.context() as patch:
        patch.setattr(recognition, "has_extra", lambda _: False)
        assert skipped() == ["board.png"]
    assert skipped() == []
