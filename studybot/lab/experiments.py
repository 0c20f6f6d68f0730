"""The experiments on our own decoder, which is loaded once for all of them. Importing this imports torch."""

from collections.abc import Callable
from functools import cached_property

from studybot.answering import focus, prompt
from studybot.answering.decoder_choice import choose_decoder
from studybot.engine import Engine
from studybot.errors import InputError
from studybot.lab import probes, sample
from studybot.lab.bert import bert_attention
from studybot.lab.results import AnswerAttention, Attention, CacheTiming, NextToken
from studybot.model.sampling import Sampling
from studybot.questions import checked_question
from studybot.search.store import Store
from studybot.settings import Settings, load_settings

_MOST_TOKENS = 48  # a heatmap of more fits no terminal


class Experiments:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self._settings, Store.of(self._settings))

    def attention(self, sentence: str, in_bert: bool) -> Attention:
        sentence = checked_question(sentence)
        if in_bert:
            return bert_attention(sentence, _MOST_TOKENS)
        writer = self._engine.models.own_writer
        tokens = writer.tokenizer.encode(sentence)
        if len(tokens) > _MOST_TOKENS:
            raise InputError(f"That is {len(tokens)} tokens.", f"Shorten it to {_MOST_TOKENS} or fewer.")
        names = [writer.tokenizer.decode([token]) for token in tokens]
        weights = probes.attention_weights(writer.decoder, tokens).double().round(decimals=4).tolist()
        model = choose_decoder(self._settings.model, self._settings.adapter).base
        return Attention(model=model, queries=names, keys=names, weights=weights)

    def answer_attention(self, question: str) -> AnswerAttention:
        question, engine = checked_question(question), self._engine
        rank = focus.ranker(engine.search(question, focus.MOST_PASSAGES), engine.sentence_scores)
        picks = focus.worth_reading(rank(question))
        writer, excerpts = engine.models.own_writer, focus.excerpts_of(picks)
        tokenizer, answer = writer.tokenizer, " ".join(writer.read(question, excerpts)[1])
        if not picks or not answer:
            raise InputError("The decoder wrote no answer to that.", "Ask something that the course covers.")
        asked, read = writer.prompt_tokens(question, excerpts), tokenizer.encode("".join(map(str, excerpts)))
        end = len(asked) - len(prompt.question_tokens(tokenizer, question))
        weights = probes.attention_weights(writer.decoder, asked + tokenizer.encode(answer))
        # Each row is the pass that chose the following token.
        on_passages = weights[:, :, len(asked) - 1 : -1, end - len(read) : end].mean(2)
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
        writer = self._engine.models.own_writer
        logits = probes.next_logits(writer.decoder, writer.tokenizer.encode(text))
        return sample.next_token(logits, sampling, lambda token: writer.tokenizer.decode([token]))

    def cache(self, progress: Callable[[str, float], None]) -> CacheTiming:
        return probes.time_the_cache(self._engine.models.own_writer.decoder, progress)
