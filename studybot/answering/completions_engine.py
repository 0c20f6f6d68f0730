"""The exported decoder on another engine, through the completions route of llama.cpp's server or vLLM."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import httpx
from httpx_sse import EventSource

from studybot.answering import prompt
from studybot.answering.briefings import ANSWERING
from studybot.answering.decoder_choice import DecoderChoice
from studybot.answering.engine import Engine, Reading
from studybot.answering.engine_http import client_for, explaining
from studybot.decoder.heads import Opinion
from studybot.decoder.sampling import Sampling
from studybot.decoder.tokenizer import Tokenizer
from studybot.errors import ModelError
from studybot.runtime.hub import tokenizer_folder

_LIKELIEST = 20  # the most log probabilities that vLLM gives by default
_SUREST = 1 - 1e-6
_REMEDY = (
    "Check decoder_url and decoder_key, and that the server there runs the result of `studybot export` "
    "with the same --model."
)


class CompletionsEngine(Engine):
    def __init__(self, choice: DecoderChoice, sampling: Sampling, url: str, key: str | None) -> None:
        self.tokenizer, self.sampling = Tokenizer(tokenizer_folder(choice.base)), sampling
        self.url = url.removesuffix("/v1")
        self.http = client_for(self.url, key)
        with explaining(self.url, _REMEDY):
            self.model = self.http.get("/v1/models").raise_for_status().json()["data"][0]["id"]
        if (choice.is_tuned or choice.heads) and not self._knows_when_to_decline(choice):
            raise ModelError(f"The model at {self.url} is not Studybot's trained decoder.", _REMEDY)

    def read(self, briefing: prompt.Briefing | None, excerpts: Sequence[prompt.Excerpt] = ()) -> Reading:
        return _RemoteReading(self, prompt.reading_tokens(self.tokenizer, briefing, list(excerpts)))

    def _knows_when_to_decline(self, choice: DecoderChoice) -> bool:
        """Another model might never decline, and nothing would show it."""
        excerpts = [prompt.Excerpt(text="The sluice opens at dawn.")]
        reading = self.read(None if choice.is_tuned else ANSWERING, excerpts)
        return reading.readiness(prompt.to_answer("Who painted the ceiling?")).log_odds <= 0


class _RemoteReading(Reading):
    """Each request carries the passages again. The engine's own cache spares it reading them twice."""

    def __init__(self, engine: CompletionsEngine, tokens: list[int]) -> None:
        self._engine, self._tokens = engine, tokens

    def opinion(self, request: str) -> Opinion:
        yes, no = self._log_chances(request, prompt.YES, prompt.NO)
        return Opinion(yes - no, None)

    def readiness(self, request: str) -> Opinion:
        (log_chance,) = self._log_chances(request, prompt.DECLINE_WORD)
        return Opinion(math.log1p(-min(math.exp(log_chance), _SUREST)) - log_chance, None)

    def drafts(self, request: str, most_tokens: int, is_free: bool = False) -> Iterator[tuple[str, bool]]:
        engine, sampling, text = self._engine, self._engine.sampling, ""
        stated = {"top_k": sampling.top_k, "top_p": sampling.top_p, "seed": sampling.seed}
        body = self._body(request) | {name: value for name, value in stated.items() if value is not None}
        body |= {"max_tokens": most_tokens, "temperature": sampling.temperature, "stream": True}
        body["logit_bias"] = {str(prompt.decline_token(engine.tokenizer)): -100}
        with (
            explaining(engine.url, _REMEDY),
            engine.http.stream("POST", "/v1/completions", json=body) as reply,
        ):
            for event in EventSource(reply.raise_for_status()).iter_sse():
                choice = event.json()["choices"][0]
                text += choice["text"]
                yield text, choice.get("finish_reason") == "length"
                if choice.get("finish_reason"):
                    return
            raise httpx.ReadError("the reply broke off")

    def _log_chances(self, request: str, *openings: str) -> list[float]:
        probe = self._body(request) | {"max_tokens": 1, "temperature": 0, "logprobs": _LIKELIEST}
        with explaining(self._engine.url, _REMEDY):
            reply = self._engine.http.post("/v1/completions", json=probe).raise_for_status().json()
            likeliest = _first_tokens(reply["choices"][0]["logprobs"])
            return [likeliest.get(word, min(likeliest.values())) for word in openings]

    def _body(self, request: str) -> dict[str, Any]:
        # As token ids, since the engine would take control tokens in a note's text for real ones.
        tokens = self._tokens + prompt.request_tokens(self._engine.tokenizer, request)
        return {"model": self._engine.model, "prompt": tokens}


def _first_tokens(logprobs: dict[str, Any]) -> dict[str, float]:
    """llama.cpp lays them out as OpenAI's chat route does, and vLLM as its completions route does."""
    if "content" in logprobs:
        return {top["token"]: top["logprob"] for top in logprobs["content"][0]["top_logprobs"]}
    return dict(logprobs["top_logprobs"][0])
