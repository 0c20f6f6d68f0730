"""Low-rank adaptation: small trained factors beside frozen projections."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from studybot.decoder.adapters import Adapter
from studybot.decoder.decoder import PROJECTIONS, Decoder

_SCALE = 2.0


class LowRank(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        device = frozen.weight.device
        self.a = nn.Parameter(
            (torch.randn(rank, frozen.in_features) / (3 * frozen.in_features) ** 0.5).to(device)
        )
        self.b = nn.Parameter(torch.zeros(frozen.out_features, rank, device=device))

    def forward(self, x: Tensor) -> Tensor:
        rows = x.to(self.frozen.weight.dtype).flatten(end_dim=-2)
        narrow = F.linear(rows, self.a.to(rows.dtype))
        # In place, since at these widths one more pass over the output costs as much as both factors.
        product: Tensor = self.frozen(rows).addmm_(narrow, self.b.to(rows.dtype).T, alpha=_SCALE)
        return product.view(*x.shape[:-1], -1)

    def factors(self, name: str) -> dict[str, Tensor]:
        return {f"{name}.a": self.a.detach(), f"{name}.b": self.b.detach() * _SCALE}


def add_lora(decoder: Decoder, rank: int, top_layers: int) -> None:
    """The layers below stay as they are, so no gradient has to pass through them."""
    for layer in decoder.layers[-top_layers:]:
        for name in PROJECTIONS:
            frozen = layer.get_submodule(name)
            assert isinstance(frozen, nn.Linear)
            layer.set_submodule(name, LowRank(frozen, rank))


def extract_adapter(decoder: Decoder) -> Adapter:
    factors: dict[str, Tensor] = {}
    for name, module in decoder.named_modules():
        if isinstance(module, LowRank):
            factors |= module.factors(name)
    return Adapter(factors)
