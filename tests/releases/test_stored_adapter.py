import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import load_file

from studybot import Assistant
from tests.releases.installation import RELEASE_1, printed_json, restored, run

CALIBRATION = {
    "decline": -2.7877,
    "relevance": 0.2943,
    "topic": 0.3219,
    "unmet_name": -0.7163,
    "bias": -25.8113,
}
# The sum of the absolute changes to each projection in release 1's export, in layers 0 and 1.
CHANGES = {
    "self_attn.q_proj": (22.286, 19.439),
    "self_attn.k_proj": (9.271, 13.333),
    "self_attn.v_proj": (8.110, 9.842),
    "self_attn.o_proj": (18.901, 18.622),
    "mlp.gate_proj": (43.259, 58.496),
    "mlp.up_proj": (42.557, 57.484),
    "mlp.down_proj": (25.445, 41.478),
}


@pytest.fixture
def adapter(tmp_path, seeded_base, monkeypatch):
    monkeypatch.delenv("STUDYBOT_MODEL")  # the adapter brings its own base
    folder = shutil.copytree(RELEASE_1 / "adapter", tmp_path / "adapter")
    card = folder / "adapter.json"
    card.write_text(card.read_text().replace('"@BASE@"', json.dumps(str(seeded_base))))
    monkeypatch.setenv("STUDYBOT_ADAPTER", str(folder))
    return folder


def test_the_decoder_gives_the_logits_that_it_gave_in_release_1(adapter, monkeypatch):
    monkeypatch.setenv("STUDYBOT_FULL_PRECISION", "true")
    candidates = printed_json("lab", "sample", "The sluice opens at")["candidates"]
    # The base alone puts " plow" first, at 2.5253.
    expected = {" Kurdish": 2.2313, " smoothies": 2.1293, " introduce": 2.0952, " plow": 2.0669}
    assert {c["token"]: c["logit"] for c in candidates[:4]} == pytest.approx(expected, abs=1e-3)


def test_an_export_has_every_factor_and_the_calibration(adapter, seeded_base, tmp_path):
    run("export", tmp_path / "exported")
    base, merged = (
        load_file(folder / "model.safetensors") for folder in (seeded_base, tmp_path / "exported")
    )
    changes = {name: float(np.abs(merged[name] - base[name]).sum()) for name in base}
    expected = dict.fromkeys(base, 0) | {
        f"model.layers.{depth}.{name}.weight": sums[depth]
        for name, sums in CHANGES.items()
        for depth in (0, 1)
    }
    assert changes == pytest.approx(expected, abs=0.01)
    card = json.loads((tmp_path / "exported/adapter.json").read_bytes())
    assert card["calibration"].items() >= CALIBRATION.items()
    assert card["format_version"] == 3


@pytest.mark.parametrize(("bias", "status"), [(100, "answered"), (-100, "declined")])
def test_its_calibration_decides_whether_to_answer(adapter, seeded_base, tmp_path, bias, status):
    card = adapter / "adapter.json"
    card.write_text(card.read_text().replace(str(CALIBRATION["bias"]), str(bias)))
    with restored(tmp_path, seeded_base):
        assert Assistant().ask("When does the sluice open?").status == status
