import json

import pytest
import torch

from studybot import Answer, Citation, Location, StudybotError
from studybot.answering.marking import SURE_OF_NO, SURE_OF_YES, marked, whether_right, whether_said
from studybot.answering.points import points_of
from studybot.decoder.heads import Head, Opinion
from studybot.training.large.heads import Fitted, Observed
from studybot.training.large.marking import MARKED_POINTS, PointedReplies, items_of, with_cuts
from studybot.training.large.pupils import PUPILS_FILE, training_replies, unseen_replies

QUESTION, GATES, WALLS = "How do locks wear?", "The gates rot", "the walls crack"
YES, NO, UNSURE = 9.0, -9.0, 1.0  # log odds


def answer(text):
    cited = Citation(n=1, source="locks.md", quote=text, location=Location(), highlighted=False)
    return Answer(status="answered", answer=f"{text} [1].", citations=[cited])


class Marker:
    """A writer whose nth head reads the nth of the log odds that are given for a request."""

    def __init__(self, names, odds):
        self.instructed, self._odds, size = self, odds, len(names)
        self.heads = {
            name: Head(torch.eye(size)[at : at + 1], torch.zeros(2), torch.tensor([0, YES]))
            for at, name in enumerate(names)
        }

    def read(self, *_):
        return self

    def opinion(self, request):
        odds = self._odds.get(request)
        return Opinion(YES, None if odds is None else torch.tensor([odds]))


SAID, MISSING, DENIED, UNCLEAR = (YES, NO), (NO, NO), (NO, YES), (UNSURE, NO)


@pytest.mark.parametrize(
    ("whole", "gates", "walls", "verdict", "lines"),
    [
        (YES, SAID, MISSING, "right", []),
        (NO, SAID, MISSING, "partly", [f"You have: “{GATES}” [1].", f"Still needed: “{WALLS}” [1]."]),
        (
            UNSURE,
            DENIED,
            SAID,
            "partly",
            [f"You have: “{WALLS}” [1].", f"Your reply goes against: “{GATES}” [1]."],
        ),
        (UNSURE, SAID, UNCLEAR, "unsure", []),
        (NO, DENIED, MISSING, "wrong", [f"Your reply goes against: “{GATES}” [1]."]),
        (NO, MISSING, MISSING, "wrong", []),
        (NO, (YES, YES), MISSING, "unsure", []),
        (YES, UNCLEAR, DENIED, "unsure", []),
        (NO, SAID, SAID, "unsure", []),
        (UNSURE, MISSING, MISSING, "unsure", []),
    ],
)
def test_feedback_names_only_the_points_that_the_heads_are_sure_of(whole, gates, walls, verdict, lines):
    odds = {
        whether_right("hm"): (whole, 0, 0),
        whether_said("hm", GATES): (0, *gates),
        whether_said("hm", WALLS): (0, *walls),
    }
    own = answer(f"{GATES}, and {WALLS}")
    mark = marked(Marker(["right_reply", "said_point", "contradicted_point"], odds), QUESTION, own, "hm")
    assert (mark.verdict, mark.feedback.splitlines()[1:-1]) == (verdict, lines)
    assert (mark.feedback.endswith(own.answer), mark.citations) == (True, own.citations)


@pytest.mark.parametrize(
    ("odds", "verdict"),
    [
        ((YES, NO), "right"),
        ((NO, YES), "wrong"),
        ((YES, YES), "partly"),
        ((UNSURE, NO), "unsure"),
        (None, "unsure"),
    ],
)
def test_the_two_heads_of_an_earlier_adapter_still_mark(odds, verdict):
    asked = (
        "A student answered: “hm”\nIs the student's answer correct? Reply Yes or No."  # as they learned it
    )
    marker = Marker(["right_reply", "partial_reply"], {asked: odds})
    assert marked(marker, QUESTION, answer(f"{GATES}, and {WALLS}"), "hm").verdict == verdict


@pytest.mark.parametrize(
    ("own", "reply", "passes"),
    [
        ("Into the lock and the basin", "into lock and basin!", True),
        ("1,250", "1250", True),
        ("Into the lock and the basin", "from the lock and the basin", False),
        ("Into the lock and the basin", "into the lock or the basin", False),
        ("Locks wear by rot", "by rot", False),
        ("Vitamin A", "vitamin", False),
        ("40%", "40", False),
        ("n!", "n", False),
        ("-3", "3", False),
        ("The", "?", False),
    ],
)
def test_without_heads_only_the_answer_itself_passes(own, reply, passes):
    assert marked(Marker([], {}), QUESTION, answer(own), reply).verdict == ("right" if passes else "unsure")


@pytest.mark.parametrize(
    ("own", "points"),
    [
        ("They need oak, tar and pitch [1].", ["They need oak", "tar", "pitch"]),
        ("In a dry year, gates warp and leak [1].", ["In a dry year, gates warp", "leak"]),
        (
            "Gates last between 20 and 30 years (oak and elm) [1].",
            ["Gates last between 20 and 30 years (oak and elm)"],
        ),
        ("Run `a and b` [1] [2]. Gates rot [2]. The course doesn't say why.", ["Run `a and b`", "Gates rot"]),
        (
            "Smith and Sons build locks because oak is cheap [1].",
            ["Smith and Sons build locks because oak is cheap"],
        ),
        ("Locks wear, but walls last [1].", ["walls last"]),
    ],
)
def test_an_answer_is_cut_only_between_equals(own, points):
    assert [point.text for point in points_of(own, "How do the locks of Smith and Sons wear?")] == points


def test_each_written_reply_has_a_sign_for_each_point():
    for _, item in items_of(MARKED_POINTS, PointedReplies):
        assert {len(signs) for signs in item.replies.values()} == {len(item.points)}, item.question


def test_training_moves_a_heads_own_cuts_to_the_markers():
    scores = torch.cat([torch.linspace(-10, 0, 101), torch.linspace(-5, 5, 101)])
    observed = [Observed("", at > 100, Opinion(0, one.view(1, 1))) for at, one in enumerate(scores)]
    head = Head(torch.ones(1, 1), torch.zeros(2), torch.zeros(2))
    scaled = with_cuts(Fitted(head, scores, 0, 0), observed, 0.105, 0.205).head
    chances = torch.tensor([scaled.log_odds(one.opinion) for one in observed]).sigmoid()
    assert ((chances[:101] >= SURE_OF_YES).sum(), (chances[101:] <= SURE_OF_NO).sum()) == (11, 21)


def test_the_unseen_domains_are_never_trained_on(tmp_path):
    with pytest.raises(StudybotError, match=PUPILS_FILE):
        training_replies(tmp_path)
    replies = [{"reply": str(at), "label": "correct"} for at in range(300)]
    rows = (
        {"set": "scientsbank", "split": split, "question": split, "answers": ["A"], "replies": replies}
        for split in ("train", "unseen-domains")
    )
    (tmp_path / PUPILS_FILE).write_text("\n".join(map(json.dumps, rows)))
    taken = [*training_replies(tmp_path), *unseen_replies(tmp_path)]
    assert [(one.question, len(one.replies)) for one in taken] == [("train", 5), ("unseen-domains", 200)]
