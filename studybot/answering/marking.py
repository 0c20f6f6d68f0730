"""Marks a student's reply against Studybot's own answer. Passing a wrong reply is the worst outcome."""

import re
from collections.abc import Sequence

from studybot.answering.alignment import align
from studybot.answering.citing import MARKER
from studybot.answering.confidence import chance_of
from studybot.answering.prompt import Briefing, Excerpt
from studybot.answering.writer import Writer
from studybot.text.words import content_stems
from studybot.types import Answer, Mark, Passage, Sentence, Verdict

_LEAST_RIGHT, _MOST_WRONG, _LEAST_PARTIAL = 0.9, 0.35, 0.9  # the heads' chances
_LEAST_ECHOED = 3  # words
_TERM, _ARTICLES = re.compile(r"\w+(?:\.\w+)*|[-+*#<>=/^]"), ("a", "an", "the")
_OPENINGS: dict[Verdict, str] = {
    "right": "Right.",
    "partly": "Partly right.",
    "wrong": "Not right.",
    "unsure": "Judge this one yourself.",
}
_UNANSWERED = "No answer to that question was found in the course material, so the reply can't be marked."

# The marking heads belong to this wording, and to that of the next two functions.
MARKING = Briefing(
    "You are a careful tutor. Answer only with what the documents say, never from your own knowledge."
)


def whether_right(reply: str) -> str:
    return f"A student answered: “{reply}”\nIs the student's answer correct? Reply Yes or No."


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
    verdict = _verdict(writer, question, own, reply, found)
    gap = "\n" if own.answer.startswith("```") else " "
    return Mark(verdict=verdict, feedback=_OPENINGS[verdict] + gap + own.answer, citations=own.citations)


def _verdict(writer: Writer, question: str, own: Answer, reply: str, found: Sequence[Passage]) -> Verdict:
    answer = re.sub("[“”]", "", MARKER.sub("", own.answer))
    if _is_word_for_word(question, answer, reply):
        return "right"
    if not writer.instructed or "right_reply" not in writer.heads:
        return "unsure"
    quoted = "\n".join(citation.quote for citation in own.citations)
    echoes = [f"{quoted}\n{echo}" for echo in _echoed(reply, question, found) if echo not in quoted]
    keys = (Excerpt.of(marking_key(question, answer, one)) for one in [quoted, *echoes])
    opinions = [writer.instructed.read(MARKING, [key]).opinion(whether_right(reply)) for key in keys]
    if opinions[0].states is None:  # the decoder's own Yes or No passes too many wrong replies
        return "unsure"
    right = chance_of(min(map(writer.heads["right_reply"].log_odds, opinions)))
    partial = chance_of(writer.heads["partial_reply"].log_odds(opinions[0]))
    if right <= _MOST_WRONG:
        return "wrong"
    return "partly" if partial >= _LEAST_PARTIAL else "right" if right >= _LEAST_RIGHT else "unsure"


def _echoed(reply: str, question: str, found: Sequence[Passage]) -> list[str]:
    """A wrong reply often garbles a sentence that Studybot's answer left out, and only that shows it."""
    added = set(content_stems(reply)) - set(content_stems(question))
    texts = (quote.text for quote in align(reply, list(found))[:1])
    return [
        text for text in texts if len(added & set(content_stems(text))) >= max(_LEAST_ECHOED, len(added) / 2)
    ]


def _is_word_for_word(question: str, answer: str, reply: str) -> bool:
    """The whole answer, or all that it adds to the question. Small words and signs count."""

    def terms(text: str) -> list[str]:
        return [
            term
            for term in _TERM.findall(re.sub(r"(?<=\d),(?=\d{3})|['’]", "", text.casefold()))
            if term not in _ARTICLES
        ]

    asked, said = terms(question), terms(reply)
    return bool(said) and said in (terms(answer), [term for term in terms(answer) if term not in asked])
