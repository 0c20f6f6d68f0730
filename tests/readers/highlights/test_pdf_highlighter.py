import pytest

from tests.readers.samples import highlight, read, texts

LATER, EARLIER = highlight("Ebb.", page=2), highlight("Flood.", comment={"text": "Learn this"})


@pytest.mark.parametrize("export", [[LATER, EARLIER], {"paper.pdf": [LATER], "more": [EARLIER]}])
def test_page_order_and_comments(export):
    assert [(block.text, block.location.page, block.highlighted) for block in read(export).blocks] == [
        ("Flood.", 1, True),
        ("Comment: Learn this", 1, True),
        ("Ebb.", 2, True),
    ]


def test_hyphens():
    text = "A port-wise and coast-\r wise pre-\r diction for non-\r Atlantic ports."
    assert texts(read([highlight(text)])) == ["A port-wise and coast-wise prediction for non-Atlantic ports."]


def test_a_heading_is_carried_only_to_text_that_directly_follows():
    first = highlight("2.1 Spring Tides\r There are two kinds:\r • new moon\r • full moon.")
    document = read([first, highlight("Next.", top=135, bottom=150), highlight("Far.", top=400, bottom=420)])
    assert [block.kind for block in document.blocks] == ["heading", *["prose"] * 5]
    assert [block.location.heading for block in document.blocks] == [*["2.1 Spring Tides"] * 5, None]


def test_a_sentence_runs_on_past_a_footnote():
    first, footnote = highlight("The sea rises", 1, 850, 880), highlight("1 Mostly.", 1, 930, 950)
    document = read([first, footnote, highlight("twice a day.", 2)])
    assert texts(document) == ["The sea rises", "twice a day.", "1 Mostly."]
    assert [block.continues for block in document.blocks] == [False, True, False]


def test_separate_phrases_do_not_run_on():
    document = read([highlight("spring tide"), highlight("neap tide", top=500, bottom=515)])
    assert not any(block.continues for block in document.blocks)


def test_two_columns():
    document = read([highlight("Right.", left=420), highlight("Left.", top=700, bottom=730)])
    assert texts(document) == ["Left.", "Right."]
