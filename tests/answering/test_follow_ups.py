import pytest

from studybot import Turn
from studybot.answering.follow_ups import standalone
from tests.scripted import ScriptedWriter

HISTORY = [Turn(question="When does the sluice open?", answer="It opens at dawn [1].")]


@pytest.fixture
def writer(tokenizer):
    return ScriptedWriter(tokenizer)


@pytest.mark.parametrize(
    ("asked", "written", "taken"),
    [
        ("why does it open", "Why does the sluice open?", "Why does the sluice open?"),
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


def test_a_first_question_costs_no_pass(writer):
    assert standalone(writer, "Why does it open?", []) == "Why does it open?"
    assert writer.requests == []


def test_the_decoder_reads_a_bounded_part_of_any_history(writer):
    history = [Turn(question=f"Is {at} " + "🦩" * 900, answer="[1] " + "tide " * 900) for at in range(100)]
    standalone(writer, "Why?", history)
    (request,) = writer.requests
    assert len(writer.tokenizer.encode(request)) < 300
    assert ["Is 96" in request, "Is 97" in request, "Is 99" in request] == [False, True, True]
