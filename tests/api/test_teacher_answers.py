"""Closing a gap, with the real search models and the real small decoder."""

import shutil
import string
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from studybot import Assistant, Turn, readers
from studybot.api.console.note_edits import is_still_asked
from studybot.indexing.teacher_notes import read_notes, save_note
from studybot.text.quoting import words_and_markers
from tests.api.in_process import serving_here
from tests.scripted import ScriptedWriter

CALCULATOR = (
    "Can I use a calculator in the exam?",
    "Yes. Any model that can't connect to the internet will do.",
)
MASKING = (
    "What share of the tokens does BERT mask?",
    "Our own BERT masks 20% of the tokens, not the paper's share.",
)
QUIZ = "When is quiz 2?", "Quiz 2 is on 14 March, in Hall B."


@pytest.fixture(scope="module")
def taught(tmp_path_factory, corpus):
    root = tmp_path_factory.mktemp("taught")
    Assistant(root / "index").index(shutil.copytree(corpus, root / "course"))
    with serving_here(index=root / "index", data=root / "data") as running, running.teacher() as http:
        running.http, running.folder = http, root / "course"
        running.before = {question: ask(running, question) for question, _ in (CALCULATOR, MASKING)}
        for question, answer in (CALCULATOR, MASKING, QUIZ):
            save(running, question, answer).raise_for_status()
        yield running


def ask(taught, question, **fields):
    return taught.http.post("/v1/ask", json={"question": question} | fields).raise_for_status().json()


def save(taught, question, answer, **fields):
    return taught.http.post("/console/answers", json={"question": question, "answer": answer} | fields)


def is_the_teachers(answer):
    return answer["answer"].startswith("Your teacher’s answer to")


def test_a_cached_decline_and_a_cached_answer_give_way_to_the_teachers_own_words(taught):
    assert [answer["status"] for answer in taught.before.values()] == ["declined", "answered"]
    answer = ask(taught, CALCULATOR[0])
    assert answer["answer"] == (
        "Your teacher’s answer to “Can I use a calculator in the exam?”:\n"
        "Yes [1]. Any model that can't connect to the internet will do [1]."
    )
    assert [(cited["source"], cited["quote"]) for cited in answer["citations"]] == [
        ("Teacher's answers/Can I use a calculator in the exam.md", CALCULATOR[1])
    ]
    assert [cited["quote"] for cited in ask(taught, MASKING[0])["citations"]] == [MASKING[1]]


@pytest.mark.parametrize(
    ("question", "note"),
    [
        ("Are calculators allowed?", CALCULATOR),
        ("may we bring calculators to the test", CALCULATOR),
        ("What percentage of tokens is masked in BERT?", MASKING),
        ("what date is the second quiz", QUIZ),
        ("When is quiz 3?", None),
        ("What does BERT stand for?", None),
        ("Who won the 1998 World Cup?", None),
    ],
)
def test_other_words_get_the_note_and_other_questions_do_not(taught, question, note):
    answer = ask(taught, question)
    assert (answer["citations"][0]["quote"] if is_the_teachers(answer) else None) == (note and note[1])


def test_the_teacher_answers_with_no_server_too_and_in_mid_conversation(taught):
    assistant, history = Assistant(taught.folder.with_name("index")), [Turn(question="What is BERT?")]
    for turns in ([], history):
        assert [cited.quote for cited in assistant.ask(MASKING[0], history=turns).citations] == [MASKING[1]]


def test_a_choice_of_sources_holds_for_the_teachers_notes_too(taught):
    assert {cited["source"] for cited in ask(taught, MASKING[0], sources=["bert*"])["citations"]} == {
        "bert-notes.md"
    }


def test_a_decoder_that_reads_whole_passages_is_asked_about_the_note_alone(taught, tokenizer, monkeypatch):
    writer = ScriptedWriter(tokenizer)
    writer.refused = ["phone"]
    monkeypatch.setitem(taught.service.courses["studybot"].models._parts, "writer", writer)
    assert is_the_teachers(ask(taught, "Is a pocket calculator permitted?"))
    assert writer.readings == [CALCULATOR[1]]
    assert ask(taught, "Can I use a phone in the exam?")["status"] == "declined"


def test_a_long_note_is_whole_in_a_full_answer_and_cut_at_a_sentence_in_a_brief_one(taught):
    rules = [f"Rule {number} of the lab is that its benches are left clean." for number in range(1, 13)]
    save(taught, "What are the lab's rules?", "\n".join(rules)).raise_for_status()
    brief, full = (ask(taught, "What are the lab's rules?", detail=one) for one in ("brief", "auto"))
    assert [line.rpartition(" [")[0] + "." for line in full["answer"].splitlines()[1:]] == rules
    assert len(brief["answer"].split()) <= 80
    assert brief["answer"].endswith("[1].\n(The note goes on.)")


