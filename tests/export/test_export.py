import gguf
import httpx
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from studybot import StudybotError
from studybot.answering import prompt
from studybot.answering.completions_engine import CompletionsEngine
from studybot.answering.confidence import Calibration
from studybot.answering.decoder_choice import DecoderChoice, choose_decoder
from studybot.answering.own_engine import OwnEngine
from studybot.decoder.adapters import Adapter
from studybot.decoder.generation import Generation
from studybot.decoder.loading import StoredWeights, load_decoder
from studybot.decoder.sampling import Sampling
from studybot.evaluation.speed.processes import serving
from studybot.export.folder import GGUF_FILE, export_decoder
from tests.programs import program

EXCERPT = prompt.Excerpt(context="Harbour", text="The sluice was built by Okafor in 1962.")
QUESTION = "Who built the sluice?"
CHAT = [{"role": "user", "content": f"{EXCERPT}Question: {QUESTION}"}]
CALIBRATION = Calibration(decline=-1)


@pytest.fixture(scope="module")
def exported(small_base, tmp_path_factory):
    """The folder, and the decoder that it should hold."""
    adapter, folder = tmp_path_factory.mktemp("adapter"), tmp_path_factory.mktemp("exported")
    torch.manual_seed(0)
    Adapter({"layers.29.qkv.a": torch.randn(2, 960) / 20, "layers.29.qkv.b": torch.randn(1600, 2) / 20}).save(
        adapter
    )
    export_decoder(DecoderChoice(str(small_base), adapter, CALIBRATION), folder)
    return folder, load_decoder(StoredWeights(small_base, adapter), torch.device("cpu"))


@pytest.fixture
def tokens(tokenizer):
    return prompt.passage_tokens(tokenizer, [EXCERPT]) + prompt.request_tokens(
        tokenizer, f"Question: {QUESTION}"
    )


def test_transformers_builds_our_prompt_and_gives_our_logits(exported, tokens, tokenizer):
    folder, ours = exported
    their_tokenizer = AutoTokenizer.from_pretrained(folder)
    chat = their_tokenizer.apply_chat_template(CHAT, add_generation_prompt=True, tokenize=False)
    assert chat == their_tokenizer.decode(tokens)
    assert their_tokenizer.encode(EXCERPT.text) == tokenizer.encode(EXCERPT.text)
    with torch.no_grad():
        theirs = AutoModelForCausalLM.from_pretrained(folder)(torch.tensor([tokens])).logits[0]
    torch.testing.assert_close(theirs, ours.head(ours(torch.tensor(tokens))), atol=2e-3, rtol=0)


def test_studybot_takes_the_folder_as_a_trained_model_and_never_overwrites_it(exported):
    choice = choose_decoder(str(exported[0]), None)
    assert (choice.adapter, choice.calibration) == (None, CALIBRATION)
    with pytest.raises(StudybotError, match="new or empty"):
        export_decoder(choice, exported[0])


def test_the_gguf_holds_the_merged_weights(exported):
    folder, ours = exported
    [values] = (t for t in gguf.GGUFReader(folder / GGUF_FILE).tensors if t.name == "blk.29.attn_v.weight")
    weight = torch.from_numpy(gguf.dequantize(values.data, values.tensor_type))
    assert (weight - ours.layers[29].qkv.weight[-len(weight) :]).norm() < 0.008 * weight.norm()


def test_llama_cpp_writes_what_we_write(exported, tokens, tokenizer):
    program("llama-server")
    folder, ours = exported
    with serving(["llama-server", "--model", str(folder / GGUF_FILE)], "/health") as server:

        def post(route, **body):
            return httpx.post(server.url + route, json=body, timeout=120, trust_env=False).json()

        chat = post("/apply-template", messages=CHAT)["prompt"]
        assert chat == post("/detokenize", tokens=tokens)["content"]
        assert post("/tokenize", content=EXCERPT.text)["tokens"] == tokenizer.encode(EXCERPT.text)
        theirs = post("/completion", prompt=tokens, temperature=0, n_predict=8)["content"]
    assert theirs == tokenizer.decode(list(Generation(ours, tokens, 8).tokens(Sampling(), tokenizer.end)))


def test_a_remote_decoder_reads_as_ours_does_and_must_be_the_trained_one(exported):
    program("llama-server")
    folder, greedy = exported[0], Sampling()
    untrained = DecoderChoice(str(folder), None, None)
    own = OwnEngine(untrained, torch.device("cpu"), greedy, full_precision=True)
    with serving(["llama-server", "--model", str(folder / GGUF_FILE)], "/health") as server:
        remote = CompletionsEngine(untrained, greedy, server.url, None)
        theirs, ours = (engine.read(None, [EXCERPT]) for engine in (remote, own))
        request, doubt = prompt.to_answer(QUESTION), "Was it built in 1962? Reply Yes or No."
        assert theirs.readiness(request).log_odds > 0
        assert theirs.opinion(doubt).log_odds == pytest.approx(ours.opinion(doubt).log_odds, abs=0.3)
        # Where two tokens are nearly tied, rounding to 8 bits may choose the other. A copy has no such ties.
        to_copy = f"Repeat this sentence exactly: {EXCERPT.text}"
        sentences = theirs.sentences(to_copy, 60)
        assert next(sentences) == next(ours.sentences(to_copy, 60))
        sentences.close()
        with pytest.raises(StudybotError, match="not Studybot's trained decoder"):
            CompletionsEngine(choose_decoder(str(folder), None), greedy, server.url, None)
    with pytest.raises(StudybotError, match=r"Can't use the model.*decoder_url"):
        theirs.readiness(request)
