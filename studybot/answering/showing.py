"""Takes a draft a sentence at a time, and adds to the answer whatever passes the check."""

from collections.abc import Generator
from itertools import count

from studybot.answering.alignment import Quote, quotes_for
from studybot.answering.checking import Checker, Claim, reads_well
from studybot.answering.citing import CitedAnswer
from studybot.answering.declining import UNCONFIRMED, lacking
from studybot.answering.drafts import split_lacking, split_list_mark, split_verdict, without_attribution
from studybot.answering.task import Task
from studybot.answering.writer import Draft
from studybot.text.sentences import leans_back
from studybot.types import AnswerPiece


def shown(
    draft: Draft, checker: Checker, task: Task, answer: CitedAnswer, is_again: bool = False
) -> Generator[AnswerPiece, None, str | None]:
    """Returns what to tell the student, if a part of the answer is missing."""
    layout = Layout(task, answer)
    verdict, gap, was_dropped = None, None, False
    for drafted in draft.sentences():
        must_answer = answer.is_empty and task.manner is None
        if isinstance(drafted, Quote):
            gap = None
            yield from (
                answer.add_verbatim(drafted) if not answer.cites(drafted) and reads_well(drafted) else ()
            )
            continue
        opening, sentence = split_verdict(layout.bare(*drafted))
        verdict = opening if answer.is_empty and verdict is None else verdict
        sentence = without_attribution(sentence)
        sentence, part = split_lacking(sentence)
        if part is not None and not sentence:
            return lacking(part, task.subject)
        # Two things that are contrasted may be told in the same words.
        is_said = (answer.repeats(sentence) and not task.things) or (
            is_again and _is_from_what_was_cited(sentence, draft, answer)
        )
        if not sentence or sentence.endswith(":") or is_said or (was_dropped and leans_back(sentence)):
            continue
        claims = checker.claims(sentence, must_answer)
        if claims and answer.is_empty and verdict is not None:
            if draft.is_answered_by(claims[0].quotes):
                alone = draft.verdict_of(claims[0].quotes)
                # The decoder leans to agree, so its quote may overturn a Yes, but not a No.
                if alone is False or (alone and verdict):
                    answer.open_with("Yes." if alone else "No.")
            elif must_answer:
                return UNCONFIRMED
        pieces = [piece for claim in claims for piece in layout.add(claim)]
        yield from pieces
        was_dropped = not pieces
        gap = gap if claims and not claims[-1].is_cut else UNCONFIRMED
        if part is not None:
            return lacking(part, task.subject)
        if answer.is_full or (must_answer and was_dropped):
            return gap
    if answer.is_empty and not was_dropped:
        yield from (piece for claim in checker.in_place_of_a_draft() for piece in layout.add(claim))
    return gap


def _is_from_what_was_cited(sentence: str, draft: Draft, answer: CitedAnswer) -> bool:
    quotes = quotes_for(sentence, draft.passages)
    return bool(quotes) and all(map(answer.cites, quotes))


class Layout:
    """Keeps a draft's steps and points as lines, and numbers those that are shown."""

    def __init__(self, task: Task, answer: CitedAnswer) -> None:
        self._task, self._answer, self._steps = task, answer, count(1)
        self._line, self._is_open, self._was_listed = -1, False, False
        self._mark: str | None = None

    def bare(self, line: int, sentence: str) -> str:
        if line == self._line and self._task.manner != "steps":
            return sentence
        mark, sentence = split_list_mark(sentence)
        self._line, self._is_open = line, False
        self._mark = {"steps": "step", "compare": mark and "point"}.get(self._task.manner or "")
        return sentence

    def add(self, claim: Claim) -> list[AnswerPiece]:
        answer, (text, quotes, _) = self._answer, claim
        if text is None and (answer.cites(quotes[0]) or answer.repeats(quotes[0].text)):
            return []
        if text and answer.repeats(text) and not self._task.things:  # mending may lead back to what was said
            return []
        if not answer.fits(f"- {text or quotes[0].text}", quotes):
            return []
        if not self._is_open and (self._mark or self._was_listed):
            answer.new_line(f"{next(self._steps)}." if self._mark == "step" else "-" * bool(self._mark))
        self._is_open, self._was_listed = True, bool(self._mark)
        return answer.add_verbatim(quotes[0]) if text is None else [answer.add(text, quotes)]
