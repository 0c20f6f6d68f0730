"""What exports of slides do to formulas, letters and the order of text."""

import random

import pytest

from studybot.readers.pdf.fonts import meaning
from tests.readers.pdf.drawing import LANDSCAPE, pdf, reading, rule, symbol, text
from tests.readers.samples import read, texts

LOST = "[formula not read: see page 1]"
# Each is an opening bracket, 3 wide and 10 high.
OUTLINES = {
    "()": [(3, 10), (1, 8.5), (0.2, 6.5), (0, 5), (0.2, 3.5), (1, 1.5), (3, 0), (1.6, 2), (0.9, 5), (1.6, 8)],
    "[]": [(0, 10), (3, 10), (3, 9.5), (0.8, 9.5), (0.8, 0.5), (3, 0.5), (3, 0), (0, 0)],
    "{}": [
        (3, 10),
        (1.2, 9),
        (1.2, 6),
        (0, 5),
        (1.2, 4),
        (1.2, 1),
        (3, 0),
        (2, 1),
        (2, 4),
        (1, 5),
        (2, 6),
        (2, 9),
    ],
}
BLOB = [(0, 0), (3, 1), (1, 3), (3, 5), (2, 6), (3, 10), (2, 10), (1, 6), (0, 4)]


def filled(points, x, y, across=1):
    corners = (f"{x + across * right} {y + up} {'l' if at else 'm'}" for at, (right, up) in enumerate(points))
    return f"{' '.join(corners)} h f\n"


def balance(drawn):
    """B = D, a gap, 1+r and another gap."""
    formula = text("B", 120, 700) + symbol("=", 129, 700) + text("D", 138, 700) + text("1", 148, 700)
    rest = symbol("=", 154, 700).replace("<3d>", "<2b>") + text("r", 160, 700, font="Own")
    page = text("We owe", 72, 700) + formula + rest + drawn + text("today.", 178, 700)
    return reading(page, meanings={"r": "𝑟"})


@pytest.mark.parametrize("pair", OUTLINES)
def test_brackets_that_are_drawn_as_outlines_are_read(pair):
    both = filled(OUTLINES[pair], 144.5, 697.5).replace(" f\n", " ") + filled(
        OUTLINES[pair], 169.5, 697.5, -1
    )
    assert balance(both) == f"We owe B = D{pair[0]}1+r{pair[1]} today."


def test_bars_that_are_drawn_as_rectangles_are_read():
    assert balance("145.5 697.5 0.7 10 re 167.5 697.5 0.7 10 re f\n") == "We owe B = D|1+r| today."


def test_a_shape_that_is_no_known_sign_loses_its_formula():
    assert balance(filled(BLOB, 166.5, 697.5)) == f"We owe {LOST} today."


def test_a_frame_round_a_formula_changes_nothing():
    frame = filled([(0, 2), (2, 0), (52, 0), (54, 2), (54, 14), (52, 16), (2, 16), (0, 14)], 116, 695)
    assert balance(f"0.9 g {frame} 0 g ") == balance("")


def test_a_root_that_is_drawn_as_an_outline_is_read():
    tick = [(0, 4), (1.5, 5), (3, 1), (5.5, 11), (20, 11), (20, 10.5), (6, 10.5), (3, 0), (1, 4)]
    page = text("y", 72, 700) + symbol("=", 81, 700) + filled(tick, 90, 698.5) + text("2g", 97, 700)
    assert reading(page) == "y = √(2g)"


@pytest.mark.parametrize("seed", range(8))
def test_a_formula_is_read_by_place_whatever_order_it_was_drawn_in(seed):
    first = [text(sign, 72 + 6 * at, 700) for at, sign in enumerate("f(x)")] + [symbol("=", 99, 700)]
    first += [text("a", 108, 700), text("2", 114, 704, 7), text("b", 119, 700), text("i", 125, 698, 7)]
    second = [
        text("g", 72, 680),
        symbol("=", 81, 680),
        text("1", 91, 687),
        text("n", 91, 673),
        rule(90, 682.5, 98),
    ]
    parts = first + second
    random.Random(seed).shuffle(parts)
    assert reading("".join(parts)).replace(" ", "") == "f(x)=a^2b_i\ng=1/n"


def test_a_formula_that_is_drawn_after_its_box_stands_in_its_line():
    words = text("Cut a length", 72, 700) + text("cm of wire.", 186, 700) + text("Bend it.", 72, 670)
    assert reading(words + text("L = 8", 150, 700)) == "Cut a length L = 8 cm of wire.\nBend it."


