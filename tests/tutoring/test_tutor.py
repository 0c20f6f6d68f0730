from types import SimpleNamespace

import pytest

from studybot import StudybotError, Turn
from studybot.answering.declining import DECLINE_TEXT, NO_MORE
from studybot.tutoring.evidence import for_a_question
from tests.answering.hits import hit
from tests.scripted import SURE
from tests.tutoring.conftest import LOCKS, TALK

ROT = "The oak gates of a lock are replaced every 25 years because they rot."


def reply(tutor, message, **options):
    found, *pieces, answer = tutor.stream(message, **options)
    assert "".join(piece.text for piece in pieces) == answer.answer
    assert [cited for piece in pieces for cited in piece.citations or ()] == answer.citations
    return found, answer


def test_small_talk_loads_no_model_and_is_passed_over_in_the_history(tutor, writer):
    found, answer = reply(tutor, "thanks!")
    assert (found.passages, answer.status, answer.related, writer.readings) == ([], "declined", [], [])
    assert "welcome" in answer.answer
    reply(tutor, "Why?", history=[Turn(question="What rots?", answer="[1]"), Turn(question="ok")])
    assert writer.requests[1].count("Student:") == 1


def test_steps_are_checked_one_by_one_and_renumbered(tutor, writer):
    writer.refused = ["drains"]
    writer.replies = {
        "the steps": "Here are the steps:\n1. **Chamber Entry**: The boat enters the lock chamber.\n"
        "2. Herons watch closely. They never blink.\n3. The keeper opens the paddles and drains the water.\n"
        "4. The upper gates open once the levels match."
    }
    _, answer = reply(tutor, "walk me through passing a lock", detail="auto")
    assert answer.answer.splitlines() == [
        "1. Chamber entry: The boat enters the lock chamber [1].",
        "2. “The keeper then opens the paddles to let water in.” [2]",
        "3. The upper gates open once the levels match [3].",
    ]


@pytest.mark.parametrize("asked", ["Why are oak gates replaced?", "Is it usual to replace oak gates?"])
def test_a_new_topic_that_the_decoder_ties_to_the_last_one_is_taken_as_typed(tutor, writer, asked):
    writer.replies = {"Last:": "Who replaced the lighthouse, and why?"}
    assert reply(tutor, asked, history=[Turn(question="What is a lighthouse?")])[0].question == asked
    assert f"Question: {asked}" in writer.requests


def test_a_rewrite_is_searched_for_but_the_students_words_are_answered(tutor, writer):
    writer.replies = {"Last:": "Why are the oak gates replaced?", "Question: how come": ROT}
    history = [
        Turn(question="Who paid?"),
        Turn(question="Do oak gates last?", answer="They are replaced [1]."),
    ]
    found, answer = reply(tutor, "how come", history=history)
    assert (found.question, answer.answer) == ("Why are the oak gates replaced?", f"{ROT[:-1]} [1].")
    assert (
        writer.requests[2] == "Student: Do oak gates last?\nTutor: They are replaced.\n\nQuestion: how come"
    )


def test_a_rewrite_that_still_leans_on_the_last_question_gets_its_words(tutor, writer):
    writer.replies = {"Last:": "What about the upper gates?"}
    found, _ = reply(tutor, "and the upper ones?", history=[Turn(question="When do the gates open?")])
    assert found.question == "What about the upper gates? (open)"


def test_a_follow_up_that_is_declined_as_typed_is_asked_in_full(tutor, writer):
    writer.refused, writer.replies = (
        ["how come"],
        {"Last:": "Why are the oak gates replaced?", "Question: Why": ROT},
    )
    assert tutor.ask("how come", history=[Turn(question="Do oak gates last?")]).answer == f"{ROT[:-1]} [1]."


def test_the_decoder_tells_what_a_wording_wants_unless_the_answer_is_brief_anyway(tutor, writer):
    writer.replies = {"the steps": "The keeper opens the paddles.", "break down": "Steps: passing a lock"}
    tutor.ask("break down passing a lock for me")
    assert not any("Message:" in request for request in writer.requests)
    assert tutor.ask("break down passing a lock for me", detail="auto").answer.startswith("1. ")


@pytest.mark.parametrize(
    "message", ["thats not what i asked", "why?", "simpler", "I still don't get it", "eh"]
)
def test_a_student_who_is_not_content_gets_other_evidence_or_is_told_that_there_is_none(
    tutor, writer, message
):
    history = [Turn(question="What are lock gates?", answer=f"{ROT[:-1]} [1].")]
    writer.replies = {
        "Last:": "Why have lock gates?",
        "eh": "Simpler: it",
        "": f"{ROT} The upper gates swing open.",
    }
    answer = tutor.ask(message, history=history).answer
    assert ["upper gates swing open" in answer, "oak" in answer] == [True, False]
    assert not any("oak" in reading for reading in writer.readings)
    history.append(Turn(question="go on", answer=f"{' '.join(LOCKS.split())} [1]"))
    assert tutor.ask(message, history=history).answer == NO_MORE


