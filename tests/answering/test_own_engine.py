import pytest
import torch

from studybot.answering import own_engine, prompt
from studybot.answering.decoder_choice import choose_decoder
from studybot.answering.own_engine import OwnEngine
from studybot.decoder import kept_prefixes
from studybot.decoder.generation import Generation
from studybot.decoder.prefix import Prefix
from studybot.decoder.sampling import Sampling

SLUICE, GAUGE, BUOY = (
    prompt.Excerpt(text=text) for text in ("The sluice opens at dawn.", "The gauge drifts.", "A buoy floats.")
)
BRIEFING = prompt.Briefing(
    "Be a tutor.", (prompt.Worked("Ebb?", "Flood.", (prompt.Excerpt(text="Tides."),)),)
)
REQUEST = prompt.to_answer("When does the sluice open?")


def engine_of(base, full_precision=True):
    return OwnEngine(choose_decoder(str(base), None), torch.device("cpu"), Sampling(), full_precision)


@pytest.fixture
def engine(tiny_granite):
    return engine_of(tiny_granite)


def words_read(engine, excerpts):
    """Those of the briefing and the three excerpts that pass through the decoder for a reading."""
    read = []
    with engine.decoder.register_forward_pre_hook(lambda _, given: read.extend(given[0].tolist())):
        engine.read(BRIEFING, excerpts)
    return [word for word in ("tutor", "sluice", "gauge", "buoy") if word in engine.tokenizer.decode(read)]


def test_only_what_was_not_read_before_is_read_whatever_its_order(engine):
    assert words_read(engine, [SLUICE, GAUGE]) == ["tutor", "sluice", "gauge"]
    assert words_read(engine, [GAUGE, SLUICE]) == []
    assert words_read(engine, [BUOY, GAUGE, SLUICE]) == ["buoy"]
    engine.forget_readings()
    assert words_read(engine, [SLUICE]) == ["sluice"]


def test_a_reading_in_parts_judges_and_writes_as_one_pass_does(engine):
    excerpts = [SLUICE, prompt.Excerpt(text="The tide turns twice a day. " * 60)]  # more than one piece
    engine.read(BRIEFING, [SLUICE, BUOY]).opinion(REQUEST)
    reading, tokenizer = engine.read(BRIEFING, excerpts), engine.tokenizer
    whole = prompt.reading_tokens(tokenizer, BRIEFING, excerpts) + prompt.request_tokens(tokenizer, REQUEST)
    expected, readiness = Prefix(engine.decoder, whole), reading.readiness(REQUEST)
    torch.testing.assert_close(readiness.states, expected.states(), atol=1e-2, rtol=0)
    declines = expected.next_logits().softmax(-1)[prompt.decline_token(tokenizer)]
    assert readiness.log_odds == pytest.approx(-float(declines.logit()), abs=0.05)
    *_, (text, is_cut) = reading.drafts(REQUEST, 4)
    assert (text, is_cut) == (
        tokenizer.decode([*Generation(engine.decoder, whole, 4).tokens(Sampling(), -1)]),
        True,
    )


def test_a_briefing_is_kept_on_disk_for_the_next_start(tiny_granite, tmp_path, monkeypatch):
    monkeypatch.setattr(own_engine, "weight_cache_folder", lambda: tmp_path)
    first, second = (engine_of(tiny_granite, full_precision=False) for _ in range(2))
    assert [words_read(one, [SLUICE]) for one in (first, second)] == [["tutor", "sluice"], ["sluice"]]
    assert torch.equal(*(one.read(BRIEFING, [SLUICE]).opinion(REQUEST).states for one in (first, second)))


def test_old_readings_are_let_go_but_never_the_briefing(engine, monkeypatch):
    monkeypatch.setattr(kept_prefixes, "_MOST_TOKENS", 35)
    for excerpt in (SLUICE, GAUGE, BUOY, prompt.Excerpt(text="Pilots are paid by the tide.")):
        engine.read(BRIEFING, [excerpt])
    assert words_read(engine, [SLUICE]) == ["sluice"]