def test_what_is_tangled_with_a_formula_loses_it():
    page = text("So", 48, 700) + text("y", 72, 700) + symbol("=", 81, 700) + symbol("π", 90, 700)
    assert reading(page + text("Note it.", 48, 650) + text("k", 96, 693)) == f"So {LOST}\nNote it."


@pytest.mark.parametrize(
    ("code", "meant"), [(0xDB1, "∫"), (0x5EC, "∫"), (0xDCD, "∑"), (0xD6F, "\ufffd"), (0x3B1, "α")]
)
def test_a_maths_font_has_no_letters_of_other_scripts(code, meant):
    assert meaning(code, "CambriaMath", True) == meant
    assert meaning(code, "IskoolaPota", True) == chr(code)


def test_a_glyph_that_its_font_does_not_name_is_not_taken_for_its_number():
    page = text("Take", 72, 700) + text("!", 102, 700, font="Own") + text("or", 114, 700)
    page += text("!", 132, 700, font="Own") + text("#", 138, 698, 7, font="Own")
    found = reading(page, own_font="CambriaMath", meanings={"!": "𝑥"}, widths=[600, 600, 600])
    assert found == f"Take x or {LOST}"


@pytest.mark.parametrize(
    ("meanings", "width", "word"),
    [({"!": "2"}, 557, "motion"), ({}, 634, "motton"), ({"!": "2"}, 507, "mo2on"), ({}, 700, "mo\ufffdon")],
)
def test_calibris_ligatures_are_known_by_their_width(meanings, width, word):
    page = text("mo", 72, 700) + text("!", 84, 700, font="Own") + text("on", 84 + width / 100, 700)
    assert reading(page, own_font="Calibri", meanings=meanings, widths=[width]) == word


def test_a_bullet_that_is_unknown_or_drawn_parts_its_items():
    unknown = "".join(text("u", 72, y, font="Own") + text("n is large", 84, y) for y in (700, 688))
    drawn = "".join(f"74 {y + 1} 3.5 3.5 re f\n" + text("n is small", 84, y) for y in (676, 664))
    found = reading(unknown + drawn, own_font="MathFont", meanings={"u": "\ue123"})
    assert found.split("\n") == ["• n is large"] * 2 + ["• n is small"] * 2


def test_small_numbers_before_items_are_no_powers_or_notes():
    page = "".join(text(n, 72, y + 1, 7) + text("Stir well.", 84, y) for n, y in (("1", 700), ("2", 686)))
    assert reading(page) == "1. Stir well.\n2. Stir well."


@pytest.mark.parametrize("seed", range(8))
def test_boxes_are_read_by_place_whatever_order_they_were_made_in(seed):
    boxes = [
        text("Vessels", 320, 560, 28),
        text("Arteries", 72, 480, 18),
        text("Carry blood away from it.", 72, 450, 18),
        text("Veins", 420, 470, 18),
        text("Have valves and thin walls.", 420, 440, 18),
    ]
    random.Random(seed).shuffle(boxes)
    document = read(pdf("".join(boxes), shape=LANDSCAPE))
    found = " ".join(texts(document))
    assert "Arteries Carry blood" in found
    assert "Veins Have valves" in found
    assert {block.location.heading for block in document.blocks} == {"Vessels"}


@pytest.mark.parametrize("turn", ["", "0 1 -1 0 792 0 cm "])
def test_text_that_is_cropped_out_is_left_out_and_counted(turn):
    figure = text("Water rises.", 72, 400) + text("An old draft.", 72, 300)
    document = read(
        pdf(
            f"{turn}q 60 350 300 100 re W n {figure} Q {text('Rain falls.', 72, 200)}",
            shape="/MediaBox[0 0 792 792]",
        )
    )
    assert texts(document) == ["Water rises.", "Rain falls."]
    assert document.warnings == ["Not read: 3 cropped-out words (page 1)."]


@pytest.mark.parametrize("seed", range(6))
def test_limits_are_found_whenever_they_were_drawn(seed):
    parts = [
        text("n", 101.5, 713, 7),
        symbol("∑", 98, 698, 15),
        text("i", 97.2, 689, 7),
        text("=1", 101.4, 689, 7),
    ]
    parts += [text("s", 72, 700), symbol("=", 84, 700), text("x", 114, 700), text("i", 120, 698, 7)]
    random.Random(seed).shuffle(parts)
    assert reading("".join(parts)) == "s = ∑_(i=1)^n x_i"
