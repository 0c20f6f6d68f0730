"""Marks a student's reply against Studybot's own answer. Passing a wrong reply is the worst outcome."""

import re
from collections.abc import Sequence
from typing import Literal

from studybot.answering.alignment import align
from studybot.answering.citing import MARKER
from studybot.answering.confidence import chance_of
from studybot.answering.engine import Reading
from studybot.answering.points import Point, points_of
from studybot.answering.prompt import Briefing, Excerpt
from studybot.answering.writer import Writer
from studybot.decoder.heads import Head
from studybot.text.words import content_stems
from studybot.types import Answer, Mark, Passage, Sentence, Verdict

Finding = Literal["said", "contradicted", "missing", "unclear"]  # the last is never shown

# Of the heads' chances. Training scales each head so that its own cuts fall on these.
SURE_OF_YES, SURE_OF_NO = 0.9, 0.35
POINT_HEADS = "said_point", "contradicted_point"
MARKING_HEADS = "right_reply", "partial_reply", *POINT_HEADS
_LEAST_ECHOED = 3  # words
_TERM = re.compile(r"""\w+(?:\.\w+)*|[^\w\s.,;:?"“”`]""")
_OPENINGS: dict[Verdict, str] = {
    "right": "Right.",
    "partly": "Partly right.",
    "wrong": "Not right.",
    "unsure": "Judge this one yourself.",
}
_LABELS: dict[Finding, str] = {
    "said": "You have",
    "contradicted": "Your reply goes against",
    "missing": "Still needed",
}
_UNANSWERED = "No answer to that question was found in the course material, so the reply can't be marked."

# The marking heads belong to this wording, and to that of the next three functions. So do users' own.
MARKING = Briefing(
    "You are a careful tutor. Answer only with what the documents say, never from your own knowledge."
)


def whether_right(reply: str) -> str:
    return f"A student answered: “{reply}”\nIs the student's answer correct? Reply Yes or No."


def whether_said(reply: str, point: str) -> str:
    return f"A student answered: “{reply}”\nPoint: “{point}”\nDid the student make this point?"


def marking_key(question: str, answer: str, quoted: str) -> Passage:
    """What the decoder reads before a reply."""
    lines = [quoted, f"Question: {question}", f"Correct answer: {answer}"]
    return Passage(
        source="", context="Marking key", sentences=[Sentence(text=line, kind="lines") for line in lines]
    )


def marked(writer: Writer, question: str, own: Answer, reply: str, found: Sequence[Passage] = ()) -> Mark:
    """`found` are the passages that search gives for the question."""
    if own.status == "declined":
        return Mark(verdict="unsure", feedback=_UNANSWERED, citations=[])
    verdict, findings = _judged(writer, question, own, reply, found)
    lines = [
        f"{label}: {'; '.join(points)}."
        for finding, label in _LABELS.items()
        if (points := [f"“{text}”{markers}" for (text, markers), one in findings.items() if one == finding])
    ]
    opening = "\n".join([_OPENINGS[verdict], *lines, *["The whole answer:"] * bool(lines)])
    gap = "\n" if own.answer.startswith("```") else " "
    return Mark(verdict=verdict, feedback=opening + gap + own.answer, citations=own.citations)


def _judged(
    writer: Writer, question: str, own: Answer, reply: str, found: Sequence[Passage]
) -> tuple[Verdict, dict[Point, Finding]]:
    answer, heads, engine = re.sub("[“”]", "", MARKER.sub("", own.answer)), writer.heads, writer.instructed
    if _terms(reply) == _terms(answer) != []:  # which is all that can pass where there are no heads
        return "right", {}
    if not engine or "right_reply" not in heads:
        return "unsure", {}
    quoted = "\n".join(citation.quote for citation in own.citations)
    echoes = [f"{quoted}\n{echo}" for echo in _echoed(reply, question, found) if echo not in quoted]
    keys = [engine.read(MARKING, [Excerpt.of(marking_key(question, answer, q))]) for q in [quoted, *echoes]]
    opinions = [key.opinion(whether_right(reply)) for key in keys]
    if opinions[0].states is None:  # the decoder's own Yes or No passes too many wrong replies
        return "unsure", {}
    right = chance_of(min(map(heads["right_reply"].log_odds, opinions)))
    # An adapter that has this head learned `right_reply` from no half-right replies.
    partial = heads.get("partial_reply")
    if partial and right > SURE_OF_NO and chance_of(partial.log_odds(opinions[0])) >= SURE_OF_YES:
        return "partly", {}
    points = points_of(own.answer, question)
    if len(points) < 2 or not heads.keys() >= {*POINT_HEADS}:
        return "right" if right >= SURE_OF_YES else "wrong" if right <= SURE_OF_NO else "unsure", {}
    findings = {point: _finding(keys[0], heads, reply, point) for point in points}
    kinds = {*findings.values()}
    # One good half can carry a reply. A point that is only missing may be more than the question asked for.
    if right >= SURE_OF_YES and "contradicted" not in kinds:
        return "right", {}
    if "said" in kinds and kinds & {"missing", "contradicted"}:
        return "partly", findings
    if right <= SURE_OF_NO and ("contradicted" in kinds or kinds == {"missing"}):
        return "wrong", {point: one for point, one in findings.items() if one == "contradicted"}
    # It may be half right, or have every point in the wrong order. To name its points would mislead.
    return "unsure", {}


def _finding(key: Reading, heads: dict[str, Head], reply: str, point: Point) -> Finding:
    opinion = key.opinion(whether_said(reply, point.text))
    said, against = (chance_of(heads[name].log_odds(opinion)) for name in POINT_HEADS)
    if said <= SURE_OF_NO:
        return "contradicted" if against >= SURE_OF_YES else "missing"
    return "said" if said >= SURE_OF_YES > against else "unclear"


def _echoed(reply: str, question: str, found: Sequence[Passage]) -> list[str]:
    """A wrong reply often garbles a sentence that Studybot's answer left out, and only that shows it."""
    added = set(content_stems(reply)) - set(content_stems(question))
    texts = (quote.text for quote in align(reply, list(found))[:1])
    return [
        text for text in texts if len(added & set(content_stems(text))) >= max(_LEAST_ECHOED, len(added) / 2)
    ]


def _terms(text: str) -> list[str]:
    """Every word and sign but "the", whatever their case and the stops between them."""
    plain = re.sub(r"(?<=\d),(?=\d{3})|(?<=\w)['’](?=\w)|(?<=[^\W\d]{2})!", "", text.casefold())
    return [term for term in _TERM.findall(plain) if term != "the"]