@pytest.mark.parametrize(("for_yes", "shown"), [(-SURE, f"Not quite. {ROT[:-1]} [1]."), (SURE, DECLINE_TEXT)])
def test_what_a_question_takes_for_granted_is_corrected_only_if_the_course_denies_it(
    tutor, writer, for_yes, shown
):
    writer.refused, writer.odds = ["Question: Why"], for_yes
    writer.replies = {"Question: Are": f"No. {ROT}", "Why are": "Are the gates of a lock never replaced?"}
    assert tutor.ask("Why are the gates of a lock never replaced?").answer == shown


def test_an_explanation_reads_its_section_in_order_and_then_the_other_sources(writer, course):
    filler = " ".join(f"Barge {name} carries {name} coal along the cut." for name in "abcdefghij")
    notes = (
        f"# Weirs\n\nFirst the river is dammed. {filler}\n\nThen the weir holds the water back. {filler}\n"
    )
    tutor = writer.assistant()
    tutor.index(course({"a.md": f"{notes}\n# Herons\n\nHerons nest.", "b.md": "A weir has a fish ladder."}))
    writer.replies = {"What is the weir?": "The weir holds the water back."}
    opening, *rest = tutor.ask("Explain the weir", detail="full").answer.splitlines()
    assert opening == "The weir holds the water back [1]."
    assert [rest[0][:6], rest[-1][:-4]] == ["“First", "“A weir has a fish ladder.”"]
    assert not any(words in line for line in rest for words in ("Herons", "holds the water"))


def test_a_short_section_goes_on_into_what_stands_under_it(writer, course):
    notes = "# Canals\n\n## Weirs\n\nA weir holds a river back.\n\n### Uses\n\nMills and weirs go together.\n"
    tutor = writer.assistant()
    tutor.index(course({"a.md": f"{notes}\n## Tax\n\nIncome tax returns are due in January.\n"}))
    answer = tutor.ask("Explain weirs", detail="full").answer
    assert ["Mills" in answer, "Income" in answer] == [True, False]


def test_an_explanation_shows_the_formula_that_is_announced_and_cleans_broken_speech(writer, course):
    tutor = writer.assistant()
    notes = "# Weirs\n\nThe flow over a weir is found like this:\n\n```\nQ = C * L * H^1.5\n```\n"
    talk = "WEBVTT\n\n00:01.000 --> 00:09.000\nso a weir, um, a weir slows the the river down\n"
    tutor.index(course({"a.md": notes, "b.vtt": talk}))
    writer.replies = {
        "one short sentence": "A weir slows the river down.",
        "Question": "The documents don't say.",
    }
    answer = tutor.ask("Explain weirs", detail="full").answer
    assert ["```\nQ = C * L * H^1.5\n```" in answer, "A weir slows the river down [" in answer] == [
        True,
        True,
    ]


def test_a_passage_that_announces_a_list_is_read_with_it():
    lead_in, items, other = (hit(text) for text in ("There are two tides:", "Ebb and flood.", "Herons nest."))
    material = SimpleNamespace(around=lambda passage, *_: [passage, items.passage])
    assert for_a_question([lead_in, other], material) == [
        hit("There are two tides:", "Ebb and flood."),
        other,
    ]


def test_a_date_that_the_teacher_has_corrected_is_not_read_in_any_answer(writer, course):
    tutor = writer.assistant()
    tutor.index(
        course(
            {
                "syllabus.md": "The midterm is on 3 March. The midterm covers tides and locks.",
                "Teacher's answers/a.md": "# When is the midterm?\n\nIt has moved to 10 March.",
            }
        )
    )
    writer.needed = "covers"
    tutor.ask("Explain the midterm", detail="full")
    read = " ".join(writer.readings)
    assert ["3 March" in read, "10 March" in read, "covers" in read] == [False, True, True]


def test_someone_whom_only_the_description_names_gets_the_transcript_and_a_doubt(writer, course):
    talk = TALK.replace("Okafor", "A").replace("Lindgren", "B")
    tutor = writer.assistant()
    tutor.index(course({"Ines Moreau on dredging.vtt": talk}))
    writer.replies = {"said about dredging": "Dredging keeps the channel deep."}
    assert tutor.ask("what did Ines say about dredging").answer == (
        "Dredging keeps the channel deep [1]. The transcript doesn't say which speaker is Ines."
    )


