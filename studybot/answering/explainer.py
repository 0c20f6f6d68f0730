"""Explanations, steps, examples and comparisons. Each sentence is checked as an answer's is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, groupby

from studybot.answering import prompt
from studybot.answering.alignment import Quote, align
from studybot.answering.answerer import Answerer
from studybot.answering.citing import FULL_WORDS, CitedAnswer
from studybot.answering.declining import lacking
from studybot.answering.drafts import split_list_mark, split_verdict, without_attribution
from studybot.answering.judge import Judge
from studybot.answering.selection import Selection, rank_sentences, sentences_of
from studybot.text.sentences import leans_back
from studybot.text.words import content_stems, holds_phrase
from studybot.types import Answer, AnswerPiece, Hit

_MOST_SENTENCES, _TOKENS_A_WORD = 12, 1.3
_SEARCHED_AGAIN = 2  # passages
_MOST_KNOWN_WORDS, _LACKING_WORDS = 60, 20
_POINT_WORDS, _POINT_SENTENCES = 50, 2
_CHANCE_IF_NAMED = 0.9  # that there is something to say on a topic whose very words stand in a passage
_LEAST_SHARED, _MOST_STAND_IN_WORDS = 0.6, 50  # for a quote to take the place of a sentence that failed
_MOST_QUOTED, _QUOTED_GAP = 5, 5.0  # sentences, and the picker's logits below the best
_EXERCISE = re.compile(r"___|\?$")
_ASKS = re.compile(r"(?:wh(?:at|ich|o|en|ere|y)|how|is|are|do(?:es)?|did|can)\b|.*\?$", re.IGNORECASE)


@dataclass(frozen=True)
class Lesson:
    subject: str  # a topic or a question
    manner: prompt.Manner
    most_words: int = FULL_WORDS
    parts: tuple[str, ...] = ()  # the questions that it is made of, if it has several
    known: str = ""  # what the student was told before

    @property
    def question(self) -> str:
        """What the passages must answer."""
        if _ASKS.match(self.subject):
            return f"{self.subject.rstrip('?.')}?" + " What is an example?" * (self.manner == "example")
        return f"What is {'an example of' if self.manner == 'example' else 'said about'} {self.subject}?"


@dataclass(frozen=True)
class Explainer:
    answerer: Answerer
    lesson: Lesson
    search: Callable[[str], list[Hit]]  # for a drafted sentence that the passages read don't support

    def stream(
        self, hits: list[Hit], strictness: float, is_follow_up: bool = False
    ) -> Iterator[AnswerPiece | Answer]:
        lesson, writer = self.lesson, self.answerer.writer
        answer = CitedAnswer(knows=lesson.known)
        if selection := self._select(hits):
            judge = Judge(writer, lesson.question, selection, is_follow_up)
            unanswered = [
                part for part in lesson.parts if judge.turned_to(part).chance_of_an_answer() < strictness
            ]
            if len(unanswered) < len(lesson.parts) or (
                not lesson.parts and self._is_covered(judge, strictness)
            ):
                answer.start_part(lesson.most_words - _LACKING_WORDS * len(unanswered), _MOST_SENTENCES)
                if writer.reads_whole_passages:
                    yield from self._written(judge, answer)
                # The best sentences needn't be an example, so they don't stand in for one that failed.
                if answer.is_empty and (lesson.manner != "example" or not writer.reads_whole_passages):
                    yield from self._quoted(hits, answer)
                elif lesson.manner == "compare":
                    yield from self._left_out(judge, answer, unanswered)
            for part in [] if answer.cites_nothing else unanswered:
                answer.new_line()
                yield answer.add_remark(lacking(part, _LACKING_WORDS))
        yield from self.answerer.ending(answer, lesson.question, hits)

    def _select(self, hits: list[Hit]) -> Selection | None:
        if not self.answerer.writer.reads_whole_passages:
            return self.answerer.select(self.lesson.question, hits)
        shown = [quote for hit in hits for quote in sentences_of(hit.passage, self.answerer.highlights)]
        return Selection(shown, relevance=0, topic=hits[0].score) if shown else None

    def _is_covered(self, judge: Judge, strictness: float) -> bool:
        is_named = self.lesson.manner != "example" and any(
            holds_phrase(f"{passage.context}\n{passage.text}", self.lesson.subject)
            for passage in judge.selection.passages
        )
        return (is_named and strictness <= _CHANCE_IF_NAMED) or judge.chance_of_an_answer() >= strictness

    def _written(self, judge: Judge, answer: CitedAnswer) -> Iterator[AnswerPiece]:
        lesson, steps, was_listed = self.lesson, count(1), False
        known = " ".join(lesson.known.split()[-_MOST_KNOWN_WORDS:])
        request = prompt.to_explain(lesson.subject, lesson.manner, known)
        drafted = judge.reading.lined_sentences(request, int(answer.room * _TOKENS_A_WORD), is_free=True)
        for _, line in groupby(drafted, key=lambda pair: pair[0]):
            mark, is_open, was_dropped = None, False, False
            for at, (_, sentence) in enumerate(line):
                if at == 0:
                    mark, sentence = split_list_mark(sentence)
                    mark = {"steps": mark, "compare": mark and "point"}.get(lesson.manner)
                verdict, sentence = split_verdict(sentence)
                sentence = without_attribution(sentence)
                if not sentence or sentence.endswith(":") or (was_dropped and leans_back(sentence)):
                    continue
                shown, quotes = self._passed(judge, answer, sentence)
                if was_dropped := not quotes or not answer.fits(f"- {shown}", quotes):
                    continue
                if not is_open and (mark or was_listed):
                    answer.new_line(f"{next(steps)}." if mark == "step" else "-" * bool(mark))
                if answer.is_empty and verdict is not None:
                    answer.open_with(judge.verdict(verdict, shown, quotes))
                is_open, was_listed = True, bool(mark)
                yield answer.add(shown, quotes)
                if answer.is_full:
                    return

    def _left_out(self, judge: Judge, answer: CitedAnswer, unanswered: list[str]) -> Iterator[AnswerPiece]:
        """A short answer on each thing compared that has no point yet. Any that fails joins `unanswered`."""
        room = answer.room
        for part in self.lesson.parts:
            if part not in unanswered and not answer.repeats(part) and room >= _LACKING_WORDS:
                answer.start_part(share := min(room, _POINT_WORDS), _POINT_SENTENCES)
                answer.new_line("-")
                yield from self.answerer.written(judge.turned_to(part), answer)
                unanswered += [part] * answer.is_empty
                room -= share

    def _passed(self, judge: Judge, answer: CitedAnswer, sentence: str) -> tuple[str, list[Quote]]:
        """What may be shown for a drafted sentence, and its quotes. With none, nothing may."""
        quotes, fault = self.answerer.checked(judge, sentence, is_free=True)
        if fault:
            found = [hit.passage for hit in self.search(sentence)[:_SEARCHED_AGAIN]]
            others = align(sentence, found)
            if others and others != quotes and not judge.fault(sentence, others, is_free=True):
                quotes = others
            else:
                return _stand_in(sentence, [*quotes[:1], *others[:1]], answer)
        # Two things that are contrasted may be told in the same words, but not from the same quote.
        is_new = not self.lesson.known and not all(map(answer.cites, quotes))
        return sentence, quotes if is_new or not answer.repeats(sentence) else []

    def _quoted(self, hits: list[Hit], answer: CitedAnswer) -> Iterator[AnswerPiece]:
        """The best sentences in their order, for a decoder that can't reword safely or has failed to.

        Lines of code that are torn from their places explain nothing.
        """
        answerer, passages = self.answerer, [hit.passage for hit in hits]
        ranked = rank_sentences(self.lesson.question, hits, answerer.sentence_scores, answerer.highlights)
        fresh = [
            (score, quote)
            for score, quote in ranked
            if quote.sentences[0].kind != "code" and not answer.repeats(quote.text)
        ]
        best = [quote for score, quote in fresh[:_MOST_QUOTED] if score >= fresh[0][0] - _QUOTED_GAP]
        for quote in sorted(best, key=lambda quote: (passages.index(quote.passage), quote.start)):
            yield from answer.add_verbatim(quote)


def _stand_in(failed: str, quotes: list[Quote], answer: CitedAnswer) -> tuple[str, list[Quote]]:
    """The source's own words, if one of its sentences says much the same and nothing that was said."""
    said = set(content_stems(failed))

    def shared(quote: Quote) -> int:
        return len(said & set(content_stems(quote.text)))

    for quote in sorted((one for whole in quotes for one in whole.each_sentence()), key=shared, reverse=True):
        if shared(quote) < _LEAST_SHARED * len(said):
            break
        quote = quote.with_referent()
        is_prose = all(sentence.kind in ("prose", "speech") for sentence in quote.sentences)
        is_statement = is_prose and not _EXERCISE.search(quote.text)
        is_new = not answer.cites(quote) and not answer.repeats(quote.text)
        if is_statement and is_new and len(quote.text.split()) <= _MOST_STAND_IN_WORDS:
            return f"“{quote.text.rstrip('.,;:')}”", [quote]
    return "", []
