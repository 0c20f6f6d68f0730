"""A second opinion on the picker's scores, from a model that was trained to mark an answer's span."""

import torch
from torch.nn import functional as F

from studybot.hub import SPOTTER
from studybot.search.bert import Bert
from studybot.search.encoders import loading
from studybot.search.picker import tokens_by_sentence
from studybot.search.store import searchable_text
from studybot.types import Passage

_MOST_READ, _READ_GAP = 3, 4.0  # it costs four times what the picker does, so it reads only the contenders
_LONGEST_SPAN = 40  # tokens
_SHARE, _LEAST_MARGIN = 0.2, -10.0


class Spotter:
    def __init__(self, device: torch.device, full_precision: bool = False) -> None:
        with loading(SPOTTER) as folder:
            self._bert = Bert(folder, device, full_precision)

    def revise(self, question: str, passages: list[Passage], scores: list[list[float]]) -> list[list[float]]:
        """`scores` are the picker's, for each sentence of each passage."""
        best = [max(own) for own in scores]
        ranked = sorted(range(len(best)), key=lambda at: -best[at])[:_MOST_READ]
        read = [at for at in ranked if best[at] >= max(best) - _READ_GAP]
        margins = [[_LEAST_MARGIN] * len(own) for own in scores]
        for at, found in zip(read, self.margins(question, [passages[at] for at in read]), strict=True):
            margins[at] = found
        return [
            [score + _SHARE * margin for score, margin in zip(own, found, strict=True)]
            for own, found in zip(scores, margins, strict=True)
        ]

    @torch.inference_mode()
    def margins(self, question: str, passages: list[Passage]) -> list[list[float]]:
        """For each sentence, how far the best span that starts in it beats "no answer", in logits."""
        pairs = self._bert.pair_states(question, [searchable_text(passage) for passage in passages])
        found = []
        for passage, (tokens, states) in zip(passages, pairs, strict=True):
            inside = tokens_by_sentence(passage, tokens)
            starts, ends = self._bert.dense("qa_outputs", states.float()).cpu().unbind(-1)
            no_answer = starts[0] + ends[0]
            ends = F.pad(ends.masked_fill(~inside.any(0), -torch.inf), (0, _LONGEST_SPAN), value=-torch.inf)
            spans = starts + ends.unfold(0, _LONGEST_SPAN + 1, 1).amax(1) - no_answer
            found.append(torch.where(inside, spans, -torch.inf).amax(1).clamp(min=_LEAST_MARGIN).tolist())
        return found