def test_lines_of_code_do_not_stand_in_for_an_explanation(writer, course):
    tutor = writer.assistant()
    tutor.index(
        course({"a.md": "# Weirs\n\nA weir holds water back.\n\n```python\nweir = Weir(height=2)\n```\n"})
    )
    writer.replies = {"Question": "A weir holds 9 water back. The weir's height is 3."}
    assert tutor.ask("Explain the weir", detail="full").answer == "“A weir holds water back.” [1]"


def test_an_exercise_does_not_stand_in_for_a_sentence_that_failed(writer, course):
    tutor = writer.assistant()
    tutor.index(course({"a.md": "A weir holds water back. A ________ lets salmon climb past the weir."}))
    writer.refused = ["ladder"]
    writer.replies = {"Question": "A weir holds water back. A ladder lets salmon climb past the weir."}
    assert tutor.ask("Explain the weir", detail="full").answer == "A weir holds water back [1]."


def test_a_quote_that_opens_on_a_pronoun_is_checked_with_what_that_stands_for(writer, course):
    tutor, text = writer.assistant(), "Next comes warping. It means hauling a ship along by a rope."
    tutor.index(course({"a.md": text}))
    writer.refused = [") It means"]
    writer.replies = {"Question:": "Warping means hauling a ship along by a rope."}
    answer = tutor.ask("What is warping?")
    assert (answer.answer, answer.citations[0].quote) == (
        "Warping means hauling a ship along by a rope [1].",
        text,
    )


def test_detail_decides_between_an_answer_and_an_explanation(tutor, writer):
    writer.replies = {"Question:": "Oak gates rot."}
    said = {
        (message, detail): ROT in tutor.ask(message, detail=detail).answer
        for message in ("Why are gates replaced?", "Explain why gates are replaced")
        for detail in ("brief", "auto", "full")
    }
    assert list(said.values()) == [False, False, True, False, True, True]
    with pytest.raises(StudybotError, match="brief, full or auto"):
        tutor.stream("Why?", detail="long")


def test_an_explanation_of_what_the_course_lacks_is_declined(tutor, writer):
    writer.refused, writer.replies = ["aqueducts"], {"Question": ROT}
    assert tutor.ask("Explain aqueducts", detail="full").status == "declined"


def test_tell_me_more_keeps_the_subject_and_says_only_what_is_new(tutor, writer):
    history = [Turn(question="What are lock gates?", answer=f"{ROT[:-1]} [1]."), Turn(question="go on")]
    found, answer = reply(tutor, "Tell me more", history=history)
    assert found.question == "Tell me more: lock gates"
    assert ["the upper gates swing open" in answer.answer, "oak" in answer.answer] == [True, False]
    assert "which topic" in tutor.ask("Tell me more").answer


def test_a_keyword_is_told_about_even_if_misspelt(tutor, writer):
    writer.refused, writer.replies = (
        ["Question: paddles"],
        {"said about paddles": "The paddles let water in."},
    )
    found, answer = reply(tutor, "padles")
    assert (found.question, answer.answer) == ("paddles", "The paddles let water in [1].")


def test_a_question_in_two_parts_is_answered_in_one_go(tutor, writer):
    asked = "Why are gates replaced, and what do they cost?"
    writer.replies = {asked: "Oak gates rot. The documents don't say what they cost."}
    _, answer = reply(tutor, asked)
    assert answer.answer == "Oak gates rot [1]. The passages that were found don't say what they cost."
    assert set(writer.requests) == {f"Question: {asked}"}


def test_a_comparison_has_a_point_on_each_thing_or_says_that_it_has_none(tutor, writer):
    writer.refused = ["drain"]
    writer.replies = {
        "differences": "1. Oak gates rot.\n2. Paddles drain every lock twice daily.",
        "said about paddles": "The paddles let water in.",
    }
    _, answer = reply(tutor, "compare oak gates, paddles and weirs", detail="auto")
    assert answer.answer.splitlines() == [
        "- Oak gates rot [1].",
        "- The paddles let water in [2].",
        "The passages that were found don't say anything about weirs.",
    ]


def test_a_thing_that_the_passages_name_is_never_said_to_be_missing(tutor, writer):
    writer.replies = {"differences": "1. Oak gates rot.", "Question": "The documents don't say."}
    assert tutor.ask("compare oak gates and paddles", detail="auto").answer.splitlines() == [
        "- Oak gates rot [1].",
        "- “The keeper then opens the paddles to let water in.” [2]",
    ]


def test_the_sources_words_are_given_when_no_simple_wording_passes(tutor, writer):
    assert ROT in tutor.ask("explain oak gates in simple terms", detail="auto").answer


