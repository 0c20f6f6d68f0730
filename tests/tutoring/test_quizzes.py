import pytest
import torch

from studybot import StudybotError
from studybot.decoder.heads import Head

WHY = "Why are the oak gates of a lock replaced?"
SCRIPT = {
    "Fact: The oak gates": WHY,
    "Fact: The spoil": "Where is the spoil from dredging dumped?",
    "Fact: Dredging destroys": "What does this destroy?",
    "Fact: Dredging keeps": "What does dredging do for the channel?",
    WHY: "The oak gates are replaced because they rot.",
    "Where is the spoil": "The spoil is dumped beyond the outer bar.",
    "for the channel?": "Dredging destroys the oyster beds.",
}


def test_a_question_is_kept_only_if_it_stands_alone_and_its_own_answer_agrees(tutor, writer):
    writer.replies = SCRIPT
    quiz = list(tutor.quiz())
    assert {item.question: item.answer for item in quiz} == {
        WHY: "The oak gates are replaced because they rot [1].",
        "Where is the spoil from dredging dumped?": "The spoil is dumped beyond the outer bar [1].",
    }
    writer.requests.clear()
    assert list(tutor.quiz(exclude=[quiz[0].question])) == quiz[1:]
    assert [item.question for item in tutor.quiz(topic="oak gates")] == [WHY]
    assert [item.question for item in tutor.quiz(sources=["*.md"])] == [WHY]
    assert (
        list(tutor.quiz(highlights=True)) == list(tutor.quiz(topic="photosynthesis")) == writer.requests == []
    )
    asked = tutor.ask("Quiz me on oak gates")
    assert (asked.answer.splitlines()[1:], "rot" in asked.citations[0].quote) == ([f"1. {WHY} [1]"], True)


def head(weight, bias):
    return Head(torch.zeros(1, 1), torch.tensor([weight, bias]), torch.tensor([9.0, 9.0]))


@pytest.mark.parametrize(
    ("reply", "right", "partial", "verdict"),
    [
        ("they go mouldy", (1.0, 0.0), (0.0, -9.0), "right"),
        ("they rust", (1.0, 0.0), (0.0, 9.0), "wrong"),
        ("they go mouldy", (1.0, 0.0), (0.0, 9.0), "partly"),
        ("they go mouldy", (0.0, 0.0), (0.0, -9.0), "unsure"),
    ],
)
def test_the_heads_give_the_verdict(tutor, writer, reply, right, partial, verdict):
    writer.replies, writer.refused, writer.states = SCRIPT, ["rust"], torch.zeros(1, 1)
    writer.heads = {"right_reply": head(*right), "partial_reply": head(*partial)}
    marked = tutor.mark(WHY, reply)
    assert (marked.verdict, marked.citations[0].source) == (verdict, "locks.md")
    assert marked.feedback.endswith("because they rot [1].")


def test_without_the_heads_only_the_answers_own_words_pass(tutor, writer):
    writer.replies = SCRIPT
    replies = ("Because they rot!", "they don't rot", "oak gates", "they go mouldy")
    assert [tutor.mark(WHY, reply).verdict for reply in replies] == ["right", "unsure", "unsure", "unsure"]
    writer.refused = ["Mona"]
    assert tutor.mark("Who painted the Mona Lisa?", "Leonardo").citations == []


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("into the lock and basin", "right"),
        ("from the lock and basin", "unsure"),
        ("into the lock or basin", "unsure"),
    ],
)
def test_a_reply_that_differs_in_a_small_word_is_not_the_answers_own(writer, course, reply, verdict):
    tutor, asked = writer.assistant(), "Where does water flow, when water flows?"
    tutor.index(course({"a.md": "Water flows into the lock and the basin."}))
    writer.replies = {asked: "Water flows into the lock and the basin."}
    assert tutor.mark(asked, reply).verdict == verdict


def test_bad_requests_are_refused_at_the_call(tutor):
    for call in (lambda: tutor.quiz(0), lambda: tutor.mark(WHY, " "), lambda: tutor.mark(WHY, "rot " * 300)):
        with pytest.raises(StudybotError):
            call()


def test_the_small_decoder_sets_gaps_from_several_files(assistant):
    quiz = list(assistant.quiz(8))
    assert len({item.citations[0].source for item in quiz}) >= 3
    for item in quiz:
        term = item.answer.removesuffix(" [1].")
        assert (term in item.citations[0].quote, "[…]" in item.question) == (True, True)
        assert assistant.mark(item.question, term.upper()).verdict == "right"
        assert assistant.mark(item.question, "herons").verdict != "right"
