"""LoRA beside a decoder as it really runs. At 8 bits the gradient is an 8-bit product too."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor, nn

from studybot.decoder import int8
from studybot.decoder.adapters import Adapter
from studybot.decoder.decoder import PROJECTIONS, Decoder
from studybot.decoder.int8_kernels import best_kernel
from studybot.decoder.loading import StoredWeights, at_8_bits
from studybot.decoder.reply_adapter import twin_of
from studybot.runtime.hub import weight_cache_folder

_SCALE = 2.0
_COLUMN_STEP = 64  # of the kernels

Turn = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, module: "_Reversible") -> Tensor:
        context.module = module
        product: Tensor = module.product.forward(x.detach())
        return product.contiguous()

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return context.module.reverse(gradient), None


class _Reversible(nn.Module):
    def __init__(self, product: nn.Module, levels: Tensor, scales: Tensor, device: torch.device) -> None:
        super().__init__()
        self.product, self._scales = product, scales.float().to(device)
        self._padding = 0, -len(levels) % _COLUMN_STEP
        transposed = nn.functional.pad(levels.T, self._padding).contiguous()
        self._transposed = best_kernel(device)(transposed, torch.ones(len(transposed)), device)

    def forward(self, x: Tensor) -> Tensor:
        product: Tensor = _Product.apply(x, self)  # type: ignore[no-untyped-call]
        return product

    def reverse(self, gradient: Tensor) -> Tensor:
        return self._transposed.forward(nn.functional.pad(gradient * self._scales, self._padding))


class _LowRank(nn.Module):
    """Its factors are in the stored weights' basis, so that they serve any device."""

    def __init__(self, frozen: nn.Module, shape: torch.Size, rank: int, turn: Turn) -> None:
        super().__init__()
        self.frozen, self._turn = frozen, turn
        self.a = nn.Parameter(torch.randn(rank, shape[1]) / (3 * shape[1]) ** 0.5)
        self.b = nn.Parameter(torch.zeros(shape[0], rank))

    def forward(self, x: Tensor) -> Tensor:
        a, b = (factor.to(x) for factor in self._turn(self.a, self.b))
        return torch.addmm(self.frozen(x), x @ a.T, b.T, alpha=_SCALE)


def with_lora(decoder: Decoder, weights: StoredWeights, rank: int, top_layers: int) -> Decoder:
    """A twin of the decoder. The layers below stay as they are, so no gradient has to pass through them."""
    twin, is_int8, read = twin_of(decoder), int8.is_int8(decoder), cache(weights.read)

    def reversible(module: nn.Module, part: str, name: str) -> nn.Module:
        if not is_int8:
            return module
        if isinstance(module, int8.TurningFirst):
            return int8.TurningFirst(reversible(module.product, part, name))
        tensors = at_8_bits(weights, weight_cache_folder()).tensors(part)
        return _Reversible(module, tensors[f"{name}.levels"], tensors[f"{name}.scales"], decoder.device)

    twin.head = reversible(twin.head, "head", "head")
    for depth in range(len(twin.layers))[-top_layers:]:
        for own in PROJECTIONS:
            name = f"layers.{depth}.{own}"
            frozen = reversible(twin.get_submodule(name), f"layers.{depth}", own)
            turned = partial(int8.turned_factors, decoder.config, name, weight_of=read)
            turn: Turn = turned if is_int8 else lambda a, b: (a, b)
            twin.set_submodule(name, _LowRank(frozen, weights.shapes[f"{name}.weight"], rank, turn))
    return twin


def adapter_of(twin: Decoder) -> Adapter:
    factors: dict[str, Tensor] = {}
    for name, module in twin.named_modules():
        if isinstance(module, _LowRank):
            factors |= {f"{name}.a": module.a.detach(), f"{name}.b": module.b.detach() * _SCALE}
    return Adapter(factors)
