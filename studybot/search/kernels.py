"""Matrix products over weights packed at 16 bits, which halves their memory traffic on a CPU."""

from typing import Literal

import torch
from torch import Tensor, nn

from studybot.runtime.torch_device import cpu_has_bfloat16

Kernel = Literal["plain", "packed-float16", "packed-bfloat16"]


class PackedFloat16(nn.Module):
    """FBGEMM, on x86 with AVX2. Activations and sums stay in float32."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._packed = torch.ops.quantized.linear_prepack_fp16(weight.float(), bias)

    def forward(self, x: Tensor) -> Tensor:
        product: Tensor = torch.ops.quantized.linear_dynamic_fp16(x, self._packed)
        return product


class PackedBfloat16(nn.Module):
    """oneDNN, on x86 with AVX-512 BF16. Activations are rounded too, which doubles the rate."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._packed, self._bias = torch.ops.mkldnn._reorder_linear_weight(weight.bfloat16()), bias

    def forward(self, x: Tensor) -> Tensor:
        product: Tensor = torch.ops.mkldnn._linear_pointwise(
            x.bfloat16(), self._packed, self._bias, "none", [], ""
        )
        return product.to(x.dtype)


def available_kernels(device: torch.device) -> list[Kernel]:
    """Fastest first."""
    kernels: list[Kernel] = []
    if device.type == "cpu" and cpu_has_bfloat16():
        kernels.append("packed-bfloat16")
    has_fbgemm = hasattr(torch.ops.quantized, "linear_prepack_fp16")  # torch is retiring these operators
    if device.type == "cpu" and has_fbgemm and torch.backends.quantized.engine in ("x86", "fbgemm"):
        kernels.append("packed-float16")
    return [*kernels, "plain"]


def best_kernel(device: torch.device, full_precision: bool) -> Kernel:
    return "plain" if full_precision else available_kernels(device)[0]


def projection(weight: Tensor, kernel: Kernel, bias: Tensor | None = None) -> nn.Module:
    if kernel == "packed-float16":
        return PackedFloat16(weight, bias)
    if kernel == "packed-bfloat16":
        return PackedBfloat16(weight, bias)
    linear = nn.Linear(weight.shape[1], weight.shape[0], bias=False, device="meta")
    linear.weight = nn.Parameter(weight, requires_grad=False)
    if bias is not None:
        linear.bias = nn.Parameter(bias, requires_grad=False)
    return linear
