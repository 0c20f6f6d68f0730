"""The exported decoder on another engine, through the completions route of llama.cpp's server or vLLM."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from httpx_sse import EventSource

from studybot.answering import prompt
from studybot.answering.decoder_choice import DecoderChoice
from studybot.answering.writer import MOST_TOKENS, Writer, whole_sentences
from studybot.errors import ModelError
from studybot.hub import tokenizer_folder
from studybot.model.sampling import Sampling
from studybot.model.tokenizer import Tokenizer

_LIKELIEST = 20  # the most log probabilities that vLLM gives by default
_SUREST = 1 - 1e-6
_TIMEOUT = httpx.Timeout(120, connect=5)
_REMEDY = "Check decoder_url and decoder_key, and that the server there runs the result of `studybot export`."


class RemoteWriter(Writer):
    def __init__(self, choice: DecoderChoice, sampling: Sampling, url: str, key: str | None) -> None:
        super().__init__(choice, Tokenizer(tokenizer_folder(choice.base)), sampling)
        self._url = url.removesuffix("/v1")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self._http = httpx.Client(base_url=self._url, headers=headers, timeout=_TIMEOUT, trust_env=False)
        with self._explaining():
            self._model = self._http.get("/v1/models").raise_for_status().json()["data"][0]["id"]
        # Any other model would never decline, and nothing would show it.
        unrelated = [prompt.Excerpt(text="The sluice opens at dawn.")]
        if choice.calibration and self.read("Who painted the ceiling?", unrelated)[0] < 0:
            raise ModelError(f"The model at {self._url} is not Studybot's trained decoder.", _REMEDY)

    def read(self, question: str, excerpts: list[prompt.Excerpt]) -> tuple[float, Iterator[str]]:
        # As token ids, since the engine would take control tokens in a note's text for real ones.
        request = {"model": self._model, "prompt": self.prompt_tokens(question, excerpts)}
        probe = request | {"max_tokens": 1, "temperature": 0, "logprobs": _LIKELIEST}
        with self._explaining():
            reply = self._http.post("/v1/completions", json=probe).raise_for_status().json()
            likeliest = _first_tokens(reply["choices"][0]["logprobs"])
            log_chance = likeliest.get(prompt.DECLINE_WORD, min(likeliest.values()))
        log_odds = log_chance - math.log1p(-min(math.exp(log_chance), _SUREST))
        return log_odds, whole_sentences(self._drafts(request))

    def _drafts(self, request: dict[str, Any]) -> Iterator[tuple[str, bool]]:
        sampling, text = self._sampling, ""
        stated = {"top_k": sampling.top_k, "top_p": sampling.top_p, "seed": sampling.seed}
        request = request | {name: value for name, value in stated.items() if value is not None}
        request |= {"max_tokens": MOST_TOKENS, "temperature": sampling.temperature, "stream": True}
        request["logit_bias"] = {str(prompt.decline_token(self.tokenizer)): -100}
        with self._explaining(), self._http.stream("POST", "/v1/completions", json=request) as reply:
            for event in EventSource(reply.raise_for_status()).iter_sse():
                choice = event.json()["choices"][0]
                text += choice["text"]
                yield text, choice.get("finish_reason") == "length"
                if choice.get("finish_reason"):
                    return
            raise ValueError("the reply broke off")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (httpx.HTTPError, LookupError, TypeError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise ModelError(f"Can't use the decoder at {self._url} ({cause}).", _REMEDY) from error


def _first_tokens(logprobs: dict[str, Any]) -> dict[str, float]:
    """llama.cpp lays them out as OpenAI's chat route does, and vLLM as its completions route does."""
    if "content" in logprobs:
        return {top["token"]: top["logprob"] for top in logprobs["content"][0]["top_logprobs"]}
    return dict(logprobs["top_logprobs"][0])
