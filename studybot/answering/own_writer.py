"""Our own decoder at work: it reads the passages once, and then judges them and writes from them."""

from collections.abc import Iterator

import torch

from studybot.answering import prompt
from studybot.answering.decoder_choice import DecoderChoice
from studybot.answering.writer import Reading, Writer, decline_log_odds
from studybot.decoder.adapters import Adapter
from studybot.decoder.batching import Batcher
from studybot.decoder.generation import Generation
from studybot.decoder.heads import Opinion
from studybot.decoder.kept_prefixes import KeptPrefixes
from studybot.decoder.loading import StoredWeights, load_decoder, load_fastest
from studybot.decoder.prefix import Prefix
from studybot.decoder.reply_adapter import with_reply_adapter
from studybot.decoder.sampling import Sampling
from studybot.runtime.hub import model_folder, weight_cache_folder


class OwnWriter(Writer):
    """Threads may share it."""

    def __init__(
        self, choice: DecoderChoice, device: torch.device, sampling: Sampling, full_precision: bool = False
    ) -> None:
        folder = model_folder(choice.base)
        super().__init__(choice, folder, sampling)
        weights = StoredWeights(folder, choice.tuning)
        self.decoder = (
            load_decoder(weights, device)
            if full_precision
            else load_fastest(weights, device, weight_cache_folder())
        )
        self.replier = self.decoder
        if file := choice.reply_adapter:
            self.replier = with_reply_adapter(self.decoder, weights, Adapter.read(file.parent, file.name))
        self.batcher, self.free_batcher = Batcher(self.replier), Batcher(self.decoder)
        self._kept, self._taught = KeptPrefixes(self.decoder), dict[prompt.WorkedExamples, Prefix]()

    def read(self, excerpts: list[prompt.Excerpt], any_order: bool = False) -> Reading:
        *sections, opening = prompt.passage_sections(self.tokenizer, excerpts, self.choice.is_tuned)
        # Without turns of their own, the excerpts are one section, and that ends the prompt.
        can_reorder = any_order and self.tokenizer.family.chat.has_document_turns and not self.choice.is_tuned
        with self.batcher.reading():
            return OwnReading(self, self._kept.read(sections, can_reorder), opening)

    def taught(self, examples: prompt.WorkedExamples) -> Reading:
        """They are few and fixed, so they are kept for good."""
        if examples not in self._taught:
            self._taught[examples] = Prefix(self.decoder, examples.tokens(self.tokenizer)).halved()
        return OwnReading(self, self._taught[examples], [])


class OwnReading(Reading):
    def __init__(self, writer: OwnWriter, passages: Prefix | None, opening: list[int]) -> None:
        self._writer, self._passages, self._opening = writer, passages, opening

    def opinion(self, request: str) -> Opinion:
        asked = Prefix(self._writer.decoder, self._encoded(request), self._passages)
        logits = asked.next_logits()
        return Opinion(
            float(logits[self._token(prompt.YES)] - logits[self._token(prompt.NO)]), asked.states()
        )

    def objection(self, request: str) -> float:
        logits = Prefix(self._writer.decoder, self._encoded(request), self._passages).next_logits()
        return decline_log_odds(logits, self._token(prompt.DECLINE_WORD))

    def drafts(self, request: str, most_tokens: int, is_free: bool = False) -> Iterator[tuple[str, bool]]:
        writer, written = self._writer, list[int]()
        generation = self._generation(self._encoded(request), most_tokens, is_free)
        generation.next_logits[[self._token(prompt.DECLINE_WORD), writer.tokenizer.end]] = -torch.inf
        for token in generation.tokens(writer.sampling, writer.tokenizer.end):
            written.append(token)
            yield writer.tokenizer.decode(written), len(written) == most_tokens

    def _generation(self, unread: list[int], most_tokens: int, is_free: bool) -> Generation:
        writer, before = self._writer, self._passages
        if is_free:
            return Generation(writer.decoder, unread, most_tokens, before, writer.free_batcher)
        if writer.replier is not writer.decoder:
            before, unread = Prefix(writer.decoder, unread[:-1], before), unread[-1:]
        return Generation(writer.replier, unread, most_tokens, before, writer.batcher)

    def _encoded(self, request: str) -> list[int]:
        return self._opening + prompt.request_tokens(self._writer.tokenizer, request)

    def _token(self, word: str) -> int:
        return self._writer.tokenizer.encode(word)[0]