def test_an_answer_with_times_signs_and_code_is_given_and_edited_as_it_was_typed(taught):
    code = 'for i in range(3):\n    print("a   b", [i])'
    lines = "0:00 Intro\n0:40 Scale to [0, 1] and run git add .\n1:30 End with ;"
    typed = f"{lines}\n\n{code}\n\nOr:\n```py\nx  = [1]\n```"
    save(taught, "What is in the video?", typed).raise_for_status()
    told = ask(taught, "What is in the video?")["answer"].partition("\n")[2]
    assert (
        "".join(words for words, _ in words_and_markers(told))
        == f"{lines}\n```\n{code}\n```\n\nOr:\n```\nx  = [1]\n```\n"
    )
    assert typed in [note.answer for note in read_notes(taught.folder)]


def test_questions_that_differ_by_a_sign_have_each_their_own_answer(taught):
    save(taught, "What does $? mean?", "The exit status of the last command.").raise_for_status()
    save(taught, "What does git branch -D do?", "It deletes even an unmerged branch.").raise_for_status()
    assert not is_the_teachers(ask(taught, "What does $ mean?"))
    assert not is_the_teachers(ask(taught, "What does git branch -d do?"))
    save(taught, "What does $ mean?", "It opens the name of a variable.").raise_for_status()
    assert "variable" in ask(taught, "what does $ mean")["answer"]
    assert "exit status" in ask(taught, "what does $? mean")["answer"]


def test_a_gap_closes_follows_its_note_and_opens_again_without_it(taught):
    def is_gap():
        gaps = taught.http.get("/report").text.partition('id="gaps"')[2].partition('id="others"')[0]
        return "wheres the pigeonhole" in gaps

    ask(taught, "wheres the pigeonhole, asks Ana")
    assert is_gap()
    save(taught, "Where is Ana's pigeonhole?", "It is by the lift.", asked="wheres the pigeonhole, asks Ana")
    assert not is_gap()
    first = "Teacher's answers/Where is Ana's pigeonhole.md"
    assert "already" in save(taught, "where is Ana's pigeonhole", "Elsewhere.").text
    save(taught, "Where is the pigeonhole?", "It is by the stairs.", replaces=first).raise_for_status()
    assert (is_gap(), (taught.folder / first).exists()) == (False, False)
    assert "stairs" in ask(taught, "Where is the pigeonhole?")["answer"]
    taught.http.delete("/v1/sources/Teacher's answers/Where is the pigeonhole.md").raise_for_status()
    assert is_gap()


@pytest.mark.parametrize(
    ("new", "is_same"),
    [
        ("When is the project due?", True),
        ("When is Ana's project due?", True),
        ("Where is Ana's projct due?", False),
        ("When is Ana's essay due?", False),
        ("When is Ana's projct 2 due?", False),
        ("When?", False),
    ],
)
def test_only_a_corrected_or_shortened_question_keeps_its_gaps_closed(new, is_same):
    assert is_still_asked("when is Ana's projct due", new) == is_same


@pytest.mark.parametrize(
    ("question", "answer", "said"),
    [
        ("?", "So.", "empty"),
        ("Why?", " \n", "empty"),
        ("why " * 251, "So.", "long"),
        ("Why?", "so " * 151, "long"),
    ],
    ids=range(4),
)
def test_an_empty_or_overlong_note_is_refused(taught, question, answer, said):
    reply = save(taught, question, answer)
    assert (reply.status_code, said in reply.json()["error"]["message"]) == (422, True)


def test_questions_that_make_the_same_name_get_a_file_each_inside_the_folder(course):
    folder, questions = course({}), ["Is x > 0?", "Is x < 0?", "../../.env", "NUL", "是" * 200, "a" * 200]
    sources = [save_note(folder, Path("index"), question, "Yes.", "../index") for question in questions]
    assert {(note.source, note.question) for note in read_notes(folder)} == {
        *zip(sources, questions, strict=True)
    }


_TYPED = st.text(string.punctuation + "ab1 é", max_size=25).map(lambda text: " ".join(f"{text}x".split()))


@given(_TYPED, st.lists(_TYPED, min_size=1, max_size=3))
@example("What is C #", ["a*b*c and __init__", "- <b>one</b> &amp; ~~two~~", "# three"])
@example("What is $x^2$?", ["so <!-- it", "is -->", "```py"])
@example("Red, green, blue", ["a, b, c", "d, e, f", "g, h, i"])
@example("When?", ["10:00 lab", "11:00 lecture", "12:00 lunch", "13:00 seminar", "14:00 office hours"])
@example("When?", ["0:00 Intro", "0:40 Tides", "$$", "a $$"])
@example("Why [a]?", ["see [a]", "[a]: b"])
def test_what_the_teacher_typed_is_never_read_as_markup(tmp_path_factory, question, lines):
    folder = tmp_path_factory.mktemp("notes")
    source = save_note(folder, Path("index"), question, "\n".join(lines))
    assert [block.text for block in readers.load_file(folder / source).read().blocks] == [question, *lines]
    assert read_notes(folder) == [(source, question, "\n".join(lines))]
