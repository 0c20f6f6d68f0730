import json
import random

import pytest
import torch
from transformers import AutoModelForCausalLM
from typer.testing import CliRunner

from studybot import StudybotError
from studybot.cli import app
from studybot.decoder.loading import StoredWeights, load_decoder
from studybot.lab import pairs, probes
from studybot.lab.transformer import Size, Transformer, sinusoids
from studybot.lab.translating import train_transformer


def lab(*arguments):
    return json.loads(
        CliRunner().invoke(app, ["lab", *map(str, arguments), "--json"], catch_exceptions=False).stdout
    )


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], [0.6439, 0.2369, 0.0871, 0.0321]),
        (["--temperature", 0.5], [0.8650, 0.1171, 0.0158, 0.0021]),
        (["--top-k", 2], [0.7311, 0.2689, 0, 0]),
        (["--top-p", 0.7], [0.7311, 0.2689, 0, 0]),
        (["--temperature", 0], [1, 0, 0, 0]),
    ],
)
def test_sampling(flags, expected):
    assert [option["probability"] for option in lab("sample", *flags)["candidates"]] == expected


def test_the_base_models_parameters_match_the_formulas():
    with torch.device("meta"):
        model = Transformer(Size())
    d, d_ff = 512, 2048
    attention, feed_forward, norm = 4 * d * d, 2 * d * d_ff + d_ff + d, 2 * d
    encoder, decoder = attention + feed_forward + 2 * norm, 2 * attention + feed_forward + 3 * norm
    counts = [
        sum(p.numel() for p in part.parameters()) for part in (model.encoder[0], model.decoder[0], model)
    ]
    assert counts == [encoder, decoder, 6 * (encoder + decoder) + 37_000 * d]
    torch.testing.assert_close(sinusoids(2, 4)[1], torch.tensor([0.8415, 0.5403, 0.01, 1]), atol=1e-4, rtol=0)


def test_it_learns_unseen_dates_and_its_masks_hold():
    run = train_transformer(tried="3rd of May 1998")
    assert run.accuracy >= 0.95
    assert run.translations[0].output == "1998-05-03"
    for name, attention in run.attentions.items():
        weights, mask = torch.tensor(attention.weights), torch.tensor(run.masks[name])
        assert mask.any()
        assert not weights[:, :, mask].any()
        torch.testing.assert_close(weights.sum(-1), torch.ones(weights.shape[:-1]), atol=2e-3, rtol=0)
    task = pairs.dates(random.Random(0))
    assert not {day for _, day in task.training} & {day for _, day in task.held_out}


@pytest.mark.parametrize("separator", ["\t", ";"])
def test_it_learns_ones_own_pairs_with_pre_norm(tmp_path, separator):
    numbers, animals = (
        {"two": "dos", "six": "seis", "ten": "diez"},
        {"cats": "gatos", "dogs": "perros", "owls": "búhos", "hens": "gallinas"},
    )
    lines = [f"{n} {a}{separator}{numbers[n]} {animals[a]}" for n in numbers for a in animals]
    (file := tmp_path / "pairs.txt").write_text("\r\n\r\n".join(lines), "utf-16")
    run = lab("transformer", "--pairs", file, "--norm", "PRE", "--steps", 80, "--translate", "Two owls")
    assert (run["norm"], run["translations"][0]["output"]) == ("pre", "dos búhos")
    file.write_text("No pairs here.")
    with pytest.raises(StudybotError, match="10 are needed"):
        lab("transformer", "--pairs", file)


def test_our_attention_weights_are_those_of_transformers(small_base, tokenizer):
    tokens = tokenizer.encode("The cat ignored the milk because it was sour.")
    ours = probes.attention_weights(load_decoder(StoredWeights(small_base), torch.device("cpu")), tokens)
    model = AutoModelForCausalLM.from_pretrained(small_base, attn_implementation="eager", dtype=torch.float32)
    with torch.no_grad():
        theirs = torch.cat(model(torch.tensor([tokens]), output_attentions=True).attentions)
    torch.testing.assert_close(ours, theirs, atol=1e-3, rtol=0)


def test_an_answer_attends_to_its_passages(sample_index):
    read = lab("attention", "What does BERT stand for?", "--answer", "--index", sample_index)
    assert "bidirectional encoder" in read["answer"].lower()
    assert "".join(read["tokens"]).startswith("# My notes on BERT")
    assert torch.tensor(read["weights"]).shape == (32, 15, len(read["tokens"]))


def test_bert():
    read = lab("bert", "The capital of France is [mask].", "It lies on the Seine, unsurprisingly.")
    assert (read["masks"][0][0]["token"], read["follows"] > 0.9) == ("paris", True)
    assert any(token.startswith("##") for token in read["tokens"])
    assert (
        lab("bert", "The capital of France is Paris.", "Whisk the eggs until they are stiff.")["follows"]
        < 0.1
    )
    assert lab("attention", "Bees dance.", "--bert")["keys"] == ["[CLS]", "bees", "dance", ".", "[SEP]"]
