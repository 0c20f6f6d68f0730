import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybot.answering.alignment import Quote, align
from studybot.answering.citing import CitedAnswer, citation_of
from studybot.answering.support import find_fault, is_copied, only_shortens
from studybot.indexing.chunking import chunk
from studybot.readers import read_bytes
from studybot.types import Passage, Sentence

NOTES = """# Harbour survey

The survey ran for six weeks. The north gauge logged 1,250 readings, which Okafor checked [3].
Silt does not reach the inner basin. The sluice opens at dawn to flush the channel.
Winter water cooled to -2 degrees.

## Costs

Dredging costs 40 million a year, and never stops. Pilots are paid by the tide.
"""
PASSAGES = chunk(read_bytes(NOTES.encode(), "survey.md"), "survey.md")


@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        ("The north gauge logged 1250 readings.", None),
        ("To flush the channel, the sluice is opened at dawn.", None),
        ("Okafor saw that pilots are paid by the tide.", None),
        ("The north gauge logged 1,520 readings.", "number"),
        ("The survey ran for seven weeks.", "number"),
        ("The survey ran for sixteen weeks.", "number"),
        ("The survey ran for sixty-six weeks.", "number"),
        ("The two things that the sluice does are to open and to flush.", None),
        ("The three things that the sluice does are to open and to flush.", "number"),
        ("The survey ran for 6 weeks.", None),
        ("Dredging costs forty million a year.", None),
        ("Dredging costs 40M a year.", None),
        ("Silt does not reach the inner one.", None),
        ("The sluice opens twice to flush the channel.", "number"),
        ("Dredging costs 40 billion a year.", "number"),
        ("Winter water cooled to 2 degrees.", "number"),
        ("The north gauge logged 900 readings.", "number"),
        ("The readings of the north gauge were checked by Jensen.", "name"),
        ("Beatrice Okafor checked the readings of the north gauge.", "name"),
        ("After Okafor checked them, the north gauge had 1250 readings.", None),
        ("Herons nest nearby.", "unquoted"),
    ],
)
def test_numbers_and_names_must_come_from_the_course(claim, fault):
    question = "Did Jensen check the 900 readings?"
    assert find_fault(claim, align(claim, PASSAGES), question, PASSAGES) == fault


def test_a_name_from_another_file_is_not_given_this_ones_facts():
    read = [*PASSAGES, Passage(source="b", context="", sentences=[Sentence(text="Jensen runs a lock.")])]
    claim = "The sluice of Jensen opens at dawn to flush the channel."
    assert find_fault(claim, align(claim, read), "", read) == "name"


def test_a_figures_labels_support_no_claim():
    passages = [Passage(source="a", context="", sentences=[Sentence(text="[figure] Sluice · Basin")])]
    assert find_fault("The sluice is a basin.", align("sluice basin", passages), "", passages) == "unquoted"


def test_a_row_is_shown_and_cited_with_its_header():
    table = "| Setting | Small | Big |\n|---|---|---|\n| Gates | 2 | 4 |\n| Pumps | 8 | 16 |"
    (passage,) = chunk(read_bytes(table.encode(), "a.md"), "a.md")
    answer = CitedAnswer()
    (piece,) = answer.add_verbatim(Quote(passage, 2, 3))
    assert piece.text == "“Setting | Small | Big\nPumps | 8 | 16” [1]."
    assert answer.finish().citations[0].quote == "Setting | Small | Big\nGates | 2 | 4\nPumps | 8 | 16"


def test_an_index_in_code_stays_and_a_sources_own_reference_is_no_marker():
    text = CitedAnswer().add("Read items[0] first [3].", [Quote(PASSAGES[0], 0, 1)]).text
    assert text == "Read items[0] first\u00a0[3] [1]."


@pytest.mark.parametrize(
    ("claim", "is_it"),
    [
        ("winter water cooled to -2 degrees", True),
        ("Winter water cooled to 2 degrees.", False),
        ("Reach the inner basin.", False),
    ],
)
def test_only_a_whole_unchanged_sentence_is_a_copy(claim, is_it):
    assert is_copied(claim, align(claim, PASSAGES)) == is_it


