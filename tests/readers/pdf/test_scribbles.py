"""Pages of things thrown anywhere, since no layout may make the reader fail."""

import random

import pytest

from tests.readers.pdf.drawing import LANDSCAPE, PORTRAIT, pdf, picture, rule, symbol, text
from tests.readers.samples import read

WORDS = ["o", "1", "2", "x", "a b", "Figure 1: A", "the tide comes in and goes out", "(", ")", "Title:", "_"]


def scribble(chance):
    x, y, pick = chance.randrange(60, 260), chance.randrange(300, 500, 4), chance.choice
    corners = " ".join(
        f"{x + chance.randrange(pick([4, 30]))} {y + chance.randrange(12)} l" for _ in range(pick([1, 8]))
    )
    return pick(
        [
            *[text(pick(WORDS), x, y, pick([0.01, 6, 10, 10, 20]), pick(["Courier", "Bold", "Own"]))] * 6,
            symbol(pick("√∑=π⎛"), x, y),
            rule(x, y, x + pick([0, 3, 20, 90])),
            rule(x, y, x, y + pick([10, 40])),
            f"{x} {y} {pick([0, 4, 8, 60])} {pick([4, 8, 60])} re {pick('fSB')}\n",
            f"{x} {y} m {corners} {pick('fS')}\n",
            picture(x, y, pick([5, 20, 100]), pick([5, 12, 100])),
        ]
    )


@pytest.mark.parametrize("shape", [PORTRAIT, LANDSCAPE])
def test_a_sentence_beside_any_scribbles_is_read(shape):
    chance, sentence = random.Random(1), "The tide turns twice in a day."
    pages = [
        "".join(scribble(chance) for _ in range(chance.choice([15, 60]))) + text(sentence, 72, 150)
        for _ in range(60)
    ]
    blocks = read(pdf(*pages, shape=shape, own_font="CambriaMath")).blocks
    assert {block.location.page for block in blocks if sentence in block.text} == set(range(1, 61))
