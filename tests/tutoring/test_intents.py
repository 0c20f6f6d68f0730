import pytest

from studybot.text.small_talk import small_talk_reply
from studybot.tutoring.intents import intent_of, may_have_parts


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
        ("Explain defence in depth", "explain", "defence in depth"),
        ("Explain pruning in depth-first search.", "explain", "pruning in depth-first search"),
        ("no, thats not what i asked", "retry", ""),
        ("I still don't get it", "explain", "it"),
        ("What is a weir in simple terms?", "simply", "What is a weir?"),
        ("Explain $?", "explain", "$?"),
        ("Explain git add .", "explain", "git add ."),
        ("Describe .gitignore.", "explain", ".gitignore"),
        ("AND vs OR", "compare", "AND vs OR"),
        ("Compare and contrast ebb and flood", "compare", "ebb and flood"),
        ("What should I revise?", "topics", ""),
        ("Quiz me on locks please", "quiz", "locks"),
        ("Sum up the tides video", "summary", "the tides video"),
    ],
)
def test_the_wording_gives_the_kind_and_the_subject(message, kind, subject):
    assert intent_of(message) == (kind, subject)


@pytest.mark.parametrize(
    "question",
    [
        "Where is the sluice placed?",
        "More silt means what?",
        "What is an example sentence for?",
        "Test results?",
        "What is defence in depth?",
        "What is the stack for in depth-first search?",
        "What is a step-by-step proof?",
        "What is an adversarial example?",
        "What is ELI5?",
        "Contrast agents?",
        "compare and swap",
        "describe() in pandas",
        "continue in Python",
    ],
)
def test_a_question_that_opens_alike_is_a_question(question):
    assert intent_of(question) == ("question", question)


def test_only_a_question_that_joins_two_may_have_parts():
    assert may_have_parts("Who built the lock, and when did it open?")
    assert not may_have_parts("When the tide is out, how do boats get in?")


@pytest.mark.parametrize(
    "message",
    [
        "hi",
        "OK.",
        "thank you so much!!",
        "oooh, that makes sense",
        "Hey, how are you?",
        "ta",
        "heyy",
        "hello?",
    ],
)
def test_small_talk_is_known(message):
    assert small_talk_reply(message)


@pytest.mark.parametrize(
    "message",
    [
        "thanks, and the ebb?",
        "is that right",
        "sense",
        "are you sure?",
        "k?",
        "Is there a TA?",
        "hi is there a ta",
        "TA",
        "is there evening help",
        "God",
    ],
)
def test_what_may_ask_something_is_no_small_talk(message):
    assert small_talk_reply(message) is None