@pytest.mark.parametrize(
    ("claim", "is_it"),
    [
        ("The north gauge logged 1,250 readings.", True),
        ("The sluice opens to flush the channel.", True),
        ("The harbour sluice opens at dawn.", True),
        ("The old sluice opens at dawn.", False),
        ("The sluice opens at dusk to flush the channel.", False),
        ("The sluice is the channel.", False),
        ("The channel opens at dawn to flush the sluice.", False),
        ("Silt does reach the inner basin.", False),
    ],
)
def test_a_shortened_sentence_keeps_its_order_and_its_negation(claim, is_it):
    assert only_shortens(claim, align(claim, PASSAGES), "Does the harbour open at dusk?") == is_it


@pytest.mark.parametrize(
    ("claim", "is_it"),
    [
        ("The north gate opens at dawn, and the south opens at dusk.", True),
        ("The north gate opens at dusk.", False),
    ],
)
def test_a_repeated_word_may_go_but_not_an_owner_with_its_figure(claim, is_it):
    note = b"The north gate opens at dawn, and the south, or harbour, gate opens at dusk."
    passages = chunk(read_bytes(note, "gates.md"), "gates.md")
    assert only_shortens(claim, align(claim, passages), "When?") == is_it


def test_only_the_supporting_sentences_are_quoted():
    assert [quote.text for quote in align("At dawn the sluice flushes the channel.", PASSAGES)] == [
        "The sluice opens at dawn to flush the channel."
    ]
    joined = align("The survey ran for six weeks, while pilots are paid by the tide.", PASSAGES)
    assert [quote.text for quote in joined] == [
        "The survey ran for six weeks.",
        "Pilots are paid by the tide.",
    ]


def test_markers_count_in_order_of_use_and_a_source_has_none_of_its_own():
    answer = CitedAnswer()
    for claim in (
        "Pilots are paid by the tide.",
        "Okafor checked the readings [3].",
        "The tide pays pilots.",
    ):
        answer.add(claim, align(claim, PASSAGES))
    finished = answer.finish()
    assert (
        finished.answer == "Pilots are paid by the tide [1]. Okafor checked the readings\u00a0[3] [2]. "
        "The tide pays pilots [1]."
    )
    assert [(citation.n, citation.location.heading) for citation in finished.citations] == [
        (1, "Costs"),
        (2, "Harbour survey"),
    ]
    assert finished.citations[1].quote.endswith("checked [3].")


def test_a_quote_over_several_turns_names_each_speaker():
    talk = "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ana>Is it deep?\n\n00:03.000 --> 00:04.000\n<v Bo>No.\n"
    (passage,) = chunk(read_bytes(talk.encode(), "talk.vtt"), "talk.vtt")
    places = [str(citation_of(1, Quote(passage, start, 2)).location) for start in (0, 1)]
    assert places == ["0:01, Ana and Bo", "0:03, Bo"]


tokens = st.sampled_from(["tide", "[7]", "[ 8 , 9]", "[[7]]", "[7-9]"]) | st.integers(10, 999).map(str)


@given(
    st.lists(st.lists(tokens, min_size=1, max_size=70), min_size=1, max_size=7),
    st.sampled_from(["prose", "row"]),
)
def test_a_quoted_answer_keeps_within_its_limits(sentences, kind):
    passage = Passage(
        source="a", context="", sentences=[Sentence(text=" ".join(s), kind=kind) for s in sentences]
    )
    answer = CitedAnswer()
    if len(sentences) % 2:
        answer.open_with("Yes.")
    pieces = answer.add_verbatim(Quote(passage, 0, len(sentences)))
    text = answer.finish().answer
    assert text == "".join(piece.text for piece in pieces)
    assert len(text.split()) <= 80
    assert re.findall(r" \[\d+\]", text) == [" [1]"] * len(pieces) != []
