import pytest

from studybot.answering.answerer import Answerer
from studybot.answering.confidence import Calibration
from studybot.answering.copying_writer import CopyingWriter
from studybot.answering.declining import DECLINE_TEXT, UNCONFIRMED
from studybot.answering.drafts import split_verdict
from studybot.answering.task import Task
from tests.answering.hits import GAUGE, QUESTION, SLUICE, alike, hit
from tests.scripted import SURE, ScriptedWriter

OTHERS = [
    hit(text) for text in ("Pilots are paid.", "Herons nest.", "Buoys float.", "Silt settles.", "Ice melts.")
]


def scripted(draft, from_the_quote=""):
    """Only the sluice answers, and any claim with "dusk" is unsupported."""
    writer = ScriptedWriter()
    writer.needed, writer.refused = "sluice", ["dusk"]
    writer.replies = {GAUGE: draft, "sluice": from_the_quote}
    return writer


def answer_with(writer, hits=None, question=QUESTION, strictness=0.5):
    *pieces, answer = Answerer(writer, alike).stream(Task(question), hits or [hit(SLUICE, GAUGE)], strictness)
    assert "".join(piece.text for piece in pieces) == answer.answer
    return answer.answer


@pytest.mark.parametrize(
    ("draft", "shown"),
    [
        ("At dawn the sluice opens.", "At dawn the sluice opens [1]."),
        (f"At dawn the sluice opens. {SLUICE}", "At dawn the sluice opens [1]."),
        (f"{SLUICE} {GAUGE}", "The sluice opens at dawn [1]. The gauge logged 12 readings [2]."),
        (
            f"{SLUICE} Herons nest nearby. {GAUGE}",
            f"The sluice opens at dawn [1]. The gauge logged 12 readings [2]. {UNCONFIRMED}",
        ),
        (
            f"{SLUICE} Herons nest nearby. They logged 12 readings.",
            f"The sluice opens at dawn [1]. {UNCONFIRMED}",
        ),
        (f"{SLUICE} The gauge logged 13 readings.", f"The sluice opens at dawn [1]. {UNCONFIRMED}"),
        ("According to the provided document, the sluice opens at dawn.", "The sluice opens at dawn [1]."),
        ("The main point is that the sluice opens at dawn.", "The sluice opens at dawn [1]."),
        ("The documents also explain that the sluice opens at dawn.", "The sluice opens at dawn [1]."),
        ("The sluice opens at dawn, as stated in the documents.", "The sluice opens at dawn [1]."),
        ("The sluice opens at 5.", f"“{SLUICE}” [1]"),
        ("The sluice opens at dusk.", f"“{SLUICE}” [1]"),
        (
            "The sluice opens at dawn, which spares crews toil after dusk.",
            f"The sluice opens at dawn [1]. {UNCONFIRMED}",
        ),
        ("When the sluice opens at dawn, crews toil away until dusk.", f"“{SLUICE}” [1]"),
        (
            "The sluice opens at dawn, but the documents don't say how.",
            "The sluice opens at dawn [1]. No answer was found to the rest of the question.",
        ),
        ("The gauge logged 13 readings.", DECLINE_TEXT),
        ("Herons nest nearby.", DECLINE_TEXT),
        ("", DECLINE_TEXT),
        (f"The documents don't say what happens. {SLUICE}", DECLINE_TEXT),
    ],
)
def test_what_fails_the_check_is_mended_or_never_streamed(draft, shown):
    writer = scripted(draft)
    assert answer_with(writer) == shown
    assert writer.readings.count(f"{SLUICE} {GAUGE}") == 1


def test_a_failed_answer_is_written_again_from_its_quote_alone_and_checked_again():
    assert (
        answer_with(scripted("The sluice opens at 5.", "At dawn the sluice opens."))
        == "At dawn the sluice opens [1]."
    )
    assert answer_with(scripted("The sluice opens at 5.", "The sluice opens at dusk.")) == f"“{SLUICE}” [1]"


def test_a_sentence_that_is_mended_into_one_already_shown_is_not_shown_twice():
    writer = scripted("The sluice opens at 5.", "At dawn the sluice opens. At dawn the sluice opens.")
    assert answer_with(writer) == "At dawn the sluice opens [1]."


def test_with_no_draft_the_lines_that_hold_the_questions_words_stand_in_if_they_answer():
    asked = "When does the gate open at dawn?", "What was logged?"
    assert [answer_with(scripted(""), question=one) for one in asked] == [f"“{SLUICE}” [1]", DECLINE_TEXT]


