"""PDFs that pdfTeX and Chromium made, with their embedded fonts, ligatures and order of drawing."""

from pathlib import Path

import pytest

from tests.readers.samples import read, texts

EXPORTED = Path(__file__).with_name("exported")


@pytest.fixture(scope="module")
def paper():
    return read((EXPORTED / "paper.pdf").read_bytes())


@pytest.fixture(scope="module")
def handout():
    return read((EXPORTED / "handout.pdf").read_bytes())


def of_kind(document, *kinds):
    return [block.text for block in document.blocks if block.kind in kinds]


def test_a_paper_is_read_down_its_columns_with_every_word_and_formula(paper):
    assert " ".join(of_kind(paper, "prose")) == (
        "Water flows fastest when the paddles first open, since the difference between the two levels is "
        "then at its greatest. Experienced lock-keepers nevertheless wind the paddles gradually, because "
        "uncontrolled turbulence throws an unsecured narrowboat against the chamber’s walls [note 1]. "
        "The time to fill the chamber is T = (2A√(h_0))/(c a√(2g)) (1) where h_0 is the first difference in "
        "level. A flight of n locks holds up to 3 × 10^5 litres in each, and uses V = ∑_(i=1)^n A_i h_i (2) "
        "for every boat. The paddle is raised by r = min(t^−0.5, max(0, w_1t + b_1)) (3) at each moment. "
        "[note 1] Ropes are compulsory in deep locks. "
        "Table 1 gives the official sizes. Table 1: Three kinds of lock. "
        "• Oak gates last for 20–25 years. • The café by the weir keeps a spare windlass."
    )
    assert not paper.warnings


def test_a_paper_keeps_its_headings_and_a_table_without_upright_rules(paper):
    assert of_kind(paper, "heading") == [paper.title, "1 Flow", "2 Sizes", "2.1 Upkeep"]
    assert paper.title == "Filling a Canal Lock"
    assert of_kind(paper, "columns", "row") == [
        "Lock | Width (m) | Rise (m)",
        "Narrow | 2.1 | 3.0",
        "Broad | 4.3 | 5.5",
        "Ship | 24.4 | 9.8",
    ]


def test_a_printed_web_page_keeps_its_scripts_its_empty_cell_and_its_columns(handout):
    assert texts(handout) == [
        "Tide Gauges",
        "Readings",
        "Sea water holds about 10^3 kg in each m^3, and dissolved CO_2 makes it more acid. "
        "The float rises by 5–7 cm in an hour at Tromsø.",
        "Port | Spring range | Neap range",
        "Brest | 6.1 m | 2.8 m",
        "Oslo | | 0.2 m",
        "Saint-Malo | 10.7 m | 5.1 m",
        "Two kinds",
        "A float gauge stands in a stilling well, whose narrow inlet damps the waves, so that the pen draws "
        "only the slow rise and fall of the tide on its drum.",
        "A radar gauge hangs above the water and times the echo of a pulse, so that no part of it can be "
        "fouled by weed or carried away by drifting ice.",
        "Care",
        "1. Flush the inlet every month.",
        "2. Level the gauge against its benchmark.",
    ]
    last = handout.blocks[-1].location
    assert (last.page, last.heading, handout.warnings) == (2, "Care", [])
