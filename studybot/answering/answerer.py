"""The one loop from passages to a reply: read, write, check, mend and cite."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace
from itertools import count

from studybot.answering.alignment import Quote, quotes_for
from studybot.answering.checking import Checker, Claim, reads_well
from studybot.answering.citing import CitedAnswer
from studybot.answering.declining import LACKING_WORDS, UNCONFIRMED, declined, lacking, nearest
from studybot.answering.drafts import lacking_part, split_list_mark, split_verdict, without_attribution
from studybot.answering.selection import SentenceScores
from studybot.answering.task import Task
from studybot.answering.writer import Draft, Writer
from studybot.runtime.torch_device import release_freed_memory
from studybot.text.sentences import leans_back
from studybot.types import Answer, AnswerPiece, Hit

_WORDS_A_SENTENCE = 20  # which sets the most sentences of a reply


@dataclass(frozen=True)
class Answerer:
    writer: Writer
    sentence_scores: SentenceScores

    def stream(self, task: Task, hits: list[Hit], strictness: float) -> Iterator[AnswerPiece | Answer]:
        answer = CitedAnswer(task.most_words, task.most_words // _WORDS_A_SENTENCE, task.known)
        if draft := self.writer.draft(task, hits, strictness):
            yield from _written(draft, task, answer)
        for thing in [] if answer.cites_nothing else task.things:
            if not answer.repeats(thing) and answer.room >= LACKING_WORDS:
                yield from self._left_out(
                    replace(task, subject=thing, manner="gist"), hits, strictness, answer
                )
        if answer.cites_nothing:
            yield from declined(related=nearest(task.question, hits, self.sentence_scores, task.highlights))
        else:
            yield answer.finish()
        release_freed_memory()

    def first_claim(self, task: Task, hits: list[Hit]) -> Claim | None:
        """For a caller that cites it in a list of its own."""
        draft = self.writer.draft(task, hits, 0)
        first = next(draft.sentences(), None) if draft else None
        if not draft or not first or isinstance(first, Quote):
            return None
        sentence = without_attribution(split_list_mark(first[1])[1])
        return next(iter(Checker(draft, task).claims(sentence, must_answer=False)), None)

    def _left_out(
        self, task: Task, hits: list[Hit], strictness: float, answer: CitedAnswer
    ) -> Iterator[AnswerPiece]:
        """A point on one of the things compared, or a line that says that there is none."""
        answer.start_part(answer.room, most_sentences=1)
        answer.new_line("-")
        if draft := self.writer.draft(task, hits, strictness):
            yield from _written(draft, task, answer)
        if answer.is_empty:
            answer.new_line()
            yield answer.add_remark(lacking(f"anything about {task.subject}", f"anything {task.subject}"))


def _written(draft: Draft, task: Task, answer: CitedAnswer) -> Iterator[AnswerPiece]:
    """A gap in an answer is often a guess at what stands a little further down, so the writer reads on."""
    checker = Checker(draft, task)
    gap = yield from _checked(draft, checker, task, answer)
    if gap and not answer.is_full and draft.read_on():
        said = answer.room
        later = yield from _checked(draft, checker, task, answer, is_again=True)
        gap = later or (gap if answer.room == said else None)
    if gap and not task.manner and not answer.is_empty and answer.room >= LACKING_WORDS:
        yield answer.add_remark(gap)


def _checked(
    draft: Draft, checker: Checker, task: Task, answer: CitedAnswer, is_again: bool = False
) -> Generator[AnswerPiece, None, str | None]:
    """Returns what to tell the student, if a part of the answer is missing."""
    layout = _Layout(task, answer)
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
        if (part := lacking_part(sentence)) is not None:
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
                answer.open_with(verdict if draft.confirms(verdict, claims[0].quotes) else None)
            elif must_answer:
                return UNCONFIRMED
        pieces = [piece for claim in claims for piece in layout.add(claim)]
        yield from pieces
        was_dropped, gap = not pieces, gap if claims else UNCONFIRMED
        if answer.is_full or (must_answer and was_dropped):
            return gap
    if answer.is_empty and not was_dropped:
        yield from (piece for claim in checker.in_place_of_a_draft() for piece in layout.add(claim))
    return gap


def _is_from_what_was_cited(sentence: str, draft: Draft, answer: CitedAnswer) -> bool:
    quotes = quotes_for(sentence, draft.passages)
    return bool(quotes) and all(map(answer.cites, quotes))


class _Layout:
    """Keeps a draft's steps and points as lines, and numbers those that are shown."""

    def __init__(self, task: Task, answer: CitedAnswer) -> None:
        self._task, self._answer, self._steps = task, answer, count(1)
        self._line, self._is_open, self._was_listed = -1, False, False
        self._mark: str | None = None

    def bare(self, line: int, sentence: str) -> str:
        if line == self._line:
            return sentence
        mark, sentence = split_list_mark(sentence)
        self._line, self._is_open = line, False
        self._mark = {"steps": mark, "compare": mark and "point"}.get(self._task.manner or "")
        return sentence

    def add(self, claim: Claim) -> list[AnswerPiece]:
        answer, (text, quotes) = self._answer, claim
        if text is None and (answer.cites(quotes[0]) or answer.repeats(quotes[0].text)):
            return []
        if not answer.fits(f"- {text or quotes[0].text}", quotes):
            return []
        if not self._is_open and (self._mark or self._was_listed):
            answer.new_line(f"{next(self._steps)}." if self._mark == "step" else "-" * bool(self._mark))
        self._is_open, self._was_listed = True, bool(self._mark)
        return answer.add_verbatim(quotes[0]) if text is None else [answer.add(text, quotes)]