def test_a_quote_is_widened_to_the_words_that_support_its_sentence():
    writer = scripted("", "The sluice opens at dawn with a groan.")
    writer.refused = ["dawn.\nClaim"]
    hits = [hit(SLUICE, "Herons scatter.", "A groan is heard.")]
    *_, answer = Answerer(writer, alike).stream(Task(QUESTION), hits, 0.5)
    assert answer.answer == "The sluice opens at dawn with a groan [1]."
    assert answer.citations[0].quote == hits[0].passage.text


@pytest.mark.parametrize(
    ("odds", "needed", "is_added"), [(1, "", True), (-1, "", False), (1, "sluice", False)]
)
def test_a_line_that_the_writer_passed_over_is_added_if_the_picker_and_the_gate_agree(odds, needed, is_added):
    writer = scripted(SLUICE)
    writer.needed = needed
    *_, answer = Answerer(writer, lambda *_: [[-2, odds]]).stream(Task(QUESTION), [hit(SLUICE, GAUGE)], 0.5)
    assert answer.answer == "The sluice opens at dawn [1]." + f" “{GAUGE}” [2]" * is_added


def test_a_note_in_shorthand_may_stand_in():
    note = "sluice: opens about dawn -> shuts when tide turns"
    assert note in answer_with(scripted("", "The sluice opens at dusk."), [hit(note, kind="lines")])


def test_a_quote_does_not_stand_in_for_a_thing_that_its_file_never_names():
    writer = scripted("", "The sluice of Okafor opens at dawn.")
    assert answer_with(writer, [hit(SLUICE)], "When does the sluice of Okafor open?") == DECLINE_TEXT


def test_a_line_that_the_picker_finds_further_down_spares_the_deep_reading():
    writer = scripted("", SLUICE)
    writer.scores = lambda _, passages: [[5 * ("sluice" in one.text)] for one in passages]
    assert answer_with(writer, [*OTHERS, hit(SLUICE)]) == "The sluice opens at dawn [1]."
    assert writer.readings[1:] == [SLUICE]


def test_a_review_question_supports_no_answer_to_it():
    writer = scripted("", "The northern sluice opens at dawn.")
    assert answer_with(writer, [hit("2. Which sluice opens at dawn?")]) == DECLINE_TEXT


def test_a_figure_is_not_taken_from_the_next_sentence():
    true = "After 11 years the sluice was rebuilt in stone."
    writer = scripted("", "After 4 years the sluice was rebuilt in stone.")
    assert answer_with(writer, [hit("It leaked after 4 years.", true)]).endswith(f"“{true}” [1]")


def test_the_check_sees_the_quote_and_neither_the_question_nor_the_other_sentences():
    writer = scripted("At dawn the sluice opens.")
    answer_with(writer, question="When do pilots row?")
    assert writer.judged == [f"Quote: (Harbour) {SLUICE}\nClaim: At dawn the sluice opens."]


def test_words_that_the_quote_lacks_count_against_a_sentence_even_if_the_question_has_them():
    padding = "for weary northern pilots rowing heavy timber barges "
    padding += "past crumbling granite piers toward distant markets"
    writer = scripted(f"The sluice opens at dawn {padding}.")
    writer.odds = 3
    assert answer_with(writer, question=f"Does it open {padding}?") == f"“{SLUICE}” [1]"
    writer.replies[GAUGE] = "The sluice is opened at dawn."
    assert answer_with(writer) == "The sluice is opened at dawn [1]."


@pytest.mark.parametrize(
    ("text", "kind", "is_shown"),
    [
        ("The sluice opens at dawn.", "speech", True),
        ("so the the sluice, um, opens at dawn and", "speech", False),
        ("sluice opens: tensor([0.25, 0.75])", "lines", False),
        ("The ____ sluice opens at dawn.", "prose", False),
    ],
)
def test_only_words_that_read_well_stand_in(text, kind, is_shown):
    writer = scripted("", "The sluice opens at dusk.")
    assert answer_with(writer, [hit(text, kind=kind)]) == (f"“{text}” [1]" if is_shown else DECLINE_TEXT)


@pytest.mark.parametrize(("place", "depths"), [(0, [2]), (1, [2]), (4, [2, 1, 5]), (5, [2, 1, 5])])
def test_it_reads_on_only_while_it_is_unsure(place, depths):
    writer = scripted("", SLUICE)
    shown = answer_with(writer, [*OTHERS[:place], hit(SLUICE), *OTHERS[place:]])
    assert [reading.count(".") for reading in writer.readings] == depths
    assert shown == ("The sluice opens at dawn [1]." if place < 5 else DECLINE_TEXT)


