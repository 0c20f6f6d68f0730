import os
import shutil
import sys
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from studybot import Assistant
from studybot.answering.decoder_choice import LARGE_BASE, SMALL_BASE
from studybot.decoder.config import DecoderConfig
from studybot.decoder.decoder import Decoder
from studybot.decoder.loading import save_decoder
from studybot.decoder.tokenizer import Tokenizer
from studybot.evaluation.speed.processes import serving
from studybot.runtime.hub import model_folder, tokenizer_folder
from tests.programs import running_postgres

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith("STUDYBOT_")]:
    del os.environ[name]
os.environ["STUDYBOT_MODEL"] = "small"  # so that no test downloads the large decoder's weights


@pytest.fixture(scope="session", autouse=True)
def _away_from_the_developers_records(tmp_path_factory):
    os.environ["STUDYBOT_DATA"] = str(tmp_path_factory.mktemp("data"))


@pytest.fixture(autouse=True)
def _away_from_the_checkout(tmp_path, monkeypatch):
    """So that no test reads a developer's studybot.toml or writes to their index."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STUDYBOT_DATA", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def postgres_url():
    with running_postgres() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def database(request, tmp_path, monkeypatch):
    """Runs a test on each."""
    if request.param == "postgres":
        monkeypatch.setenv("STUDYBOT_DATABASE_URL", request.getfixturevalue("postgres_url"))
        monkeypatch.setenv("STUDYBOT_INDEX", str(tmp_path / "index"))  # the tests share one server
    return request.param


@pytest.fixture(scope="session")
def corpus():
    return Path(__file__).parent.parent / "corpus"


@pytest.fixture(scope="session")
def small_base():
    return model_folder(SMALL_BASE)


@pytest.fixture(scope="session")
def tokenizer(small_base):
    return Tokenizer(small_base)


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory, small_base, tokenizer):
    """A model folder with random weights."""
    folder = tmp_path_factory.mktemp("tiny")
    torch.manual_seed(0)
    decoder = Decoder(DecoderConfig(tokenizer.size, 32, 64, 2, 4, 2))
    torch.nn.init.normal_(decoder.embedding.weight, std=0.1)
    save_decoder(decoder, folder)
    shutil.copyfile(small_base / "tokenizer.json", folder / "tokenizer.json")
    return folder


@pytest.fixture(scope="session")
def tiny_granite(tmp_path_factory):
    """The large decoder's tokenizer, scales and sharding, with few and random weights."""
    from transformers import GraniteConfig, GraniteForCausalLM

    folder, real = tmp_path_factory.mktemp("granite"), tokenizer_folder(LARGE_BASE)
    shape = {"hidden_size": 128, "intermediate_size": 128, "num_hidden_layers": 3}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 1}
    torch.manual_seed(0)
    model = GraniteForCausalLM(GraniteConfig.from_pretrained(real, **shape, **heads, initializer_range=0.4))
    torch.nn.init.normal_(model.model.embed_tokens.weight, std=0.1)
    for name, gains in model.named_parameters():
        if "norm" in name:
            torch.nn.init.uniform_(gains, 0.5, 1.5)
    model.save_pretrained(folder, max_shard_size="20MB")
    shutil.copyfile(real / "tokenizer.json", folder / "tokenizer.json")
    return folder


@pytest.fixture(scope="session")
def sample_index(tmp_path_factory, corpus):
    index = tmp_path_factory.mktemp("sample") / "index"
    Assistant(index).index(corpus)
    return index


@pytest.fixture(scope="session")
def assistant(sample_index):
    """The shipped models on the sample course."""
    return Assistant(sample_index)


@pytest.fixture(scope="module")
def server(sample_index):
    with serving(
        [sys.executable, "-m", "studybot", "serve", "--index", str(sample_index)], "/readyz"
    ) as served:
        yield served


@pytest.fixture
def course(tmp_path):
    """Writes files into a course folder, and returns the folder."""

    def write(files):
        folder = tmp_path / "course"
        folder.mkdir(exist_ok=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return write
