from itertools import pairwise

from tests.readers.samples import arrow, box, drawing, free_text, read, shape, texts

TITLE = free_text("Water cycle", 0, -500, fontSize=40)


def test_chains_hold_labels_once():
    label = free_text("heat", 0, 0, containerId="Sea to Rain\ncloud")
    deleted = free_text("Old", 900, 900, isDeleted=True)
    boxes = *box("Sea", 0, 0), *box("Rain\ncloud", 0, 100)
    document = read(drawing(TITLE, *boxes, arrow("Sea", "Rain\ncloud"), label, deleted))
    assert document.title == "Water cycle"
    assert texts(document) == ["Water cycle", "Sea —(heat)→ Rain cloud"]


def test_long_chains_are_broken():
    names = "abcdefghij"
    boxes = [element for row, name in enumerate(names) for element in box(name, 0, 100 * row)]
    document = read(drawing(*boxes, *(arrow(*pair) for pair in pairwise(names))))
    assert texts(document) == ["a → b → c → d → e → f → g → h\nh → i → j"]


def test_unattached_and_reversed_arrows():
    loose = shape("arrow", 50, 45, type="arrow", points=[[0, 0], [0, 50]])
    backwards = arrow("Lake", "River", startArrowhead="arrow", endArrowhead=None)
    boxes = *box("Rain", 0, 0), *box("River", 0, 100), *box("Lake", 0, 200)
    assert texts(read(drawing(*boxes, loose, backwards))) == ["Rain → River → Lake"]


def test_groups_give_headings():
    sky = (
        shape("sky", -20, -20, 300, 300),
        free_text("Sky", 0, -50),
        *box("Mist", 0, 0),
        *box("Cloud", 0, 100),
    )
    land = shape("land", 500, 0, 300, 300, type="frame", name="Land"), *box("River", 550, 50)
    document = read(drawing(TITLE, *sky, *land, arrow("Mist", "Cloud"), arrow("Cloud", "River")))
    chains = [(block.location.heading, block.text) for block in document.blocks if block.kind == "lines"]
    assert chains == [("Sky", "Mist → Cloud"), ("Land", "Cloud (Sky) → River")]


def test_near_texts_stay_together():
    document = read(drawing(free_text("Rain", 0, 0), free_text("Far", 600, 0), free_text("2 mm", 0, 30)))
    assert texts(document) == ["Rain\n2 mm", "Far"]


def test_tables_and_subscenes():
    words = ["Month", "Rain", "May", "60"]
    cells = [{"row": index // 2, "column": index % 2, "text": word} for index, word in enumerate(words)]
    table = shape("table", 0, 0, customData={"table": {"cells": cells}})
    subscenes = {"s": {"title": "Snow", "elements": [free_text("It melts.", 0, 0)]}}
    document = read(drawing(table, appState={"subscenes": subscenes}))
    assert [(block.kind, block.text, block.location.heading) for block in document.blocks] == [
        ("columns", "Month | Rain", None),
        ("row", "May | 60", None),
        ("heading", "Snow", "Snow"),
        ("prose", "It melts.", "Snow"),
    ]
