"""Scores follow-ups on the sample course against the same questions asked in full.

    python benchmarks/conversations.py

The conversations are model-written and model-labelled. For a change of topic, each question of the sample
course's own file is put after one of them.
"""

import json
import re
import tempfile
from itertools import cycle
from pathlib import Path

from studybot import Assistant, PassagesFound, Turn
from studybot.evaluation.questions import read_questions

ROOT = Path(__file__).parent.parent


def taken_as(assistant: Assistant, question: str, history: list[Turn]) -> str:
    found = next(assistant.stream(question, history=history))
    assert isinstance(found, PassagesFound)
    return found.question


def main(assistant: Assistant) -> None:
    assistant.index(ROOT / "corpus")
    lines = Path(__file__).with_name("sample-conversations.jsonl").read_text(encoding="utf-8").splitlines()
    talks, turns, followed, in_full = [json.loads(line) for line in lines], [], 0, 0
    for talk in talks:
        turns.append(Turn(question=talk["first"], answer=assistant.ask(talk["first"]).answer))
        answers = assistant.ask(talk["follow_up"], history=turns[-1:]), assistant.ask(talk["in_full"])
        follows, stands = (
            answer.status == "answered" and bool(re.search(talk["must"], answer.answer, re.IGNORECASE))
            for answer in answers
        )
        followed, in_full = followed + follows, in_full + stands
        if stands and not follows:
            print(f"Lost: {taken_as(assistant, talk['follow_up'], turns[-1:])} {answers[0].answer}")
    print(f"Of {len(talks)}: {followed} right as follow-ups, {in_full} asked in full")
    others = [key.question for key in read_questions(ROOT / "tests/sample-questions.jsonl")]
    pairs = zip(others, cycle(turns), strict=False)
    changed = [one for one, turn in pairs if taken_as(assistant, one, [turn]) != taken_as(assistant, one, [])]
    print(f"Of {len(others)} new topics, {len(changed)} were not taken as typed", *changed, sep="\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Assistant(scratch))
