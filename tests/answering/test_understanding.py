import pytest

from studybot import Turn
from studybot.answering.understanding import assumption, labelled, standalone
from tests.scripted import ScriptedWriter

HISTORY = [Turn(question="When does the sluice open?", answer="It opens at dawn [1].")]


@pytest.fixture
def writer(tokenizer):
    return ScriptedWriter(tokenizer)


@pytest.mark.parametrize(
    ("asked", "written", "taken"),
    [
        ("why does it open", "Why does the sluice open?", "Why does the sluice open?"),
        ("why does it open", "Why does the sluice open?\nWhen does it?", "Why does the sluice open?"),
        ("whats a buoy", "What is a buoy?", "whats a buoy"),
        ("who built it", "Did Brunel build the sluice?", "who built it"),
        ("how wide is it", "The sluice is 40 metres wide.", "how wide is it"),
        ("Why?", "", "Why?"),
    ],
)
def test_a_rewrite_counts_only_if_it_brings_in_the_conversation_and_nothing_else(
    writer, asked, written, taken
):
    writer.replies = {f"Last: {asked}": written}
    assert standalone(writer, asked, HISTORY) == taken


@pytest.mark.parametrize(
    ("written", "intent"),
    [
        ("Simpler: the sluice", ("simply", "the sluice")),
        ("Compare: the sluice; dawn", ("compare", "the sluice; dawn")),
        ("Compare: the sluice", None),
        ("Explain: herons", None),
        ("Explain: the sluice of Brunel", None),
        ("Question: When?", ("question", "the sluice at dawn, huh")),
        ("Topic: the sluice", None),
        ("", None),
    ],
)
def test_a_kind_counts_only_with_a_subject_from_the_message(writer, written, intent):
    writer.replies = {"huh": written}
    assert labelled(writer, "the sluice at dawn, huh") == intent


@pytest.mark.parametrize(
    ("written", "assumed"),
    [("Is the sluice red?", "Is the sluice red?"), ("None", None), ("Is the sluice 40 years old?", None)],
)
def test_an_assumption_is_a_question_that_adds_nothing(writer, written, assumed):
    writer.replies = {"red": written}
    assert assumption(writer, "Why is the sluice red?") == assumed


def test_the_decoder_reads_a_bounded_part_of_any_history(writer):
    history = [Turn(question=f"Is {at} " + "🦩" * 900, answer="[1] " + "tide " * 900) for at in range(100)]
    standalone(writer, "Why?", history)
    (request,) = writer.requests
    assert len(writer.tokenizer.encode(request)) < 300
    assert ["Is 96" in request, "Is 97" in request, "Is 99" in request] == [False, True, True]
