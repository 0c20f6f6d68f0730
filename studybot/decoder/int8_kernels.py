"""Products with 8-bit weights, one for each kind of device, and the check that chooses among them."""

import logging
import timeit
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from studybot.runtime.torch_device import cpu_has_vnni

_ROW_STEP = 64  # MPS takes only multiples of 32, which Granite's vocabulary is not
_FEW_TOKENS, _CACHE_LINE = 16, 64
_WIDENED_AT_ONCE = 2048  # rows
_CHECKED_TOKENS = (1, 5, 13, 40)  # MPS has another kernel from 12 tokens, and may widen from 17
_MOST_ERROR = 0.03

_logger = logging.getLogger(__name__)


class Int8Product(nn.Module):
    """(tokens, in) float32 to (tokens, out), given (out, in) int8 levels and their (out,) scales."""

    def __init__(self, levels: Tensor, scales: Tensor, device: torch.device) -> None:
        super().__init__()
        self._outputs = len(levels)
        if missing := -len(levels) % _ROW_STEP:
            levels = torch.cat([levels, levels.new_zeros(missing, levels.shape[1])])
            scales = torch.cat([scales, scales.new_ones(missing)])
        self._keep(levels.to(device), scales.float().to(device))

    def forward(self, x: Tensor) -> Tensor:
        return self._product(x)[:, : self._outputs]

    def _keep(self, levels: Tensor, scales: Tensor) -> None:
        self._levels, self._scales = levels, scales

    def _product(self, x: Tensor) -> Tensor:
        """Widens a slice of the weights at a time. It is slow for few tokens, and works on any device."""
        products = [x @ part.float().T for part in torch.split(self._levels, _WIDENED_AT_ONCE)]
        return torch.cat(products, dim=1).mul_(self._scales)


class WeightOnly(Int8Product):
    """torch's own kernel, for Arm and MPS. For many tokens the system's float product may be the faster."""

    def _product(self, x: Tensor) -> Tensor:
        if len(x) > _FEW_TOKENS and (x.is_cpu or _widening_is_faster(x.device)):
            return super()._product(x)
        return torch._weight_int8pack_mm(x.contiguous(), self._levels, self._scales)


@cache
def _widening_is_faster(device: torch.device) -> bool:
    levels, x = torch.ones(4096, 2048, dtype=torch.int8, device=device), torch.ones(128, 2048, device=device)
    scales = torch.ones(len(levels), device=device)

    def seconds(product: Callable[[Tensor], Tensor]) -> float:
        return min(timeit.repeat(lambda: float(product(x)[0, 0]), number=1, repeat=3))  # the first compiles

    return seconds(Int8Product(levels, scales, device)) < seconds(
        lambda x: torch._weight_int8pack_mm(x, levels, scales)
    )


class CudaIntegers(Int8Product):
    """cuBLAS's product of bytes, for a card that lacks bfloat16 or the memory for it."""

    _TOKEN_STEP = 32  # it takes no fewer than 17 tokens

    def _product(self, x: Tensor) -> Tensor:
        steps = x.abs().amax(1, keepdim=True).clamp_(min=1e-12).div_(127)
        padding = -len(x) % self._TOKEN_STEP
        rounded = nn.functional.pad((x / steps).round_().to(torch.int8), (0, 0, 0, padding))
        return (torch._int_mm(rounded, self._levels.T)[: len(x)] * steps).mul_(self._scales)


class _OneDnn(Int8Product):
    """For x86. The inputs are rounded too, to unsigned bytes, with a scale for each token."""

    _NO_FURTHER_STEP: ClassVar[tuple[object, ...]] = (1.0, 0, torch.float32, "none", [], "")

    def _keep(self, levels: Tensor, scales: Tensor) -> None:
        # Without VNNI two products are summed in 16 bits, which inputs of more than 7 bits could overflow.
        self._half_range = 127 if cpu_has_vnni() else 63
        self._scales, self._zeros = scales / self._half_range, torch.zeros(len(levels), dtype=torch.long)
        # The bias takes the inputs' offset out again. Told of an offset, oneDNN repacks at every call.
        sums = torch.cat([part.sum(1, dtype=torch.int32) for part in torch.split(levels, _ROW_STEP)])
        self._bias = -(self._half_range + 1) * sums * self._scales
        self._offset = torch.tensor(self._half_range + 1.5)  # with a half, since the cast rounds down
        self._packed = self._pack(levels)

    def _product(self, x: Tensor) -> Tensor:
        peaks = x.abs().amax(1, keepdim=True).clamp_(min=1e-12)
        rounded = torch.addcdiv(self._offset, x, peaks, value=self._half_range).to(torch.uint8)
        return self._multiply(rounded).mul_(peaks)

    def _pack(self, levels: Tensor) -> Tensor:
        raise NotImplementedError

    def _multiply(self, rounded: Tensor) -> Tensor:
        raise NotImplementedError


