import sys
from types import SimpleNamespace

import pytest
import torch

from studybot.decoder import int8, int8_kernels
from studybot.decoder.config import DecoderConfig
from studybot.decoder.int8_kernels import (
    CudaIntegers,
    Int8Product,
    OneDnnConvolution,
    OneDnnLinear,
    ShortSums,
    WeightOnly,
)

CPU = torch.device("cpu")
IS_X86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")
ON_X86 = [OneDnnLinear, OneDnnConvolution, *[ShortSums] * (sys.platform == "linux")] * IS_X86


@pytest.mark.parametrize("tokens", [1, 4, 5, 8, 33])
@pytest.mark.parametrize("kernel", [Int8Product, WeightOnly, CudaIntegers, *ON_X86])
def test_each_kernel_gives_the_float_product_whatever_a_tokens_size(kernel, tokens):
    torch.manual_seed(0)
    levels, scales = torch.randint(-127, 128, (135, 192), dtype=torch.int8), torch.rand(135) + 0.1
    x = torch.randn(tokens, 192) * torch.logspace(-3, 3, tokens)[:, None]
    expected, product = x @ (levels * scales[:, None]).T, kernel(levels, scales, CPU)(x)
    assert ((product - expected).norm(dim=1) / expected.norm(dim=1)).max() < 0.03


@pytest.mark.skipif(ShortSums not in ON_X86, reason="it is compiled for x86 Linux")
@pytest.mark.parametrize("spread", [10, 34, 70, 1000])
def test_short_sums_never_overflow_even_if_inputs_point_along_the_weights(spread):
    torch.manual_seed(0)
    levels = (torch.randn(64, 256) * spread).round().clamp(-127, 127).to(torch.int8)
    x = torch.cat([levels, -levels, levels.sign()]).float()
    expected, product = x @ levels.float().T, ShortSums(levels, torch.ones(64), CPU)(x)
    most = x.norm(dim=1)[:, None] * levels.float().norm(dim=1)
    assert ((product - expected).abs() / most).max() < 0.04


@pytest.mark.skipif(ShortSums not in ON_X86, reason="it is compiled for x86 Linux")
def test_short_sums_keep_zeros_and_nans_and_refuse_other_shapes():
    product = ShortSums(torch.ones(64, 64, dtype=torch.int8), torch.ones(64), CPU)
    x = torch.zeros(2, 64)
    x[1, 5] = torch.nan
    assert (product(x)[0].abs().sum(), product(x)[1].isnan().all()) == (0, True)
    with pytest.raises(RuntimeError, match="shapes"):
        product(torch.ones(2, 128))


def test_this_machines_fastest_kernel_passes_its_check():
    assert int8_kernels.best_kernel(CPU) is int8_kernels.candidates(CPU)[0]


class Skewed(Int8Product):
    def forward(self, x):
        return super().forward(x) * (1.1 if len(x) > 16 else 1)


class Unsupported(Int8Product):
    def forward(self, x):
        return torch.ops.onednn.an_operator_that_is_gone(x)


class Undefined(Int8Product):
    def forward(self, x):
        return super().forward(x) * torch.nan


@pytest.mark.parametrize("kernel", [Skewed, Unsupported, Undefined])
def test_a_faulty_kernel_gives_way_and_the_user_is_told(kernel, monkeypatch, caplog):
    monkeypatch.setattr(int8_kernels, "candidates", lambda _: [kernel])
    assert int8_kernels.best_kernel.__wrapped__(CPU) is Int8Product
    assert kernel.__name__ in caplog.text


@pytest.mark.skipif(not IS_X86 or int8_kernels.cpu_has_vnni(), reason="only AVX2 sums in 16 bits")
def test_the_check_sees_an_overflow(monkeypatch):
    monkeypatch.setattr(int8_kernels, "cpu_has_vnni", lambda: True)
    assert "off by" in int8_kernels.fault_of(OneDnnConvolution, CPU)


@pytest.mark.parametrize("kernels_seconds", [0.5, 2])
def test_a_gpu_keeps_the_faster_of_torchs_kernel_and_widening(monkeypatch, kernels_seconds):
    calls = []

    def kernel(x, levels, _):
        calls.append(len(x))
        return x.new_ones(len(x), len(levels))

    def seconds(work, **_):
        calls.clear()
        work()
        return [kernels_seconds if calls else 1]

    monkeypatch.setattr(torch, "_weight_int8pack_mm", kernel)
    monkeypatch.setattr(int8_kernels.timeit, "repeat", seconds)
    verdict = int8_kernels._widening_is_faster.__wrapped__(CPU)
    monkeypatch.setattr(int8_kernels, "_widening_is_faster", lambda _: verdict)
    calls.clear()
    gpu = torch.device("meta")
    product = WeightOnly(torch.ones(64, 64, dtype=torch.int8), torch.ones(64), gpu)
    for tokens in (16, 17):
        product(torch.ones(tokens, 64, device=gpu))
    assert calls == ([16, 17] if kernels_seconds < 1 else [16])


def test_the_check_reaches_the_kernel_that_mps_has_for_12_tokens_and_more(monkeypatch):
    sound = torch._weight_int8pack_mm
    assert int8_kernels.fault_of(WeightOnly, CPU) is None
    monkeypatch.setattr(torch, "_weight_int8pack_mm", lambda x, *rest: sound(x, *rest) * (len(x) < 12))
    assert "off by" in int8_kernels.fault_of(WeightOnly, CPU)


@pytest.mark.parametrize(
    ("gibibytes", "has_bfloat16", "is_at_8_bits"), [(8, True, False), (6, True, True), (16, False, True)]
)
def test_a_card_runs_8_bits_if_it_lacks_bfloat16_or_the_room(
    monkeypatch, gibibytes, has_bfloat16, is_at_8_bits
):
    card = SimpleNamespace(total_memory=gibibytes * 2**30)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: card)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: has_bfloat16)
    assert int8.suits(DecoderConfig(49159, 2048, 8192, 40, 32, 8), torch.device("cuda")) == is_at_8_bits