@pytest.mark.parametrize("rest", ["The documents don't say what was logged.", "A clerk wrote nothing down."])
def test_a_part_that_the_first_passages_lack_is_looked_for_further_down(rest):
    writer = scripted(f"At dawn, each day, the sluice opens. {GAUGE}", f"{SLUICE} {rest}")
    shown = answer_with(writer, [hit(SLUICE), *OTHERS[:2], hit(GAUGE)])
    assert shown == "The sluice opens at dawn [1]. The gauge logged 12 readings [2]."


@pytest.mark.parametrize(
    ("remark", "shown"),
    [
        (
            "The documents don't say who built the gate.",
            "The passages that were found don't say who built the gate.",
        ),
        (
            "The text does not mention that Brunel built it in 1840.",
            "No answer was found to the rest of the question.",
        ),
    ],
)
def test_a_missing_part_is_named_only_in_the_students_words(remark, shown):
    asked = "When does the gate open, and who built it?"
    assert (
        answer_with(scripted(f"{SLUICE} {remark}"), question=asked)
        == f"The sluice opens at dawn [1]. {shown}"
    )


@pytest.mark.parametrize(
    ("opening", "for_yes", "shown"),
    [
        ("Yes, ", SURE, "Yes. "),
        ("No. ", -SURE, "No. "),
        ("Yes, ", -SURE, "No. "),
        ("No, ", SURE, ""),
        ("No, ", 0, ""),
        ("", SURE, ""),
    ],
)
def test_a_verdict_is_given_only_if_the_quote_alone_gives_it(opening, for_yes, shown):
    writer = scripted(opening + SLUICE)
    writer.odds = for_yes
    assert answer_with(writer) == f"{shown}The sluice opens at dawn [1]."


def test_a_verdict_from_a_true_sentence_about_something_else_is_declined():
    assert answer_with(scripted(f"Yes. {GAUGE}")) == DECLINE_TEXT


@pytest.mark.parametrize(
    ("sentence", "parts"),
    [
        ("Yes, the tide turns.", (True, "The tide turns.")),
        ("**No** - pH stays level.", (False, "pH stays level.")),
        ("No.", (False, "")),
        ("No gauge was read.", (None, "No gauge was read.")),
        ("No-load speed is 90.", (None, "No-load speed is 90.")),
        ("Yesterday, it rained.", (None, "Yesterday, it rained.")),
    ],
)
def test_a_verdict_is_told_from_a_sentence_that_opens_alike(sentence, parts):
    assert split_verdict(sentence) == parts


def copying(draft, gauge_score=-5, calibration=None):
    engine = ScriptedWriter()
    engine.replies = {"Question": draft}
    return CopyingWriter(engine, calibration, lambda *_: [[5, gauge_score]])


@pytest.mark.parametrize(
    ("draft", "shown"),
    [
        (SLUICE, "The sluice opens at dawn [1]."),
        ("Yes, at dawn the sluice opens.", f"“{SLUICE}” [1]"),
        ("Herons nest nearby.", f"“{SLUICE}” [1]"),
    ],
)
def test_a_decoder_that_cannot_judge_must_keep_to_the_source(draft, shown):
    assert answer_with(copying(draft)) == shown


@pytest.mark.parametrize(("gauge_score", "added"), [(4, f" “{GAUGE}” [2]"), (2, "")])
def test_a_close_pick_is_quoted_after_a_copying_decoders_answer(gauge_score, added):
    assert answer_with(copying(SLUICE, gauge_score)) == f"The sluice opens at dawn [1].{added}"


@pytest.mark.parametrize(
    ("draft", "strictness", "is_declined"),
    [
        ("The sluice opens at 5.", 0.5, True),
        ("The sluice of Okafor opens at dawn.", 0.5, True),
        ("The sluice opens at 5.", 0.3, False),
        ("The sluice is opened at dusk.", 0.5, False),
    ],
)
def test_a_tuned_decoder_that_invents_needs_twice_the_confidence_to_quote(draft, strictness, is_declined):
    writer = copying(draft, calibration=Calibration(relevance=0, bias=1))  # a chance of 0.73
    assert (answer_with(writer, strictness=strictness) == DECLINE_TEXT) == is_declined
