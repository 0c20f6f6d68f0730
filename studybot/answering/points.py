"""Cuts an answer into the points that a reply may have or lack. Each is a run of the answer's own words."""

import re
from itertools import pairwise
from typing import NamedTuple

from studybot.text.quoting import words_and_markers
from studybot.text.spans import masked
from studybot.text.words import content_stems, squash

_MOST_POINTS = 5  # each costs the decoder a judgement
# Only what joins equals. A reason or a condition means nothing apart from its clause.
_JOINT = re.compile(
    r";\s+(?:and )?|,? (?:and|but|while|whereas) |, (?=(?:[^\s,]+ ){0,3}[^\s,]+(?:, (?:[^,]+,? )?| )and )"
)
_HELD_TOGETHER = re.compile(
    r"\([^()]*\)|\bbetween [^,;]+? and \w"
    r"|^(?:In|On|At|For|To|By|With|During|After|Before|When|If|Unlike|Because|Since|As|\w+(?=,))\b"
    r"[^,;]*, (?!and |but |while |whereas )"
)


class Point(NamedTuple):
    text: str
    markers: str  # those of its sentence, such as " [1] [2]"


def points_of(answer: str, question: str) -> list[Point]:
    """What only repeats the question is no point, and nor is a remark that cites nothing."""
    sentences: list[Point] = []
    for words, marker in words_and_markers(answer):
        if words.strip() or not sentences:
            sentences.append(Point(words, marker))
        else:
            sentences[-1] = Point(sentences[-1].text, sentences[-1].markers + marker)
    asked = {*content_stems(question)}
    cited = [Point(_trimmed(text), markers) for text, markers in sentences if markers and "```" not in text]
    parts = [Point(part, markers) for text, markers in cited for part in _parts(text, question)]
    points = parts if len(parts) <= _MOST_POINTS else cited
    return [point for point in points if {*content_stems(point.text)} - asked][:_MOST_POINTS]


def _parts(sentence: str, question: str) -> list[str]:
    plain = _HELD_TOGETHER.sub(lambda found: "_" * len(found[0]), masked(sentence))
    joints = [found.span() for found in _JOINT.finditer(plain) if not _is_in(question, found)]
    spans = pairwise([(0, 0), *joints, (len(sentence), 0)])
    return [_trimmed(sentence[start:end]) for (_, start), (end, _) in spans]


def _is_in(question: str, joint: re.Match[str]) -> bool:
    """As the "and" of "Marks and Spencer" is."""
    before, after = joint.string[: joint.start()].split()[-1:], joint.string[joint.end() :].split()[:1]
    return squash("".join([*before, joint[0], *after]).rstrip(".,")) in squash(question)


def _trimmed(text: str) -> str:
    return text.removeprefix(".").strip().strip("“”").removesuffix(".")
