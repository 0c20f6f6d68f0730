"""The 8-bit path on an Arm processor, against float32. `.ci/arm` runs it under qemu, with only torch."""

import platform
from functools import partial

import torch

from studybot.decoder import int8
from studybot.decoder.config import DecoderConfig
from studybot.decoder.decoder import Decoder
from studybot.decoder.generation import Generation
from studybot.decoder.int8_kernels import WeightOnly
from studybot.decoder.sampling import Sampling

if __name__ == "__main__":
    assert platform.machine() == "aarch64"
    torch.manual_seed(0)
    config, tokens = DecoderConfig(263, 128, 128, 2, 2, 1), torch.arange(40)
    plain = Decoder.with_random_weights(config).requires_grad_(False)
    converted = partial(int8.quantise, config, lambda name: plain.get_parameter(f"{name}.weight"))
    packed = int8.assemble(config, converted, torch.device("cpu"))
    assert type(packed.head) is WeightOnly
    expected, cache = plain.head(plain(tokens)), packed.new_cache(len(tokens))
    logits = torch.cat([packed.head(packed(piece, cache)) for piece in tokens.split([35, 1, 4])])
    error = float(((logits - expected).norm(dim=1) / expected.norm(dim=1)).max())
    assert error < 0.05, error  # rounding these weights to 8 bits costs 3% on any processor
    ours, reference = (list(Generation(one, [1, 2, 3], 6).tokens(Sampling(), -1)) for one in (packed, plain))
    assert ours == reference
    print(f"On Arm, with torch {torch.__version__}, the 8-bit logits are within {error:.1%} of float32's.")
