import re

import pytest

from studybot import StudybotError, Turn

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
    assert writer.requests[0].count("Student:") == 1


def test_steps_are_checked_one_by_one_and_renumbered(tutor, writer):
    writer.refused = ["drains"]
    writer.replies = {
        "numbered steps": "Here are the steps:\n1. **Chamber Entry**: The boat enters the lock chamber.\n"
        "2. Herons watch closely. They never blink.\n3. The keeper opens the paddles and drains the water.\n"
        "4. The upper gates open once the levels match."
    }
    _, answer = reply(tutor, "walk me through passing a lock", detail="auto")
    assert answer.answer.splitlines() == [
        "1. Chamber entry: The boat enters the lock chamber [1].",
        "2. “The keeper then opens the paddles to let water in.” [2]",
        "3. The upper gates open once the levels match [3].",
    ]


def test_a_new_topic_that_the_decoder_ties_to_the_last_one_is_taken_as_typed(tutor, writer):
    history = [Turn(question="What is a lighthouse?")]
    for asked, is_new in (("Why are oak gates replaced?", True), ("Why are its oak gates replaced?", False)):
        writer.replies = {"Last:": "Who replaced the lighthouse, and why?"}
        assert (reply(tutor, asked, history=history)[0].question == asked) == is_new


def test_words_that_find_nothing_better_are_not_added_to_a_whole_question(tutor, writer):
    asked = "Are the oak gates of a lock replaced every 25 years?"
    writer.replies = {"Last:": f"{asked[:-1]} in a lighthouse?"}
    assert reply(tutor, asked, history=[Turn(question="What is a lighthouse?")])[0].question == asked


def test_lines_of_code_do_not_stand_in_for_an_explanation(writer, course):
    tutor = writer.assistant()
    tutor.index(
        course({"a.md": "# Weirs\n\nA weir holds water back.\n\n```python\nweir = Weir(height=2)\n```\n"})
    )
    writer.replies = {"Explain this": "A weir holds 9 water back. The weir's height is 3."}
    assert tutor.ask("Explain the weir", detail="full").answer == "“A weir holds water back.” [1]"


def test_a_rewrite_that_only_repeats_the_last_question_gives_way_to_the_students_words(tutor, writer):
    writer.replies = {"Last:": "What is the definition of the lower gates?"}
    history = [Turn(question="Explain the lower gates")]
    found, _ = reply(tutor, "and those at the far side?", history=history)
    assert found.question == "and those at the far side?"


def test_a_rewrite_does_not_ask_an_earlier_question_again(tutor, writer):
    writer.replies = {"Last:": "Who built the gates?\nWhy do the gates rot?"}
    found, _ = reply(tutor, "why do they rot", history=[Turn(question="Who built the gates?")])
    assert found.question == "Why do the gates rot?"


@pytest.mark.parametrize(
    ("message", "is_rewritten"),
    [
        ("paddles", False),
        ("Explain the paddles", False),
        ("What did Okafor say about dredging?", False),
        ("What did Okafor say about it?", True),
        ("Paddles?", True),
    ],
)
def test_a_message_that_names_its_topic_is_not_rewritten(tutor, writer, message, is_rewritten):
    reply(tutor, message, history=[Turn(question="Who built the gates?")])
    assert any("Last:" in request for request in writer.requests) == is_rewritten


def test_an_exercise_does_not_stand_in_for_a_sentence_that_failed(writer, course):
    tutor = writer.assistant()
    tutor.index(course({"a.md": "A weir holds water back. A ________ lets salmon climb past the weir."}))
    writer.refused = ["ladder"]
    writer.replies = {"Explain this": "A weir holds water back. A ladder lets salmon climb past the weir."}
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
    writer.replies = {"Question:": "Oak gates rot.", "Explain this": ROT}
    said = {
        (message, detail): tutor.ask(message, detail=detail).answer.startswith("The oak")
        for message in ("Why are gates replaced?", "Explain why gates are replaced")
        for detail in ("brief", "auto", "full")
    }
    assert list(said.values()) == [False, False, True, False, True, True]
    with pytest.raises(StudybotError, match="brief, full or auto"):
        tutor.stream("Why?", detail="long")


def test_an_explanation_of_what_the_course_lacks_is_declined(tutor, writer):
    writer.refused, writer.replies = ["aqueducts"], {"Explain this": ROT}
    assert tutor.ask("Explain aqueducts", detail="full").status == "declined"


def test_tell_me_more_keeps_the_subject_and_says_only_what_is_new(tutor, writer):
    writer.replies = {"the rest": f"{ROT} The upper gates swing open once the levels match."}
    history = [Turn(question="What are lock gates?", answer=f"{ROT[:-1]} [1]."), Turn(question="go on")]
    found, answer = reply(tutor, "Tell me more", history=history)
    assert found.question == "Tell me more: lock gates"
    assert answer.answer == "The upper gates swing open once the levels match [1]."
    assert "which topic" in tutor.ask("Tell me more").answer


def test_a_keyword_is_told_about_even_if_misspelt(tutor, writer):
    writer.refused, writer.replies = ["Question"], {"Topic: paddles": "The paddles let water in."}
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
        "Topic: paddles": "The paddles let water in.",
    }
    _, answer = reply(tutor, "compare oak gates, paddles and weirs", detail="auto")
    assert answer.answer.splitlines() == [
        "- Oak gates rot [1].",
        "- The paddles let water in [2].",
        "The passages that were found don't say anything about weirs.",
    ]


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
    ("earlier", "asked", "held", "lacked"),
    [
        (
            "What dropout rate was used?",
            "Why is it used?",
            {"Why", "dropout", "rate", "used"},
            {"it", "What"},
        ),
        ("What is BERT?", "What is its size?", {"BERT", "size"}, {"its"}),
        ("How deep is BERT?", "and GPT?", {"deep", "GPT"}, set()),
        ("What is BERT?", "What is dropout?", {"What", "is", "dropout"}, {"BERT"}),
    ],
)
def test_with_the_small_decoder_a_follow_up_gets_the_topics_words(assistant, earlier, asked, held, lacked):
    history = [Turn(question=earlier), Turn(question="Who made it?")]
    words = set(re.findall(r"\w+", next(assistant.stream(asked, history=history)).question))
    assert (held - words, words & {*lacked, "made"}) == (set(), set())


def test_the_small_decoder_explains_in_the_sources_words(assistant):
    answer = assistant.ask("Explain multi-head attention", detail="full")
    assert len(answer.citations) > 1
    assert all(citation.quote.rstrip(".,;:") in answer.answer for citation in answer.citations)
