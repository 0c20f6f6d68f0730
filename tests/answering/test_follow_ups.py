import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybot import Turn
from studybot.answering.follow_ups import standalone

ANSWER = "The sluice opens at dawn [1]. It is old [2]."


@pytest.mark.parametrize(
    ("earlier", "asked", "meant"),
    [
        ("What is a neap tide?", "Why does it happen?", "Why does a neap tide happen?"),
        ("Who built the sluice?", "and when was it opened", "when was the sluice opened?"),
        ("How does the gauge work?", "What is its range?", "What is the gauge's range?"),
        ("What is the purpose of dredging?", "How much does that cost?", "How much does dredging cost?"),
        ("Why are harbour walls curved?", "Who pays for them?", "Who pays for harbour walls?"),
        ("How deep is the north basin?", "What about the south basin?", "How deep is the south basin?"),
        ("How cold is the bay in spring?", "And in autumn?", "How cold is the bay in autumn?"),
        ("What is the lock?", "How many gates?", "How many gates for the lock?"),
    ],
)
def test_a_follow_up_keeps_its_subject(earlier, asked, meant):
    assert standalone(asked, [Turn(question=earlier, answer=ANSWER)]) == meant


@pytest.mark.parametrize(
    "asked",
    [
        "What is dredging?",
        "dredging",
        "And what is a buoy?",
        "What is dredging, and why is it done?",
        "Which is the gauge that drifts?",
        "Is it true that pilots are paid by the tide?",
        "How long does it take to cross the bay?",
        "Why do herons lose their feathers?",
        "What is this lecture about?",
        "Who teaches IT?",
    ],
)
def test_a_new_topic_is_left_as_it_was_asked(asked):
    assert standalone(asked, [Turn(question="When does the sluice open?", answer=ANSWER)]) == asked


def test_the_subject_lasts_through_follow_ups_and_no_further():
    history = [Turn(question=text) for text in ("What is a buoy?", "What is the sluice?", "Who built it?")]
    assert standalone("When was it opened?", history) == "When was the sluice opened?"


@given(st.lists(st.text("it What and that is the [1]?.'\x00", max_size=40), min_size=2, max_size=6))
def test_any_history_gives_a_question_of_bounded_length(texts):
    history = [Turn(question=question, answer=texts[0]) for question in texts[1:]]
    for asked in ("Why is that?", "What is it?", "And its twin?", "What about bees?"):
        assert 0 < len(standalone(asked, history)) <= 1000
