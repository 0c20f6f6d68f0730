"""What the marker's two heads learn from: the model-written replies of `marked_replies.toml`."""

import tomllib
from collections import defaultdict
from pathlib import Path

from studybot.answering.marking import MARKING, marking_key, whether_right
from studybot.answering.prompt import Excerpt
from studybot.training.large.heads import Observed
from studybot.training.large.observing import Observer
from studybot.types import Value

MARKED_REPLIES = Path(__file__).with_name("marked_replies.toml")


class _Item(Value):
    question: str
    quote: str
    answer: str
    right: list[str]
    wrong: list[str]
    partly: list[str] = []


def observed_marks(observer: Observer) -> dict[str, list[Observed]]:
    """One head tells right from wrong, and the other a part of the answer from all of it."""
    observed = defaultdict[str, list[Observed]](list)
    for subject, items in tomllib.loads(MARKED_REPLIES.read_text(encoding="utf-8")).items():
        for item in map(_Item.model_validate, items):
            key = Excerpt.of(marking_key(item.question, item.answer, item.quote))
            replies = [*item.right, *item.wrong, *item.partly]
            opinions = dict(
                zip(replies, observer.opinions(MARKING, [key], [*map(whether_right, replies)]), strict=True)
            )
            for matter, some, truth in (
                ("right_reply", item.right, True),
                ("right_reply", item.wrong, False),
                ("partial_reply", item.partly, True),
                ("partial_reply", item.right, False),
            ):
                observed[matter] += [Observed(subject, truth, opinions[reply].opinion) for reply in some]
    return observed