@pytest.mark.parametrize(
    ("who", "heard", "unheard"),
    [
        ("Lindgren", "oyster", "ferries"),
        ("Dr Okafor", "ferries", "oyster"),
        ("the lecturer", "spoil", "oyster"),
    ],
)
def test_a_speaker_is_never_given_anothers_words(tutor, writer, who, heard, unheard):
    tutor.ask(f"What did {who} say about dredging?")
    assert [word in writer.readings[0] for word in (heard, unheard, "lock")] == [True, False, False]


def test_nor_is_someone_who_never_speaks_or_whom_the_decoder_names_wrongly(tutor, writer):
    tutor.ask("What did Moreau say about dredging?")
    assert "Dredging" not in writer.readings[0]
    writer.replies = {"oyster beds": "Okafor says that dredging destroys the oyster beds."}
    assert "Okafor" not in tutor.ask("What harms the oyster beds?").answer


def test_places_and_topics_are_listed_without_the_decoder(tutor, writer):
    assert tutor.ask("Where are padles covered?").answer == "- locks.md, line 6, “Passing through” [1]."
    assert tutor.ask("Where is photosynthesis covered?").status == "declined"
    topics = tutor.ask("What should I revise?")
    assert {citation.source for citation in topics.citations} == {"locks.md", "4Tides1Moon-harbours.vtt"}
    assert (writer.requests, writer.readings) == ([], [])


def test_a_summary_is_checked_shows_progress_and_is_kept_until_its_source_changes(tutor, writer, course):
    writer.replies = {"paddles": "The keeper opens the paddles.", "oak": "Gates are replaced every 30 years."}
    stopped = tutor.stream("Summarise locks")
    assert [next(stopped), next(stopped)][1].progress == 0.5
    summary = tutor.ask("Summarise locks")
    assert summary.answer == f"- The keeper opens the paddles [1].\n- “{ROT}” [2]"
    assert (writer.assistant().ask("Summarise locks"), len(writer.requests)) == (summary, 2)
    folder = course({})
    (folder / "locks.md").write_text((folder / "locks.md").read_text().replace("25", "30"))
    tutor.index()
    assert tutor.ask("Summarise locks").answer.endswith("- Gates are replaced every 30 years [2].")
    assert len(writer.requests) == 3


@pytest.mark.parametrize("name", ["the 4t1m video", "the harb lecture", "the talk", "the dredging recording"])
def test_part_of_a_name_or_a_kind_finds_the_file(tutor, name):
    assert {cited.source for cited in tutor.ask(f"Summarise {name}").citations} == {
        "4Tides1Moon-harbours.vtt"
    }


def test_a_files_name_counts_for_more_than_its_kind(tutor):
    assert {cited.source for cited in tutor.ask("Summarise the locks lecture").citations} == {"locks.md"}


def test_a_name_that_is_missed_gets_suggestions(tutor):
    missed = tutor.ask("Summarise lokcs.md")
    assert (missed.status, "one of: locks.md" in missed.answer) == ("declined", True)


@pytest.mark.parametrize(
    ("question", "sources"),
    [
        ("Summarise lecture 3", {"lecture-03.vtt"}),
        ("can you give me a summary of lecture three?", {"lecture-03.vtt"}),
        ("summarize my BERT notes", {"bert-notes.md"}),
        ("What did I highlight?", {"highlights.json"}),
        ("Summarise lecture 4", set()),
        ("What did I highlight in lecture 3?", set()),
    ],
)
def test_the_small_decoder_quotes_the_place_that_was_named(assistant, question, sources):
    _, *pieces, answer = assistant.stream(question)
    assert "".join(piece.text for piece in pieces) == answer.answer
    assert {citation.source for citation in answer.citations} == sources
    assert len(answer.citations) >= 5 if sources else answer.status == "declined"
    for point, citation in zip(pieces, answer.citations, strict=False):
        assert point.text.strip().removesuffix(".") == f"- “{citation.quote}” [{citation.n}]"


@pytest.mark.parametrize(
    ("asked", "taken"),
    [
        ("What is its size?", "What is BERT's size?"),
        ("What is dropout?", "What is dropout?"),
        ("Is it wise to divide attention scores?", "Is it wise to divide attention scores?"),
        ("Is it safe to reuse passwords?", "Is it safe to reuse passwords? (BERT)"),
    ],
)
def test_with_the_small_decoder_a_follow_up_gets_the_topics_words(assistant, asked, taken):
    history = [Turn(question="What is BERT?"), Turn(question="Who made it?")]
    assert next(assistant.stream(asked, history=history)).question == taken


def test_the_small_decoder_explains_in_the_sources_words(assistant):
    answer = assistant.ask("Explain multi-head attention", detail="full")
    assert len(answer.citations) > 1
    assert all(citation.quote.rstrip(".,;:") in answer.answer for citation in answer.citations)
