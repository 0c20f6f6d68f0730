import pytest
import torch

from studybot.answering import prompt
from studybot.answering.decoder_choice import choose_decoder
from studybot.answering.own_writer import OwnWriter
from studybot.decoder import kept_prefixes
from studybot.decoder.prefix import Prefix
from studybot.decoder.sampling import Sampling

SLUICE, GAUGE, BUOY = (
    prompt.Excerpt(text=text) for text in ("The sluice opens at dawn.", "The gauge drifts.", "A buoy floats.")
)
REQUEST = prompt.whether_answerable("When does the sluice open?")


@pytest.fixture
def writer(tiny_granite):
    return OwnWriter(choose_decoder(str(tiny_granite), None), torch.device("cpu"), Sampling(), True)


def text_read(writer, excerpts, **options):
    """What passes through the decoder for a reading."""
    read = []
    with writer.decoder.register_forward_pre_hook(lambda _, given: read.extend(given[0].tolist())):
        writer.read(excerpts, **options)
    return writer.tokenizer.decode(read)


def test_only_what_differs_from_an_earlier_reading_is_read(writer):
    assert "tutor" in text_read(writer, [SLUICE, GAUGE])
    assert text_read(writer, [SLUICE, GAUGE]) == ""
    further = text_read(writer, [SLUICE, BUOY])
    assert [word in further for word in ("tutor", "sluice", "buoy")] == [False, False, True]


def test_a_follow_up_takes_the_passages_in_their_earlier_order_and_a_new_question_in_its_own(writer):
    writer.read([SLUICE, GAUGE])
    assert text_read(writer, [GAUGE, SLUICE], any_order=True) == ""
    further = text_read(writer, [BUOY, GAUGE, SLUICE], any_order=True)
    assert [word in further for word in ("sluice", "gauge", "buoy")] == [False, False, True]
    assert "sluice" in text_read(writer, [GAUGE, SLUICE])


def test_what_was_kept_changes_no_opinion(writer):
    long = prompt.Excerpt(text="The tide turns twice a day. " * 60)  # more than one piece
    first = writer.read([SLUICE, long]).opinion(REQUEST)
    writer.read([SLUICE, BUOY]).opinion(REQUEST)
    assert torch.equal(writer.read([SLUICE, long]).opinion(REQUEST).states, first.states)
    whole = writer.tokens_to_read([SLUICE, long]) + prompt.request_tokens(writer.tokenizer, REQUEST)
    trail = []
    writer.decoder(torch.tensor(whole), trail=trail)
    in_one_pass = torch.nn.functional.normalize(torch.stack(trail), dim=1)
    for states in (first.states, Prefix(writer.decoder, whole).states()):
        torch.testing.assert_close(states, in_one_pass, atol=1e-3, rtol=0)


def test_worked_examples_are_read_once_and_lose_little_in_half_precision(writer):
    examples = prompt.WorkedExamples("Reply in kind.", (("Ebb?", "Flood."),))
    whole = examples.tokens(writer.tokenizer) + prompt.request_tokens(writer.tokenizer, REQUEST)
    states = writer.taught(examples).opinion(REQUEST).states
    torch.testing.assert_close(states, Prefix(writer.decoder, whole).states(), atol=1e-2, rtol=0)
    read = []
    with writer.decoder.register_forward_pre_hook(lambda *_: read.append(1)):
        writer.taught(examples)
    assert not read


def test_old_readings_are_let_go_before_the_instruction_that_all_share(writer, monkeypatch):
    monkeypatch.setattr(kept_prefixes, "_MOST_TOKENS", 65)
    for excerpt in (SLUICE, GAUGE, BUOY, prompt.Excerpt(text="Pilots are paid by the tide.")):
        writer.read([excerpt])
    again = text_read(writer, [SLUICE])
    assert ["tutor" in again, "sluice" in again] == [False, True]
