import httpx
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from studybot.answering import prompt
from studybot.answering.decoder_choice import LARGE_BASE, DecoderChoice
from studybot.decoder.generation import Generation
from studybot.decoder.loading import StoredWeights, load_decoder, load_fastest
from studybot.decoder.prefix import Prefix
from studybot.decoder.sampling import Sampling
from studybot.decoder.tokenizer import Tokenizer
from studybot.evaluation.speed.processes import serving
from studybot.export.folder import GGUF_FILE, export_decoder
from studybot.runtime.hub import tokenizer_folder
from tests.programs import program

CPU = torch.device("cpu")
TEXT = "The sluice was built by Okafor in 1962,  for   4,500 crowns.\n\nPilots aren't paid."


@pytest.fixture(scope="module")
def granite(tiny_granite):
    return load_decoder(StoredWeights(tiny_granite), CPU)


@pytest.fixture(scope="module")
def tokens(tiny_granite):
    return Tokenizer(tiny_granite).encode(TEXT)


@pytest.fixture(scope="module")
def exported(tiny_granite, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    export_decoder(DecoderChoice(str(tiny_granite), None, None), folder)
    return folder


@pytest.mark.parametrize("folder", ["tiny_granite", "exported"])
def test_logits_match_transformers(folder, granite, tokens, request):
    reference = AutoModelForCausalLM.from_pretrained(request.getfixturevalue(folder), dtype=torch.float32)
    assert type(reference).__name__ == "GraniteForCausalLM"
    with torch.no_grad():
        expected = reference(torch.tensor([tokens])).logits[0]
    torch.testing.assert_close(granite.head(granite(torch.tensor(tokens))), expected, atol=1e-4, rtol=0)


def test_turns_are_laid_out_as_its_makers_do_and_control_tokens_stay_text(tiny_granite, exported):
    ours, makers = Tokenizer(tiny_granite), AutoTokenizer.from_pretrained(tokenizer_folder(LARGE_BASE))
    chat = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Why?"}]
    tokens = [*ours.open_turn("system"), *ours.encode("Be brief."), *ours.close_turn()]
    tokens += [*ours.open_turn("user"), *prompt.request_tokens(ours, "Why?")]
    for theirs in (makers, AutoTokenizer.from_pretrained(exported)):
        assert (
            theirs.encode(theirs.apply_chat_template(chat, add_generation_prompt=True, tokenize=False))
            == tokens
        )
    planted = "".join(token.content for token in makers.added_tokens_decoder.values())
    assert not set(makers.added_tokens_decoder) & set(ours.encode(planted))
    assert ours.decode(ours.encode(planted)) == planted


def test_requests_go_on_from_one_reading_and_never_see_each_other(granite, tokens):
    read, whole = Prefix(granite, tokens[:9]), Prefix(granite, tokens)
    writing = Generation(granite, tokens[9:], 6, read).tokens(Sampling(), -1)
    first = next(writing)
    Prefix(granite, [5, 6, 7], read)
    later = Prefix(granite, tokens[9:], read)
    torch.testing.assert_close(later.next_logits(), whole.next_logits(), atol=1e-4, rtol=0)
    torch.testing.assert_close(later.states(), whole.states(), atol=1e-4, rtol=0)
    assert [first, *writing] == list(Generation(granite, tokens, 6).tokens(Sampling(), -1))


def test_states_at_8_bits_are_those_of_float32(tiny_granite, granite, tokens, tmp_path):
    fast = load_fastest(StoredWeights(tiny_granite), CPU, tmp_path)
    cosines = (Prefix(fast, tokens).states() * Prefix(granite, tokens).states()).sum(1)
    assert cosines.min() > 0.98


def test_llama_cpp_gives_our_tokens_and_probabilities(exported, granite, tokens):
    program("llama-server")
    with serving(
        ["llama-server", "--model", str(exported / GGUF_FILE), "--ctx-size", "512"], "/health"
    ) as server:

        def post(route, **body):
            return httpx.post(server.url + route, json=body, timeout=120, trust_env=False).json()

        assert post("/tokenize", content=TEXT)["tokens"] == tokens
        reply = post("/completion", prompt=tokens, temperature=0, n_predict=1, n_probs=20)
    theirs = reply["completion_probabilities"][0]["top_logprobs"]
    ours = Prefix(granite, tokens).next_logits().log_softmax(-1)
    assert [top["logprob"] for top in theirs] == pytest.approx(
        [float(ours[top["id"]]) for top in theirs], abs=0.04
    )
