"""Cited answers from your own course material. The names in `__all__` are the whole public interface."""

from importlib import import_module
from typing import TYPE_CHECKING

from studybot.errors import StudybotError

if TYPE_CHECKING:
    from studybot.assistant import Assistant
    from studybot.types import (
        Answer,
        AnswerPiece,
        Citation,
        IndexReport,
        Location,
        Mark,
        PassagesFound,
        QuizQuestion,
        SearchResult,
        Status,
        Turn,
    )

__all__ = [
    "Answer",
    "AnswerPiece",
    "Assistant",
    "Citation",
    "IndexReport",
    "Location",
    "Mark",
    "PassagesFound",
    "QuizQuestion",
    "SearchResult",
    "Status",
    "StudybotError",
    "Turn",
]


def __getattr__(name: str) -> object:
    # Deferred, so that `studybot.decoder` imports on a host that has only torch.
    if name not in __all__:
        raise AttributeError(f"module 'studybot' has no attribute {name!r}")
    return getattr(import_module("studybot.assistant" if name == "Assistant" else "studybot.types"), name)
