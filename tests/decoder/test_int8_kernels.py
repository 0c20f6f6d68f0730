import pytest
import torch

from studybot.decoder import int8_kernels
from studybot.decoder.int8_kernels import Int8Product, OneDnnConvolution, OneDnnLinear, WeightOnly

CPU = torch.device("cpu")
IS_X86 = torch.backends.cpu.get_cpu_capability() in ("AVX2", "AVX512")


@pytest.mark.parametrize("tokens", [1, 7, 33])
@pytest.mark.parametrize("kernel", [Int8Product, WeightOnly, *[OneDnnLinear, OneDnnConvolution] * IS_X86])
def test_each_kernel_gives_the_float_product_whatever_a_tokens_size(kernel, tokens):
    torch.manual_seed(0)
    levels, scales = torch.randint(-127, 128, (135, 192), dtype=torch.int8), torch.rand(135) + 0.1
    x = torch.randn(tokens, 192) * torch.logspace(-3, 3, tokens)[:, None]
    expected, product = x @ (levels * scales[:, None]).T, kernel(levels, scales, CPU)(x)
    assert ((product - expected).norm(dim=1) / expected.norm(dim=1)).max() < 0.03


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
