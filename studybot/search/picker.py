"""Scores each sentence of a passage as evidence for a question: the default reranker, adapted by us."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from tokenizers import Encoding
from torch import Tensor, nn

from studybot.runtime.hub import DEFAULT_RERANKER
from studybot.runtime.turns import model_turn
from studybot.search.bert import Bert
from studybot.search.encoders import loading
from studybot.search.kernels import best_kernel, projection
from studybot.storage.index.store import searchable_text
from studybot.types import Passage

SHIPPED_PICKER = Path(__file__).with_name("picker.safetensors")
_UNREAD = -20.0  # for a sentence beyond the most tokens that the model reads


class Picker:
    def __init__(self, bert: Bert, head: Tensor) -> None:
        """`head` is (width + 2,): weights for a sentence's mean state, the passage's logit, and 1."""
        self._bert, self._head = bert, head

    @classmethod
    def load(
        cls, device: torch.device, full_precision: bool = False, file: Path = SHIPPED_PICKER
    ) -> "Picker":
        trained = {name: tensor.to(device, torch.float32) for name, tensor in load_file(file).items()}

        def merged(name: str, weight: Tensor, bias: Tensor) -> nn.Module:
            if f"{name}.a" in trained:
                weight = (weight + trained[f"{name}.b"] @ trained[f"{name}.a"]).to(weight.dtype)
            return projection(weight, best_kernel(device, full_precision), bias)

        with loading(DEFAULT_RERANKER) as folder:
            return cls(Bert(folder, device, full_precision, merged), trained["head"])

    @model_turn()
    @torch.inference_mode()
    def scores(self, question: str, passages: list[Passage]) -> list[list[float]]:
        """For each sentence of each passage, the log odds that an answer needs it."""
        return [logits.tolist() for logits in self.logits(question, passages)]

    def logits(self, question: str, passages: list[Passage]) -> list[Tensor]:
        pairs = self._bert.pair_states(question, [searchable_text(passage) for passage in passages])
        found = []
        for passage, (tokens, states) in zip(passages, pairs, strict=True):
            inside = tokens_by_sentence(passage, tokens).to(states.device, torch.float32)
            lengths = inside.sum(1)
            own = inside @ (states.float() @ self._head[:-2]) / lengths.clamp(min=1)
            shared = self._head[-2] * self._bert.classify(states[0]) + self._head[-1]
            found.append(torch.where(lengths > 0, own + shared, _UNREAD))
        return found


def tokens_by_sentence(passage: Passage, pair: Encoding) -> Tensor:
    """(sentences, tokens): which tokens of a question and its passage stand in each sentence."""
    places = [
        start if part == 1 else -1 for (start, _), part in zip(pair.offsets, pair.sequence_ids, strict=True)
    ]
    spans, starts = torch.tensor(_spans(passage)), torch.tensor(places)
    return (spans[:, :1] <= starts) & (starts < spans[:, 1:])


def _spans(passage: Passage) -> list[tuple[int, int]]:
    """Where each sentence stands in the text that the model reads."""
    text, end, spans = searchable_text(passage), len(passage.context), []
    for sentence in passage.sentences:
        start = text.index(sentence.text, end)
        end = start + len(sentence.text)
        spans.append((start, end))
    return spans
