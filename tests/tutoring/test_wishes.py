import pytest

from studybot.text.small_talk import small_talk_reply
from studybot.tutoring.wishes import may_have_parts, wish_of


@pytest.mark.parametrize(
    ("message", "kind", "subject"),
    [
        ("Can you walk me through a lock?", "steps", "a lock"),
        ("explain neap tides like I’m five", "simply", "neap tides"),
        ("in simple terms, why do gates rot?", "simply", "why do gates rot?"),
        ("like im five", "simply", ""),
        ("Give me a concrete example of dredging", "example", "dredging"),
        ("ok tell me more", "more", ""),
        ("whats the difference between ebb and flood", "compare", "ebb and flood"),
        ("Where is dredging covered?", "places", "dredging"),
        ("which lecture talks about silt", "places", "silt"),
        ("What should I revise?", "topics", ""),
        ("Quiz me on locks please", "quiz", "locks"),
        ("Sum up the tides video", "summary", "the tides video"),
    ],
)
def test_the_wording_gives_the_kind_and_the_subject(message, kind, subject):
    assert wish_of(message) == (kind, subject)


@pytest.mark.parametrize(
    "question",
    [
        "Where is the sluice placed?",
        "More silt means what?",
        "What is an example sentence for?",
        "Test results?",
    ],
)
def test_a_question_that_opens_alike_is_a_question(question):
    assert wish_of(question) == ("question", question)


def test_only_a_question_that_joins_two_may_have_parts():
    assert may_have_parts("Who built the lock, and when did it open?")
    assert not may_have_parts("When the tide is out, how do boats get in?")


@pytest.mark.parametrize(
    "message", ["hi", "OK.", "thank you so much!!", "oooh, that makes sense", "Hey, how are you?"]
)
def test_small_talk_is_known(message):
    assert small_talk_reply(message)


@pytest.mark.parametrize("message", ["thanks, and the ebb?", "is that right", "sense", "are you sure?", "k?"])
def test_what_may_ask_something_is_no_small_talk(message):
    assert small_talk_reply(message) is None
