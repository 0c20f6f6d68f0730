"""The experiments on our own decoder, with the models that also answer. Importing this imports torch."""

from collections.abc import Callable

from studybot.answering import prompt
from studybot.answering.selection import MOST_PASSAGES
from studybot.decoder.sampling import Sampling
from studybot.errors import InputError
from studybot.lab import probes, sample
from studybot.lab.bert import bert_attention
from studybot.lab.results import AnswerAttention, Attention, CacheTiming, NextToken
from studybot.loaded_models import LoadedModels
from studybot.settings import Settings, load_settings
from studybot.storage.index.store import Store
from studybot.text.questions import checked_question

_MOST_TOKENS = 48  # a heatmap of more fits no terminal


class Experiments:
    def __init__(self, settings: Settings, models: LoadedModels) -> None:
        self._settings, self._models = settings, models

    def attention(self, sentence: str, in_bert: bool) -> Attention:
        sentence = checked_question(sentence)
        if in_bert:
            return bert_attention(sentence, _MOST_TOKENS)
        writer = self._models.own_writer
        tokens = writer.tokenizer.encode(sentence)
        if len(tokens) > _MOST_TOKENS:
            raise InputError(f"That is {len(tokens)} tokens.", f"Shorten it to {_MOST_TOKENS} or fewer.")
        names = [writer.tokenizer.decode([token]) for token in tokens]
        weights = probes.attention_weights(writer.decoder, tokens).double().round(decimals=4).tolist()
        return Attention(model=writer.choice.base, queries=names, keys=names, weights=weights)

    def answer_attention(self, question: str) -> AnswerAttention:
        question, writer = checked_question(question), self._models.own_writer
        hits = self._models.searcher(Store.of(self._settings)).search(question, MOST_PASSAGES)
        selection = self._models.answerer().select(question, hits)
        excerpts, tokenizer = selection.excerpts if selection else [], writer.tokenizer
        answer = " ".join(writer.read(excerpts).sentences(prompt.to_answer(question, writer.choice.is_tuned)))
        if not excerpts or not answer:
            raise InputError("The decoder wrote no answer to that.", "Ask something that the course covers.")
        asked, given = writer.prompt_tokens(question, excerpts), writer.tokens_to_read(excerpts)
        read = prompt.passage_tokens(tokenizer, excerpts)[len(tokenizer.open_turn("user")) :]
        end = len(given)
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
        writer = self._models.own_writer
        logits = probes.next_logits(writer.decoder, writer.tokenizer.encode(text))
        return sample.next_token(logits, sampling, lambda token: writer.tokenizer.decode([token]))

    def cache(self, progress: Callable[[str, float], None]) -> CacheTiming:
        return probes.time_the_cache(self._models.own_writer.decoder, progress)
