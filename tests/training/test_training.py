import random
import re
from pathlib import Path

import pytest
import torch

from studybot import StudybotError
from studybot.answering import prompt
from studybot.answering.confidence import Signals
from studybot.answering.decoder_choice import choose_decoder
from studybot.answering.own_engine import OwnEngine
from studybot.decoder.adapters import Adapter
from studybot.decoder.loading import StoredWeights, load_decoder
from studybot.decoder.sampling import Sampling
from studybot.readers.jsonl import write_records
from studybot.training.lora import add_lora, extract_adapter
from studybot.training.options import TrainingOptions
from studybot.training.small import calibrating, perturbing
from studybot.training.small.examples import Asked, Example
from studybot.training.small.losses import target_logits
from studybot.training.small.packing import pack, rows
from studybot.training.small.run import train

CPU = torch.device("cpu")
EXAMPLE = Example(
    passages=[
        prompt.Excerpt(context="Harbour", text="The sluice was built by Okafor in 1962. Pilots are paid.")
    ],
    questions=[
        Asked(question="Who built the sluice?", answer="It was built by Okafor in 1962."),
        Asked(question="How deep is the basin?", answer=None),
    ],
)


def run(out, on_step=lambda _: None, resume=False, **options):
    write_records(Path("examples.jsonl"), [EXAMPLE] * 6)
    return train(
        Path("examples.jsonl"), Path(out), TrainingOptions(**options), CPU, resume, on_step, lambda _: None
    )


def test_only_replies_are_targets_and_sharing_passages_changes_no_logit(tiny_base, tokenizer):
    example = EXAMPLE.model_copy(update={"passages": EXAMPLE.passages * 12})  # several blocks of attention
    decoder, packed = load_decoder(StoredWeights(tiny_base), CPU), pack(example, tokenizer)
    replies = [
        [*tokenizer.encode(example.questions[0].answer), tokenizer.end],
        [prompt.decline_token(tokenizer)],
    ]
    assert packed.targets.tolist() == replies[0] + replies[1]
    alone = []
    for asked, reply in zip(example.questions, replies, strict=True):
        tokens = prompt.passage_tokens(tokenizer, example.passages)
        tokens += prompt.request_tokens(tokenizer, f"Question: {asked.question}")
        alone.append(decoder.head(decoder(torch.tensor(tokens + reply[:-1]))[-len(reply) :]))
    torch.testing.assert_close(target_logits(decoder, packed), torch.cat(alone), atol=1e-4, rtol=0)


def test_examples_that_share_a_row_do_not_see_each_other(tiny_base, tokenizer):
    decoder = load_decoder(StoredWeights(tiny_base), CPU)
    packs = [
        pack(example, tokenizer)
        for example in (perturbing.with_altered_facts(EXAMPLE, random.Random(0)), EXAMPLE)
    ]
    (row,) = rows(packs)
    alone = torch.cat([target_logits(decoder, one) for one in packs])
    torch.testing.assert_close(target_logits(decoder, row), alone, atol=1e-4, rtol=0)


def test_a_merged_adapter_gives_the_logits_that_training_saw(tiny_base, tokenizer):
    decoder, packed = load_decoder(StoredWeights(tiny_base), CPU), pack(EXAMPLE, tokenizer)
    before = target_logits(decoder, packed)
    add_lora(decoder, rank=2, top_layers=1)
    for tensor in decoder.parameters():
        if tensor.requires_grad:
            tensor.data = (torch.randn_like(tensor) / 10).half().float()  # as precise as the saved file
    extract_adapter(decoder).save(Path())
    merged = load_decoder(StoredWeights(tiny_base, Path()), CPU)
    torch.testing.assert_close(
        target_logits(merged, packed), target_logits(decoder, packed), atol=1e-4, rtol=0
    )
    assert not torch.allclose(target_logits(merged, packed), before, atol=1e-2)


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(tiny_base):
    options, losses = {"model": str(tiny_base), "batch": 1, "epochs": 3, "learning_rate": 0.02}, []
    run("whole", lambda step: losses.append(step.loss), **options)
    assert losses[-1] < losses[0]

    def interrupt(step):
        if step.number == 12:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run("broken", interrupt, **options)
    with pytest.raises(StudybotError, match="--resume"):
        run("broken", **options)
    with pytest.raises(StudybotError, match="other examples or options"):
        run("broken", resume=True, **options, seed=1)
    resumed = []
    run("broken", lambda step: resumed.append(step.number), resume=True, **options)
    assert resumed == [11, 12, 13, 14, 15]
    torch.testing.assert_close(
        Adapter.read(Path("broken")).factors, Adapter.read(Path("whole")).factors, atol=0, rtol=0
    )
    assert choose_decoder(None, "whole").base == str(tiny_base)
    with pytest.raises(StudybotError, match=f"{re.escape(str(tiny_base))}.*owner/other"):
        choose_decoder("owner/other", "whole")


def test_a_decoder_trained_from_scratch_learns_to_answer_and_decline(tiny_base):
    run("scratch", model=str(tiny_base), from_scratch=True, batch=1, epochs=30, learning_rate=0.004)
    engine = OwnEngine(choose_decoder("scratch", None), CPU, Sampling())
    reading = engine.read(None, EXAMPLE.passages)
    to_answer, to_decline = (prompt.to_answer(asked.question) for asked in EXAMPLE.questions)
    assert list(reading.sentences(to_answer, 40)) == [(0, "It was built by Okafor in 1962.")]
    assert reading.readiness(to_answer).log_odds > 0 > reading.readiness(to_decline).log_odds


def test_calibration_weighs_the_signal_that_tells():
    rng = random.Random(0)
    observed = [
        (Signals(rng.gauss(-2 if n % 2 else 2, 1), rng.gauss(0, 1), 0, 0), bool(n % 2)) for n in range(200)
    ]
    calibration = calibrating.fit(observed)
    assert calibration.confidence(Signals(-2, 0, 0, 0)) > 0.9
    assert calibration.confidence(Signals(2, 0, 0, 0)) < 0.1


def test_facts_are_altered_alike_in_passage_and_answer():
    altered = perturbing.with_altered_facts(EXAMPLE, random.Random(0))
    name, year = re.search(r"by (\w+) in (\d+)", altered.questions[0].answer).groups()
    assert name != "Okafor"
    assert year != "1962"
    assert f"by {name} in {year}." in altered.passages[0].text
