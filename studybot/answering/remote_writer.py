"""The exported decoder on another engine, through the completions route of llama.cpp's server or vLLM."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from httpx_sse import EventSource

from studybot.answering import prompt
from studybot.answering.decoder_choice import DecoderChoice
from studybot.answering.writer import Reading, Writer
from studybot.decoder.heads import Opinion
from studybot.decoder.sampling import Sampling
from studybot.errors import ModelError
from studybot.runtime.hub import tokenizer_folder

_LIKELIEST = 20  # the most log probabilities that vLLM gives by default
_SUREST = 1 - 1e-6
_TIMEOUT = httpx.Timeout(120, connect=5)
_REMEDY = (
    "Check decoder_url and decoder_key, and that the server there runs the result of `studybot export` "
    "with the same --model."
)


class RemoteWriter(Writer):
    def __init__(self, choice: DecoderChoice, sampling: Sampling, url: str, key: str | None) -> None:
        super().__init__(choice, tokenizer_folder(choice.base), sampling)
        self._url = url.removesuffix("/v1")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        self.http = httpx.Client(base_url=self._url, headers=headers, timeout=_TIMEOUT, trust_env=False)
        with self.explaining():
            self._model = self.http.get("/v1/models").raise_for_status().json()["data"][0]["id"]
        if (choice.is_tuned or choice.heads) and not self._knows_when_to_decline():
            raise ModelError(f"The model at {self._url} is not Studybot's trained decoder.", _REMEDY)

    def read(self, excerpts: list[prompt.Excerpt], any_order: bool = False) -> Reading:
        return _RemoteReading(self, self._model, self.tokens_to_read(excerpts))

    def taught(self, examples: prompt.WorkedExamples) -> Reading:
        return _RemoteReading(self, self._model, examples.tokens(self.tokenizer))

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except (httpx.HTTPError, LookupError, TypeError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise ModelError(f"Can't use the decoder at {self._url} ({cause}).", _REMEDY) from error

    def _knows_when_to_decline(self) -> bool:
        """Another model might never decline, and nothing would show it."""
        reading = self.read([prompt.Excerpt(text="The sluice opens at dawn.")])
        covered, unrelated = "When does the sluice open?", "Who painted the ceiling?"
        if self.choice.is_tuned:
            return reading.objection(prompt.to_answer(unrelated, True)) >= 0
        yes, no = (reading.opinion(prompt.whether_answerable(asked)) for asked in (covered, unrelated))
        return yes.log_odds > 0 > no.log_odds


class _RemoteReading(Reading):
    """Each request carries the passages again. The engine's own cache spares it reading them twice."""

    def __init__(self, writer: RemoteWriter, model: str, tokens: list[int]) -> None:
        self._writer, self._model, self._tokens = writer, model, tokens

    def opinion(self, request: str) -> Opinion:
        yes, no = self._log_chances(request, prompt.YES, prompt.NO)
        return Opinion(yes - no, None)

    def objection(self, request: str) -> float:
        (log_chance,) = self._log_chances(request, prompt.DECLINE_WORD)
        return log_chance - math.log1p(-min(math.exp(log_chance), _SUREST))

    def drafts(self, request: str, most_tokens: int, is_free: bool = False) -> Iterator[tuple[str, bool]]:
        writer, sampling, text = self._writer, self._writer.sampling, ""
        stated = {"top_k": sampling.top_k, "top_p": sampling.top_p, "seed": sampling.seed}
        body = self._body(request) | {name: value for name, value in stated.items() if value is not None}
        body |= {"max_tokens": most_tokens, "temperature": sampling.temperature, "stream": True}
        if writer.choice.is_tuned:
            body["logit_bias"] = {str(prompt.decline_token(writer.tokenizer)): -100}
        with writer.explaining(), writer.http.stream("POST", "/v1/completions", json=body) as reply:
            for event in EventSource(reply.raise_for_status()).iter_sse():
                choice = event.json()["choices"][0]
                text += choice["text"]
                yield text, choice.get("finish_reason") == "length"
                if choice.get("finish_reason"):
                    return
            raise ValueError("the reply broke off")

    def _log_chances(self, request: str, *openings: str) -> list[float]:
        probe = self._body(request) | {"max_tokens": 1, "temperature": 0, "logprobs": _LIKELIEST}
        with self._writer.explaining():
            reply = self._writer.http.post("/v1/completions", json=probe).raise_for_status().json()
            likeliest = _first_tokens(reply["choices"][0]["logprobs"])
            return [likeliest.get(word, min(likeliest.values())) for word in openings]

    def _body(self, request: str) -> dict[str, Any]:
        # As token ids, since the engine would take control tokens in a note's text for real ones.
        tokens = self._tokens + prompt.request_tokens(self._writer.tokenizer, request)
        return {"model": self._model, "prompt": tokens}


def _first_tokens(logprobs: dict[str, Any]) -> dict[str, float]:
    """llama.cpp lays them out as OpenAI's chat route does, and vLLM as its completions route does."""
    if "content" in logprobs:
        return {top["token"]: top["logprob"] for top in logprobs["content"][0]["top_logprobs"]}
    return dict(logprobs["top_logprobs"][0])
