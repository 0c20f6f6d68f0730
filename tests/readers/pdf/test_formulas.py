from pathlib import Path

import pytest

from studybot.readers.pdf.fonts import meaning
from tests.readers.pdf.drawing import pdf, picture, reading, row, rule, symbol, text
from tests.readers.samples import read, texts

PAPER = Path(__file__).parents[4] / "shared/files/pdf/attention-is-all-you-need.pdf"


@pytest.mark.parametrize(
    ("runs", "written"),
    [
        (["It has 2", ("n", 4), " subsets."], "It has 2^n subsets."),
        (["About 10", ("-3", 4), " molar"], "About 10^-3 molar"),
        (["So 1011", ("2", -2), " is eleven"], "So 1011_2 is eleven"),
        (["Take 2", ("n+1", 4), " steps"], "Take 2^(n+1) steps"),
        (["Water is H", ("2", -2), "O"], "Water is H_2O"),
        (["Dating by ", ("14", 4), "C"], "Dating by ^14C"),
        (["On the 22", ("nd", 4), " day"], "On the 22nd day"),
    ],
)
def test_scripts(runs, written):
    assert reading(row(72, 700, *runs)) == written


def test_stacked_and_nested_scripts():
    stacked = text("x", 72, 700) + text("2", 78, 704, 7) + text("ij", 78, 697.5, 7)
    nested = text("+ e", 92, 700) + text("t", 110, 704, 7) + text("0", 114.2, 702.5, 5)
    assert reading(stacked + nested) == "x_ij^2 + e^(t_0)"


FRACTION = text("y =", 72, 700) + text("a+b", 102, 707) + rule(96, 702.5, 126)


def test_a_fraction_over_a_root():
    root = symbol("√", 97, 690.5) + rule(102.3, 699.6, 125) + text("2gh", 104, 691)
    assert reading(FRACTION + root + text("- 1", 132, 700)) == "y = (a+b)/√(2gh) - 1"


def test_a_mixed_number_and_an_overline():
    half = text("1", 109, 704, 7) + rule(109, 702.5, 113.2) + text("2", 109, 696.5, 7)
    means = text("of x", 120, 700) + rule(138, 706, 144) + text("or AB", 150, 700) + rule(168, 707.5, 180)
    assert reading(text("Take 2", 72, 700) + half + means) == "Take 2 1/2 of overline(x) or overline(AB)"


def test_an_underline_is_no_fraction():
    page = text("Never mix acid", 72, 700) + rule(108, 698.5, 126) + text("with lye in it.", 78, 688)
    assert reading(page) == "Never mix acid with lye in it."


def test_a_sum_keeps_its_limits():
    limits = text("n", 101.5, 713, 7) + symbol("∑", 98, 698, 15) + text("i=1", 97.2, 689, 7)
    assert reading(text("s =", 72, 700) + limits + row(114, 700, "x", ("i", -2))) == "s = ∑_(i=1)^n x_i"


def matrix(*cells):
    left, right = (
        symbol(top, x, 703.5) + symbol(bottom, x, 691.5)
        for top, bottom, x in [("⎛", "⎝", 96), ("⎞", "⎠", 128)]
    )
    places = [(102, 706), (120, 706), (102, 694), (120, 694)]
    inside = "".join(text(cell, *place) for cell, place in zip(cells, places, strict=False))
    return text("Let", 48, 700) + text("A =", 72, 700) + left + inside + right + text("hold.", 138, 700)


def test_a_matrix_keeps_its_rows():
    assert reading(matrix(*"1234")) == "Let A = (1, 2; 3, 4) hold."


def test_a_formula_that_cannot_be_recovered_says_so_in_its_place():
    document = read(pdf(text("Tides", 72, 700), matrix(*"123")))
    assert texts(document)[1] == "Let [formula not read: see page 2] hold."
    assert document.warnings == ["Not read: 1 unreadable formula (page 2)."]


def test_a_picture_among_words_says_so_in_its_place():
    page = text("The mean is", 72, 700) + picture(142, 697, 30, 12) + text("at most.", 178, 700)
    assert reading(page) == "The mean is [picture not read: see page 1] at most."


def test_equations_under_one_another_stay_apart():
    page = row(72, 700, "a = b", ("2", 4)) + row(72, 688, "c = d", ("3", 4)) + row(84, 676, "= e", ("4", 4))
    assert reading(page) == "a = b^2\nc = d^3 = e^4"


def test_a_footnotes_mark_is_no_exponent_and_an_exponent_is_no_mark():
    body = row(
        72,
        700,
        "Built in 1902",
        ("1", 4),
        " on 40 m",
        ("2", 4),
        " of clay.",
        ("2", 4),
        " It holds 10",
        ("3", 4),
        " tons.",
    )
    notes = (
        row(72, 90, ("1", 4), "Or later.")
        + row(72, 78, ("2", 4), "Blue clay.")
        + row(72, 66, ("3", 4), "Of corn.")
    )
    assert reading(body + notes).split("\n")[:2] == [
        "Built in 1902 [note 1] on 40 m^2 of clay [note 2]. It holds 10^3 tons.",
        "[note 1] Or later.",
    ]


def test_symbols_keep_their_meaning_and_unknown_ones_are_counted():
    meanings = {"m": "\uf06d", "x": "\U0001d465", "r": "ℝ", "u": "\ue123"}
    page = (
        text("50 ", 72, 700)
        + text("m", 90, 700, font="Own")
        + text("g", 96, 700)
        + text("x r", 108, 700, font="Own")
    )
    assert reading(page, own_font="SymbolMT", meanings=meanings) == "50 μg x ℝ"
    document = read(pdf(text("A ", 72, 700) + text("u", 84, 700, font="Own"), meanings=meanings))
    assert (texts(document), document.warnings) == (
        ["A \ufffd"],
        ["Not read: 1 unknown symbol (page 1)."],
    )


@pytest.mark.parametrize(
    ("font", "codes", "meant"),
    [
        ("ABCDEF+CMEX10", b"\x12XZp!", "(∑∫√)"),
        ("CMSY7", b"0hik", "′⟨⟩‖"),
        ("CMMI10", b"`\x0f", "ℓϵ"),
        ("MSAM10", b"I6", "▶⩽"),
    ],
)
def test_the_codes_of_texs_fonts(font, codes, meant):
    assert "".join(meaning(code, font, False) for code in codes) == meant


@pytest.mark.skipif(not PAPER.exists(), reason="needs the shared files")
def test_a_real_papers_numbered_formulas():
    read_text = "\n".join(texts(read(PAPER.read_bytes())))
    assert "softmax((QK^T)/√(d_k))V (1)" in read_text
    assert "max(0, xW_1 + b_1)W_2 + b_2 (2)" in read_text
    assert "d_model^−0.5 · min(step_num^−0.5, step_num · warmup_steps^−1.5) (3)" in read_text
