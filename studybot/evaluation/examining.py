"""Puts a file's questions to the models."""

from collections.abc import Callable

from studybot.errors import InputError
from studybot.evaluation.questions import Question
from studybot.evaluation.scoring import Outcome
from studybot.questions import checked_question
from studybot.search.store import Store
from studybot.settings import Settings
from studybot.types import Answer


def examine(
    settings: Settings, keys: list[Question], progress: Callable[[str, float], None]
) -> list[Outcome]:
    questions = []
    for number, key in enumerate(keys, start=1):
        try:
            questions.append(checked_question(key.question))
        except InputError as error:
            raise InputError(f"Question {number} of the file: {error.problem}", error.remedy) from error
    store = Store.of(settings)
    store.require()

    from studybot.answering.answerer import Trace
    from studybot.engine import Engine

    engine, outcomes = Engine(settings, store), []
    for number, (key, question) in enumerate(zip(keys, questions, strict=True)):
        progress(question, number / len(keys))
        trace = Trace()
        *_, answer = engine.answer(question, settings.strictness, trace)
        assert isinstance(answer, Answer)
        outcomes.append(
            Outcome(key=key, answer=answer, confidence=trace.confidence, fell_back=trace.fell_back)
        )
    return outcomes
