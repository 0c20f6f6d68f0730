"""Keeps the frozen decoder's opinions on disk, so that a broken or longer run asks for none twice."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save_file

from studybot.answering import prompt
from studybot.answering.own_engine import OwnEngine, log_odds_against
from studybot.decoder.heads import Opinion
from studybot.training.large.branches import Branches

_TOKENS_AT_ONCE = 300  # a pass attends to all of its requests, and only then masks the others


class Opinions(NamedTuple):
    """As a `Reading` gives them."""

    opinion: Opinion
    readiness: Opinion


class Observer:
    def __init__(self, engine: OwnEngine, folder: Path) -> None:
        self.engine, self._folder = engine, folder

    def opinions(
        self, briefing: prompt.Briefing, excerpts: Sequence[prompt.Excerpt], requests: list[str]
    ) -> list[Opinions]:
        unasked = [one for one in dict.fromkeys(requests) if not self._file(briefing, excerpts, one).exists()]
        batch: list[str] = []
        for request in unasked:
            batch.append(request)
            if (
                len(self.engine.tokenizer.encode(" ".join(batch))) >= _TOKENS_AT_ONCE
                or request == unasked[-1]
            ):
                self.branches(briefing, excerpts, batch)
                batch = []
        kept = (load_file(self._file(briefing, excerpts, request)) for request in requests)
        return [
            Opinions(*(Opinion(odds, one["states"].float()) for odds in one["odds"].tolist())) for one in kept
        ]

    def branches(
        self, briefing: prompt.Briefing, excerpts: Sequence[prompt.Excerpt], requests: list[str]
    ) -> Branches:
        branches = Branches(self.engine, self.engine.read(briefing, excerpts), requests)
        yes, no, decline = (
            self.engine.tokenizer.encode(word)[0] for word in (prompt.YES, prompt.NO, prompt.DECLINE_WORD)
        )
        self._folder.mkdir(parents=True, exist_ok=True)
        for request, logits, states in zip(requests, branches.logits, branches.states, strict=True):
            odds = torch.tensor([float(logits[yes] - logits[no]), log_odds_against(logits, decline)])
            file = self._file(briefing, excerpts, request)
            save_file({"odds": odds, "states": states.half()}, file.with_suffix(".part"))
            file.with_suffix(".part").replace(file)
        return branches

    def _file(self, briefing: prompt.Briefing, excerpts: Sequence[prompt.Excerpt], request: str) -> Path:
        identity = repr((self.engine.choice.base, briefing, list(excerpts), request))
        return self._folder / f"{hashlib.sha256(identity.encode()).hexdigest()[:24]}.safetensors"
