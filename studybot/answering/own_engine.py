"""Our own decoder at work: it reads the passages once, and then judges them and writes from them."""

import hashlib
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from studybot.answering import prompt
from studybot.answering.decoder_choice import DecoderChoice
from studybot.answering.engine import Engine, Reading
from studybot.decoder.adapters import Adapter
from studybot.decoder.batching import Batcher
from studybot.decoder.generation import Generation
from studybot.decoder.heads import Opinion
from studybot.decoder.int8 import is_int8
from studybot.decoder.kept_prefixes import KeptPrefixes
from studybot.decoder.loading import StoredWeights, load_decoder, load_fastest
from studybot.decoder.prefix import Prefix
from studybot.decoder.reply_adapter import with_reply_adapter
from studybot.decoder.sampling import Sampling
from studybot.decoder.tokenizer import Tokenizer
from studybot.decoder.weight_cache import WeightCache
from studybot.runtime.hub import model_folder, weight_cache_folder


def log_odds_against(logits: Tensor, token: int) -> float:
    others = logits.float().clone()
    others[token] = -torch.inf
    return float(others.logsumexp(-1) - logits[token])


class OwnEngine(Engine):
    def __init__(
        self, choice: DecoderChoice, device: torch.device, sampling: Sampling, full_precision: bool = False
    ) -> None:
        folder = model_folder(choice.base)
        self.choice, self.tokenizer, self.sampling = choice, Tokenizer(folder), sampling
        self.weights = weights = StoredWeights(folder, choice.tuning)
        self.decoder = (
            load_decoder(weights, device)
            if full_precision
            else load_fastest(weights, device, weight_cache_folder())
        )
        self.replier = self.decoder
        if file := choice.reply_adapter:
            self.replier = with_reply_adapter(self.decoder, weights, Adapter.read(file.parent, file.name))
        self.batcher, self.free_batcher = Batcher(self.replier), Batcher(self.decoder)
        self._kept, self._briefed = KeptPrefixes(self.decoder), dict[prompt.Briefing, Prefix]()

    def read(self, briefing: prompt.Briefing | None, excerpts: Sequence[prompt.Excerpt] = ()) -> "OwnReading":
        *sections, opening = prompt.passage_sections(self.tokenizer, list(excerpts))
        with self.batcher.reading():
            return OwnReading(self, self._kept.read(sections, briefing and self._after(briefing)), opening)

    def forget_readings(self) -> None:
        self._kept = KeptPrefixes(self.decoder)

    def _after(self, briefing: prompt.Briefing) -> Prefix:
        """On a CPU it takes as long to read as an answer does, so it is also kept beside the weights."""
        if briefing not in self._briefed:
            tokens = briefing.tokens(self.tokenizer)

            def read(_: str = "") -> dict[str, Tensor]:
                return {"entries": Prefix(self.decoder, tokens).entries()}

            on_disk = WeightCache(weight_cache_folder(), self.weights.files, read)
            name = f"briefing-{hashlib.sha256(repr(tokens).encode()).hexdigest()[:16]}"
            entries = (on_disk.tensors(name) if is_int8(self.decoder) else read())["entries"]
            self._briefed[briefing] = Prefix.of_entries(self.decoder, tokens, entries)
        return self._briefed[briefing]


class OwnReading(Reading):
    def __init__(self, engine: OwnEngine, passages: Prefix | None, opening: list[int]) -> None:
        self._engine, self.passages, self._opening = engine, passages, opening
        self._last: tuple[str, Prefix, Tensor] | None = None

    def opinion(self, request: str) -> Opinion:
        asked, logits = self._asked(request)
        return Opinion(
            float(logits[self._token(prompt.YES)] - logits[self._token(prompt.NO)]), asked.states()
        )

    def readiness(self, request: str) -> Opinion:
        asked, logits = self._asked(request)
        return Opinion(log_odds_against(logits, self._token(prompt.DECLINE_WORD)), asked.states())

    def drafts(self, request: str, most_tokens: int, is_free: bool = False) -> Iterator[tuple[str, bool]]:
        engine, written = self._engine, list[int]()
        decoder, batcher = (
            (engine.decoder, engine.free_batcher) if is_free else (engine.replier, engine.batcher)
        )
        generation = Generation(decoder, [], most_tokens, self._asked(request)[0], batcher)
        generation.next_logits[[self._token(prompt.DECLINE_WORD), engine.tokenizer.end]] = -torch.inf
        for token in generation.tokens(engine.sampling, engine.tokenizer.end):
            written.append(token)
            yield engine.tokenizer.decode(written), len(written) == most_tokens

    def encoded(self, request: str) -> list[int]:
        return self._opening + prompt.request_tokens(self._engine.tokenizer, request)

    def _asked(self, request: str) -> tuple[Prefix, Tensor]:
        """The last request is kept, since it is judged and then answered."""
        if self._last is None or self._last[0] != request:
            asked = Prefix(self._engine.decoder, self.encoded(request), self.passages)
            self._last = request, asked, asked.next_logits()
        return self._last[1:]

    def _token(self, word: str) -> int:
        return self._engine.tokenizer.encode(word)[0]
