"""Runs a decoder in two parts, so that only its top layers, and only on a reply's tokens, need gradients."""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from studybot.decoder.cache import KVCache
from studybot.decoder.decoder import Decoder
from studybot.decoder.reply_adapter import twin_of
from studybot.training.loop import summed_loss
from studybot.training.lora import add_lora
from studybot.training.packing import Pack


class LowerStates:
    """Each token's state where the top layers begin. They are kept on disk, so no run computes them twice."""

    def __init__(self, folder: Path, base: str, top_layers: int) -> None:
        self._folder, self._base, self._top_layers = folder, base, top_layers

    @torch.inference_mode()
    def keep(self, decoder: Decoder, pack: Pack) -> None:
        if (file := self._file(pack)).exists():
            return
        placement = decoder.placement(pack.positions.to(decoder.device), pack.mask().to(decoder.device))
        x = decoder.embedding(pack.tokens.to(decoder.device)).to(decoder.dtype)
        for layer in decoder.layers[: -self._top_layers]:
            x = layer(x, placement, None)
        self._folder.mkdir(parents=True, exist_ok=True)
        save_file({"states": decoder.unturn(x).bfloat16().cpu()}, file.with_suffix(".part"))
        file.with_suffix(".part").replace(file)

    def of(self, pack: Pack) -> Tensor:
        """(tokens, width)"""
        return load_file(self._file(pack))["states"]

    def _file(self, pack: Pack) -> Path:
        identity = repr((self._base, self._top_layers, pack.tokens.tolist()))
        return self._folder / f"{hashlib.sha256(identity.encode()).hexdigest()[:24]}.safetensors"


class _GrowingCache(KVCache):
    """Nothing is written in place, so gradients pass through it."""

    def __init__(self) -> None:
        self._held: dict[int, tuple[Tensor, Tensor]] = {}

    def extend(
        self, layer: int, positions: Tensor, keys: Tensor, values: Tensor, visible: int
    ) -> tuple[Tensor, Tensor]:
        earlier_keys, earlier_values = self._held.get(layer, (keys[:, :, :0], values[:, :, :0]))
        self._held[layer] = torch.cat([earlier_keys, keys], 2), torch.cat([earlier_values, values], 2)
        return self._held[layer]


class TopLayers:
    def __init__(self, frozen: Decoder, lower: LowerStates, rank: int, top_layers: int) -> None:
        self._frozen, self._lower, self._top_layers = frozen, lower, top_layers
        self.adapted = twin_of(frozen)
        add_lora(self.adapted, rank, top_layers)

    def losses(self, packs: list[Pack]) -> Iterator[Tensor]:
        return (summed_loss(self.target_logits(pack), pack) for pack in packs)

    def target_logits(self, pack: Pack) -> Tensor:
        """(targets, vocabulary)"""
        device, cache = self._frozen.device, _GrowingCache()
        lower, mask = self._lower.of(pack).to(device, self._frozen.dtype), pack.mask()

        def through(decoder: Decoder, rows: Tensor, seen: Tensor) -> Tensor:
            placement = decoder.placement(pack.positions[rows].to(device), mask[rows][:, seen].to(device))
            x = lower[rows]
            for layer in decoder.layers[-self._top_layers :]:
                x = layer(x, placement, cache)
            return x

        every = torch.arange(len(pack.tokens))
        prompts = every[~torch.isin(every, pack.predictors)]
        through(self._frozen, prompts, prompts)
        replies = through(self.adapted, pack.predictors, torch.cat([prompts, pack.predictors]))
        logits: Tensor = self.adapted.head(self.adapted.norm(replies))
        return logits.float()
