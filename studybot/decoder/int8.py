"""The decoder at 8 bits, for a CPU, MPS or a small card. The time of a token is the time to read the weights.

A few channels hold values hundreds of times the rest, which would leave the others no bits. So every
projection's input is first turned by an orthogonal matrix, which spreads those over all channels and which
the weights undo. Only the turn before `down` costs anything; the others are folded into the weights.
"""

from collections.abc import Callable
from functools import cache

import torch
from torch import Tensor, nn

from studybot.decoder.config import DecoderConfig
from studybot.decoder.decoder import PROJECTIONS, Decoder
from studybot.decoder.int8_kernels import Int8Product, best_kernel
from studybot.runtime.machine_capacity import SPARE_GPU_MEMORY
from studybot.runtime.torch_device import cpu_has_bfloat16, working_dtype

_BLOCK = 64
_ROWS_AT_ONCE = 4096  # bounds the memory that converting the embedding and the head takes

_NORM_BEFORE = {"qkv": "attention_norm", "gate_up": "feed_forward_norm"}

Tensors = dict[str, Tensor]


def suits(config: DecoderConfig, device: torch.device) -> bool:
    """On CUDA bfloat16 is the more exact, if the card has it and the memory."""
    if device.type == "cuda" and working_dtype(device) == torch.bfloat16:
        memory = torch.cuda.get_device_properties(device).total_memory
        if 2 * config.weight_count + SPARE_GPU_MEMORY <= memory:
            return False
    return config.head_size % _BLOCK == 0 and config.intermediate_size % _BLOCK == 0


@cache
@torch.inference_mode(False)
def _hadamard(device: torch.device) -> Tensor:
    """(block, block): orthogonal, and its own inverse."""
    matrix = torch.ones(1, 1)
    while len(matrix) < _BLOCK:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return matrix.div_(_BLOCK**0.5).to(device)


def _turned_in_blocks(x: Tensor) -> Tensor:
    return (x.reshape(-1, _BLOCK) @ _hadamard(x.device)).view(x.shape)


@cache
@torch.inference_mode(False)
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
        mixing = _mixing(x.shape[1]).to(x.device)
        return _turned_in_blocks(mixing.T @ x.view(len(x), -1, _BLOCK)).view(x.shape)


class TurningFirst(nn.Module):
    def __init__(self, product: nn.Module) -> None:
        super().__init__()
        self.product = product

    def forward(self, x: Tensor) -> Tensor:
        product: Tensor = self.product.forward(_turned_in_blocks(x))
        return product


class _Lookup(nn.Module):
    """The table stays in its file, where unused rows take no memory, unless a CUDA graph must read it."""

    def __init__(self, table: Tensor, device: torch.device) -> None:
        super().__init__()
        self._table = table.to(device) if device.type == "cuda" else table

    def forward(self, tokens: Tensor) -> Tensor:
        return self._table[tokens.to(self._table.device)].float().to(tokens.device)


def is_int8(decoder: Decoder) -> bool:
    return isinstance(decoder.head, Int8Product)


def _rounded(weight: Tensor) -> tuple[Tensor, Tensor]:
    scales = (weight.abs().amax(1) / 127).clamp_(min=1e-12).bfloat16()
    return weight.div_(scales[:, None]).round_().clamp_(-127, 127).to(torch.int8), scales


def quantise(config: DecoderConfig, weight_of: Callable[[str], Tensor], part: str) -> Tensors:
    """What `assemble` takes for one part: `embedding`, `head`, or a layer such as `layers.3`."""

    def reading(weight: Tensor, norm: str) -> Tensor:
        # RMSNorm without its gains commutes with a turn.
        return _turned(weight.float() * weight_of(norm))

    def writing(weight: Tensor) -> Tensor:
        return _turned(_turned_in_blocks(weight.float()).T.contiguous()).T.contiguous()

    if part == "embedding":
        return {
            part: torch.cat(
                [_turned(rows.float()).bfloat16() for rows in torch.split(weight_of(part), _ROWS_AT_ONCE)]
            )
        }
    if part == "head":
        slices = [_rounded(reading(rows, "norm")) for rows in torch.split(weight_of(part), _ROWS_AT_ONCE)]
        levels, scales = (torch.cat(kind) for kind in zip(*slices, strict=True))
        return {"head.levels": levels, "head.scales": scales}
    tensors = {}
    for name in PROJECTIONS:
        weight = weight_of(f"{part}.{name}")
        weight = reading(weight, f"{part}.{_NORM_BEFORE[name]}") if name in _NORM_BEFORE else writing(weight)
        if name == "qkv":  # so that `attended` gets a turned input
            value_rows = config.num_key_value_heads * config.head_size
            weight[-value_rows:] = _turned_in_blocks(weight[-value_rows:].T).T
        tensors[f"{name}.levels"], tensors[f"{name}.scales"] = _rounded(weight)
    return tensors


def turned_factors(
    config: DecoderConfig, name: str, a: Tensor, b: Tensor, weight_of: Callable[[str], Tensor]
) -> tuple[Tensor, Tensor]:
    """LoRA's factors in the basis that `quantise` gives a projection, so that they can run beside it."""
    layer, _, part = name.rpartition(".")
    if part not in _NORM_BEFORE:
        # `down` turns its own input.
        return _turned_in_blocks(a) if part == "attended" else a, _turned(b.T.contiguous()).T
    if part == "qkv":
        value_rows = config.num_key_value_heads * config.head_size
        b = torch.cat([b[:-value_rows], _turned_in_blocks(b[-value_rows:].T).T])
    return _turned(a * weight_of(f"{layer}.{_NORM_BEFORE[part]}")), b


def assemble(config: DecoderConfig, tensors_of: Callable[[str], Tensors], device: torch.device) -> Decoder:
    """Asks for one part at a time, so that no second copy of the weights is ever held."""
    with torch.device("meta"):
        decoder = Decoder(config)

    def product(tensors: Tensors, name: str) -> nn.Module:
        made = best_kernel(device)(tensors[f"{name}.levels"], tensors[f"{name}.scales"], device)
        return TurningFirst(made) if name == "down" else made

    decoder.set_submodule("embedding", _Lookup(tensors_of("embedding")["embedding"], device))
    decoder.head = product(tensors_of("head"), "head")
    for depth, layer in enumerate(decoder.layers):
        tensors = tensors_of(f"layers.{depth}")
        for name in PROJECTIONS:
            layer.set_submodule(name, product(tensors, name))
        for name in _NORM_BEFORE.values():
            layer.set_submodule(name, nn.RMSNorm(config.hidden_size, config.rms_norm_eps, False))
    decoder.norm.weight = nn.Parameter(torch.ones(config.hidden_size, device=device), requires_grad=False)
    decoder.unturn = _Unturn()
    decoder.rounds_attention = device.type == "cpu" and cpu_has_bfloat16()
    return decoder.eval()
