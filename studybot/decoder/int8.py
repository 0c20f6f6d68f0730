"""The decoder at 8 bits, for a CPU, where the time of a token is the time to read the weights.

A few channels hold values hundreds of times the rest, which would leave the others no bits. So every
projection's input is first turned by an orthogonal matrix, which spreads those over all channels and which
the weights undo. Only the turn before `down` costs anything; the others are folded into the weights.
"""

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import torch
from torch import Tensor, nn

from studybot.decoder.config import DecoderConfig
from studybot.decoder.decoder import PROJECTIONS, Decoder
from studybot.runtime.torch_device import cpu_has_vnni

_BLOCK = 64


def can_pack() -> bool:
    return torch.backends.quantized.engine in ("x86", "fbgemm")


def suits(config: DecoderConfig, device: torch.device) -> bool:
    vectorised = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
    fits = config.head_size % _BLOCK == 0 and config.intermediate_size % _BLOCK == 0
    return device.type == "cpu" and vectorised and can_pack() and fits


@cache
def _hadamard() -> Tensor:
    """(block, block): orthogonal, and its own inverse."""
    matrix = torch.ones(1, 1)
    while len(matrix) < _BLOCK:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return matrix.div_(_BLOCK**0.5)


def _turned_in_blocks(x: Tensor) -> Tensor:
    return (x.reshape(-1, _BLOCK) @ _hadamard()).view(x.shape)


def _mixing(width: int) -> Tensor:
    """(blocks, blocks): orthogonal."""
    blocks = width // _BLOCK
    mixing: Tensor = torch.linalg.qr(
        torch.randn(blocks, blocks, generator=torch.Generator().manual_seed(0))
    ).Q
    return mixing


def _turned(x: Tensor) -> Tensor:
    """Mixes the blocks of each row too."""
    return (_mixing(x.shape[1]) @ _turned_in_blocks(x).view(len(x), -1, _BLOCK)).view(x.shape)


class _Unturn(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        return _turned_in_blocks(_mixing(x.shape[1]).T @ x.view(len(x), -1, _BLOCK)).view(x.shape)


def quantise(config: DecoderConfig, weight_of: Callable[[str], Tensor]) -> dict[str, Tensor]:
    """From each module's float weight to the tensors that `assemble` takes."""

    def reading(name: str, norm: str) -> Tensor:
        # RMSNorm without its gains commutes with a turn.
        return _turned(weight_of(name).float() * weight_of(norm))

    def writing(name: str) -> Tensor:
        return _turned(_turned_in_blocks(weight_of(name).float()).T.contiguous()).T.contiguous()

    tensors = {"embedding": _turned(weight_of("embedding").float()).bfloat16()}

    def store(name: str, weight: Tensor) -> None:
        scales = (weight.abs().amax(1) / 127).clamp_(min=1e-12).bfloat16()
        tensors[f"{name}.levels"] = weight.div_(scales[:, None]).round_().clamp_(-127, 127).to(torch.int8)
        tensors[f"{name}.scales"] = scales

    store("head", reading("head", "norm"))
    value_rows = config.num_key_value_heads * config.head_size
    for layer in (f"layers.{depth}." for depth in range(config.num_hidden_layers)):
        qkv = reading(f"{layer}qkv", f"{layer}attention_norm")
        qkv[-value_rows:] = _turned_in_blocks(qkv[-value_rows:].T).T  # so `attended` gets a turned input
        store(f"{layer}qkv", qkv)
        store(f"{layer}attended", writing(f"{layer}attended"))
        store(f"{layer}gate_up", reading(f"{layer}gate_up", f"{layer}feed_forward_norm"))
        store(f"{layer}down", writing(f"{layer}down"))
    return tensors


def turned_factors(
    config: DecoderConfig, name: str, a: Tensor, b: Tensor, weight_of: Callable[[str], Tensor]
) -> tuple[Tensor, Tensor]:
    """LoRA's factors in the basis that `quantise` gives a projection, so that they can run beside it."""
    layer, _, part = name.rpartition(".")
    if part in ("attended", "down"):
        # `down` turns its own input.
        return _turned_in_blocks(a) if part == "attended" else a, _turned(b.T.contiguous()).T
    if part == "qkv":
        value_rows = config.num_key_value_heads * config.head_size
        b = torch.cat([b[:-value_rows], _turned_in_blocks(b[-value_rows:].T).T])
    norm = "attention_norm" if part == "qkv" else "feed_forward_norm"
    return _turned(a * weight_of(f"{layer}.{norm}")), b


def assemble(config: DecoderConfig, tensors: dict[str, Tensor]) -> Decoder:
    """`tensors` may be mapped from a file, which is let go once they are packed."""
    with torch.device("meta"):
        decoder = Decoder(config)
    decoder.embedding.weight = nn.Parameter(tensors["embedding"].clone(), requires_grad=False)
    decoder.norm.weight = nn.Parameter(torch.ones(config.hidden_size), requires_grad=False)
    layers = [f"layers.{depth}." for depth in range(config.num_hidden_layers)]
    names = ["head", *(layer + part for layer in layers for part in PROJECTIONS)]

    def packed(name: str) -> PackedProjection:
        return PackedProjection(tensors[f"{name}.levels"], tensors[f"{name}.scales"], name.endswith("down"))

    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        for name, projection in zip(names, pool.map(packed, names), strict=True):
            decoder.set_submodule(name, projection)
    for name in (layer + part for layer in layers for part in ("attention_norm", "feed_forward_norm")):
        decoder.set_submodule(name, nn.RMSNorm(config.hidden_size, config.rms_norm_eps, False))
    decoder.unturn = _Unturn()
    return decoder.eval()


class PackedProjection(nn.Module):
    """FBGEMM, which for a few rows is up to three times as fast as any kernel over unpacked weights."""

    def __init__(self, levels: Tensor, scales: Tensor, turns: bool) -> None:
        """`levels` are (out, in) int8, and `scales` (out,)."""
        super().__init__()
        self._turns = turns
        # Without VNNI two products are summed in 16 bits, which inputs of more than 7 bits could overflow.
        self._half_range = 127 if cpu_has_vnni() else 63
        warnings.filterwarnings("ignore", "torch.quantize_per_tensor")  # FBGEMM takes no other kind of tensor
        zeros = torch.zeros(len(levels), dtype=torch.long)
        weight = torch._make_per_channel_quantized_tensor(levels, scales.double(), zeros, 0)
        self._packed = torch.ops.quantized.linear_prepack(weight, None)

    def forward(self, x: Tensor) -> Tensor:
        if self._turns:
            x = _turned_in_blocks(x)
        peaks = x.abs().amax(1, keepdim=True).clamp_(min=1e-12)
        product: Tensor = torch.ops.quantized.linear_with_input_q_dq_qweight_dq_output_fp32(
            x / peaks, 1 / self._half_range, self._half_range + 1, self._packed
        )
        return product.mul_(peaks)
