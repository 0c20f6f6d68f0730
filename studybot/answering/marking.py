"""Marks a student's reply against Studybot's own answer. Passing a wrong reply is the worst outcome."""

import re

from studybot.answering import prompt
from studybot.answering.citing import MARKER
from studybot.answering.confidence import chance_of
from studybot.answering.writer import Writer
from studybot.text.words import content_stems
from studybot.types import Answer, Mark, Passage, Sentence, Verdict

_LEAST_RIGHT, _MOST_WRONG, _LEAST_PARTIAL = 0.6, 0.4, 0.9  # the heads' chances
_OPENINGS: dict[Verdict, str] = {
    "right": "Right.",
    "partly": "Partly right.",
    "wrong": "Not right.",
    "unsure": "Judge this one yourself.",
}
_UNANSWERED = "No answer to that question was found in the course material, so the reply can't be marked."


def marking_key(question: str, answer: str, quoted: str) -> Passage:
    """What the decoder reads before a reply. The heads belong to this wording."""
    lines = [quoted, f"Question: {question}", f"Correct answer: {answer}"]
    return Passage(
        source="", context="Marking key", sentences=[Sentence(text=line, kind="lines") for line in lines]
    )


def marked(writer: Writer, question: str, own: Answer, reply: str) -> Mark:
    if own.status == "declined":
        return Mark(verdict="unsure", feedback=_UNANSWERED, citations=[])
    verdict = _verdict(writer, question, own, reply)
    return Mark(verdict=verdict, feedback=f"{_OPENINGS[verdict]} {own.answer}", citations=own.citations)


def _verdict(writer: Writer, question: str, own: Answer, reply: str) -> Verdict:
    answer = re.sub("[“”]", "", MARKER.sub("", own.answer))
    if _is_word_for_word(question, answer, reply):
        return "right"
    if "right_reply" not in writer.heads:
        return "unsure"
    key = marking_key(question, answer, "\n".join(citation.quote for citation in own.citations))
    opinion = writer.read([prompt.Excerpt.of(key)]).opinion(prompt.whether_right(reply))
    if opinion.states is None:  # the decoder's own Yes or No passes too many wrong replies
        return "unsure"
    right, partial = (
        chance_of(writer.heads[name].log_odds(opinion)) for name in ("right_reply", "partial_reply")
    )
    if right <= _MOST_WRONG:
        return "wrong"
    return "partly" if partial >= _LEAST_PARTIAL else "right" if right >= _LEAST_RIGHT else "unsure"


def _is_word_for_word(question: str, answer: str, reply: str) -> bool:
    """The whole answer, or all that it adds to the question. Signs count, as in -5 and C++."""

    def terms(text: str) -> list[str]:
        return content_stems(text) + re.findall(r"[-+#<>=/^]", text)

    asked, said = terms(question), terms(reply)
    return bool(said) and said in (terms(answer), [term for term in terms(answer) if term not in asked])
