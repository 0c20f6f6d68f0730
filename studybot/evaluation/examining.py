"""Puts a file's questions to an assistant, as a user would."""

from collections.abc import Callable

from studybot.assistant import Assistant
from studybot.errors import InputError
from studybot.evaluation.questions import Question
from studybot.evaluation.scoring import Outcome
from studybot.text.questions import checked_question


def examine(
    assistant: Assistant, keys: list[Question], progress: Callable[[str, float], None]
) -> list[Outcome]:
    questions = []
    for number, key in enumerate(keys, start=1):
        try:
            questions.append(checked_question(key.question))
        except InputError as error:
            raise InputError(f"Question {number} of the file: {error.problem}", error.remedy) from error
    outcomes = []
    for number, (key, question) in enumerate(zip(keys, questions, strict=True)):
        progress(question, number / len(keys))
        outcomes.append(Outcome(key=key, answer=assistant.ask(question)))
    return outcomes
