"""Which device runs the models, and what its processor can do."""

import torch

from studybot.errors import ModelError


def choose_device(requested: str = "auto") -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if requested == "auto":
        return torch.device(next(name for name, present in available.items() if present))
    kind, _, number = requested.partition(":")
    if not available.get(kind) or (number and int(number) >= torch.cuda.device_count()):
        raise ModelError(
            f"This machine has no {requested} device.", "Use --device cpu, or leave --device out."
        )
    return torch.device(requested)


def cpu_has_bfloat16() -> bool:
    """True only for native instructions: emulated bfloat16 is slower than float32."""
    return torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported()  # type: ignore[no-untyped-call]
