"""LoRA that acts only on the tokens of a reply.

It is never merged, so the passages are still read once, by the frozen decoder that the heads were fitted to.
"""

import copy

from torch import Tensor, nn

from studybot.decoder import int8
from studybot.decoder.adapters import Adapter
from studybot.decoder.decoder import Decoder, Layer
from studybot.decoder.loading import StoredWeights
from studybot.errors import ModelError


class _Beside(nn.Module):
    def __init__(self, frozen: nn.Module, a: Tensor, b: Tensor) -> None:
        super().__init__()
        self.frozen, self.a, self.b = frozen, a, b.T.contiguous()  # (rank, in) and (rank, out)

    def forward(self, x: Tensor) -> Tensor:
        product: Tensor = self.frozen(x)
        # A matrix product would round by the number of rows, and so by which other answers share the pass.
        narrowed = (x[:, None] * self.a).sum(2, keepdim=True)
        return product.add_((narrowed * self.b).sum(1))


def twin_of(decoder: Decoder) -> Decoder:
    """It shares every weight, and its projections can be replaced without touching the original's."""
    containers = (Decoder, Layer, nn.ModuleList)
    shared = {id(part): part for part in decoder.modules() if not isinstance(part, containers)}
    return copy.deepcopy(decoder, shared)


def with_reply_adapter(decoder: Decoder, weights: StoredWeights, adapter: Adapter) -> Decoder:
    """`weights` are those that `decoder` was loaded from."""
    twin = twin_of(decoder)
    for name in {name.rpartition(".")[0] for name in adapter.factors}:
        a, b = (adapter.factors[f"{name}.{factor}"].float() for factor in "ab")
        if weights.shapes.get(f"{name}.weight") != (len(b), a.shape[1]):
            raise ModelError("The adapter's shapes don't fit this model.", "Use the model it was trained on.")
        frozen = twin.get_submodule(name)
        if int8.is_int8(decoder):
            a, b = int8.turned_factors(decoder.config, name, a, b, weights.read)
        a, b = (factor.to(decoder.device, decoder.dtype).contiguous() for factor in (a, b))
        twin.set_submodule(name, _Beside(frozen, a, b))
    return twin
