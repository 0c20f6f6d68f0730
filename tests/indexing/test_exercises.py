"""In each exercise, only what is false mentions Perth."""

import pptx
import pytest

from studybot.indexing.exercises.passages import searchable_passages
from tests.readers.samples import pdf, read, saved, texts, word_file

BEFORE, AFTER = "The Murray is the longest river of the land, and it runs west.", "Wheat grows inland."
EXERCISES = [
    "What is the capital?\nA. Perth\nB. Canberra\nC. Perth, since 1901",
    "1. What is the capital? (2 marks)\n(a) Perth (b) Ayr (c) Hobart\n2. Why?\n(a) Perth (b) Rain",
    "3. The capital is\na) Perth\nc) Hobart\nb) Canberra\nd) West Perth",
    "The capital is ____.\nA) Hobart\nB) Canberra\nC) Perth",
    "1. What is the capital? a. Perth b. Hobart c. Cairns 2. Parliament meets in a. Ayr b. Hobart c. Perth",
    "Which of the following is true?\n- Perth is the capital.\n- Hobart is an island.",
    "Which statements hold?\nI. Perth is the capital.\nII. Perth is cold.\nA. I only\nB. II only",
    "The capital lies near:\nA. Perth\nB. Hobart\nC. None of the above",
    "Parliament meets in:\nA. Perth\nB. Canberra\nAnswer: B",
    "Which of these is NOT so?\nA. Perth is the capital\nB. It is dry\nAnswer: A. Perth is the capital",
    "What is the capital?\nA. Perth\nB. Canberra\nAnswer: A city inland.",
    "What is lacking?\nA. Vitamin A. Perth says so\nB. Vitamin B. Perth too\nC. Perth",
    "What is the capital?\n☐ Perth\n☒ Canberra",
    "What is the capital?\nPerth\nCanberra\nHobart\nAnswer: Canberra",
    "True or false: Perth is the capital.",
    "True or false? Perth is the capital. False. It is Canberra.",
    "4. T F Perth is the capital.",
    "Perth is the capital. True or false?",
    "1. Perth is the capital (T/F)\n2. Perth lies in the east. True / False",
    "1. Perth is the capital.\na) True\nb) False",
    "Perth is the capital.\nAnswer: False",
    "Part B: True/False (10 points)\n1. Perth is the capital.\n2. Perth is cold.",
    "Mark each statement as true or false.\n- Perth is the capital.\n- Perth lies in the east.",
    "Say whether these are true or false: (a) Perth is the capital. (b) Perth is cold.",
    "Write T if the statement is true and F if it is false.\n___ 1. Perth is the capital.",
]
FACTS = [
    "Memory has three stages:\na) encoding\nb) storage\nc) retrieval",
    "What are the stages of memory?\na) encoding\nb) storage\nc) retrieval",
    "1. Memory\na. Encoding\nb. Storage\nc. Retrieval\n2. Sleep\na. Stages\nb. Dreams\nc. Naps",
    "2. How does an engine work?\n(a) Sketch a cycle.\n(b) Shade the work done.\n(c) Why is it closed?",
    "Choose one of the following topics:\nA. Tides\nB. Waves\nC. Ice\nD. Salt",
    "Students will be able to:\nA. steer\nB. moor a boat\nC. row\nD. reef a sail",
    "How will I be graded?\na) Essays count half.\nb) Exams count half.",
    "Why do tides vary?\nThe sun also pulls.\nThe orbit is oval.\nCoasts differ.",
    "Grades:\nA: 90 to 100\nB: 80 to 89\nC: 70 to 79",
    "Each statement is either true or false.\nLogic studies how they combine.",
    "The exam has true/false and multiple choice questions.\nIt is held in the main hall.",
    "Exam format:\nTrue/False: 20 questions of two points each\nEssays make up the rest.",
    "Write a function that returns true or false.\nIt takes one whole number.",
    "Each exam has multiple choice, true/false, and short answer questions, as well as essays.",
    "Try to recall which of these faces you have seen. Most do badly.\nBy Ana\nSee also",
    "Bring:\n☐ Goggles\n☐ Gloves",
]


def as_slide(lines):
    deck = pptx.Presentation()
    for body in (lines[:1], lines[1:-2], lines[-1:]):
        deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = "\n".join(body)
    return read(saved(deck))


def as_word(lines):
    made = word_file()
    for line in lines[:-2]:
        made.add_paragraph(line)
    made.add_heading(lines[-2])
    made.add_paragraph(lines[-1])
    return read(saved(made))


def as_pdf(lines):
    placed = [
        (line.replace("(", r"\(").replace(")", r"\)"), 700 - 13 * at, 9)
        for at, line in enumerate(lines[1:-2])
    ]
    return read(pdf([(lines[0], 740, 9), *placed, (lines[-2], 500, 16), (lines[-1], 470, 9)]))


def as_markdown(lines):
    return read("\n\n".join([*lines[:-2], f"# {lines[-2]}", lines[-1]]), "a.md")


FORMS = [as_markdown, as_word, as_slide, as_pdf]


def searched(document, name="notes"):
    passages, warnings = searchable_passages(document, name)
    return "\n".join(f"{passage.context}: {passage.text}" for passage in passages), warnings


@pytest.mark.parametrize("written", FORMS)
def test_what_may_be_false_is_shown_but_not_searched(written):
    for exercise in EXERCISES:
        if written is as_pdf and not exercise.isascii():
            continue
        document = written([BEFORE, *exercise.split("\n"), "Farming", AFTER])
        text, warnings = searched(document)
        assert "Perth" in " ".join(texts(document))
        assert ("Perth" in text, BEFORE in text, AFTER in text, len(warnings)) == (False, True, True, 1), (
            exercise
        )


@pytest.mark.parametrize("written", FORMS)
def test_lists_of_facts_and_tasks_stay(written):
    for facts in FACTS:
        if written is not as_pdf or facts.isascii():
            assert searched(written([BEFORE, *facts.split("\n"), "Farming", AFTER]))[1] == [], facts


@pytest.mark.parametrize(
    "text",
    [
        "# True or false?\n\nPerth is the capital.",
        "# True or false: Perth is the capital\n\nFalse. It is Canberra.",
        "# Quiz 2\n\nWhere does parliament meet?\n\n1. Perth\n2. Hobart\n3. Canberra",
        "# Q\n\n| Statement | True | False |\n|-|-|-|\n| Perth is the capital | | |",
        "WEBVTT\n\n00:01.000 --> 00:05.000\nNow then. True or false, Perth is the capital. Think it over.",
    ],
)
def test_headings_tables_and_speech(text):
    found, warnings = searched(read(text, "a.md"))
    assert ("Perth" in found, len(warnings)) == (False, 1)


def test_the_right_option_is_kept_under_its_question_and_the_rest_is_reported():
    document = read("What is the capital?\n\nA. Perth\n\nB. Canberra\n\nC. Hobart\n\nAnswer: B", "a.md")
    passages, warnings = searchable_passages(document, "a.md")
    assert [(passage.sentences[0].location.heading, passage.text) for passage in passages] == [
        (None, "What is the capital?"),
        ("What is the capital?", "B. Canberra"),
        (None, "Answer: B"),
    ]
    assert warnings == [
        "Not searched, since they may be false: the options of 1 multiple-choice question (line 3)."
    ]
