"""Any model behind an OpenAI-compatible chat server, such as Ollama, llama.cpp's or vLLM."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import httpx

from studybot.answering import prompt
from studybot.answering.engine import Engine, Reading
from studybot.answering.engine_http import client_for, explaining
from studybot.decoder.heads import Opinion
from studybot.decoder.sampling import Sampling
from studybot.errors import ModelError
from studybot.text.cleaning import clean_text

_REMEDY = "Check writer_url, writer_model and writer_key, and that the server is running."
_LIKELIEST = 20  # the most log probabilities that OpenAI's format allows
_CERTAIN = 20.0  # log odds, for a reply that comes with none
_FIRST_SENTENCES = 160  # tokens: a request that is judged is usually answered too, so one reply serves both
_THINKING_TOKENS = 4096
# Servers look for control tokens in plain text. They have the forms <|end|>, <end_of_turn> and [INST].
_TAG = re.compile(r"<(?=[^\s<>]{1,60}>)|\[(?=/?[A-Za-z_]{3,30}\])")
_BREAK = "\u200b"  # which `clean_text` takes out of a reply again
_THINKING_STARTS = re.compile(r"\s*(?:<think>|\[THINK\])")
_THINKING = re.compile(r"^.*(?:</think>|\[/THINK\])", re.DOTALL)


class _Reply(NamedTuple):
    text: str
    is_cut: bool
    openings: dict[str, float]  # the chances of the likeliest first tokens, if the server gave them


class ChatEngine(Engine):
    def __init__(self, url: str, model: str | None, key: str | None, sampling: Sampling) -> None:
        # A bare host has its routes under /v1. Any path is taken as a client of OpenAI's would take it.
        base = url.removesuffix("/chat/completions") + "/v1" * (httpx.URL(url).path == "/")
        self._http, self._url = client_for(base, key), url
        self._model, self._thinks, self._has_ended_a_reply = model or self._only_model(), False, False
        stated = {"temperature": sampling.temperature, "top_p": sampling.top_p, "seed": sampling.seed}
        # A server that refuses one of these by name is asked again without it.
        self._optional: dict[str, Any] = {name: value for name, value in stated.items() if value is not None}
        self._optional |= {"top_k": sampling.top_k} if sampling.top_k else {}
        self._optional |= {"logprobs": True, "top_logprobs": _LIKELIEST, "max_tokens": None}
        self._optional["chat_template_kwargs"] = {"enable_thinking": False}

    def read(self, briefing: prompt.Briefing | None, excerpts: Sequence[prompt.Excerpt] = ()) -> Reading:
        messages = [{"role": "system", "content": briefing.instruction}] if briefing else []
        for request, reply, read in briefing.examples if briefing else ():
            messages += [_user_turn(read, request), {"role": "assistant", "content": reply}]
        return _ChatReading(self, messages, excerpts)

    def reply(self, messages: list[dict[str, str]], most_tokens: int, may_think: bool = False) -> _Reply:
        may_think = may_think or self._thinks
        with explaining(self._url, _REMEDY):
            choice = self._completion(messages, most_tokens + may_think * _THINKING_TOKENS)["choices"][0]
            message, is_cut = choice["message"], choice.get("finish_reason") == "length"
            whole = message.get("content") or ""
            text = _THINKING.sub("", whole)
            text = "" if _THINKING_STARTS.match(text) else clean_text(text).strip()
            has_thought = (
                message.get("reasoning_content") or message.get("reasoning") or text != whole.strip()
            )
            first = ((choice.get("logprobs") or {}).get("content") or [{}])[0]
            openings = {top["token"]: math.exp(top["logprob"]) for top in first.get("top_logprobs") or ()}
        # A template may open the thinking itself, and then only its end shows what it was.
        if is_cut and not may_think and (not text or not self._has_ended_a_reply):
            return self.reply(messages, most_tokens, may_think=True)
        if is_cut and not text:
            raise ModelError(
                f"The model at {self._url} was still thinking when it ran out of tokens.",
                "Turn its thinking off or down on the server, or give it a longer context.",
            )
        self._has_ended_a_reply, self._thinks = True, bool(has_thought)
        return _Reply(text, is_cut, {} if has_thought else openings)

    def _completion(self, messages: list[dict[str, str]], most_tokens: int) -> Any:
        while True:
            optional = {
                name: most_tokens if value is None else value for name, value in self._optional.items()
            }
            body = {"model": self._model, "messages": messages} | optional
            response = self._http.post("chat/completions", json=body)
            named = response.text.replace("logprobs", "logprobs top_logprobs")
            if response.status_code not in (400, 403, 422) or not any(name in named for name in optional):
                return response.raise_for_status().json()
            self._optional = {name: value for name, value in self._optional.items() if name not in named}

    def _only_model(self) -> str:
        with explaining(self._url, _REMEDY):
            models = [
                str(model["id"]) for model in self._http.get("models").raise_for_status().json()["data"]
            ]
        if len(models) != 1:
            raise ModelError(
                f"The server at {self._url} has {len(models)} models.",
                f"Set writer_model to one of them: {', '.join(models[:20])}."
                if models
                else "Load one there.",
            )
        return models[0]


class _ChatReading(Reading):
    def __init__(
        self, engine: ChatEngine, messages: list[dict[str, str]], excerpts: Sequence[prompt.Excerpt]
    ) -> None:
        self._engine, self._messages, self._excerpts = engine, messages, excerpts
        self._replies: dict[str, _Reply] = {}

    def opinion(self, request: str) -> Opinion:
        reply = self._replies.get(request) or self._reply(request, _FIRST_SENTENCES)
        return Opinion(_log_odds(_chance(reply, prompt.YES), _chance(reply, prompt.NO)), None)

    def readiness(self, request: str) -> Opinion:
        reply = self._replies.get(request) or self._reply(request, _FIRST_SENTENCES)
        declines = _chance(reply, prompt.DECLINE_WORD)
        if not reply.text or _first_word(reply.text) == prompt.DECLINE_WORD.lower():
            declines = max(declines, 0.99)  # a server can't be made to write on all the same
        return Opinion(_log_odds(1 - declines, declines), None)

    def drafts(self, request: str, most_tokens: int, is_free: bool = False) -> Iterator[tuple[str, bool]]:
        reply = self._replies.get(request) or self._reply(request, most_tokens)
        yield reply.text, reply.is_cut

    def _reply(self, request: str, most_tokens: int) -> _Reply:
        messages = [*self._messages, _user_turn(self._excerpts, request)]
        self._replies[request] = self._engine.reply(messages, most_tokens)
        return self._replies[request]


def _user_turn(excerpts: Sequence[prompt.Excerpt], request: str) -> dict[str, str]:
    documents = "".join(f"Document:\n{excerpt}" for excerpt in excerpts)
    return {"role": "user", "content": _TAG.sub(rf"\g<0>{_BREAK}", documents + request)}


def _first_word(text: str) -> str:
    return "".join(re.findall(r"[^\W\d_]+", text)[:1]).lower()


def _chance(reply: _Reply, word: str) -> float:
    """That the reply opens with it. Where the word isn't its first token, as after **, the text decides."""
    chance = sum(own for token, own in reply.openings.items() if _first_word(token) == word.lower())
    likeliest = max(reply.openings, key=reply.openings.__getitem__, default="")
    is_told = _first_word(likeliest) == _first_word(reply.text) != ""
    return chance if is_told else float(_first_word(reply.text) == word.lower())


def _log_odds(chance: float, other: float) -> float:
    least = math.exp(-_CERTAIN)
    return math.log(max(chance, least) / max(other, least)) if chance or other else -_CERTAIN
