import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybot.answering.alignment import Quote, align
from studybot.answering.citing import CitedAnswer, citation_of
from studybot.answering.support import find_fault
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
        ("No, silt doesn't reach the inner basin.", None),
        ("No, the sluice opens at dawn.", None),
        ("The north gauge logged 1,520 readings.", "number"),
        ("The survey ran for seven weeks.", "number"),
        ("Dredging costs 40 billion a year.", "number"),
        ("Winter water cooled to 2 degrees.", "number"),
        ("The north gauge logged readings for 1250 hours.", "number"),
        ("The north gauge logged 900 readings.", "number"),
        ("The readings of the north gauge were checked by Jensen.", "name"),
        ("Silt reaches the inner basin.", "negation"),
        ("The sluice does not open at dawn.", "negation"),
        ("Dredging does not cost 40 million a year.", "negation"),
        ("The sluice protects nesting birds from storms and predators.", "wording"),
        ("Harbour survey › Costs: dredging costs 40 million a year.", "wording"),
    ],
)
def test_a_claim_is_held_against_its_quote(claim, fault):
    question = "Did Jensen check the 900 readings?"
    assert find_fault(claim, align(claim, PASSAGES), question) == fault


@pytest.mark.parametrize(
    ("question", "fault"),
    [("Why does the sluice open at dawn?", "echo"), ("Does the sluice open at dawn?", None), ("When?", None)],
)
def test_a_question_turned_into_a_statement_answers_only_whether(question, fault):
    claim = "The sluice opens at dawn."
    assert find_fault(claim, align(claim, PASSAGES), question) == fault


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("The ferry waits, since the tide is low.", None),
        ("The tide is low, so the ferry waits.", None),
        ("The ferry waits and the tide is low.", "cause"),
        ("The ferry waits and the tide is low, because the moon is new.", "cause"),
    ],
)
def test_only_the_source_can_say_that_one_thing_causes_another(source, fault):
    claim = "The ferry waits because the tide is low."
    passages = [Passage(source="a", context="", sentences=[Sentence(text=source)])]
    assert find_fault(claim, align(claim, passages), "What holds it up?") == fault


def test_the_question_cannot_lend_a_claim_its_premise():
    claim = "The sluice opens at dawn during winter storm surges."
    question = "When does it open during winter storm surges?"
    assert find_fault(claim, align(claim, PASSAGES), question) == "borrowed"


def test_a_figure_cannot_take_on_a_condition_that_belongs_to_a_rival():
    passages, claim = (
        chunk(read_bytes(b"Usual toll: 16 crowns.", "a.md"), "a.md"),
        "The toll is 16 crowns in winter.",
    )
    quotes, question = align(claim, passages), "What is the toll in winter?"
    assert find_fault(claim, quotes, question, rivals="In winter, boats pay 6.") == "borrowed"


@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        ("The ferry Heron carries 1,200 tonnes of cargo in sealed holds.", "name"),
        ("The ferry Osprey carries 1,200 tonnes of cargo in sealed holds.", None),
        ("Like Heron, the ferry Osprey carries 1,200 tonnes of cargo in sealed holds.", None),
        ("The ferry Heron seats 90 passengers on two open decks.", None),
    ],
)
def test_a_figure_stays_with_the_name_that_its_quote_gives(claim, fault):
    notes = [
        "We boarded Heron.",
        "It seats 90 passengers on two open decks.",
        "The ferry Osprey carries 1,200 tonnes of cargo in sealed holds.",
    ]
    passage = Passage(source="a", context="", sentences=[Sentence(text=text) for text in notes])
    assert find_fault(claim, align(claim, [passage]), "How much does the ferry Heron take?") == fault


def test_an_answer_to_why_must_keep_the_reason():
    notes = "The old sluice gate opens at dawn because silt settles overnight."
    passages, claim = chunk(read_bytes(notes.encode(), "a.md"), "a.md"), "The old sluice gate opens at dawn."
    faults = [find_fault(claim, align(claim, passages), f"{word} does it open?") for word in ("Why", "When")]
    assert faults == ["thin", None]


COMPARED = """The north gauge drifts with the wind, whereas the south gauge sticks in cold weather.
Error fell from 12 cm in spring, against 30 cm in autumn.

| Port | Depth | Berths |
|---|---|---|
| Alder | 9 | 14 |
| Birch | 7 | 22 |
"""


@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        ("The south gauge sticks in cold weather.", None),
        ("The north gauge sticks in cold weather.", "splice"),
        ("In autumn the error was 30 cm.", None),
        ("In spring the error was 30 cm.", "splice"),
        ("Birch has a depth of 7, and 22 berths.", None),
        ("Birch has a depth of 22, and 7 berths.", "splice"),
        ("Alder has 22 berths.", "splice"),
    ],
)
def test_one_thing_may_not_take_what_belongs_to_another(claim, fault):
    passages = chunk(read_bytes(COMPARED.encode(), "a.md"), "a.md")
    assert find_fault(claim, align(claim, passages), "") == fault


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
        finished.answer
        == "Pilots are paid by the tide [1]. Okafor checked the readings (3) [2]. The tide pays pilots [1]."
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
    pieces = answer.add_verbatim(Quote(passage, 0, len(sentences)))
    text = answer.finish().answer
    assert text == "".join(pieces)
    assert len(text.split()) <= 80
    assert re.findall(r"\[[\d, -]+\]", text) == ["[1]"] * len(pieces) != []
