import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybot.indexing.chunking import chunk
from studybot.readers import read_bytes
from studybot.text.sentences import split_sentences
from studybot.types import Block, Document, Location


@pytest.mark.parametrize(
    "sentences",
    [
        ["See Fig. 2, e.g. Table 1 of Lee et al. 2019.", "It holds at 0.5 m."],
        ["It was found by J. R. Smith.", "Was it?", 'He said "yes."', "Good."],
        ["The keys form a matrix K.", "The values form V."],
        ["She studied K. C. for years.", "K. C. was hurt."],
        ["the answer is no.", "then we stop"],
        ["1. Heat the flask.", "Wait."],
        ["这是第一句。", "这是第二句。"],
    ],
)
def test_sentence_ends(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_sentence_across_captions_has_the_time_of_its_start():
    cues = [(0, "Tides are waves. They are"), (4, "very long ones. The Moon"), (9, "drives them.")]
    blocks = [
        Block(text=text, kind="speech", continues=True, location=Location(seconds=at)) for at, text in cues
    ]
    [passage] = chunk(Document(blocks=blocks), "talk.vtt")
    assert [(sentence.text, sentence.location.seconds) for sentence in passage.sentences] == [
        ("Tides are waves.", 0),
        ("They are very long ones.", 0),
        ("The Moon drives them.", 4),
    ]


def test_passages_stay_under_one_heading_and_rows_keep_their_header():
    rows = "".join(f"| port {n} | {n} metres at spring tide |\n" for n in range(40))
    text = f"# Tides\n\n## Cause\n\nThe Moon.\n\n## Heights\n\n| Port | Range |\n|---|---|\n{rows}"
    cause, first_rows, *later_rows = chunk(read_bytes(text.encode(), "a.md"), "a.md")
    assert (cause.context, cause.text) == ("Tides › Cause", "Tides\nCause\nThe Moon.")
    assert "Port | Range\nport 0 | 0 metres at spring tide\n" in first_rows.text
    extracted = "\n".join(block.text for block in read_bytes(text.encode(), "a.md").blocks)
    assert len(later_rows) > 1
    for passage in later_rows:
        assert passage.text.startswith("Port | Range\nport ")
        assert passage.text in extracted
        assert len(passage.text.split()) <= 100


@pytest.mark.parametrize(
    ("name", "title"), [("week_3/ocean-tides.txt", "week 3 ocean tides"), ("07_9f86d081884c.txt", "")]
)
def test_a_file_name_stands_in_for_a_title_if_it_says_anything(name, title):
    assert chunk(Document(blocks=[Block(text="Text.")]), name)[0].context == title


pieces = st.sampled_from(
    ["tide ", "Moon. ", "so, ", "and on " * 60, "\n", "字" * 700, "x" * 90 + " ", "a " * 69 + ". A"]
)
blocks = st.builds(
    Block,
    text=st.lists(pieces, min_size=1, max_size=12).map("".join),
    kind=st.sampled_from(["prose", "speech", "heading", "columns", "row", "lines", "code"]),
    continues=st.booleans(),
)


@given(st.lists(blocks, max_size=8))
def test_passages_hold_all_the_text_in_order_within_their_limits(blocks):
    passages = chunk(Document(blocks=blocks), "notes.txt")
    assert "".join("".join(p.text for p in passages).split()) == "".join(
        "".join(b.text for b in blocks).split()
    )
    for passage in passages:
        assert len(passage.text.split()) <= 200
        assert all(len(s.text.split()) <= 70 and len(s.text) <= 600 for s in passage.sentences)


def test_a_pasted_transcript_is_placed_by_time_and_a_passage_is_brief():
    lines = "".join(f"[{minute}:00] and the tide goes on\n" for minute in range(0, 60, 10))
    passages = chunk(read_bytes(f"Tide talk\nRecorded in May\n{lines}".encode(), "a.txt"), "a.txt")
    assert [[sentence.location.seconds for sentence in passage.sentences] for passage in passages] == [
        [None, None],
        *([minute * 60] for minute in range(0, 60, 10)),
    ]


def test_an_item_keeps_its_number():
    [passage] = chunk(Document(blocks=[Block(text="Task 12. Moor the boat. Wait.")]), "a.docx")
    assert [sentence.text for sentence in passage.sentences] == ["Task 12. Moor the boat.", "Wait."]
