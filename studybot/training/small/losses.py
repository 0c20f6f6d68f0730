"""The small decoder's loss, which covers only the answers."""

from collections.abc import Iterator

from torch import Tensor
from torch.nn import functional as F

from studybot.decoder.decoder import Decoder
from studybot.training.small.packing import Pack, rows


def target_logits(decoder: Decoder, pack: Pack) -> Tensor:
    """(targets, vocabulary). The head is a seventh of the model, so the other tokens skip it."""
    device = decoder.device
    states = decoder.states(pack.tokens.to(device), pack.positions.to(device), pack.mask().to(device))
    logits: Tensor = decoder.head(states[pack.predictors.to(device)])
    return logits.float()


def summed_loss(logits: Tensor, pack: Pack) -> Tensor:
    losses = F.cross_entropy(logits, pack.targets.to(logits.device), reduction="none")
    return losses @ pack.weights.to(logits.device)


def row_losses(decoder: Decoder, packs: list[Pack]) -> Iterator[Tensor]:
    return (summed_loss(target_logits(decoder, row), row) for row in rows(packs))
