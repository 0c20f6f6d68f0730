import json
import shutil

import pytest
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer

from studybot.runtime.hub import DEFAULT_EMBEDDER, DEFAULT_RERANKER, model_folder
from studybot.search import bert, bert_configs, kernels
from studybot.search.encoders import Embedder, Reranker

CPU = torch.device("cpu")
TEXTS = ["Bees dance to show the way to flowers.", "Tides " * 600, "Müller's 3 wasps build nests of paper."]


@pytest.fixture(scope="module")
def library_results():
    embedder = SentenceTransformer(str(model_folder(DEFAULT_EMBEDDER)), device="cpu")
    reranker = CrossEncoder(
        str(model_folder(DEFAULT_RERANKER)), device="cpu", activation_fn=torch.nn.Identity()
    )
    return (
        embedder.encode([f"passage: {text}" for text in TEXTS], normalize_embeddings=True),
        reranker.predict([("why do bees dance", text) for text in TEXTS]).tolist(),
    )


@pytest.mark.parametrize("batch", [1, 3])
@pytest.mark.parametrize(
    ("kernel", "slack"), [("plain", 1e-3), ("packed-float16", 0.02), ("packed-bfloat16", 0.2)]
)
def test_our_bert_agrees_with_sentence_transformers(kernel, slack, batch, library_results, monkeypatch):
    if kernel not in kernels.available_kernels(CPU):
        pytest.skip(f"this processor lacks {kernel}")
    monkeypatch.setattr(bert, "best_kernel", lambda *_: kernel)
    monkeypatch.setattr(
        bert, "working_dtype", lambda _: torch.bfloat16 if "bfloat" in kernel else torch.float32
    )
    monkeypatch.setattr(bert, "_CPU_BATCH", batch)
    vectors, scores = library_results
    assert Embedder(DEFAULT_EMBEDDER, CPU).passages(TEXTS) == pytest.approx(vectors, abs=slack / 20)
    assert Reranker(DEFAULT_RERANKER, CPU).scores("why do bees dance", TEXTS) == pytest.approx(
        scores, abs=slack
    )


def altered_copy(name, folder, file, fields):
    shutil.copytree(model_folder(name), folder)
    stated = json.loads((folder / file).read_text()) if (folder / file).exists() else {}
    (folder / file).write_text(json.dumps(stated | fields))
    return folder


@pytest.mark.parametrize(
    ("file", "fields", "is_ours"),
    [
        ("config.json", {}, True),
        ("sentence_bert_config.json", {"max_seq_length": 8}, True),
        ("config.json", {"hidden_act": "relu"}, False),
        ("1_Pooling/config.json", {"pooling_mode_mean_tokens": False, "pooling_mode_cls_token": True}, False),
        ("config_sentence_transformers.json", {"prompts": {"document": "Notes: "}}, False),
    ],
)
def test_an_embedders_config_decides_what_runs_it_and_the_vectors_are_the_librarys(
    file, fields, is_ours, tmp_path
):
    folder = altered_copy(DEFAULT_EMBEDDER, tmp_path / "mine", file, fields)
    assert bert_configs.is_plain_embedder(folder) == is_ours
    expected = SentenceTransformer(str(folder), device="cpu").encode_document(
        TEXTS, normalize_embeddings=True
    )
    assert Embedder(str(folder), CPU, full_precision=True).passages(TEXTS) == pytest.approx(
        expected, abs=1e-4
    )


@pytest.mark.parametrize(("activation", "is_ours"), [("gelu", True), ("relu", False)])
def test_so_does_a_rerankers(activation, is_ours, tmp_path):
    folder = altered_copy(DEFAULT_RERANKER, tmp_path / "mine", "config.json", {"hidden_act": activation})
    assert bert_configs.is_plain_reranker(folder) == is_ours
    library = CrossEncoder(str(folder), device="cpu", activation_fn=torch.nn.Identity())
    expected = library.predict([("bees", text) for text in TEXTS]).tolist()
    assert Reranker(str(folder), CPU, full_precision=True).scores("bees", TEXTS) == pytest.approx(
        expected, abs=1e-3
    )
