"""Matrix products over weights packed at 16 bits, which halves the memory traffic of each token on a CPU."""

from typing import Literal

import torch
from torch import Tensor, nn

from studybot.devices import cpu_has_bfloat16

Kernel = Literal["plain", "packed-float16", "packed-bfloat16"]


class PackedFloat16(nn.Module):
    """FBGEMM, on x86 with AVX2. Activations and sums stay in float32."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self._packed = torch.ops.quantized.linear_prepack_fp16(weight.float(), None)

    def forward(self, x: Tensor) -> Tensor:
        product: Tensor = torch.ops.quantized.linear_dynamic_fp16(x, self._packed)
        return product


class PackedBfloat16(nn.Module):
    """oneDNN, on x86 with AVX-512 BF16. Activations are rounded too, which doubles the rate of prefill."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(weight.bfloat16())

    def forward(self, x: Tensor) -> Tensor:
        product: Tensor = torch.ops.mkldnn._linear_pointwise(x.bfloat16(), self._packed, None, "none", [], "")
        return product.float()


def available_kernels(device: torch.device) -> list[Kernel]:
    """Fastest first."""
    kernels: list[Kernel] = []
    if device.type == "cpu" and cpu_has_bfloat16():
        kernels.append("packed-bfloat16")
    if device.type == "cpu" and torch.backends.quantized.engine in ("x86", "fbgemm"):
        kernels.append("packed-float16")
    return [*kernels, "plain"]


def projection(weight: Tensor, kernel: Kernel) -> nn.Module:
    if kernel == "packed-float16":
        return PackedFloat16(weight)
    if kernel == "packed-bfloat16":
        return PackedBfloat16(weight)
    linear = nn.Linear(weight.shape[1], weight.shape[0], bias=False, device="meta")
    linear.weight = nn.Parameter(weight, requires_grad=False)
    return linear