class OneDnnLinear(_OneDnn):
    def _pack(self, levels: Tensor) -> Tensor:
        packed: Tensor = torch.ops.onednn.qlinear_prepack(levels, None)
        return packed

    def _multiply(self, rounded: Tensor) -> Tensor:
        product: Tensor = torch.ops.onednn.qlinear_pointwise.default(
            rounded, 1.0, 0, self._packed, self._scales, self._zeros, self._bias, *self._NO_FURTHER_STEP
        )
        return product


class OneDnnConvolution(_OneDnn):
    """The same product as a 1×1 convolution. Without VNNI only that keeps its weights packed."""

    _ONE_BY_ONE: ClassVar = ([1, 1], [0, 0], [1, 1], 1)  # stride, padding, dilation and groups

    def _pack(self, levels: Tensor) -> Tensor:
        packed: Tensor = torch.ops.onednn.qconv_prepack(
            levels[:, :, None, None], self._scales, 1.0, 0, *self._ONE_BY_ONE, None
        )
        return packed

    def _multiply(self, rounded: Tensor) -> Tensor:
        image = rounded[None, None].permute(
            0, 3, 1, 2
        )  # (1, in, 1, tokens), with its channels last in memory
        weights = self._packed, self._scales, self._zeros, self._bias
        product: Tensor = torch.ops.onednn.qconv2d_pointwise.default(
            image, 1.0, 0, *weights, *self._ONE_BY_ONE, *self._NO_FURTHER_STEP
        )
        return product[0, :, 0].T


class ShortSums(Int8Product):
    """Our own kernel, `avx2.c`. It rounds the inputs too, with a scale for each block of columns."""

    _LEAST_ROOM = 80  # for the length of a run of 32 inputs. With less, blocks half as wide round better

    def _keep(self, levels: Tensor, scales: Tensor) -> None:
        from studybot.decoder import avx2

        self._multiply, self._row_scales = avx2.multiply, scales.numpy()
        # NumPy asks the system for huge pages, which are read faster, but doesn't align to a cache line.
        memory = np.empty(levels.numel() + _CACHE_LINE, np.uint8)
        self._packed = memory[-memory.ctypes.data % _CACHE_LINE :][: levels.numel()]
        lengths = avx2.pack(
            levels.contiguous().numpy(), self._packed, levels.shape[1], torch.get_num_threads()
        )
        # Rounding may lengthen a run of n inputs by half of √n.
        narrow, wide = (32767 / max(length, 1) - 3 for length in lengths)
        self._blocks = (64, wide) if wide >= self._LEAST_ROOM else (32, narrow)

    def _product(self, x: Tensor) -> Tensor:
        out, inputs = x.new_empty(len(x), len(self._row_scales)), x.detach().contiguous().numpy()
        self._multiply(
            inputs, self._packed, self._row_scales, out.numpy(), *self._blocks, torch.get_num_threads()
        )
        return out


def candidates(device: torch.device) -> list[type[Int8Product]]:
    """Fastest first."""
    if device.type == "cpu" and torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512"):
        if cpu_has_vnni():
            return [OneDnnLinear, OneDnnConvolution]
        is_compiled = find_spec("studybot.decoder.avx2") is not None  # only where pip found a C compiler
        return [ShortSums, OneDnnConvolution] if is_compiled else [OneDnnConvolution]
    return [CudaIntegers, WeightOnly] if device.type == "cuda" else [WeightOnly]


@cache
def best_kernel(device: torch.device) -> type[Int8Product]:
    """These operators are torch's private ones, and differ by release and device, so each is tried first."""
    for kernel in candidates(device):
        if (fault := fault_of(kernel, device)) is None:
            return kernel
        _logger.warning(
            "The 8-bit kernel %s fails here (%s), so a slower one is used.", kernel.__name__, fault
        )
    return Int8Product


def fault_of(kernel: type[Int8Product], device: torch.device) -> str | None:
    """None if it agrees with float32 on the CPU."""
    generator = torch.Generator().manual_seed(0)
    levels = torch.randint(-127, 128, (130, 256), dtype=torch.int8, generator=generator)
    scales = torch.rand(len(levels), generator=generator) + 0.5
    levels[0] = 127  # with the last token, this is the largest sum, which shows an overflow
    try:
        product = kernel(levels, scales, device)
        for tokens in _CHECKED_TOKENS:
            x = torch.randn(tokens, levels.shape[1], generator=generator)
            x[1:][-1:] = 1
            expected = x @ (levels * scales[:, None]).T
            errors = (product(x.to(device)).cpu() - expected).norm(dim=1) / expected.norm(dim=1)
            if not errors.max() < _MOST_ERROR:
                return f"its result is off by {errors.max():.0%}"
    except (RuntimeError, AttributeError, TypeError, ImportError) as error:
        return str(error).partition("\n")[0][:120]
    return None
