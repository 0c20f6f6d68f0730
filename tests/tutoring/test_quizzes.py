from datetime import UTC, datetime

import pytest
from fsrs import Rating

from studybot import StudybotError
from studybot.indexing.chunking import chunk
from studybot.readers import read_bytes
from studybot.revision.card_making import new_cards
from studybot.revision.cards import EVERYTHING, Scope
from studybot.revision.saved_work import SavedWork
from studybot.revision.suggestions import suggest
from studybot.settings import load_settings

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


NOTES = """Oak gates last longer than pine, whereas steel gates need paint every spring.

A sluice is a sliding board that lets water through a lock gate.

If the pump stops, the summit pound runs dry within a week.

A windlass is a crank that boaters carry for raising the paddles.

Towpaths are paved because horses churned the clay into mud.
"""
ASKED = {
    "Oak gates": ("How do oak gates and steel gates differ?", "Oak gates last longer than pine."),
    "A sluice": ("What is a sluice?", "A sluice is a sliding board that lets water through."),
    "If the pump": ("What happens if the pump stops?", "The summit pound runs dry within a week."),
    "A windlass": ("What is a windlass?", "A windlass is a crank for raising the paddles."),
    "Towpaths": ("Why are towpaths paved?", "Horses churned the clay into mud."),
}


@pytest.fixture
def canal(writer, course):
    tutor = writer.assistant()
    tutor.index(course({"canal.md": NOTES}))
    writer.replies = {f"Fact: {cue}": question for cue, (question, _) in ASKED.items()} | dict(ASKED.values())
    return tutor


def test_every_other_question_asks_for_reasoning_even_when_they_are_set_one_at_a_time(canal):
    quiz = [item.question for item in canal.quiz()]
    assert [question.startswith("What is") for question in quiz] == [False, True, False, True, False]
    singly = []
    while following := next(canal.quiz(1, exclude=singly), None):
        singly.append(following.question)
    assert singly == quiz


@pytest.mark.parametrize(
    "change",
    [
        {"refused": ["Fact: A sluice"]},  # the decoder finds nothing to ask
        {"What is a sluice?": "A sluice is a sliding board. The documents don't say what it is for."},
        {"What is a sluice?": "A windlass is a crank that boaters carry."},
        {"Fact: A sluice": "What is a sluice on the Ariel?", "on the Ariel": ASKED["A sluice"][1]},
        {"Fact: A sluice": "Why is a sluice better than a weir?", "a weir?": ASKED["A sluice"][1]},
        {"Fact: A sluice": "Is a sluice a sliding board?"},
    ],
)
def test_a_question_that_fails_any_check_is_not_set(canal, writer, change):
    writer.refused = change.get("refused", [])
    writer.replies |= {cue: reply for cue, reply in change.items() if cue != "refused"}
    assert ["sluice" in item.question for item in canal.quiz()] == [False] * 4


def test_an_answer_ends_where_it_leaves_the_questions_sentence(canal, writer):
    question, answer = ASKED["A sluice"]
    writer.replies[question] = f"{answer} A windlass is a crank that boaters carry."
    item = next(canal.quiz(topic="sluice"))
    assert (item.answer, len(item.citations)) == (f"{answer[:-1]} [1].", 1)


def test_cards_are_checked_questions_that_follow_the_course_and_keep_their_reviews(canal, writer, course):
    saved_work = SavedWork(load_settings())

    def quiz(count, topic, sources, highlights, exclude):
        return canal.quiz(count, topic=topic, sources=sources, highlights=highlights, exclude=exclude)

    def made(count, notes=NOTES, scope=EVERYTHING):
        canal.index(course({"canal.md": notes}))
        saved_work.refresh_cards()
        list(new_cards(saved_work.deck, quiz, count, scope))
        return {card.text: card for card in saved_work.deck.cards()}

    pump = "What happens if the pump stops?"
    assert [*made(1, scope=Scope("pump"))] == [pump]
    few, cards = made(3), made(50)
    assert (len(few), len(cards)) == (3, 5)
    assert saved_work.suggestions()[0] in cards
    saved_work.progress.note(next(canal.quiz(topic="pump")), is_right=True)
    reviewed = saved_work.deck.review(made(0)[pump].id, Rating.Easy, datetime.now(UTC))
    saved_work.deck.drop(cards["What is a sluice?"].id)
    assert made(50, f"Canals.\n\n{NOTES}")[pump].citations[0].location.line == 7

    corrected = NOTES.replace("a week", "a month")
    assert made(0, corrected).keys() == cards.keys() - {pump, "What is a sluice?"}
    writer.replies[pump] = "The summit pound runs dry within a month."
    card = made(50, corrected)[pump]
    assert (card.id, card.due, card.reviews, "month" in card.answer) == (reviewed.id, reviewed.due, 1, True)


def test_suggestions_are_terms_that_the_course_says_something_about():
    notes = (
        "# Spring tides\n\nSpring tides are higher than usual because the sun and moon pull in one line.\n\n"
        "The range of spring tides is widest at the equinox. Hopefully what results is a good catch.\n"
    )
    suggested = suggest(chunk(read_bytes(notes.encode(), "tides.md"), "tides.md"), ["Why ebb?"])
    assert [one.lower() for one in suggested] == ["why ebb?", "explain spring tides", "summarise tides"]


def test_a_reply_is_marked_against_the_courses_answer_if_there_is_one(tutor, writer):
    writer.replies = SCRIPT
    marked = tutor.mark(WHY, "The oak gates are replaced because they rot!")
    assert (marked.verdict, marked.citations[0].source) == ("right", "locks.md")
    writer.refused = ["Mona"]
    assert tutor.mark("Who painted the Mona Lisa?", "Leonardo").citations == []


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
