import base64
import io

import pytest
from PIL import Image, ImageOps

from studybot.api.failures import RefusalError
from studybot.api.viewing import pages
from studybot.api.viewing.pages import QuoteOnPage
from studybot.api.viewing.pdf_drawing import draw_page
from studybot.readers import worker
from tests.readers.pdf.drawing import PORTRAIT, pdf, text

QUOTE = "The sluice opens at dawn to flush the channel."


@pytest.fixture
def file(tmp_path):
    def write(*content, **options):
        (tmp_path / "a.pdf").write_bytes(pdf(*content, **options))
        return tmp_path / "a.pdf"

    return write


def quoting(*sentences):
    return QuoteOnPage(sentences=sentences)


def image_of(drawn):
    return Image.open(io.BytesIO(base64.b64decode(drawn.picture))).convert("L")


@pytest.mark.parametrize("shape", ["", "/Rotate 90", "/Rotate 180", "/CropBox[50 300 500 750]"])
def test_the_mark_lies_on_the_ink_however_the_page_is_turned_or_cropped(file, shape):
    drawn = draw_page(None, file(text(QUOTE, 72, 700), shape=PORTRAIT + shape), 1, quoting(QUOTE))
    image, (mark,) = image_of(drawn), drawn.marks
    ink = ImageOps.invert(image).point(lambda shade: 255 * (shade > 128)).getbbox()
    shares = [length / whole for length, whole in zip(ink, image.size * 2, strict=True)]
    assert [mark.left, mark.top, mark.right, mark.bottom] == pytest.approx(shares, abs=0.015)


@pytest.mark.parametrize(
    ("quote", "lines"),
    [
        (QUOTE, [700, 688]),
        ("The sluice opens at sqrt(dawn) to flush the channel.", [700, 688]),
        ("Barges wait below the weir until the level has fallen.", [100]),  # which ends on the next page
        ("The keeper opens the gates at dusk for the barges.", []),
    ],
)
def test_only_the_quotes_own_lines_are_marked(file, quote, lines):
    printed = {
        712: "The sluice is of oak.",
        700: "The sluice opens at dawn to flush the chan-",
        688: "nel. It shuts at noon.",
        100: "Barges wait below the weir until",
    }
    drawn = draw_page(
        None, file("".join(text(line, 72, y) for y, line in printed.items())), 1, quoting(quote)
    )
    assert [792 * (1 - mark.bottom) for mark in drawn.marks] == pytest.approx(lines, abs=4)


@pytest.mark.parametrize(("before", "lines"), [("Is it deep?", [700]), ("Is it wide?", [600]), ("", [])])
def test_words_that_stand_twice_are_told_apart_by_what_comes_before(file, before, lines):
    path = file(text("Is it deep? It is not.", 72, 700) + text("Is it wide? It is not.", 72, 600))
    marks = draw_page(None, path, 1, QuoteOnPage(sentences=["It is not."], before=before)).marks
    assert [792 * (1 - mark.bottom) for mark in marks] == pytest.approx(lines, abs=4)


@pytest.mark.parametrize("cut", [1, 2, 4, 8, 9])
def test_a_sentence_is_marked_on_both_sides_of_a_page_break(file, cut):
    before, after, words = "The weir is of stone.", "It shuts at noon.", QUOTE.split()
    first, second = " ".join(words[:cut]), " ".join(words[cut:])
    path = file(
        text(before, 72, 112) + text(first, 72, 100) + text("The canal trust", 72, 40),
        text("Upper canal", 72, 760) + text(second, 72, 700) + text(after, 72, 688),
    )
    start = draw_page(None, path, 1, QuoteOnPage(sentences=[QUOTE], before=before, after=after))
    end = draw_page(None, path, 2, QuoteOnPage(carried=QUOTE, before=QUOTE, after=after))
    lines = [[round(792 * (1 - mark.bottom), -1) for mark in drawn.marks] for drawn in (start, end)]
    assert (lines, start.goes_on, end.goes_on) == ([[100], [700] * bool(second)], bool(second), False)


def test_a_huge_page_gives_a_picture_of_the_usual_size(file):
    drawn = draw_page(None, file(text(QUOTE, 72, 700), shape="/MediaBox[0 0 900000 9000000]"), 1, quoting())
    assert max(image_of(drawn).size) <= 2801


@pytest.mark.parametrize("fault", ["crash", "hang"])
async def test_a_page_that_ends_its_worker_is_refused_and_not_tried_again(file, monkeypatch, fault):
    path, drawer, tries = file(text(QUOTE, 72, 700), text(QUOTE, 72, 700)), pages.Pages(), []

    def failing(*_):
        tries.append(fault)
        return worker.in_worker(f"tests.readers.bad_parsers:{fault}")

    with monkeypatch.context() as patch, drawer.drawing:
        patch.setattr(pages, "in_worker", failing)
        patch.setattr(worker, "PATIENCE_SECONDS", 1 if fault == "hang" else 60)
        for _ in range(2):
            with pytest.raises(RefusalError, match="can't be drawn"):
                await drawer.picture(path, 1, quoting())
        patch.undo()
        assert (tries, (await drawer.picture(path, 2, quoting(QUOTE))).pages) == ([fault], 2)


async def test_a_changed_file_is_drawn_afresh_and_a_damaged_one_refused(file):
    drawer = pages.Pages()
    with drawer.drawing:
        assert (await drawer.picture(file(text(QUOTE, 72, 700)), 1, quoting(QUOTE))).marks
        path = file(text("Another.", 72, 700))
        assert not (await drawer.picture(path, 1, quoting(QUOTE))).marks
        path.write_bytes(b"%PDF-1.4 and no more")
        with pytest.raises(RefusalError, match="can't be drawn"):
            await drawer.picture(path, 1, quoting(QUOTE))
