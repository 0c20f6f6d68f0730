"""The experiments on our own decoder, with the models that also answer. Importing this imports torch."""

from collections.abc import Callable

from studybot.answering import prompt
from studybot.answering.selection import MOST_PASSAGES
from studybot.answering.task import Task
from studybot.decoder.sampling import Sampling
from studybot.errors import InputError
from studybot.lab import probes, sample
from studybot.lab.bert import bert_attention
from studybot.lab.results import AnswerAttention, Attention, CacheTiming, NextToken
from studybot.loaded_models import LoadedModels
from studybot.settings import Settings, load_settings
from studybot.storage.index.store import Store
from studybot.text.questions import checked_question

_ANSWER_TOKENS = 140
_MOST_TOKENS = 48  # a heatmap of more fits no terminal


class Experiments:
    def __init__(self, settings: Settings, models: LoadedModels) -> None:
        self._settings, self._models = settings, models

    def attention(self, sentence: str, in_bert: bool) -> Attention:
        sentence = checked_question(sentence)
        if in_bert:
            return bert_attention(sentence, _MOST_TOKENS)
        engine = self._models.own_engine
        tokens = engine.tokenizer.encode(sentence)
        if len(tokens) > _MOST_TOKENS:
            raise InputError(f"That is {len(tokens)} tokens.", f"Shorten it to {_MOST_TOKENS} or fewer.")
        names = [engine.tokenizer.decode([token]) for token in tokens]
        weights = probes.attention_weights(engine.decoder, tokens).double().round(decimals=4).tolist()
        return Attention(model=engine.choice.base, queries=names, keys=names, weights=weights)

    def answer_attention(self, question: str) -> AnswerAttention:
        question, engine = checked_question(question), self._models.own_engine
        hits = self._models.searcher(Store.of(self._settings)).search(question, MOST_PASSAGES)
        briefing, excerpts = self._models.writer.first_reading(Task(question), hits)
        request, tokenizer = prompt.to_answer(question), engine.tokenizer
        answer = " ".join(
            one for _, one in engine.read(briefing, excerpts).sentences(request, _ANSWER_TOKENS)
        )
        if not excerpts or not answer:
            raise InputError("The decoder wrote no answer to that.", "Ask something that the course covers.")
        given = prompt.reading_tokens(tokenizer, briefing, excerpts)
        asked = given + prompt.request_tokens(tokenizer, request)
        read = prompt.passage_tokens(tokenizer, excerpts)[len(tokenizer.open_turn("user")) :]
        end = len(given)
        # Each row is the pass that chose the following token.
        weights = probes.attention_weights(
            engine.decoder, asked + tokenizer.encode(answer)[:-1], len(asked) - 1
        )
        on_passages = weights[:, :, :, end - len(read) : end].mean(2)
        names = [tokenizer.decode([token]) for token in read]
        return AnswerAttention(
            answer=answer, tokens=names, weights=on_passages.double().round(decimals=5).tolist()
        )

    def next_token(self, text: str, temperature: float, top_k: int | None, top_p: float | None) -> NextToken:
        """`text` is a list of logits, or else a text for the decoder to go on with."""
        load_settings(temperature=temperature, top_k=top_k, top_p=top_p)  # for its checks
        sampling, text = Sampling(temperature, top_k, top_p), checked_question(text)
        if (logits := sample.typed_logits(text)) is not None:
            return sample.next_token(logits, sampling, lambda at: f"token {at + 1}")
        engine = self._models.own_engine
        logits = probes.next_logits(engine.decoder, engine.tokenizer.encode(text))
        return sample.next_token(logits, sampling, lambda token: engine.tokenizer.decode([token]))

    def cache(self, progress: Callable[[str, float], None]) -> CacheTiming:
        return probes.time_the_cache(self._models.own_engine.decoder, progress)
