"""Times the first sentence of a question that is pasted, and of one that is typed."""

import time

from studybot.assistant import Assistant
from studybot.client.read_ahead import ReadAhead
from studybot.evaluation.speed.stopwatch import Stopwatch

PASTED, TYPED = "first sentence of a pasted question", "first sentence after ten seconds of typing"
_TYPING_SECONDS = 10


def time_first_sentence(assistant: Assistant, question: str, is_typed: bool, watch: Stopwatch) -> None:
    """It is typed at an even pace, and Enter comes as one more key."""
    ahead = ReadAhead(assistant.read_ahead)
    for end in range(1, len(question) + 1) if is_typed else ():
        ahead.typed(question[:end])
        time.sleep(_TYPING_SECONDS / len(question))
    with watch.timing(TYPED if is_typed else PASTED):
        ahead.wait()
        events = assistant.stream(question, strictness=0)
        next(events), next(events)
